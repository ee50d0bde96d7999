"""An index that grows, by `--append` and in the cache."""

import itertools
import json
import random
import shutil
import signal

import pytest
from conftest import BUILD, ROOT

ASKED = [
    ["--word", "*", "--sort", "N,R1:freq,L1", "--context", 2],
    ["--word", "*", "--sort", "random", "--sample", 40],
    ["--query", '<s> [word="[A-Z].*"]', "--locale", "sv", "--sort", "N"],
    ["freq"],
    ["freq", "--case-sensitive", "--sort", "word"],
    ["ngrams", "--n", 2],
    ["collocates", "--word", "a*"],
    ["dispersion"],
]


def prose(seed, words):
    rng = random.Random(seed)
    letters = "abcdeéz"[: 3 + seed % 5]

    def word():
        spelled = "".join(rng.choices(letters, k=rng.choice([1, 2, 3, 4, 5, 16])))
        return rng.choice([str.lower, str.title])(spelled) + rng.choice([" ", " ", ", ", ". "])

    return "".join(word() for _ in range(words))


def answers(concord, *source, more=()):
    return [concord(*asked, *source).stdout for asked in [*ASKED, *more]]


def info(concord, *source):
    return json.loads(concord("info", "--format", "json", *source).stdout)


def test_appending_gives_what_one_indexing_does(concord, tmp_path):
    files = {
        "a.txt": prose(0, 40_000),
        "b.vrt": "<text year='1900'>\n<u who='A'>\nZ\tN\tz\troot\n</u>\n</text>",
        "c.txt": prose(4, 70_001),
        "d.conllu": (ROOT / "tests/formats/1/text.conllu").read_text(),
        "e.vrt": "<text year='2000'>\n<u who='B' n='2'>\naa\tV\ta\tobj\n</u>\n</text>",
        "f.txt": prose(3, 64),
    }
    for name, text in files.items():
        (tmp_path / name).write_text(text)
        concord("index", "--corpus", name, "--output" if name == "a.txt" else "--append", "grown")
    concord("index", "--corpus", *files, "--output", "whole")
    more = [
        ["freq", "--layer", "lemma", "--where", "year > 1950"],
        ["ngrams", "--n", 1, "--layer", "column4"],
        ["--query", '[column4!=""] within u'],
        ["keywords", "--where", "u_who = B"],
        ["--word", "do"],
    ]
    assert answers(concord, "--index", "grown", more=more) == answers(
        concord, "--index", "whole", more=more
    )
    grown, whole = info(concord, "--index", "grown"), info(concord, "--index", "whole")
    assert (grown.pop("segments"), whole.pop("segments")) == (6, 1)
    assert {**grown, "bytes": 0} == {**whole, "bytes": 0}
    concord("verify", "--index", "grown")


def test_an_index_of_the_first_format_can_grow(concord, tmp_path):
    shutil.copy(ROOT / "tests/formats/1/index", tmp_path / "old")
    (tmp_path / "more.txt").write_text("Aardvarks and the cats")
    lemmas = concord("freq", "--layer", "lemma", "--index", "old", "--where", "year=1999").stdout
    lines = concord("--word", "*", "--index", "old").stdout
    assert (
        "rewrote old in format 2"
        in concord("index", "--corpus", "more.txt", "--append", "old").stderr
    )
    assert (
        concord("freq", "--layer", "lemma", "--index", "old", "--where", "year=1999").stdout
        == lemmas
    )
    assert concord("--word", "*", "--index", "old").stdout.startswith(lines)
    for flags, count in [
        (["--word", "the cats"], 2),
        (["--word", "do"], 1),
        (["--query", '[lemma=""]'], 4),
    ]:
        assert int(concord(*flags, "--index", "old", "--count").stdout) == count


def test_the_index_keeps_its_tokeniser_and_survives_bad_text(concord, tmp_path):
    (tmp_path / "a").write_text("Well-known words")
    (tmp_path / "broken.xml").write_text("<a>" + "word " * 200_000 + "</b>")
    concord("index", "--corpus", "a", "--hyphens", "keep", "--output", "index")
    before = (tmp_path / "index").read_bytes()
    append = ["index", "--append", "index", "--corpus"]
    assert "another --lowercase" in concord.error(*append, "a", "--lowercase", status=2)
    assert "broken.xml" in concord.error(*append, "broken.xml")
    assert "a is not an index" in concord.error("index", "--append", "a", "--corpus", "a")
    assert (tmp_path / "index").read_bytes() == before
    assert "had a document named a already" in concord(*append, "a").stderr
    assert concord("--index", "index", "--word", "well*known", "--count").stdout == b"2\n"


def test_appends_that_start_together_all_land(concord, tmp_path):
    for i in range(5):
        (tmp_path / str(i)).write_text(prose(i, 3000))
    concord("index", "--corpus", 0, "--output", "index")
    started = [concord.start("index", "--corpus", i, "--append", "index") for i in range(1, 5)]
    for process in started:
        process.communicate(timeout=120)
        assert process.returncode == 0
    assert b"15,000 tokens" in concord("verify", "--index", "index").stdout


def test_a_full_disk_or_a_kill_at_any_step_leaves_a_whole_index(concord, tmp_path, sanitized):
    if sanitized:
        pytest.skip("AddressSanitizer must be the first library loaded")
    (tmp_path / "a").write_text(prose(0, 100))
    (tmp_path / "b").write_text(prose(1, 60_000))
    concord("index", "--corpus", "a", "--output", "old")
    append = ["index", "--quiet", "--corpus", "b", "--append", "index"]

    def tokens():
        return concord("verify", "--index", "index").stdout.split()[3]

    for call in itertools.count(1):
        failing = {"LD_PRELOAD": BUILD / "tests/libfailing_calls.so", "FAILING_CALL": str(call)}
        shutil.copy(tmp_path / "old", tmp_path / "index")
        process = concord.start(*append, env=failing)
        errors = process.communicate(timeout=120)[1]
        if process.returncode == 0:
            break
        assert b"the disk is full" in errors
        assert (tmp_path / "index").read_bytes() == (tmp_path / "old").read_bytes()

        process = concord.start(*append, env={**failing, "FAILING_KILLS": "1"})
        process.communicate(timeout=120)
        assert process.returncode == -signal.SIGKILL
        if tokens() == b"100":
            concord(*append)
        assert tokens() == b"60,100"
    assert call > 7
    assert tokens() == b"60,100"


def test_the_cache_appends_when_that_changes_no_result(concord, tmp_path):
    folder = tmp_path / "in"
    folder.mkdir()
    (folder / "metadata.csv").write_text("file,year\nn1,1900\nn3,2000\n")
    fresh = (["--cache-dir", f"fresh{i}"] for i in itertools.count())

    def segments_after(name, text):
        (folder / name).write_text(text)
        more = [["freq", "--where", "year > 1"]]
        assert answers(concord, "--corpus", "in", more=more) == answers(
            concord, "--corpus", "in", *next(fresh), more=more
        )
        return info(concord, "--corpus", "in")["segments"]

    assert segments_after("n1", prose(1, 300)) == 1
    assert segments_after("n3", prose(3, 300)) == 2
    assert segments_after("n4", prose(4, 300)) == 3
    assert segments_after("n2", prose(2, 300)) == 1
    assert segments_after("n5", "") == 1
    assert segments_after("n6", prose(6, 30)) == 2
    assert segments_after("metadata.csv", "file,year\nn2,1900\n") == 1
