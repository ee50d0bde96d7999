"""Vectors that are means of character n-grams."""

from typing import Any, Self

import numpy as np
from numpy.typing import DTypeLike, NDArray

from wordwarp import _core
from wordwarp.arguments import whole
from wordwarp.models import arrays
from wordwarp.models.arrays import Floats
from wordwarp.models.keyed_rows import Key, weak_vectors
from wordwarp.models.keyedvectors import KeyedVectors
from wordwarp.models.saving import State

_MOST_BUCKETS = 100_000_000


def _options(min_n: int, max_n: int, bucket: int) -> _core.SubwordOptions:
    options = _core.SubwordOptions()
    options.shortest, options.longest = whole("min_n", min_n), whole("max_n", max_n)
    options.buckets = whole("bucket", bucket)
    return options


def ft_ngram_hashes(word: str, minn: int, maxn: int, num_buckets: int) -> list[int]:
    """Returns the rows of `vectors_ngrams` that a word's n-grams hash to."""
    return _core.buckets_of(
        word.encode(errors="surrogateescape"), _options(minn, maxn, num_buckets)
    )


class FastTextKeyedVectors(KeyedVectors):
    """`vectors` are the means of each word's row in `vectors_vocab` and its `vectors_ngrams`."""

    def __init__(
        self,
        vector_size: int,
        min_n: int,
        max_n: int,
        bucket: int,
        count: int = 0,
        dtype: DTypeLike = np.float32,
    ) -> None:
        super().__init__(vector_size, count, dtype)
        self.min_n, self.max_n = min_n, max_n
        self.bucket = bucket if max_n >= max(min_n, 1) else 0
        self.vectors_vocab: Floats = arrays.zeros(count, vector_size)
        self.vectors_ngrams: Floats = arrays.zeros(
            whole("bucket", self.bucket, most=_MOST_BUCKETS), vector_size
        )
        self.vectors_vocab_lockf: Floats = np.ones(1, np.float32)
        self.vectors_ngrams_lockf: Floats = np.ones(1, np.float32)

    @classmethod
    def of_loaded(cls, loaded: _core.Loaded) -> Self:
        """Makes one that has the file's pieces but no keys yet."""
        words, size = loaded.rows.shape
        if loaded.subwords is None or loaded.pieces is None or loaded.buckets is None:
            made = cls(size, 3, 0, 0)
            made.vectors_vocab = loaded.rows.copy()
            return made
        made = cls(size, loaded.subwords.shortest, loaded.subwords.longest, loaded.subwords.buckets)
        made.vectors_vocab = loaded.pieces[:words]
        used = loaded.pieces[len(loaded.pieces) - len(loaded.buckets) :]
        made.vectors_ngrams = (
            used if len(used) == made.bucket else arrays.unpack((made.bucket, loaded.buckets, used))
        )
        return made

    def __getstate__(self) -> State:
        return super().__getstate__() | {"vectors_ngrams": arrays.pack(self.vectors_ngrams)}

    def __setstate__(self, state: State) -> None:
        super().__setstate__(state | {"vectors_ngrams": arrays.unpack(state["vectors_ngrams"])})

    def _subwords(self) -> _core.SubwordOptions | None:
        return _options(self.min_n, self.max_n, self.bucket) if self.bucket else None

    @property
    def buckets_word(self) -> list[NDArray[np.uint32]]:
        hashes = (
            ft_ngram_hashes(key, self.min_n, self.max_n, self.bucket) if self.bucket else []
            for key in self.index_to_key
        )
        return [np.array(own, np.uint32) for own in hashes]

    def __contains__(self, word: Key) -> bool:
        return (self.bucket > 0 and isinstance(word, str)) or self.has_index_for(word)

    def get_vector(self, word: Key = None, norm: bool = False, *, key: Key = None) -> Floats:  # type: ignore[override]
        word = key if word is None else word
        subwords = (
            None if self.has_index_for(word) or not isinstance(word, str) else self._subwords()
        )
        if subwords is None:
            return super().get_vector(word, norm)
        rows = np.zeros((1, self.vector_size), np.float32)
        _core.add_ngrams([word], rows, self.vectors_ngrams, subwords, False)
        return arrays.unit(rows[0]) if norm else rows[0]

    def get_sentence_vector(self, sentence: list[str]) -> Floats:
        return self.get_mean_vector(sentence)

    def adjust_vectors(self) -> None:
        """Works `vectors` out anew from their pieces."""
        vectors = arrays.with_rows(self.vectors_vocab, len(self))
        if subwords := self._subwords():
            _core.add_ngrams(self.index_to_key, vectors, self.vectors_ngrams, subwords, True)
        self.vectors = vectors

    def resize_vectors(self, seed: int = 0) -> None:
        missing = weak_vectors(max(len(self) - len(self.vectors_vocab), 0), self.vector_size, seed)
        self.vectors_vocab = np.concatenate([self.vectors_vocab[: len(self)], missing])
        self.allocate_vecattrs()
        self.adjust_vectors()

    def _reorder(self, order: NDArray[np.intp]) -> None:
        if len(self.vectors_vocab) == len(self):
            self.vectors_vocab = self.vectors_vocab[order]
        if len(self.vectors_vocab_lockf) > 1:
            self.vectors_vocab_lockf = np.resize(self.vectors_vocab_lockf, len(self))[order]
        super()._reorder(order)

    def _replace_rows(self, rows: list[int], vectors: Floats) -> None:
        """Sets each word's own row so that the mean of its pieces is the given vector."""
        buckets: list[Any] = self.buckets_word
        for row, vector in zip(rows, vectors, strict=True):
            self.vectors_vocab[row] = vector * (len(buckets[row]) + 1) - self.vectors_ngrams[
                buckets[row]
            ].sum(axis=0)
        super()._replace_rows(rows, vectors)
