"""Random tables, as programs and people write them. No case may lose text in silence."""

import csv
import io
import random
import re

import pandas
import pytest

MARKS = [" ", " ", " ", ", ", ",", "; ", ' "', '" ', " '", "\t", "\n", " | ", " \\ "]


def by_python(rows, rng):
    out = io.StringIO()
    quoting = rng.choice([csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
    csv.writer(out, delimiter=rng.choice(",;\t"), quoting=quoting).writerows(rows)
    return out.getvalue()


def by_excel(rows, rng):
    out = io.StringIO()
    width = len(rows[0]) + rng.randrange(2)
    padded = [row + [""] * (width - len(row)) for row in [*rows, [], []]]
    csv.writer(out, delimiter=rng.choice(",;\t")).writerows(padded)
    return "\ufeff" + out.getvalue()


def by_pandas(rows, rng):
    frame = pandas.DataFrame(rows[1:], columns=rows[0])
    return frame.to_csv(sep=rng.choice(",\t"), index=rng.random() < 0.5)


def by_r(rows, rng):
    """write.csv doubles quotes and heads the row names; write.table does neither."""
    delimiter = rng.choice(",\t ")
    escape = '""' if delimiter == "," else '\\"'
    named = [[str(number), *row] for number, row in enumerate(rows)]
    named[0] = ["", *rows[0]] if delimiter == "," else rows[0]
    quoted = [['"' + cell.replace('"', escape) + '"' for cell in row] for row in named]
    return "".join(delimiter.join(row) + "\n" for row in quoted)


def by_hand(rows, rng):
    """Nothing is quoted, so quotes are stray ones. Some rows are short, and a few long."""
    lines = [[re.sub("[\t\n]", " ", cell) for cell in row] for row in rows]
    for line in lines[1:]:
        if rng.random() < 0.1:
            at = rng.randrange(len(line))
            line[at] = '"' + line[at]
        if rng.random() < 0.1 and rows[0][-1] != "text":
            line.pop()
        elif rng.random() < 0.01:
            line.append("more")
    return "".join("\t".join(line) + "\n" for line in lines)


@pytest.mark.parametrize("writer", [by_python, by_excel, by_pandas, by_r, by_hand])
def test_every_record_is_read_or_its_line_is_named(concord, writer):
    for seed in range(40):
        rng = random.Random(seed)
        names = rng.sample(["year", "title", "note"], rng.randrange(4))
        names.insert(rng.randint(0, len(names)), "text")
        texts = [
            [f"r{row}w{i}" for i in range(rng.randint(1, 6))]
            for row in range(rng.choice([1, 3, 20, 1200]))
        ]
        rows = [names]
        for text in texts:
            cell = text[0] + "".join(rng.choice(MARKS) + word for word in text[1:])
            others = ["", "", "1900", "a, b", 'a "b"', "NA"]
            rows.append([cell if name == "text" else rng.choice(others) for name in names])
        name = f"{seed}.csv"
        (concord.folder / name).write_bytes(writer(rows, rng).encode())
        process = concord.start("--corpus", name, "--query", '"r.*"', "--context", 0)
        out, err = (stream.decode() for stream in process.communicate())
        found = {}
        for line in out.splitlines()[1:]:
            found.setdefault(line.split("\t")[0], []).append(line.split("\t")[3])
        if list(found.values()) != texts:
            # A quoted cell whose every line has a row's tabs cannot be told from stray quotes.
            assert writer is by_hand or "since whole rows follow it" in err, (seed, err)
            assert re.search(r"(warning|error): .*line \d", err), (seed, err)
