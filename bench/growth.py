"""Whether time grows in step with the text, and memory does not."""

import json
import sys
from pathlib import Path

from concordance import GPU_CONCORD
from measure import ROOT, Command, Cost, measure, output_of
from results import Curves, Results, Table
from training import GPU_W2V, Setting

COPIES = 1, 10, 60


def jobs_on(texts: list[Path], index: Path) -> dict[str, Command]:
    words: Command = ["--tokenize", "words", "--lowercase", "--corpus", *texts]
    model: Command = ["--window", 8, "--sample", "1e-4", "--output", index.with_name("vectors.bin")]
    counting: Command = ["--index", index, "--backend", "cpu", "--output", "/dev/null"]
    return {
        "train, one epoch": [GPU_W2V, "--backend", "cpu", "--epochs", 1, *model, *words],
        "index": [GPU_CONCORD, "index", "--output", index, "--corpus", *texts],
        "frequency list": [GPU_CONCORD, "freq", *counting],
        "collocates of `the`": [GPU_CONCORD, "collocates", "--word", "the", *counting],
        "trigrams seen 100 times": [GPU_CONCORD, "ngrams", "--n", 3, "--min-count", 100, *counting],
    }


def growth(setting: Setting) -> Results:
    """Train, index and count on 1, 10 and 60 times the text, with a growing vocabulary."""
    folder, index, report = (setting.scratch / name for name in ("grown", "index", "report.json"))
    output_of([sys.executable, ROOT / "bench/grow_text.py", setting.raw_corpus, COPIES[-1], folder])
    common: Command = ["--quiet", "--threads", setting.threads]
    costs: dict[str, dict[int, Cost]] = {}
    vocabularies: dict[str, list[str]] = {}
    for copies in COPIES:
        index.unlink(missing_ok=True)
        for job, command in jobs_on(sorted(folder.iterdir())[:copies], index).items():
            # Indexing writes no report, and its vocabulary is that of the lists.
            reporting: Command = [] if job == "index" else ["--report", report]
            costs.setdefault(job, {})[copies] = measure([*command, *common, *reporting])
            words = [f"{json.loads(report.read_text())['vocabulary']:,}"] if reporting else []
            vocabularies.setdefault(job, []).extend(words)
    rows = [
        [
            job,
            *(f"{cost.seconds / copies:.3f}" for copies, cost in own.items()),
            f"{own[COPIES[-1]].peak_megabytes:,.0f}",
            "; ".join(vocabularies[job]),
        ]
        for job, own in costs.items()
    ]
    header = ["Copies", *map(str, COPIES), f"Peak MB at {COPIES[-1]}", "Vocabulary"]
    yield Table(f"Seconds for each copy of {setting.raw_corpus.name}", header, rows)
    points = {
        job: [(float(n), cost.seconds) for n, cost in own.items()] for job, own in costs.items()
    }
    yield Curves("seconds", "copies", points)
