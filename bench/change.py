"""Whether `change` finds two words whose contexts were swapped, and nothing where none were."""

import csv

from measure import measure
from results import Results, Table
from training import GPU_W2V, Setting

SWAPS = {"river": "music", "music": "river"}


def change(setting: Setting) -> Results:
    """`change` on the halves of the corpus, with and without two words swapped in the second."""
    lines = setting.corpus.read_text(encoding="utf-8").splitlines(keepends=True)
    before, after, table = (
        setting.scratch / name for name in ("before.txt", "after.txt", "change.tsv")
    )
    before.write_text("".join(lines[: len(lines) // 2]), encoding="utf-8")
    results = []
    for name, swaps in ("swapped", SWAPS), ("not swapped", {}):
        later = (
            " ".join(swaps.get(word, word) for word in line.split())
            for line in lines[len(lines) // 2 :]
        )
        after.write_text("\n".join(later), encoding="utf-8")
        periods = "--before", before, "--after", after, "--cache-dir", setting.scratch / "cache"
        cost = measure(
            [
                GPU_W2V,
                "change",
                "-q",
                *periods,
                "--epochs",
                5,
                "--threads",
                setting.threads,
                "-o",
                table,
            ]
        )
        with table.open(encoding="utf-8") as file:
            rows = list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))
        changed = [row["word"] for row in rows if float(row["low"]) > float(row["control"])]
        first = ", ".join(row["word"] + "*" * (row["word"] in changed) for row in rows[:5])
        results.append([name, f"{cost.seconds:.0f}", first, f"{len(changed):,} of {len(rows):,}"])
    yield Table(
        "Change", ["Halves", "Seconds", "First words", "`low` above `control` (*)"], results
    )
