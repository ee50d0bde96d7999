"""The Python package beside the program, and the tuner's predictions."""

import json
import sys
from statistics import median

from measure import ROOT, Command, Cost, measure
from results import Results, Table
from training import GPU_W2V, STANDARD_RUN, Setting

SCRIPT = """
import json, logging, sys
package, corpus, vectors, report, threads = sys.argv[1:]
sys.path.insert(0, package)
from wordwarp import Word2Vec

said = {}
logging.getLogger("wordwarp").setLevel(logging.INFO)
logging.getLogger("wordwarp").addFilter(lambda r: said.update({r.getMessage()[:9]: r.created}))
model = Word2Vec(corpus_file=corpus, sg=1, window=8, sample=1e-4, workers=int(threads))
model.wv.save_word2vec_format(vectors, binary=True)
json.dump({"seconds": {"train": said["epoch 5/5"] - said["training "]}}, open(report, "w"))
"""


def _standard(setting: Setting) -> Command:
    return ["--corpus", setting.corpus, *STANDARD_RUN, "--quiet"]


def python(setting: Setting) -> Results:
    """The standard run from Python and by the program, in turns."""
    report = setting.scratch / "report.json"
    files = [ROOT / "build/python", setting.corpus, setting.vectors, report]
    own: Command = ["--output", setting.vectors, "--threads", setting.threads, "--report", report]
    commands: dict[str, Command] = {
        "gpu_w2v": [GPU_W2V, *_standard(setting), *own],
        "Python": [sys.executable, "-c", SCRIPT, *files, setting.threads],
    }
    costs: dict[str, list[Cost]] = {name: [] for name in commands}
    outside: dict[str, list[float]] = {name: [] for name in commands}
    for turn in range(setting.repeat):
        for name in sorted(commands, reverse=turn % 2 == 1):
            costs[name].append(measure(commands[name]))
            training = json.loads(report.read_text())["seconds"]["train"]
            outside[name].append(costs[name][-1].seconds - training)
    totals = {name: sum(cost.seconds for cost in costs[name]) for name in commands}
    rows = [
        [
            name,
            ", ".join(f"{cost.seconds:.1f}" for cost in costs[name]),
            f"{totals['gpu_w2v'] / totals[name]:.3f}x",
            f"{median(outside[name]):.2f}",
            f"{costs[name][0].peak_megabytes:.0f}",
        ]
        for name in commands
    ]
    header = ["Run", "Seconds", "Speed", "Outside the epochs", "Peak MB"]
    yield Table("Skip-gram, whole processes", header, rows)


def tuner(setting: Setting) -> Results:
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
    yield Table("Median error on unseen settings", header, rows)
