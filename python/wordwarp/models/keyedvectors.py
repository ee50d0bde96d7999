"""Words and their vectors, with gensim's names."""

import codecs
import os
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from wordwarp import _core
from wordwarp.arguments import StrPath, require_defaults, whole
from wordwarp.errors import UnsupportedError, UsageError
from wordwarp.models import scores

Floats = NDArray[np.float32]
Key = str | int | np.integer[Any]
Term = Key | Floats
Terms = Term | Iterable[Term | tuple[Term, float]] | None
Ranking = list[tuple[str, float]]

_ONE_TERM = str | int | np.integer


def _unit(vectors: Floats) -> Floats:
    lengths = np.linalg.norm(vectors, axis=-1, keepdims=True)
    return np.asarray(vectors / np.where(lengths > 0, lengths, 1), dtype=np.float32)


def _weighted(terms: Terms, sign: float) -> list[tuple[Term, float]]:
    if terms is None:
        return []
    if isinstance(terms, _ONE_TERM) or (isinstance(terms, np.ndarray) and terms.ndim == 1):
        return [(terms, sign)]
    return [term if isinstance(term, tuple) else (term, sign) for term in terms]


class KeyedVectors:
    """Made by a model, as its `wv`, or by `load_word2vec_format`. The vectors are read-only."""

    def __init__(self, source: Callable[[], _core.Vectors], errors: str = "surrogateescape"):
        if not callable(source):
            raise UnsupportedError("KeyedVectors come from a model or a file, and cannot be filled")
        self._source = source
        self._errors = errors

    def _follow(self, source: Callable[[], _core.Vectors]) -> None:
        """Forgets all that it has worked out, as its model has changed."""
        vars(self).clear()
        KeyedVectors.__init__(self, source)

    @cached_property
    def _table(self) -> _core.Vectors:
        return self._source()

    @cached_property
    def vectors(self) -> Floats:
        """A view of the library's rows, with no copy."""
        return self._table.rows()

    @cached_property
    def index_to_key(self) -> list[str]:
        return self._table.words(self._errors)

    @cached_property
    def key_to_index(self) -> dict[str, int]:
        return {key: index for index, key in enumerate(self.index_to_key)}

    @property
    def vector_size(self) -> int:
        return int(self.vectors.shape[1])

    def __repr__(self) -> str:
        return f"KeyedVectors<vector_size={self.vector_size}, {len(self)} keys>"

    def __len__(self) -> int:
        return len(self.vectors)

    def __iter__(self) -> Iterator[Floats]:
        return iter(self.vectors)

    def __contains__(self, key: object) -> bool:
        """With subwords, every word has a vector."""
        return self.has_index_for(key) or (isinstance(key, str) and self._table.has_subwords())

    def __getitem__(self, keys: Key | Iterable[Key]) -> Floats:
        if isinstance(keys, _ONE_TERM):
            return self.get_vector(keys)
        return np.vstack([self.get_vector(key) for key in keys])

    def has_index_for(self, key: object) -> bool:
        if isinstance(key, int | np.integer):
            return bool(0 <= key < len(self))
        return key in self.key_to_index

    def get_index(self, key: Key, default: int | None = None) -> int:
        if self.has_index_for(key):
            return self.key_to_index[key] if isinstance(key, str) else int(key)
        if default is None:
            raise KeyError(f"Key '{key}' not present")
        return default

    def get_vector(self, key: Key, norm: bool = False) -> Floats:
        if isinstance(key, str) and key in self and not self.has_index_for(key):
            vector = np.array(self._table.vector(key), dtype=np.float32)
        else:
            vector = self.vectors[self.get_index(key)]
        return _unit(vector) if norm else vector

    def get_normed_vectors(self) -> Floats:
        return _unit(self.vectors)

    def get_vecattr(self, key: Key, attr: str) -> int:
        count = self._table.count(self.get_index(key))
        if attr != "count" or count is None:
            raise KeyError(f"these vectors have no attribute '{attr}'")
        return count

    def similarity(self, w1: Key, w2: Key) -> float:
        return float(self.get_vector(w1, norm=True) @ self.get_vector(w2, norm=True))

    def distance(self, w1: Key, w2: Key) -> float:
        return 1 - self.similarity(w1, w2)

    def n_similarity(self, ws1: Iterable[Key], ws2: Iterable[Key]) -> float:
        return float(_unit(self[ws1].mean(axis=0)) @ _unit(self[ws2].mean(axis=0)))

    def doesnt_match(self, words: Iterable[str]) -> str:
        known = [word for word in words if word in self]
        if not known:
            raise UsageError("none of the words has a vector")
        units = _unit(self[known])
        return known[int(np.argmin(units @ units.mean(axis=0)))]

    def _terms(
        self, positive: Terms, negative: Terms
    ) -> tuple[list[Floats], list[float], list[int]]:
        """Each one's vector and weight, and the rows of those that are words."""
        terms = _weighted(positive, 1) + _weighted(negative, -1)
        if not terms:
            raise UsageError("the query has no words")
        keys = [term for term, _ in terms if not isinstance(term, np.ndarray)]
        return (
            [t if isinstance(t, np.ndarray) else self.get_vector(t, norm=True) for t, _ in terms],
            [weight for _, weight in terms],
            [self.get_index(key) for key in keys if self.has_index_for(key)],
        )

    def _search(self, query: _core.VectorQuery, topn: int) -> Ranking:
        found = self._table.search(query, whole("topn", topn, most=2**63))
        return [(self.index_to_key[each.id], each.cosine) for each in found]

    def most_similar(
        self,
        positive: Terms = None,
        negative: Terms = None,
        topn: int | None = 10,
        clip_start: int = 0,
        clip_end: int | None = None,
        restrict_vocab: int | None = None,
        indexer: None = None,
    ) -> Any:
        """(word, cosine) pairs, or with `topn=None` an array of every word's cosine."""
        require_defaults(indexer=(indexer, None))
        vectors, weights, given = self._terms(positive, negative)
        target = _unit(np.array(weights, dtype=np.float32) @ np.array(vectors, dtype=np.float32))
        start, end = (0, restrict_vocab) if restrict_vocab else (clip_start, clip_end)
        if topn is not None and (start, end) == (0, None):
            query = _core.VectorQuery()
            query.positive, query.excluded = [target.tolist()], given
            return self._search(query, topn)
        cosines = _unit(self.vectors[start:end]) @ target
        if topn is None:
            return cosines
        best = np.argsort(-cosines, kind="stable")[: topn + len(given)] + start
        kept = [row for row in best if row not in given][:topn]
        return [(self.index_to_key[row], float(cosines[row - start])) for row in kept]

    def most_similar_cosmul(
        self,
        positive: Terms = None,
        negative: Terms = None,
        topn: int = 10,
        restrict_vocab: None = None,
    ) -> Ranking:
        require_defaults(restrict_vocab=(restrict_vocab, None))
        vectors, weights, given = self._terms(positive, negative)
        signed = list(zip(vectors, weights, strict=True))
        query = _core.VectorQuery()
        query.positive = [vector.tolist() for vector, weight in signed if weight > 0]
        query.negative = [vector.tolist() for vector, weight in signed if weight < 0]
        query.excluded, query.rule = given, _core.AnalogyRule.multiply
        return self._search(query, topn)

    def similar_by_word(self, word: Term, topn: int = 10, restrict_vocab: int | None = None) -> Any:
        return self.most_similar([word], topn=topn, restrict_vocab=restrict_vocab)

    def similar_by_vector(
        self, vector: Floats, topn: int = 10, restrict_vocab: int | None = None
    ) -> Any:
        return self.similar_by_word(vector, topn, restrict_vocab)

    def evaluate_word_analogies(
        self,
        analogies: StrPath,
        restrict_vocab: int = 300000,
        case_insensitive: bool = True,
        dummy4unknown: bool = False,
        similarity_function: str = "most_similar",
    ) -> tuple[float, list[scores.Section]]:
        require_defaults(
            case_insensitive=(case_insensitive, True), dummy4unknown=(dummy4unknown, False)
        )
        return scores.analogies(self._table, analogies, restrict_vocab, similarity_function)

    def evaluate_word_pairs(
        self,
        pairs: StrPath,
        delimiter: str = "\t",
        encoding: str = "utf8",
        restrict_vocab: int = 300000,
        case_insensitive: bool = True,
        dummy4unknown: bool = False,
    ) -> tuple[scores.Correlation, scores.Correlation, float]:
        """Pearson's r, Spearman's rho, and the percentage of pairs with an unknown word."""
        require_defaults(
            case_insensitive=(case_insensitive, True), dummy4unknown=(dummy4unknown, False)
        )
        if delimiter not in ("\t", " ", ",", ";"):
            require_defaults(delimiter=(delimiter, "\t"))
        return scores.word_pairs(self._table, pairs, restrict_vocab, _named(encoding))

    @classmethod
    def load_word2vec_format(
        cls,
        fname: StrPath,
        fvocab: None = None,
        binary: bool = False,
        encoding: str = "utf8",
        unicode_errors: str = "strict",
        limit: int | None = None,
        datatype: type = np.float32,
        no_header: bool = False,
    ) -> Self:
        """Also reads fastText's models. The file itself settles `binary` and `no_header`."""
        require_defaults(fvocab=(fvocab, None), datatype=(datatype, np.float32))
        codecs.lookup_error(unicode_errors)
        table = _core.Vectors.load(fname, whole("limit", limit or 0, most=2**63), _named(encoding))
        return cls(lambda: table, unicode_errors.replace("strict", "surrogateescape"))

    def save_word2vec_format(
        self,
        fname: StrPath,
        fvocab: None = None,
        binary: bool = False,
        total_vec: None = None,
        write_header: bool = True,
        prefix: str = "",
        append: bool = False,
        sort_attr: str = "count",
    ) -> None:
        require_defaults(
            fvocab=(fvocab, None),
            total_vec=(total_vec, None),
            write_header=(write_header or not binary, True),
            prefix=(prefix, ""),
            append=(append, False),
            sort_attr=(sort_attr, "count"),
        )
        if os.fspath(fname).endswith((".gz", ".bz2", ".xz", ".zst")):
            raise UnsupportedError("vectors are written uncompressed; compress the file afterwards")
        formats = _core.VectorFormat
        text = formats.text if write_header else formats.glove
        self._table.save(fname, formats.word2vec if binary else text)


def _named(encoding: str) -> str:
    """gensim's default is left to detection, which takes UTF-8 for what it is."""
    name = codecs.lookup(encoding).name
    return "" if name.startswith("utf-8") else name
