"""Input of an odd shape, which must cost no more than its size."""

import json
import sys
from pathlib import Path

from concordance import GPU_CONCORD, run
from measure import Command, measure, output_of
from results import Results, Table
from training import GPU_W2V, Setting
from triples import GPU_TRIPLES


def samples(times: int) -> dict[str, str]:
    columns = range(3000)
    row = ",".join(f"v{column}" for column in columns) + ",some text\n"
    record = {"id": 1, "text": "a sentence of about ten words, as records often have " * 5}
    return {
        "wide.csv": ",".join(f"c{column}" for column in columns) + ",text\n" + row * 1000 * times,
        "wrapped.json": json.dumps({"data": [record] * 94_000 * times}),
        "page.html": "<html><body>" + "<p>Some <b>bold</b> words in a row.</p>\n" * 500_000 * times,
        "cues.srt": "1\n00:00:01,000 --> 00:00:02,000\nSome words to read.\n\n" * 200_000 * times,
        "marks.txt": "word a" + "\u0301\u0323" * 60_000 * times,
    }


def tables(times: int) -> dict[str, str]:
    """What is read beside a corpus, at the size of a large one of its kind."""

    def table(header: str, row: str, rows: int) -> str:
        return header + "".join(row.format(i, i % 997) for i in range(rows * times))

    return {
        "metadata.csv": table("file,author,year\n", 'text{}.txt,"Name, A.",1{:03}\n', 20_000),
        "frequencies.tsv": table("word\tcount\n", "w{}\t1{}\n", 200_000),
        "stop.txt": table("", "w{}\n", 10_000),
        "pairs.csv": table("word1,word2,rating\n", "w{0},w{1},0.{1}\n", 10_000),
        "triples.csv": table("subject,predicate,object\n", "s{0},p{1},o{1}\n", 200_000),
        "triples.tsv": table("", "s{0}\tp{1}\to{1}\n", 200_000),
    }


def reader_of(path: Path) -> Command:
    text, vectors = path.with_name("text0.txt"), path.with_name("words.vec")
    text.write_text("w1 w2 other words")
    vectors.write_text("2 2\nw0 1 0\nw1 0 1\n")
    store: Command = ["--memory", "32M", "--output", path.with_name("index")]
    cache: Command = ["--cache-dir", path.with_name("cache")]
    listed: Command = ["--corpus", text, "--memory", "32M", "--output", "/dev/null", *cache]
    readers: dict[str, Command] = {
        "metadata": [GPU_CONCORD, "index", "--corpus", text, *store, "--metadata"],
        "frequencies": [GPU_CONCORD, "keywords", *listed, "--reference"],
        "stop": [GPU_CONCORD, "freq", *listed, "--stop-list"],
        "pairs": [GPU_W2V, "eval", "--vectors", vectors, "--similarity"],
        "triples": [GPU_TRIPLES, "load", "--memory", "32M", "--store", f"{path}.store"],
    }
    return [*readers.get(path.stem.split("-")[1], [GPU_CONCORD, "index", *store, "--corpus"]), path]


def odd_input(setting: Setting) -> Results:
    """Wide tables, long lists, large JSON and HTML, endless marks and wide gaps, in 32 MB."""
    index = setting.scratch / "index"
    rows = []
    # In another process, since a child's peak memory starts from its parent's.
    output_of([sys.executable, __file__, setting.scratch])
    for path in sorted(setting.scratch.glob("1*-*"), key=lambda path: path.name.split("-")[::-1]):
        cost = measure([*reader_of(path), "--quiet", "--threads", setting.threads])
        size = f"{path.name.split('-')[1]}, {path.stat().st_size / 1e6:.1f} MB"
        rows.append([size, f"{cost.seconds:.2f}", f"{cost.peak_megabytes:.0f}"])
    run(setting, "index", "--corpus", setting.raw_corpus, "--output", index)
    for query in '[]* "king"', '([]{0,300}){0,300} "king"':
        cost = run(setting, "--index", index, "--query", query, "--count", "--output", "/dev/null")
        rows.append([f"`{query}`", f"{cost.seconds:.2f}", f"{cost.peak_megabytes:.0f}"])
    yield Table("Odd input", ["Input", "Seconds", "Peak MB"], rows)


if __name__ == "__main__":
    for factor in 1, 10:
        for name, text in (samples(factor) | tables(factor)).items():
            Path(sys.argv[1], f"{factor}-{name}").write_text(text)
