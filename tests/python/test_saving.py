"""Saving, pickling and mapping, and the files that gensim saves."""

import copy
import io
import os
import pickle
import random

import gensim
import numpy as np
import pytest
from conftest import ROOT
from gensim.test.utils import datapath

from wordwarp import FastText, KeyedVectors, Phrases, Word2Vec, WordwarpWarning, errors


def assert_same(one, other):
    assert one.index_to_key == other.index_to_key
    assert one.key_to_index == other.key_to_index
    np.testing.assert_array_equal(one.vectors, other.vectors)
    np.testing.assert_array_equal(one.expandos["count"], other.expandos["count"])


def copies_of(original, folder):
    for name in "saved", "saved.gz":
        original.save(folder / name)
        yield type(original).load(folder / name)
    yield type(original).load(folder / "saved", mmap="r")
    yield pickle.loads(pickle.dumps(original))
    yield copy.deepcopy(original)


@pytest.mark.parametrize(("kind", "options"), [(Word2Vec, {"hs": 1}), (FastText, {"bucket": 9999})])
def test_a_copy_of_a_model_trains_on_as_it_would(lines, tmp_path, kind, options):
    model = kind(lines, vector_size=6, workers=1, **options)
    more = [["New York", 7, "a1"]] * 999
    model.build_vocab(more, update=True)
    model.mine = {"tags": ("x", 1.5)}
    if kind is FastText:
        model.wv.vectors_ngrams += 1e-3
    copies = list(copies_of(model, tmp_path))
    model.train(more)
    for other in copies:
        other.train(more)
        assert_same(other.wv, model.wv)
        assert other.mine == model.mine
        assert kind is Word2Vec or (other.wv["unseen"] == model.wv["unseen"]).all()


def test_vectors_keep_any_keys_and_attributes(tmp_path):
    vectors = KeyedVectors(2, dtype=np.float16)
    vectors.add_vectors(
        [5, "a b", "5", "\udce9", -1], np.arange(10).reshape(5, 2), {"count": range(5)}
    )
    vectors.set_vecattr("a b", "tag", "a long text")
    for other in copies_of(vectors, tmp_path):
        assert_same(other, vectors)
        assert (other[5].tolist(), other[1].tolist(), other.get_vecattr(1, "tag")) == (
            [0, 1],
            [2, 3],
            "a long text",
        )
    assert not KeyedVectors.load(tmp_path / "saved", mmap="r").vectors.flags.writeable
    vectors.extra = io.StringIO()
    with pytest.warns(WordwarpWarning, match="extra is not saved"):
        vectors.save(tmp_path / "saved")
    Word2Vec(window=9).save(tmp_path / "empty")
    assert Word2Vec.load(tmp_path / "empty").window == 9


def test_saved_files_of_this_format_open():
    folder = ROOT / "tests/formats/2"
    assert KeyedVectors.load(folder / "keyed-vectors")[[7, "New York"]].tolist() == [[1, 2], [3, 4]]
    assert Phrases.load(folder / "phrases")[["new", "york"]] == ["new_york"]
    model = FastText.load(folder / "python-model")
    assert (model.wv.index_to_key, model.window, model.wv.vectors_ngrams.shape) == (
        ["a", "b", "c"],
        2,
        (20, 2),
    )


def test_damage_is_an_input_error(lines, tmp_path):
    Word2Vec(lines).wv.save(tmp_path / "ours")
    gensim.models.Word2Vec(lines).wv.save(str(tmp_path / "theirs"))
    for name in "ours", "theirs":
        whole = (tmp_path / name).read_bytes()
        for size in range(0, len(whole), len(whole) // 40):
            (tmp_path / "cut").write_bytes(whole[:size])
            with pytest.raises(errors.InputError):
                KeyedVectors.load(tmp_path / "cut")


@pytest.mark.parametrize("name", ["m", "m.gz"])
@pytest.mark.parametrize("sep_limit", [0, 10**7])
@pytest.mark.parametrize(("kind", "options"), [(Word2Vec, {}), (FastText, {"bucket": 99})])
def test_gensims_files_open(lines, tmp_path, name, sep_limit, kind, options):
    path = str(tmp_path / name)
    theirs = getattr(gensim.models, kind.__name__)(lines, vector_size=5, window=3, **options)
    theirs.save(path, sep_limit=sep_limit)
    ours = kind.load(path)
    assert (ours.window, ours.wv.index_to_key) == (3, theirs.wv.index_to_key)
    np.testing.assert_array_equal(ours.syn1neg, theirs.syn1neg)
    keys = ["a1", "unseen"] if kind is FastText else ["a1"]
    np.testing.assert_allclose(ours.wv[keys], theirs.wv[keys], atol=1e-7)
    ours.train(lines)
    theirs.wv.save(path, sep_limit=sep_limit)
    np.testing.assert_allclose(KeyedVectors.load(path)[keys], theirs.wv[keys], atol=1e-7)


@pytest.mark.parametrize(
    "name", ["word2vec_3.3", "old_w2v_models/w2v_3.4.0.mdl", "word2vec_old_sep"]
)
def test_the_files_of_gensim_3_open(name):
    theirs, ours = (kind.load(datapath(name)).wv for kind in (gensim.models.Word2Vec, Word2Vec))
    np.testing.assert_array_equal(ours[theirs.index_to_key], theirs.vectors)


def test_a_pickle_runs_no_code(lines, tmp_path):
    class Trap:
        def __reduce__(self):
            return os.mkdir, (str(tmp_path / "ran"),)

    theirs = gensim.models.Word2Vec(lines).wv
    theirs.trap = Trap()
    theirs.save(str(tmp_path / "kv"))
    assert len(KeyedVectors.load(tmp_path / "kv")) == 40
    (tmp_path / "bare").write_bytes(pickle.dumps(Trap()))
    with pytest.raises(errors.InputError, match="pickle of a mkdir"):
        KeyedVectors.load(tmp_path / "bare")
    assert not (tmp_path / "ran").exists()


@pytest.mark.filterwarnings("ignore")
def test_a_pickle_with_random_bytes_changed_opens_or_is_an_input_error(tmp_path):
    theirs = gensim.models.Word2Vec([["a", "b"]], min_count=1, vector_size=2)
    theirs.lifecycle_events = None
    theirs.random = None
    whole, rng, refused = pickle.dumps(theirs), random.Random(1), 0
    for _ in range(2000):
        changed = bytearray(whole)
        # Such an opcode would have the unpickler reserve gigabytes for its memo.
        changed[rng.randrange(len(whole))] = rng.choice(
            [byte for byte in range(256) if byte != pickle.LONG_BINPUT[0]]
        )
        (tmp_path / "m").write_bytes(changed)
        try:
            Word2Vec.load(tmp_path / "m")
        except errors.Error:
            refused += 1
    assert refused > 500
