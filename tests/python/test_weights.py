"""Models whose weights are changed, locked, trained in place or taken from elsewhere."""

import itertools
import random
import unicodedata

import gensim
import numpy as np
import pytest

from wordwarp import FastText, KeyedVectors, Word2Vec, errors, utils
from wordwarp.models.fasttext import load_facebook_model, save_facebook_model

KINDS = [
    (Word2Vec, {"sg": 1}),
    (Word2Vec, {"sg": 0}),
    (Word2Vec, {"hs": 1}),
    (Word2Vec, {"hs": 1, "negative": 0, "sg": 1}),
    (FastText, {"bucket": 500}),
]


def inputs_of(model):
    return getattr(model.wv, "vectors_vocab", model.wv.vectors)


def purity(vectors):
    return np.mean(
        [vectors.most_similar(key, topn=1)[0][0][0] == key[0] for key in vectors.index_to_key]
    )


def test_assigned_and_edited_vectors_are_searched_saved_and_trained(lines, tmp_path):
    model = Word2Vec(lines, vector_size=8)
    wv = model.wv
    wv.most_similar("a1")
    wv.vectors = np.random.default_rng(1).normal(size=(len(wv), 5))
    wv.vectors[wv.get_index("d9")] = 3 * wv["a1"]
    assert wv.most_similar("a1", topn=1) == [("d9", pytest.approx(1))]
    wv.save_word2vec_format(tmp_path / "v.txt")
    theirs = gensim.models.KeyedVectors.load_word2vec_format(tmp_path / "v.txt")
    np.testing.assert_allclose(theirs[wv.index_to_key], wv.vectors, rtol=1e-6)

    model.wv = Word2Vec(lines[:1] * 5, vector_size=8).wv
    model.save(tmp_path / "m")
    loaded = Word2Vec.load(tmp_path / "m").wv
    assert loaded.index_to_key == model.wv.index_to_key
    np.testing.assert_array_equal(loaded.vectors, model.wv.vectors)


@pytest.mark.parametrize(("kind", "options"), KINDS)
def test_training_in_place_equals_training_a_copy(lines, kind, options):
    """A share just under 1 makes the rows train where they lie."""
    models = [kind(vector_size=10, workers=1, sample=0, batching="window", **options) for _ in "ab"]
    for model, share in zip(models, (1, 1 - 1e-7), strict=True):
        model.build_vocab(lines[::4])
        model.build_vocab(lines[1::4] * 2, update=True)
        model.wv.vectors_lockf = np.array([share], np.float32)
        model.train(lines[:40], epochs=2)
    for name in models[0]._output_names():
        assert abs(getattr(models[0], name)).max() > 0.01
        np.testing.assert_allclose(*(getattr(model, name) for model in models), atol=2e-3)
    np.testing.assert_allclose(models[0].wv.vectors, models[1].wv.vectors, atol=2e-3)


@pytest.mark.parametrize(("kind", "options"), KINDS)
def test_locked_rows_stay_and_the_others_learn(lines, kind, options):
    model = kind(vector_size=10, sample=0, **options)
    model.build_vocab(lines)
    before = inputs_of(model).copy()
    model.wv.vectors_lockf = np.arange(len(model.wv), dtype=np.float32) % 2
    model.train(lines, epochs=3)
    assert (inputs_of(model) != before).any(axis=1).tolist() == model.wv.vectors_lockf.astype(
        bool
    ).tolist()


def test_a_short_update_changes_only_its_own_words(lines):
    model = Word2Vec(lines, sample=0)
    before = model.wv.vectors.copy()
    assert model.train([["a1", "b2", "absent"]], epochs=2) == (4, 6)
    changed = (model.wv.vectors != before).any(axis=1)
    assert sorted(itertools.compress(model.wv.index_to_key, changed)) == ["a1", "b2"]
    keys = list(model.wv.index_to_key)
    model.build_vocab([["rare"]], update=True)
    assert model.train([["rare"], []], epochs=1) == (0, 1)
    model.build_vocab([["new"]] * 999, update=True)
    assert model.wv.index_to_key == [*keys, "new"]


def test_an_iterable_is_trained_on_each_of_its_passes():
    class Walks:
        """The nodes of a ring, of which a pass after the first visits only a part."""

        passes = 0

        def __iter__(self):
            self.passes += 1
            starts = (
                range(60) if self.passes == 1 else random.Random(self.passes).sample(range(60), 10)
            )
            return iter([[(start + step) % 60 for step in range(4)] for start in starts] * 20)

    walks = Walks()
    model = Word2Vec(walks, vector_size=16, sg=1, sample=0, epochs=60, workers=1)
    assert walks.passes == 61
    near = [(model.wv.most_similar(node, topn=1)[0][0] - node) % 60 for node in range(60)]
    assert sum(step in (1, 2, 58, 59) for step in near) > 54


def test_files_give_gensims_tokens(tmp_path):
    decomposed = unicodedata.normalize("NFD", "ação")
    (tmp_path / "t.txt").write_text(f"<html> <num> a_b {decomposed} </html>\n" * 5)
    vectors = Word2Vec(corpus_file=tmp_path / "t.txt", sample=0).wv
    for key in gensim.models.Word2Vec(corpus_file=str(tmp_path / "t.txt")).wv.index_to_key:
        assert vectors.get_vecattr(key, "count") == 5


@pytest.mark.parametrize(
    "options",
    [
        {"sorted_vocab": 0},
        {"max_vocab_size": 25, "min_count": 1},
        {
            "trim_rule": lambda word, *_: {"a": utils.RULE_DISCARD, "b": utils.RULE_KEEP}.get(
                word[0]
            ),
            "min_count": 100,
        },
        {"null_word": 1},
    ],
)
def test_the_vocabulary_is_gensims(lines, options):
    ours, theirs = (
        kind(lines, epochs=1, **options).wv for kind in (Word2Vec, gensim.models.Word2Vec)
    )
    assert set(ours.index_to_key) == set(theirs.index_to_key)
    for key in theirs.index_to_key:
        assert ours.get_vecattr(key, "count") == theirs.get_vecattr(key, "count")
    assert "sorted_vocab" not in options or ours.index_to_key == theirs.index_to_key


@pytest.mark.parametrize("cbow_mean", [0, 1])
def test_one_step_of_cbow_is_the_textbooks(cbow_mean):
    model = Word2Vec(
        vector_size=4,
        min_count=1,
        sample=0,
        hs=1,
        negative=0,
        shrink_windows=False,
        cbow_mean=cbow_mean,
        alpha=1e-3,
        min_alpha=1e-3,
    )
    model.build_vocab([["a", "b"]])
    model.syn1[0] = node = np.array([0.5, -1, 2, 1], np.float32)
    rows = model.wv.vectors.copy()
    sentence = [0, 0, 1]
    # With two words the tree has one node, and the rate is too low for the order to matter.
    expected, labels = np.zeros_like(rows), [1, 0]
    for at, word in enumerate(sentence):
        context = sentence[:at] + sentence[at + 1 :]
        score = node @ rows[context].sum(axis=0) / (2 if cbow_mean else 1)
        for other in context:
            expected[other] += (
                1e-3 * (labels[word] - 1 / (1 + np.exp(-score))) * node / (1 if cbow_mean else 2)
            )
    model.train([["a", "a", "b"]], epochs=1)
    np.testing.assert_allclose(model.wv.vectors - rows, expected, rtol=0.05, atol=1e-5)


def test_scores_are_probabilities_and_predictions_are_gensims(lines):
    model = Word2Vec(lines, vector_size=10, hs=1, sg=1, sample=0, window=1)
    own, other = model.score([["a1", "a2", "a3"], ["a1", "b2", "c3"]])
    assert other < own < 0
    # If all words have one vector, each predicts the same chances, and those add up to 1.
    model.wv.vectors, trained = np.tile(model.wv["a1"], (len(model.wv), 1)), model.wv.vectors
    doubled = model.score([[key, key] for key in model.wv.index_to_key])
    assert np.exp(doubled / 2).sum() == pytest.approx(1, abs=1e-4)
    model.wv.vectors = trained

    theirs = gensim.models.Word2Vec(lines, vector_size=10)
    theirs.wv.vectors, theirs.syn1neg = (
        model.wv[theirs.wv.index_to_key],
        model.syn1neg[[model.wv.get_index(key) for key in theirs.wv.index_to_key]],
    )
    assert dict(model.predict_output_word(["b1", "b2"])) == pytest.approx(
        dict(theirs.predict_output_word(["b1", "b2"])), rel=1e-4
    )


@pytest.mark.parametrize("kind", [Word2Vec, FastText])
def test_pretrained_vectors_are_taken_and_locked(lines, tmp_path, kind):
    given = KeyedVectors(3)
    given.add_vectors(["a1", "elsewhere"], [[1, 2, 3], [4, 5, 6]])
    given.save_word2vec_format(tmp_path / "v.bin.gz", binary=True)
    model = kind(vector_size=3)
    model.build_vocab(lines)
    model.wv.intersect_word2vec_format(tmp_path / "v.bin.gz", binary=True)
    model.wv.vectors_ngrams_lockf = np.zeros(1, np.float32)
    model.train(lines)
    assert model.wv["a1"] == pytest.approx([1, 2, 3], rel=1e-5)
    assert "elsewhere" not in model.wv.key_to_index


def test_facebooks_format_goes_to_gensim_and_back(lines, tmp_path):
    model = FastText(lines, vector_size=10, bucket=999, sg=1, sample=0)
    model.build_vocab([["newer"]] * 999, update=True)
    save_facebook_model(model, tmp_path / "ours.bin")
    theirs = gensim.models.fasttext.load_facebook_model(str(tmp_path / "ours.bin"))
    gensim.models.fasttext.save_facebook_model(theirs, str(tmp_path / "theirs.bin"))
    back = load_facebook_model(tmp_path / "theirs.bin")
    for other in theirs, back:
        np.testing.assert_allclose(
            other.wv[["a1", "newer", "unseen"]], model.wv[["a1", "newer", "unseen"]], atol=1e-6
        )
        np.testing.assert_array_equal(
            other.syn1neg[other.wv.get_index("a1")], model.syn1neg[model.wv.get_index("a1")]
        )
    back.train(lines)
    assert purity(back.wv.vectors_for_all(lines[0] + lines[1])) > 0.9


def test_locks_are_refused_where_they_could_not_be_kept(lines):
    model = Word2Vec(lines)
    model.wv.vectors_lockf, model.devices = np.zeros(1), [0]
    with pytest.raises(errors.UsageError, match="locked only"):
        model.train(lines)


def test_the_log_says_where_a_model_trains(lines, caplog):
    caplog.set_level("INFO", "wordwarp")
    Word2Vec(lines, backend="cpu")
    assert sum(message.startswith("training on cpu (") for message in caplog.messages) == 1
