"""The lists and searches by meaning, as users run them. tests/stats checks the figures."""

import csv
import io
import json
import math
import random
from collections import Counter

import pytest


def table(result):
    return list(
        csv.DictReader(io.StringIO(result.stdout.decode()), delimiter="\t", quoting=csv.QUOTE_NONE)
    )


@pytest.fixture
def texts(tmp_path):
    rng = random.Random(1)
    words = [f"w{i}" for i in range(300)]
    (tmp_path / "in").mkdir()
    documents = [rng.choices(words, [1 / (i + 1) for i in range(300)], k=n) for n in (3000, 2000)]
    for number, document in enumerate(documents):
        (tmp_path / f"in/{number}.txt").write_text(" ".join(document))
    return documents


def test_trigrams_equal_a_counter(concord, texts):
    expected = Counter(" ".join(d[i : i + 3]) for d in texts for i in range(len(d) - 2))
    rows = table(concord("ngrams", "--corpus", "in", "--n", 3))
    assert list(rows[0]) == ["ngram", "count", "per_million", "documents"]
    assert {row["ngram"]: int(row["count"]) for row in rows} == expected
    assert float(rows[0]["per_million"]) == 200 * max(expected.values())


@pytest.mark.parametrize("command", ["ngrams --n 3", "collocates --word w1 --span L2-R4"])
def test_the_emulated_gpu_prints_the_same_bytes(
    concord, emulated_concord, texts, tmp_path, command
):
    flags = [*command.split(), "--corpus", "in"]
    result = emulated_concord(*flags, "--backend", "cuda", "--gpu-memory", "64K", "--report", "r")
    assert result.stdout == concord(*flags).stdout
    report = json.loads((tmp_path / "r").read_text())
    assert report["backend"] == "cuda-emulated"
    assert report["emulator"]["launches"] > 4
    assert b"the lists are the same" in emulated_concord(*flags, "--compare").stdout


def test_formats_keep_text_as_text_and_numbers_as_numbers(concord, tmp_path):
    (tmp_path / "a").write_text('=cmd() x <b>"q" x y y y y y y y =cmd() y')
    flags = [
        "collocates",
        "--corpus",
        "a",
        "--tokenize",
        "whitespace",
        "--word",
        "x",
        "--span",
        "2",
    ]
    as_json = [
        json.loads(line) for line in concord(*flags, "--format", "jsonl").stdout.splitlines()
    ]
    as_csv = list(
        csv.DictReader(io.StringIO(concord(*flags, "--format", "csv").stdout.decode("utf-8-sig")))
    )
    assert [row["word"].lstrip("'") for row in as_csv] == [row["word"] for row in as_json]
    assert "'=cmd()" in [row["word"] for row in as_csv]
    y = next(row for row in as_csv if row["word"] == "y")
    assert float(y["mi"]) == pytest.approx(math.log2(2 / (6 * 8 / 13)), abs=1e-6)
    page = concord(*flags, "--format", "html").stdout.decode()
    assert "<b>" not in page
    assert "each counted once" in page
    assert "as in Sketch Engine" in concord(*flags, "--expected", "hits").stderr
    assert len({len(line) for line in concord(*flags, "--format", "text").stdout.splitlines()}) == 1


def test_a_reference_may_be_a_corpus_an_index_or_a_list(concord, w2v, texts):
    concord("index", "--corpus", "in/1.txt", "-o", "ref.index")
    for name in "ref.tsv", "ref.csv", "ref.jsonl":
        concord("freq", "--corpus", "in/1.txt", "-o", name)
    w2v("--corpus", "in/1.txt", "--min-count", 1, "--count-only", "--save-vocab", "ref.vocab")
    expected = concord("keywords", "--corpus", "in", "--where", 'document=".*0.txt"')
    for name in "in/1.txt", "ref.index", "ref.tsv", "ref.csv", "ref.jsonl", "ref.vocab":
        assert (
            concord("keywords", "--corpus", "in/0.txt", "--reference", name).stdout
            == expected.stdout
        )
    ratios = [
        float(row["count"]) / 3 - float(row["reference_count"]) / 2 for row in table(expected)
    ]
    assert [ratio < 0 for ratio in ratios] == sorted(ratio < 0 for ratio in ratios)


def test_stop_lists_minimum_counts_and_parts(concord, texts, tmp_path):
    (tmp_path / "stop").write_bytes("# w2 is wanted\r\nW0, w1\r\n".encode("utf-16"))
    rows = table(concord("freq", "--corpus", "in", "--stop-list", "stop", "--min-count", 50))
    counts = Counter(texts[0] + texts[1])
    assert {row["word"] for row in rows} == {w for w in counts if counts[w] >= 50} - {"w0", "w1"}
    parts = table(
        concord("dispersion", "--corpus", "in", "--word", "w3", "--by-part", "--parts", 2)
    )
    whole = texts[0] + texts[1]
    assert [int(row["count"]) for row in parts] == [
        whole[:2500].count("w3"),
        whole[2500:].count("w3"),
    ]


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("freq --layer lemma", "the only layer is word"),
        ("freq --sort mi", "one of the columns word, count"),
        ("ngrams --n 0", "--n"),
        ("collocates", "--word"),
        ("collocates --word a --span L3-X", "--span must be like"),
        ("keywords", "--reference"),
        ("--word a --query b", "only one of"),
        ("--near a", "needs --vectors"),
        ("--word w1 --sort sense", "needs --vectors"),
    ],
)
def test_bad_usage_gets_one_message(concord, texts, flags, message):
    assert message in concord.error(*flags.split(), "--corpus", "in", status=2)


def test_a_query_error_points_at_its_column(concord, texts):
    result = concord("--corpus", "in", "--query", '"我" [lemma="x"]', status=2)
    assert result.stderr.splitlines()[1:] == ['  "我" [lemma="x"]', "        ^"]
    assert "column 6" in result.stderr


def test_meaning_finds_neighbours_and_tells_senses_apart(concord, w2v, topics, tmp_path):
    w2v(
        "--corpus",
        topics,
        "--dim",
        16,
        "--sample",
        0,
        "--epochs",
        20,
        "--threads",
        1,
        "-o",
        "v.bin",
    )
    near = table(
        concord("--corpus", topics, "--vectors", "v.bin", "--near", "B3", "--neighbours", 9)
    )
    assert {row["node"] for row in near} == {f"b{i}" for i in range(10)}
    assert len(near) == 1000
    assert "they do have" in concord.error(
        "--corpus", topics, "--vectors", "v.bin", "--near", "b33", status=2
    )

    lines = [line.split() for line in topics.read_text().splitlines() if line[0] != "d"]
    (tmp_path / "bank").write_text("\n".join(" ".join([*w[:10], "bank", *w[10:]]) for w in lines))
    flags = [
        "--corpus",
        "bank",
        "--vectors",
        "v.bin",
        "--word",
        "bank",
        "--sort",
        "sense",
        "--senses",
        "3",
    ]
    rows = table(concord(*flags))
    assert [row["sense"] for row in rows] == [sense for sense in "123" for _ in range(50)]
    assert len({(row["sense"], row["right"].strip()[0]) for row in rows}) == 3
    assert table(concord(*flags, "--threads", 1)) == rows
