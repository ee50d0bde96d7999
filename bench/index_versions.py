"""What an index costs beside an earlier build's, and what it costs to add to one."""

import json
from pathlib import Path
from statistics import median

from concordance import GPU_CONCORD
from measure import measure, output_of
from results import Results, Table
from training import Setting

SEARCHES = {
    "`there`, sorted": "--word there --sort R1-R10",
    "`the`, sorted": "--word the --sort R1-R10",
    "a regular expression": '--query "[A-Z].*ing"[]"of" --count',
    "frequency list": "freq",
    "the same, with case": "freq --case-sensitive",
    "collocates of `the`": "collocates --word the",
    "trigrams": "ngrams --n 3",
    "the top 100 trigrams": "ngrams --n 3 --limit 100",
}


def seconds_of(setting: Setting, program: Path, *arguments: str | Path) -> float:
    return measure([program, *arguments, "--quiet", "--threads", setting.threads]).seconds


def time_index(setting: Setting, program: Path, index: Path, *texts: Path) -> float:
    index.unlink(missing_ok=True)  # Or the time would include deleting the last one.
    return seconds_of(setting, program, "index", "--output", index, "--corpus", *texts)


def compare_searches(
    setting: Setting, pair: list[tuple[Path, Path]], jobs: list[str]
) -> list[list[str]]:
    """Of two programs, each with its index. They alternate, so a drifting machine favours none."""
    rows = []
    for job in jobs:
        options = [*SEARCHES[job].split(), "--backend", "cpu", "--output", "/dev/null"]
        rounds = [
            [seconds_of(setting, program, *options, "--index", index) for program, index in pair]
            for _ in range(3 * setting.repeat)
        ]
        rows.append(row_of(job, *map(median, zip(*rounds, strict=True))))
    return rows


def row_of(job: str, first: float, second: float) -> list[str]:
    return [job, f"{first:.3f}", f"{second:.3f}", f"{second / first:.2f}"]


def against_earlier(setting: Setting) -> Results:
    """Indexing, size and searches beside the gpu_concord that --earlier names."""
    assert setting.earlier
    pair = [(setting.earlier, setting.scratch / "old"), (GPU_CONCORD, setting.scratch / "new")]
    rounds = [
        [time_index(setting, program, index, setting.raw_corpus) for program, index in pair]
        for _ in range(setting.repeat)
    ]
    rows = [
        row_of("size, MB", *(index.stat().st_size / 1e6 for _, index in pair)),
        row_of("index", *map(median, zip(*rounds, strict=True))),
        *compare_searches(setting, pair, list(SEARCHES)),
    ]
    yield Table("Seconds beside the earlier build", ["Job", "Earlier", "Now", "Ratio"], rows)


def treebank_size(setting: Setting) -> Results:
    """The size of the index of each of --treebanks, with all its columns."""
    index, report = setting.scratch / "index", setting.scratch / "report.json"
    rows = []
    for treebank in setting.treebanks:
        time_index(setting, GPU_CONCORD, index, treebank)
        output_of([GPU_CONCORD, "--index", index, "--word", "a", "--count", "--report", report])
        tokens = json.loads(report.read_text())["tokens"]
        rows.append([treebank.stem, f"{tokens:,}", f"{index.stat().st_size / tokens:.1f}"])
    yield Table("The index of a treebank", ["File", "Tokens", "Bytes a token"], rows)


def append(setting: Setting) -> Results:
    """Ten copies of the text and 1% more, indexed at once and by --append."""
    whole, grown, more = (setting.scratch / name for name in ("whole", "grown", "more.txt"))
    with setting.raw_corpus.open("rb") as file:
        text = file.read(setting.raw_corpus.stat().st_size // 10)
    # Every hundredth line is spelled backwards, so that the new text has new words.
    lines = text[: text.rindex(b" ")].decode(errors="ignore").split("\n")
    more.write_text("\n".join(x[::-1] if i % 100 == 0 else x for i, x in enumerate(lines)))
    copies = [setting.raw_corpus] * 10
    indexing, appending = [], []
    for _ in range(setting.repeat):
        indexing.append(time_index(setting, GPU_CONCORD, grown, *copies))
        appending.append(
            seconds_of(setting, GPU_CONCORD, "index", "--corpus", more, "--append", grown)
        )
    row = row_of("1% more", median(indexing), median(appending))
    yield Table(
        "Seconds to add to an index", ["Text", "Indexing ten copies", "Appending", "Ratio"], [row]
    )
    time_index(setting, GPU_CONCORD, whole, *copies, more)
    pair = [(GPU_CONCORD, whole), (GPU_CONCORD, grown)]
    rows = [row_of("size, MB", *(index.stat().st_size / 1e6 for _, index in pair))]
    rows += compare_searches(setting, pair, ["`there`, sorted", "frequency list"])
    yield Table("Seconds to use it then", ["Job", "One segment", "Two", "Ratio"], rows)
