"""The tagger: its scores, and its speed beside spaCy's small English model."""

import json
import subprocess
from itertools import islice
from pathlib import Path

from concordance import GPU_CONCORD, run
from measure import measure, output_of
from results import Results, Table
from training import GPU_W2V, Setting

#: Tags and lemmas alone, and without the time that the model takes to load.
SPACY = """
import sys, time, spacy
model = spacy.load("en_core_web_sm", exclude=["parser", "ner", "senter"])
lines = open(sys.argv[1], encoding="utf-8").read().splitlines()
started = time.perf_counter()
for document in model.pipe(lines, batch_size=64):
    assert document.has_annotation("LEMMA") or not document
print(time.perf_counter() - started)
"""


def scores(setting: Setting, train: Path, test: Path, *options: str | Path) -> list[list[str]]:
    tagger, report = setting.scratch / "tagger", setting.scratch / "report.json"
    name = test.stem + " with vectors" * bool(options)
    cost = measure([GPU_CONCORD, "train-tagger", "-q", "--treebank", train, "-o", tagger, *options])
    output_of(
        [GPU_CONCORD, "tag", "-q", "--tagger", tagger, "--evaluate", test, "--report", report]
    )
    scored = json.loads(report.read_text())
    sizes = [f"{cost.seconds:.0f}", f"{tagger.stat().st_size / 1e6:.1f}"]
    return [
        [f"{name}, from {key[3:]}", *sizes]
        + ["" if share is None else f"{100 * share:.2f}" for share in scored[key].values()]
        for key in ("on_tokens", "on_text")
    ]


def accuracy(setting: Setting) -> Results:
    """The tagger's scores on --treebanks; the first pair also with vectors of --raw-corpus."""
    pairs = list(zip(setting.treebanks[::2], setting.treebanks[1::2], strict=True))
    reading = ["--tokenize", "words", "--lowercase", "--window", "2", "--backend", "cpu"]
    measure([GPU_W2V, "-q", "--corpus", setting.raw_corpus, *reading, "--output", setting.vectors])
    rows = [row for pair in pairs for row in scores(setting, *pair)]
    rows += scores(setting, *pairs[0], "--vectors", setting.vectors)
    header = ["Scored on", "Seconds to train", "MB", "Words", "UPOS", "XPOS", "Lemmas"]
    yield Table("F1 in percent", header, rows)


def spacy_words_per_second(setting: Setting, python: Path) -> float:
    """A process for each thread, each on its own lines."""
    words, parts = 0, []
    with setting.raw_corpus.open(encoding="utf-8") as lines:
        for number in range(setting.threads):
            text = ""
            while len(text) < 1_500_000 and (more := "".join(islice(lines, 100))):
                text += more
            words += len(text.split())
            parts.append(setting.scratch / f"part{number}.txt")
            parts[-1].write_text(text, encoding="utf-8")
    one_thread = {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
    peers = [
        subprocess.Popen([python, "-c", SPACY, part], stdout=subprocess.PIPE, env=one_thread)
        for part in parts
    ]
    return words / max(float(peer.communicate()[0]) for peer in peers)


def speed(setting: Setting) -> Results:
    """Tagging and indexing --raw-corpus, with the first of --treebanks, against --spacy."""
    assert setting.spacy
    tagger = setting.scratch / "tagger"
    measure([GPU_CONCORD, "train-tagger", "-q", "--treebank", setting.treebanks[0], "-o", tagger])
    with setting.raw_corpus.open("rb") as lines:
        words = sum(len(line.split()) for line in lines)
    peer = spacy_words_per_second(setting, setting.spacy)
    rows = [["spaCy, en_core_web_sm", "", f"{peer / 1e6:.4f}", "1x", ""]]
    for command, output in ("index", setting.scratch / "index"), ("tag", Path("/dev/null")):
        cost = run(
            setting, command, "--corpus", setting.raw_corpus, "--tagger", tagger, "-o", output
        )
        rate = words / cost.seconds
        cells = [f"{cost.seconds:.1f}", f"{rate / 1e6:.2f}", f"{rate / peer:.0f}x"]
        rows.append([f"`{command} --tagger`", *cells, f"{cost.peak_megabytes:.0f}"])
    yield Table("Tagging", ["Job", "Seconds", "M words/s", "Speed", "Peak MB"], rows)
