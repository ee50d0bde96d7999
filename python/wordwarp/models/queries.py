"""Similarities and searches among keyed vectors."""

import importlib
import math
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from wordwarp import _core
from wordwarp.errors import UsageError
from wordwarp.models.arrays import Floats, unit
from wordwarp.models.keyed_rows import ONE_KEY, Key, KeyedRows

#: A key or a vector, several of those, or pairs of one and its weight.
Terms = Any
Ranking = list[tuple[Any, float]]

#: As in gensim, so that 3CosMul never divides by zero.
_LEAST_DIVISOR = 1e-6


class _NoWords(UsageError, ZeroDivisionError):
    """It is also a ZeroDivisionError, since gensim raises that for an empty list."""


def _weighted(terms: Terms, sign: float) -> list[tuple[Any, float]]:
    if terms is None:
        return []
    if isinstance(terms, ONE_KEY) or (
        isinstance(terms, np.ndarray) and terms.ndim == 1 and terms.dtype.kind == "f"
    ):
        return [(terms, sign)]
    return [
        (term[0], term[1]) if isinstance(term, tuple | list) else (term, sign) for term in terms
    ]


class Queries(KeyedRows):
    @staticmethod
    def cosine_similarities(vector_1: ArrayLike, vectors_all: ArrayLike) -> Floats:
        return _core.cosines(np.asarray(vectors_all), unit(np.asarray(vector_1)))

    def _vector_of(self, term: Any, norm: bool = False) -> Floats:
        return term if isinstance(term, np.ndarray) else self.get_vector(term, norm)

    def get_mean_vector(
        self,
        keys: Sequence[Any],
        weights: ArrayLike | None = None,
        pre_normalize: bool = True,
        post_normalize: bool = False,
        ignore_missing: bool = True,
    ) -> Floats:
        if len(keys) == 0:
            raise UsageError("cannot compute mean with no input")
        listed = [1.0] * len(keys) if weights is None else np.asarray(weights).tolist()
        if len(listed) != len(keys):
            raise UsageError("keys and weights must be as many")
        known = [
            at
            for at, key in enumerate(keys)
            if not ignore_missing or isinstance(key, np.ndarray) or key in self
        ]
        if not known:
            return np.zeros(self.vector_size, np.float32)
        rows = np.array([self._vector_of(keys[at], pre_normalize) for at in known], np.float32)
        shares = [listed[at] for at in known]
        mean: Floats = np.array(shares, np.float32) @ rows / (sum(map(abs, shares)) or 1)
        return unit(mean) if post_normalize else mean

    def similarity(self, w1: Key, w2: Key) -> float:
        return _core.cosine(self.get_vector(w1), self.get_vector(w2))

    def distance(self, w1: Key, w2: Key) -> float:
        return 1 - self.similarity(w1, w2)

    def distances(self, word_or_vector: Any, other_words: Iterable[Key] = ()) -> Floats:
        """Returns the cosine distances to `other_words`, or to all words if none are given."""
        others = list(other_words)
        return 1 - self.cosine_similarities(
            self._vector_of(word_or_vector), self[others] if others else self.vectors
        )

    def n_similarity(self, ws1: Iterable[Key], ws2: Iterable[Key]) -> float:
        """Returns the cosine of the two lists' means. Words with no vector are left out."""
        first, second = list(ws1), list(ws2)
        if not (first and second):
            raise _NoWords("at least one of the lists is empty")
        return _core.cosine(
            self.get_mean_vector(first, pre_normalize=False),
            self.get_mean_vector(second, pre_normalize=False),
        )

    def _terms(
        self, positive: Terms, negative: Terms
    ) -> tuple[list[Floats], list[float], set[int]]:
        """Returns each term's vector and weight, and the rows of the terms that are keys."""
        terms = _weighted(positive, 1) + _weighted(negative, -1)
        if not terms:
            raise UsageError("cannot compute similarity with no input")
        rows = {self.get_index(term, -1) for term, _ in terms if not isinstance(term, np.ndarray)}
        return (
            [self._vector_of(term, True) for term, _ in terms],
            [weight for _, weight in terms],
            rows,
        )

    def _best(self, scores: Floats, topn: int | None, given: set[int], first: int = 0) -> Any:
        if topn is None:
            return scores
        count = max(int(topn), 0)
        places = _core.best_places(scores, count + len(given))
        keys = self.index_to_key
        return [
            (keys[at + first], score)
            for at, score in zip(places, scores.take(places).tolist(), strict=True)
            if at + first not in given
        ][:count]

    def most_similar(
        self,
        positive: Terms = None,
        negative: Terms = None,
        topn: int | None = 10,
        clip_start: int = 0,
        clip_end: int | None = None,
        restrict_vocab: int | None = None,
        indexer: Any = None,
    ) -> Any:
        """(word, cosine) pairs, or with `topn=None` an array of every word's cosine."""
        vectors, weights, given = self._terms(positive, negative)
        target = unit(np.array(weights, np.float32) @ np.array(vectors, np.float32))
        if indexer is not None and topn is not None:
            return indexer.most_similar(target, topn)
        start, end = (0, restrict_vocab) if restrict_vocab else (clip_start, clip_end or None)
        return self._best(_core.cosines(self.vectors[start:end], target), topn, given, start)

    def most_similar_cosmul(
        self,
        positive: Terms = None,
        negative: Terms = None,
        topn: int | None = 10,
        restrict_vocab: int | None = None,
    ) -> Any:
        vectors, weights, given = self._terms(positive, negative)
        rows = self.vectors[: restrict_vocab or None]
        above, below = np.ones((2, len(rows)), np.float32)
        for vector, weight in zip(vectors, weights, strict=True):
            product = above if weight > 0 else below
            product *= (1 + _core.cosines(rows, unit(vector)) * math.sqrt(vector @ vector)) / 2
        return self._best(above / (below + _LEAST_DIVISOR), topn, given)

    def similar_by_key(
        self, key: Any, topn: int | None = 10, restrict_vocab: int | None = None
    ) -> Any:
        return self.most_similar([key], topn=topn, restrict_vocab=restrict_vocab)

    def similar_by_word(
        self, word: Any, topn: int | None = 10, restrict_vocab: int | None = None
    ) -> Any:
        return self.similar_by_key(word, topn, restrict_vocab)

    def similar_by_vector(
        self, vector: ArrayLike, topn: int | None = 10, restrict_vocab: int | None = None
    ) -> Any:
        return self.similar_by_key(np.asarray(vector, np.float32), topn, restrict_vocab)

    def most_similar_to_given(self, key1: Key, keys_list: Sequence[Key]) -> Key:
        return max(keys_list, key=lambda key: self.similarity(key1, key))

    def closer_than(self, key1: Key, key2: Key) -> list[Key]:
        """Returns the keys that are nearer to `key1` than `key2` is."""
        distances, own = self.distances(key1), self.get_index(key1)
        nearer = np.flatnonzero(distances < distances[self.get_index(key2)])
        return [self.index_to_key[row] for row in nearer.tolist() if row != own]

    def rank(self, key1: Key, key2: Key) -> int:
        return len(self.closer_than(key1, key2)) + 1

    def relative_cosine_similarity(self, wa: Key, wb: Key, topn: int = 10) -> float:
        nearest: Ranking = self.similar_by_word(wa, topn)
        if not nearest:
            raise UsageError("there are no neighbours to compare with")
        return self.similarity(wa, wb) / sum(cosine for _, cosine in nearest)

    def rank_by_centrality(
        self, words: Iterable[Key], use_norm: bool = True
    ) -> list[tuple[float, Key]]:
        """Returns (score, word) pairs, the nearest to the mean first, without unknown words."""
        known = [word for word in words if word in self]
        if not known:
            raise UsageError("none of the words has a vector")
        rows = unit(self[known]) if use_norm else self[known]
        scores = (rows @ unit(rows.sum(axis=0))).tolist()
        return sorted(zip(scores, known, strict=True), key=lambda pair: -pair[0])

    def doesnt_match(self, words: Iterable[Key]) -> Key:
        return self.rank_by_centrality(words)[-1][1]

    def wmdistance(
        self, document1: Iterable[Key], document2: Iterable[Key], norm: bool = True
    ) -> float:
        """The word mover's distance. As in gensim, it needs the package POT."""
        transport = importlib.import_module("ot")
        bags = [Counter(word for word in words if word in self) for words in (document1, document2)]
        if not all(bags):
            return math.inf
        first, second = (
            np.asarray(unit(self[bag]) if norm else self[bag], np.float64) for bag in bags
        )
        costs: NDArray[Any] = np.array([np.linalg.norm(second - row, axis=1) for row in first])
        shares = (np.array(list(bag.values())) / bag.total() for bag in bags)
        return float(transport.emd2(*shares, costs))
