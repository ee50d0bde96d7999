"""The Python package beside the program, and the tuner's predictions."""

import json
import sys
from statistics import median

from measure import ROOT, Command, measure, print_table
from training import GPU_W2V, Setting

SCRIPT = """
import sys
sys.path.insert(0, sys.argv[1])
from wordwarp import Word2Vec
model = Word2Vec(corpus_file=sys.argv[2], sg=1, window=8, sample=1e-4, workers=int(sys.argv[4]))
model.wv.save_word2vec_format(sys.argv[3], binary=True)
"""


def _standard(setting: Setting) -> Command:
    return ["--corpus", setting.corpus, "--window", 8, "--sample", 1e-4, "--quiet"]


def python(setting: Setting) -> None:
    """The standard run from Python and by the program, in turns."""
    files = [ROOT / "build/python", setting.corpus, setting.vectors]
    own: Command = ["--output", setting.vectors, "--threads", setting.threads]
    commands: dict[str, Command] = {
        "gpu_w2v": [GPU_W2V, *_standard(setting), *own],
        "Python": [sys.executable, "-c", SCRIPT, *files, setting.threads],
    }
    turns = [[measure(command) for command in commands.values()] for _ in range(setting.repeat)]
    rows = [
        [
            name,
            ", ".join(f"{turn[at].seconds:.1f}" for turn in turns),
            f"{median(turn[0].seconds / turn[at].seconds for turn in turns):.3f}x",
            f"{turns[0][at].peak_megabytes:.0f}",
        ]
        for at, name in enumerate(commands)
    ]
    print_table("Skip-gram, whole processes", ["", "Seconds", "Speed", "Peak MB"], rows)


def tuner(setting: Setting) -> None:
    """The tuner's error on settings that it has not seen, and on the run that it chooses."""
    report = setting.scratch / "report.json"
    searches: dict[str, Command] = {
        "default": [],
        "dim, window, negative in 20 s": ["--search", "dim,window,negative", "--time-budget", 20],
    }
    rows = []
    for name, flags in searches.items():
        whole_check: Command = ["--check-seconds", 1e6, "--report", report]
        measure([GPU_W2V, "tune", *_standard(setting), *flags, *whole_check], silent=True)
        facts = json.loads(report.read_text())
        errors = [f"{error:.1%}" for error in facts["median_error"].values()]
        seconds = [f"{value:.1f}" for value in facts["seconds"].values()]
        rows.append([name, str(facts["trials"]), *errors, *seconds])
    header = ["Search", "Trials", "MLP", "Log-linear", "Predicted s", "Measured s", "Tuning s"]
    print_table("Median error on unseen settings", header, rows)
