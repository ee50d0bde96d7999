"""Indexing, searching and sorting, as whole processes."""

import json
from pathlib import Path
from statistics import median

from measure import ROOT, Command, Cost, measure, output_of
from results import Curves, Results, Table
from training import Setting

GPU_CONCORD = ROOT / "build/bin/gpu_concord"

# The same lines from standard tools: the ten words after each `the`, then the ten before it.
PIPELINE = """export LC_ALL=C
gawk '{ for (field = 1; field <= NF; field++) {
  ring[++seen % 21] = $field
  if (ring[(seen + 11) % 21] != "the") continue
  before = after = ""
  for (step = 1; step <= 10; step++) {
    before = before " " ring[(seen + step) % 21]
    after = after " " ring[(seen + 11 + step) % 21]
  }
  print after "\\t" before
} }' "$0" | sort -S 2G --parallel="$1" >/dev/null"""


def run(setting: Setting, *arguments: str | Path) -> Cost:
    command: Command = [GPU_CONCORD, *arguments, "--quiet", "--threads", setting.threads]
    costs = []
    for _ in range(setting.repeat):
        if arguments[0] == "index":  # Or the time would include deleting the last one.
            (setting.scratch / "index").unlink(missing_ok=True)
        costs.append(measure(command))
    return Cost(median(cost.seconds for cost in costs), max(cost.peak_megabytes for cost in costs))


def sort_lines(setting: Setting, word: str, *source: str | Path) -> Cost:
    options = ["--word", word, "--sort", "R1-R10", "--backend", "cpu", "--output", "/dev/null"]
    return run(setting, *source, *options)


def jobs(setting: Setting) -> Results:
    """Index, search and sort, beside gawk and GNU sort."""
    index = setting.scratch / "index"
    report = setting.scratch / "report.json"
    costs = {
        "index": run(setting, "index", "--corpus", setting.raw_corpus, "--output", index),
        "`there`, sorted": sort_lines(setting, "there", "--index", index),
        "`the`, sorted": sort_lines(setting, "the", "--index", index),
        "`the`, first 50": sort_lines(setting, "the", "--index", index, "--limit", "50"),
    }
    output_of([GPU_CONCORD, "--index", index, "--word", "the", "--count", "--report", report])
    bytes_per_word = index.stat().st_size / json.loads(report.read_text())["tokens"]
    rows = [
        [job, f"{cost.seconds:.3f}", f"{cost.peak_megabytes:.0f}"] for job, cost in costs.items()
    ]
    title = f"{setting.raw_corpus.name}, indexed at {bytes_per_word:.1f} bytes a word"
    yield Table(title, ["Job", "Seconds", "Peak MB"], rows)

    theirs = measure(["sh", "-c", PIPELINE, setting.corpus, setting.threads]).seconds
    uncached = ["--cache-dir", str(setting.scratch), "--cache-size", "0"]
    ours = sort_lines(setting, "the", "--corpus", setting.corpus, *uncached).seconds
    rows = [
        ["gawk and sort", f"{theirs:.2f}", "1.0x"],
        ["gpu_concord", f"{ours:.2f}", f"{theirs / ours:.1f}x"],
    ]
    yield Table(
        f"From {setting.corpus.name} to the sorted lines of `the`",
        ["Program", "Seconds", "Speed"],
        rows,
    )


def scaling(setting: Setting) -> Results:
    """The text once and ten times over, indexed with --memory 256M."""
    index = setting.scratch / "index"
    rows = []
    for times in 1, 10:
        text = [setting.raw_corpus] * times
        built = run(setting, "index", "--memory", "256M", "--output", index, "--corpus", *text)
        lines = sort_lines(setting, "the", "--index", index)
        rows.append(
            [
                str(times),
                f"{built.seconds:.2f}",
                f"{built.peak_megabytes:.0f}",
                f"{lines.seconds:.2f}",
            ]
        )
    yield Table(
        "Indexed with `--memory 256M`",
        ["Copies", "Index, s", "Index, peak MB", "`the` sorted, s"],
        rows,
    )


def lancaster(setting: Setting) -> Results:
    """Lines against time for each sort and back end."""
    report = setting.scratch / "report.json"
    source: Command = ["--corpus", setting.raw_corpus, "--cache-dir", setting.scratch]
    query: Command = ["--word", "the", "--sort", "R1-R10", "--threads", setting.threads]
    measure([GPU_CONCORD, *source, *query, "--compare", "--report", report], silent=True)
    times: dict[str, dict[float, float]] = {}
    for timing in json.loads(report.read_text())["scaling"]:
        times.setdefault(timing["method"], {})[timing["lines"]] = 1000 * timing["seconds"]
    rows = [
        [f"{lines:,}", *(f"{own[lines]:,.2f}" if lines in own else "" for own in times.values())]
        for lines in sorted({lines for own in times.values() for lines in own})
    ]
    yield Table("Milliseconds for the sort alone", ["Lines", *times], rows)
    yield Curves("milliseconds", "lines", {name: list(own.items()) for name, own in times.items()})
