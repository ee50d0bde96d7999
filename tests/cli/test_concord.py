import contextlib
import csv
import html
import io
import json
import os
import pty
import re
import unicodedata

import pytest


def rows_of(result):
    return [line.split("\t") for line in result.stdout.decode().splitlines()[1:]]


def search(concord, text, *options):
    return concord("--corpus", "-", *options, stdin=text.encode())


def test_works_as_typed(concord, topics):
    result = concord("--word", "there", "--sort", "R1-R10")
    assert "bundled sample" in result.stderr
    assert [row[4].split()[0] for row in rows_of(result)][:2] == ["a", "are"]
    counted = concord("--word", "a1", "--count", env={"WORDWARP_CORPUS": str(topics)})
    assert int(counted.stdout) == topics.read_text().split().count("a1")


def test_keeps_the_whole_text(concord, tmp_path, sample):
    text = "“" + sample[:4000] + "…”"
    (tmp_path / "in").write_text(text)
    concord("index", "--corpus", "in", "--output", "index")
    (tmp_path / "in").unlink()
    assert b"is whole" in concord("verify", "--index", "index").stdout
    row = rows_of(concord("--index", "index", "--word", "bucket", "--context", 1000))[0]
    assert "".join(row[2:]) == text.replace("\n", " ")


@pytest.mark.parametrize(
    ("options", "nodes"),
    [
        (["--word", "ação"], ["Ação", "ac\u0327a\u0303o"]),
        (["--word", "acao", "--ignore-accents"], ["Ação", "acao", "ac\u0327a\u0303o"]),
        (["--word", "A??o", "--case-sensitive"], ["Ação"]),
        (["--word", "can't"], ["can’t"]),
        (["--word", "disse-lhe"], ["disse-lhe"]),
        (["--word", "音*"], ["音乐"]),
        (["--word", r"lhe\?", "--tokenize", "words+punct"], ["lhe?"]),
    ],
)
def test_matching(concord, options, nodes):
    text = "Ação acao ac\u0327a\u0303o can’t disse-lhe? 我们喜欢音乐"
    assert [row[3] for row in rows_of(search(concord, text, *options))] == nodes


def test_sample_and_random_order_follow_the_seed(concord, topics):
    def positions(*options):
        return [int(row[1]) for row in rows_of(concord("--corpus", topics, "-w", "a*", *options))]

    sample = positions("--sample", 20)
    assert len(sample) == 20
    assert sample == sorted(sample) == positions("--sample", 20, "--threads", 1)
    assert sample != positions("--sample", 20, "--seed", 2)
    assert sorted(positions("--sort", "random")) == positions() != positions("--sort", "random")


def test_text_stays_text_in_every_format(concord):
    text = '=cmd|"x" <script>\x1b[2J hit @SUM(1)&\\ 2\r\nend'
    left, right = '=cmd|"x" <script>\x1b[2J ', " @SUM(1)&\\ 2 end"

    def written(name):
        return search(concord, text, "--word", "hit", "--format", name).stdout.decode()

    line = json.loads(written("jsonl"))
    assert (line["position"], line["left"], line["right"]) == (4, left, right)
    assert written("csv").startswith("\ufeffdocument,")
    assert list(csv.reader(io.StringIO(written("csv"))))[1][2:] == ["'" + left, "hit", "'" + right]
    assert "<script>" not in written("html")
    assert html.escape(right) in written("html")
    assert "\x1b" not in written("text")


def test_text_lines_up_wide_characters(concord):
    shown = search(concord, "中国 hit a\nlonger e\u0301 hit b", "-w", "hit", "--format", "text")

    def width(text):
        wide = sum(unicodedata.east_asian_width(c) == "W" for c in text)
        return len(text) + wide - sum(unicodedata.combining(c) > 0 for c in text)

    lines = shown.stdout.decode().splitlines()
    assert len(lines) == 2
    assert len({width(line[: line.index("  hit  ")]) for line in lines}) == 1


def test_cache_is_reused_rebuilt_shared_and_bounded(concord, topics, tmp_path):
    def cached():
        return {path: path.stat().st_ino for path in tmp_path.glob(".cache/**/*.index")}

    options = ["--corpus", topics, "--word", "new", "--count"]
    together = [concord.start(*options) for _ in range(4)]
    assert [each.communicate()[0] for each in together] == [b"0\n"] * 4
    before = cached()
    concord(*options)
    assert len(before) == 1
    assert cached() == before
    topics.write_text(topics.read_text()[:-3] + "new")
    assert concord(*options).stdout == b"1\n"
    concord(*options, "--digits", "zero", "--cache-size", next(iter(before)).stat().st_size)
    assert len(cached()) == 1
    assert cached().keys() != before.keys()


@pytest.mark.parametrize("delimiter", [",", ";", "\t"])
@pytest.mark.parametrize("header", [[], [["File", "Left Context", "Hit", "Right Context"]]])
def test_sorts_an_export(concord, delimiter, header):
    rows = [
        ["f1", "we saw, at last; a", "red fox", "Zoo\nand on"],
        ["f2", "it was a", "fox", 'école, "so" called'],
        ["f3", "one more old", "fox", ""],
        ["f4", "and then the", "fox", "apple pie it is"],
    ]
    exported = io.StringIO()
    csv.writer(exported, delimiter=delimiter).writerows(header + rows)
    out = concord("sort", "-", "--sort", "r1-r10", stdin=exported.getvalue().encode("cp1252"))
    names, *ordered = csv.reader(io.StringIO(out.stdout.decode("utf-8-sig")))
    assert [names] == (header or [["column1", "left", "node", "right"]])
    assert ordered == [rows[i] for i in (2, 3, 1, 0)]


def test_titles_above_the_header_are_passed_over(concord):
    table = b"My lines;;\n;Context;\nright;node;left\nz;x;a\n;;\ny;x;b\n"
    result = concord("sort", "-", "--sort", "R1", "--format", "tsv", stdin=table)
    assert rows_of(result) == [["y", "x", "b"], ["z", "x", "a"]]
    assert "line 1 and 1 other line for a title" in result.stderr


def test_odd_even_says_how_long_it_will_take(concord, topics):
    topics.write_text(topics.read_text() * 100)
    options = ["--word", "*", "--sort", "R1", "--algorithm", "odd-even", "--output", "lines"]
    with concord.start("--corpus", topics, *options) as process:
        said = process.stderr.readline().decode()
        process.terminate()
    assert "400,000 lines will take about" in said
    assert "--algorithm radix" in said


def test_terminal_is_coloured_cropped_and_capped(concord, topics):
    ours, theirs = pty.openpty()
    options = ["--corpus", topics, "--word", "*", "--sort", "R1"]
    process = concord.start(*options, stdout=theirs, env={"TERM": "xterm", "NO_COLOR": ""})
    os.close(theirs)
    shown = b""
    with contextlib.suppress(OSError):
        while block := os.read(ours, 65536):
            shown += block
    assert b"showing 1,000 of 4,000 lines" in process.communicate()[1]
    lines = re.sub(r"\x1b\[[0-9;]*m", "", shown.decode()).splitlines()
    assert len(lines) == 1000
    assert max(map(len, lines)) <= 80
    assert b"\x1b[0;31ma0" in shown


def test_sorting_our_own_export_equals_sorting_the_search(concord, sample):
    exported = search(concord, sample, "--word", "the").stdout
    resorted = concord("sort", "-", "--sort", "L1,R1-R5", "--format", "tsv", stdin=exported)
    assert resorted.stdout == search(concord, sample, "-w", "the", "--sort", "L1,R1-R5").stdout


def test_errors_name_the_place(concord, topics, tmp_path):
    for keys in "R1,X2", "R1,R0", "R1,L1-", "R1,R1001", "R1,N:up":
        assert "item 2" in concord.error("--word", "a", "--sort", keys, status=2)
    assert "--locale" in concord.error("--word", "a", "--locale", "nonsense", status=2)
    assert "words+punct" in concord.error("--word", "...", status=2)
    assert "cannot read nope" in concord.error("--word", "a", "--corpus", "nope")
    assert "line 3" in concord.error("sort", "-", stdin=b"a,b,c\nd,e,f\ng,h\n")
    concord("index", "--corpus", topics, "--output", "index")
    (tmp_path / "index").write_bytes((tmp_path / "index").read_bytes()[:-99])
    assert "index is truncated" in concord.error("--word", "a", "--index", "index")


def test_emulated_compare(emulated_concord, topics, tmp_path):
    options = ["--corpus", topics, "--word", "a1", "--sort", "R1-R10"]
    table = emulated_concord(*options, "--compare", "--output", "lines", "--report", "r").stdout
    assert b"cuda-emulated odd-even" in table
    assert (tmp_path / "lines").read_bytes() == emulated_concord(*options).stdout
    assert json.loads((tmp_path / "r").read_text())["emulator"]["launches"] > 10
