"""Indexing, searching and sorting, as whole processes."""

import json
import math
from pathlib import Path
from statistics import median

from measure import ROOT, Command, Cost, measure, output_of, print_table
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


def jobs(setting: Setting) -> None:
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
    print_table(title, ["Job", "Seconds", "Peak MB"], rows)

    theirs = measure(["sh", "-c", PIPELINE, setting.corpus, setting.threads]).seconds
    uncached = ["--cache-dir", str(setting.scratch), "--cache-size", "0"]
    ours = sort_lines(setting, "the", "--corpus", setting.corpus, *uncached).seconds
    rows = [
        ["gawk and sort", f"{theirs:.2f}", "1.0x"],
        ["gpu_concord", f"{ours:.2f}", f"{theirs / ours:.1f}x"],
    ]
    print_table(
        f"From {setting.corpus.name} to the sorted lines of `the`", ["", "Seconds", "Speed"], rows
    )


def scaling(setting: Setting) -> None:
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
    print_table("Scaling", ["Copies", "Index, s", "Index, peak MB", "`the` sorted, s"], rows)


def draw(series: dict[str, list[tuple[int, float]]]) -> str:
    """An SVG with both axes in powers of ten."""
    logs = [(math.log10(x), math.log10(y)) for points in series.values() for x, y in points]
    xs, ys = [math.floor(x) for x, _ in logs], [math.floor(y) for _, y in logs]
    x_low, x_high, y_low, y_high = min(xs), max(xs) + 1, min(ys), max(ys) + 1

    def across(power: float) -> float:
        return 70 + 540 * (power - x_low) / (x_high - x_low)

    def down(power: float) -> float:
        return 370 - 350 * (power - y_low) / (y_high - y_low)

    parts = ['<rect width="660" height="420" fill="white"/><text x="330" y="412">lines</text>']
    for power in range(x_low, x_high + 1):
        parts.append(f'<path d="M{across(power):.0f} 20V370" stroke="#ddd"/>')
        parts.append(
            f'<text x="{across(power):.0f}" y="390" text-anchor="middle">{10**power:,}</text>'
        )
    for power in range(y_low, y_high + 1):
        parts.append(f'<path d="M70 {down(power):.0f}H610" stroke="#ddd"/>')
        label = f"{10.0 ** (power + 3):g} ms"
        parts.append(f'<text x="64" y="{down(power) + 4:.0f}" text-anchor="end">{label}</text>')
    for i, (name, points) in enumerate(series.items()):
        colour = ["#1f77b4", "#d62728", "#2ca02c", "#9467bd"][i]
        path = " ".join(f"{across(math.log10(x)):.1f},{down(math.log10(y)):.1f}" for x, y in points)
        parts.append(f'<polyline points="{path}" fill="none" stroke="{colour}" stroke-width="2"/>')
        parts.append(f'<text x="80" y="{40 + 16 * i}" fill="{colour}">{name}</text>')
    frame = 'xmlns="http://www.w3.org/2000/svg" width="660" height="420" font-family="sans-serif"'
    return f'<svg {frame} font-size="12">\n' + "\n".join(parts) + "\n</svg>\n"


def lancaster(setting: Setting) -> None:
    """Lines against time for each sort and back end; draws build/lancaster.svg."""
    report = setting.scratch / "report.json"
    source: Command = ["--corpus", setting.raw_corpus, "--cache-dir", setting.scratch]
    query: Command = ["--word", "the", "--sort", "R1-R10", "--threads", setting.threads]
    measure([GPU_CONCORD, *source, *query, "--compare", "--report", report])
    series: dict[str, list[tuple[int, float]]] = {}
    for timing in json.loads(report.read_text())["scaling"]:
        series.setdefault(timing["method"], []).append((timing["lines"], timing["seconds"]))
    (ROOT / "build/lancaster.svg").write_text(draw(series))
