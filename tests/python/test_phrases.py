"""Phrases and the helpers beside the models, held to gensim's."""

import pickle
import random

import gensim
import pytest

from wordwarp import Phrases, matutils, utils
from wordwarp.models.phrases import ENGLISH_CONNECTOR_WORDS


def by_count(worda_count, wordb_count, bigram_count, len_vocab, min_count, corpus_word_count):
    return bigram_count + worda_count / len_vocab - wordb_count / corpus_word_count


@pytest.mark.parametrize("seed", range(12))
def test_random_texts_give_gensims_counts_scores_and_phrases(seed, tmp_path):
    rng = random.Random(seed)
    words = ["a", "b", "a_b", "_", "of", "the", "é", "a-long-word-indeed", *map(str, range(20))]
    first, second = (
        [rng.choices(words, range(28, 0, -1), k=rng.randrange(12)) for _ in range(300)]
        for _ in "ab"
    )
    scoring, threshold = [("default", 0.02), ("npmi", 0.05), (by_count, 4)][seed % 3]
    options = {
        "min_count": rng.randint(1, 3),
        "delimiter": rng.choice(["_", " ", "__"]),
        "connector_words": rng.choice([(), ("of", "the")]),
        "max_vocab_size": rng.choice([300, 10**6]),
    }
    ours, theirs = (
        kind(first, threshold=threshold, scoring=scoring, **options)
        for kind in (Phrases, gensim.models.Phrases)
    )
    for model in ours, theirs:
        model.add_vocab(second)
    assert dict(ours.vocab) == theirs.vocab
    assert ours.export_phrases() == pytest.approx(theirs.export_phrases())
    assert ours.find_phrases(first) == pytest.approx(theirs.find_phrases(first))
    assert ours.find_phrases(first)
    for own, other in (ours, theirs), (ours.freeze(), theirs.freeze()):
        other.save(str(tmp_path / "theirs"))
        for copy in own, pickle.loads(pickle.dumps(own)), Phrases.load(tmp_path / "theirs"):
            assert list(copy[second]) == list(other[second])


def test_helpers_are_gensims(sample):
    text = sample + " _x a_b 3d x² Ünï ÇÃO"
    for options in {}, {"deacc": True, "min_len": 1, "max_len": 5}:
        assert utils.simple_preprocess(text, **options) == gensim.utils.simple_preprocess(
            text, **options
        )
    assert list(utils.tokenize(text)) == list(gensim.utils.tokenize(text))
    assert ENGLISH_CONNECTOR_WORDS == gensim.models.phrases.ENGLISH_CONNECTOR_WORDS
    assert matutils.argsort([3, 1, 2], 2, reverse=True).tolist() == [0, 2]


@pytest.mark.parametrize("most", [40_000_000, 30_000])
def test_a_text_of_several_batches_gives_gensims_counts(most):
    rng = random.Random(1)
    words = list(map(str, range(300)))
    sentences = [rng.choices(words, k=50) for _ in range(24_000 if most > 10**6 else 3_000)]
    ours, theirs = (
        kind(sentences, max_vocab_size=most) for kind in (Phrases, gensim.models.Phrases)
    )
    assert dict(ours.vocab) == theirs.vocab
