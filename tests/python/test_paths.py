"""Every call that takes a path reads a leading ~ as the home folder."""

import shutil

import gensim
import pytest

import wordwarp
from wordwarp.models import FastText, KeyedVectors, Word2Vec, fasttext, word2vec


@pytest.fixture
def home(tmp_path, topics, monkeypatch):
    home = tmp_path / "home"
    (home / "texts").mkdir(parents=True)
    shutil.copy(topics, home / "texts/a.txt")
    monkeypatch.setenv("HOME", str(home))
    monkeypatch.chdir(tmp_path)
    yield home
    assert not (tmp_path / "~").exists()


def test_models_and_vectors(home):
    model = Word2Vec(corpus_file="~/texts/a.txt", vector_size=8, epochs=1)
    words = model.wv.index_to_key
    for name in "~/m", "~/m.gz":
        model.save(name)
        assert Word2Vec.load(name).wv.index_to_key == words
        model.wv.save_word2vec_format(name, fvocab="~/counts")
        assert KeyedVectors.load_word2vec_format(name, fvocab="~/counts").index_to_key == words
    (home / "pairs").write_text("a0\ta1\t3\na0\tb1\t1\na2\ta1\t2\n")
    assert model.wv.evaluate_word_pairs("~/pairs")[2] == 0
    (home / "questions").write_text(": s\na0 a1 a2 a3\n")
    assert len(model.wv.evaluate_word_analogies("~/questions")[1]) == 2

    first = (home / "texts/a.txt").read_text().splitlines()[0].split()
    assert next(iter(word2vec.LineSentence("~/texts/a.txt"))) == first
    assert next(iter(word2vec.PathLineSentences("~/texts"))) == first
    fasttext.save_facebook_model(FastText([first] * 5, vector_size=8, bucket=100), "~/f.bin")
    assert first[0] in fasttext.load_facebook_vectors("~/f.bin").key_to_index


def test_a_gensim_file_with_its_arrays_beside_it(home):
    theirs = gensim.models.KeyedVectors(2)
    theirs.add_vectors(["a", "b"], [[1, 2], [3, 4]])
    theirs.save(str(home / "g.kv"), sep_limit=1)
    assert KeyedVectors.load("~/g.kv")["b"].tolist() == [3, 4]


def test_tables_and_exports(home):
    text = "~/texts/a.txt"
    wordwarp.change(text, text, output="~/change.tsv", dim=8, epochs=1, resamples=2)
    (home / "facts.tsv").write_text("cat\tlike\tfish\n")
    store = wordwarp.TripleStore("~/store")
    store.load("~/facts.tsv")
    store.export("~/facts.nt")
    assert {"change.tsv", "facts.nt"} <= {path.name for path in home.iterdir()}
