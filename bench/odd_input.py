"""Input of an odd shape, which must cost no more than its size."""

import json
import sys
from pathlib import Path

from concordance import run
from measure import output_of, print_table
from training import Setting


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


def odd_input(setting: Setting) -> None:
    """Wide tables, large JSON and HTML, endless marks and wide gaps, with --memory 32M."""
    index = setting.scratch / "index"
    rows = []
    # In another process, since a child's peak memory starts from its parent's.
    output_of([sys.executable, __file__, setting.scratch])
    for path in sorted(setting.scratch.glob("1*-*"), key=lambda path: path.name.split("-")[::-1]):
        cost = run(setting, "index", "--memory", "32M", "--corpus", path, "--output", index)
        size = f"{path.name.split('-')[1]}, {path.stat().st_size / 1e6:.1f} MB"
        rows.append([size, f"{cost.seconds:.2f}", f"{cost.peak_megabytes:.0f}"])
    run(setting, "index", "--corpus", setting.raw_corpus, "--output", index)
    for query in '[]* "king"', '([]{0,300}){0,300} "king"':
        cost = run(setting, "--index", index, "--query", query, "--count", "--output", "/dev/null")
        rows.append([f"`{query}`", f"{cost.seconds:.2f}", f"{cost.peak_megabytes:.0f}"])
    print_table("Odd input", ["Input", "Seconds", "Peak MB"], rows)


if __name__ == "__main__":
    for factor in 1, 10:
        for name, text in samples(factor).items():
            Path(sys.argv[1], f"{factor}-{name}").write_text(text)
