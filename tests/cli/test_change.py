"""`align`, `change` and `--init`."""

import csv
import io
import os
import pty
import random
from xml.etree import ElementTree

import numpy as np
import pytest
from gensim.models import KeyedVectors
from scipy.linalg import orthogonal_procrustes

QUICK = "--dim", 12, "--epochs", 5, "--sample", 0, "--resamples", 6, "--threads", 1


def write_vectors(path, words, rows):
    vectors = KeyedVectors(rows.shape[1])
    vectors.add_vectors(words, rows)
    vectors.save_word2vec_format(path, binary=True)


def read_vectors(path):
    return KeyedVectors.load_word2vec_format(path, binary=True)


def test_align_finds_scipys_rotation(w2v, tmp_path):
    rng = np.random.default_rng(1)
    words, rows = [f"w{i}" for i in range(99)], rng.normal(size=(99, 19))
    other = rows @ np.linalg.qr(rng.normal(size=(19, 19)))[0] + rng.normal(size=rows.shape) / 2
    write_vectors(tmp_path / "a.bin", words, rows)
    write_vectors(tmp_path / "b.bin", words[:8:-1], other[:8:-1])
    w2v("align", "--vectors", "a.bin", "--to", "b.bin", "--output", "c.bin")
    units = (own[9:] / np.linalg.norm(own[9:], axis=1, keepdims=True) for own in (rows, other))
    expected = rows @ orthogonal_procrustes(*units)[0]
    np.testing.assert_allclose(read_vectors(tmp_path / "c.bin")[words], expected, atol=1e-4)

    write_vectors(tmp_path / "b.bin", words[:2], other[:2])
    assert (
        "cannot settle" in w2v("align", "--vectors", "a.bin", "--to", "b.bin", "-o", "c.bin").stderr
    )
    turned = read_vectors(tmp_path / "c.bin")[words]
    np.testing.assert_allclose(turned @ turned.T, rows @ rows.T, atol=1e-3)
    write_vectors(tmp_path / "b.bin", words, other[:, :5])
    assert "19 and 5 dimensions" in w2v.error(
        "align", "--vectors", "a.bin", "--to", "b.bin", "-o", "c.bin"
    )


@pytest.fixture
def periods(tmp_path, monkeypatch):
    """Twelve topics of ten words. In `swapped`, a0 and b0 have each other's."""
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / ".cache"))
    for seed, name in enumerate(["before", "after", "swapped"]):
        rng = random.Random(seed)
        swaps = {"a0": "b0", "b0": "a0"} if name == "swapped" else {}
        lines = [
            [f"{topic}{rng.randrange(10)}" for _ in range(12)] for topic in "abcdefghijkl" * 150
        ]
        (tmp_path / name).write_text(
            "".join(" ".join(swaps.get(w, w) for w in line) + "\n" for line in lines)
        )


@pytest.mark.usefixtures("periods")
def test_swapped_words_come_first_and_others_stay_under_their_control(w2v, tmp_path):
    def change(after):
        table = w2v("change", "--before", "before", "--after", after, *QUICK, "--format", "tsv")
        rows = list(csv.DictReader(io.StringIO(table.stdout.decode()), delimiter="\t"))
        return rows, {row["word"] for row in rows if float(row["low"]) > float(row["control"])}

    rows, changed = change("swapped")
    assert list(rows[0]) == ["word", "change", "low", "high", "control", "before", "after"]
    assert changed == {row["word"] for row in rows[:2]} == {"a0", "b0"}
    row = next(row for row in rows if row["word"] == "a0")
    assert [{word[0] for word in row[side].split()} for side in ("before", "after")] == [
        {"a"},
        {"b"},
    ]
    rows, changed = change("after")
    assert (len(rows), changed) == (120, set())

    w2v("change", "--before", "before", "--after", "swapped", *QUICK, "-o", "c.svg")
    assert "a0" in ElementTree.parse(tmp_path / "c.svg").getroot().itertext()
    assert "in both periods" in w2v.error(
        "change", "--before", "before", "--after", "after", "--min-count", 999
    )


@pytest.mark.parametrize("flags", [[], ["--subwords", "2-3"]])
def test_init_starts_from_the_given_vectors(w2v, topics, tmp_path, flags):
    rows = np.random.default_rng(1).normal(size=(2, 7))
    write_vectors(tmp_path / "given.bin", ["a1", "elsewhere"], rows)
    result = w2v(
        "--corpus",
        topics,
        "--init",
        "given.bin",
        "--alpha",
        1e-9,
        "--epochs",
        1,
        "-o",
        "v.bin",
        *flags,
    )
    assert "--init has 1 of the corpus's 40 words" in result.stderr
    np.testing.assert_allclose(read_vectors(tmp_path / "v.bin")["a1"], rows[0], atol=1e-4)
    assert "7 dimensions" in w2v.error(
        "--corpus", topics, "--init", "given.bin", "--dim", 8, status=2
    )


def test_a_spreadsheet_is_not_written_to_a_terminal(w2v, topics):
    ours, theirs = pty.openpty()
    periods = "--before", topics, "--after", topics
    process = w2v.start("change", *periods, *QUICK, "--format", "xlsx", stdout=theirs)
    assert b"not for a terminal" in process.communicate(timeout=60)[1]
    os.close(theirs)
    os.close(ours)
