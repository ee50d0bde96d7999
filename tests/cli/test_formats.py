"""Files that earlier versions wrote. Never make them again: a new version gets a new folder."""

import shutil

import numpy as np
import pytest
from conftest import ROOT
from gensim.models import KeyedVectors

FIRST = ROOT / "tests/formats/1"
SECOND = ROOT / "tests/formats/2"


def test_the_first_index(concord):
    index = ["--index", FIRST / "index"]
    assert b"8 tokens" in concord("verify", *index).stdout
    query = ["--query", '[pos="DET"] [lemma="ca.*"] within s', "--format", "tsv"]
    rows = [row.split("\t") for row in concord(*index, *query).stdout.decode().splitlines()[1:]]
    assert [(row[1], row[3]) for row in rows] == [("0", "The cats"), ("3", "the café")]
    assert concord(*index, "--word", "do", "--count").stdout == b"1\n"
    assert concord(*index, "--word", "*", "--where", "year=1999", "--count").stdout == b"5\n"


@pytest.mark.parametrize("folder", [FIRST, SECOND])
def test_each_checkpoint(w2v, tmp_path, folder):
    shutil.copy(folder / "checkpoint", tmp_path)
    text = ["--corpus", FIRST / "text.conllu"]
    model = "--dim 3 --min-count 1 --sample 0 --hs --negative 2 --subwords 3-4 --buckets 20"
    w2v(*text, *model.split(), "--checkpoint", "checkpoint", "--resume", "--output", "v.txt")
    got, then = map(KeyedVectors.load_word2vec_format, [tmp_path / "v.txt", folder / "vectors.txt"])
    assert got.index_to_key == then.index_to_key
    np.testing.assert_allclose(got.vectors, then.vectors, rtol=1e-5)
    assert "0 new words" in w2v(*text, "--update", "checkpoint").stderr


@pytest.mark.parametrize("folder", [FIRST, SECOND])
def test_each_store(triples, tmp_path, folder):
    shutil.copy(folder / "store", tmp_path)
    assert b"4 triples" in triples("verify", "--store", "store").stdout
    query = "SELECT ?said ?end { [] :likes ?a . ?a :says ?said ; :likes ?b . ?b :likes ?end }"
    answer = b'?said\t?end\n"miau"@pt\t<http://example.org/milk>\n'
    assert triples("--store", "store", query).stdout == answer
    assert "added 1 of 4" in triples("load", FIRST / "facts.tsv", "--store", "store").stderr


def test_the_second_index(concord):
    index = ["--index", SECOND / "index"]
    assert b"11 tokens" in concord("verify", *index).stdout
    query = ["--query", '[pos="DET"] [lemma="ca.*"] within s', "--sort", "N"]
    rows = [row.split("\t") for row in concord(*index, *query).stdout.decode().splitlines()[1:]]
    assert [row[3] for row in rows] == ["A cab", "the café", "The cats"]
    query = ["--query", '[role="subject"]', "--where", "u_who = Ana & year = 2001"]
    assert concord(*index, *query, "--count").stdout == b"1\n"
