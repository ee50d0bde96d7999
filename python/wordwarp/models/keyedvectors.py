"""Words and their vectors, with gensim's names."""

import logging
from collections.abc import Iterable
from typing import Any, Self

import numpy as np
from numpy.typing import DTypeLike

from wordwarp import _core
from wordwarp.arguments import StrPath, whole
from wordwarp.errors import UsageError
from wordwarp.files import Target
from wordwarp.models import model2vec, scores, vector_files
from wordwarp.models.arrays import Floats
from wordwarp.models.keyed_rows import Key
from wordwarp.models.queries import Queries

REAL = np.float32

logger = logging.getLogger("wordwarp")


class KeyedVectors(Queries):
    """Keys and their vectors. Fill an empty one, take a model's `wv`, or load a file."""

    def _to_table(self, most: int | None = None) -> _core.Vectors:
        """Copies the first `most` keys and vectors, or all, into a table for the library."""
        return _core.Vectors.of_rows(self.index_to_key[:most], self.vectors[:most])

    @classmethod
    def _load_other(cls, loaded: Any, fname: StrPath) -> Any:
        """As in gensim, a file that holds a whole model gives that model."""
        return loaded if hasattr(loaded, "wv") else super()._load_other(loaded, fname)

    def vectors_for_all(
        self, keys: Iterable[Key], allow_inference: bool = True, copy_vecattrs: bool = False
    ) -> "KeyedVectors":
        """Returns the vectors of these keys, in their order. Keys with none are left out."""
        has = self.__contains__ if allow_inference else self.has_index_for
        kept = [key for key in dict.fromkeys(keys) if has(key)]
        made = KeyedVectors(self.vector_size, dtype=self.vectors.dtype)
        made.add_vectors(kept, self[kept])
        made.expandos["count"] = vector_files.counts_by_rank(len(kept))
        for key in filter(self.has_index_for, kept if copy_vecattrs else ()):
            for attr in self.expandos:
                made.set_vecattr(key, attr, self.get_vecattr(key, attr))
        return made

    def evaluate_word_analogies(
        self,
        analogies: StrPath,
        restrict_vocab: int = 300000,
        case_insensitive: bool = True,
        dummy4unknown: bool = False,
        similarity_function: str = "most_similar",
    ) -> tuple[float, list[scores.Section]]:
        options = scores.options_for(restrict_vocab, case_insensitive, dummy4unknown)
        return scores.analogies(
            self._to_table(restrict_vocab), analogies, options, similarity_function
        )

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
        options = scores.options_for(restrict_vocab, case_insensitive, dummy4unknown)
        options.encoding = vector_files.named(encoding)
        return scores.word_pairs(self._to_table(restrict_vocab), pairs, options, delimiter)

    @staticmethod
    def log_accuracy(section: scores.Section) -> None:
        right, wrong = len(section["correct"]), len(section["incorrect"])
        logger.info("%s: %d of %d are right", section["section"], right, right + wrong)

    @staticmethod
    def log_evaluate_word_pairs(pearson: Any, spearman: Any, oov: float, pairs: StrPath) -> None:
        logger.info(
            "%s: Pearson %.4f, Spearman %.4f, %.1f%% unknown", pairs, pearson[0], spearman[0], oov
        )

    @classmethod
    def load_word2vec_format(
        cls,
        fname: Target,
        fvocab: StrPath | None = None,
        binary: bool = False,
        encoding: str = "utf8",
        unicode_errors: str = "strict",
        limit: int | None = None,
        datatype: DTypeLike = np.float32,
        no_header: bool = False,
    ) -> Self:
        """Also reads fastText's models. The file itself settles `binary` and `no_header`."""
        counts = vector_files.read_counts(fvocab, encoding, unicode_errors) if fvocab else None
        loaded = vector_files.read(fname, whole("limit", limit or 0, most=2**63), encoding)
        made: Any
        if loaded.subwords and cls.__module__.startswith("wordwarp."):
            from wordwarp.models.subwords import FastTextKeyedVectors  # Avoids a cyclic import.

            made = FastTextKeyedVectors.of_loaded(loaded)
        else:
            made = cls(0)
        vector_files.fill(made, loaded, "utf-8", unicode_errors)
        made.vectors = made.vectors.astype(datatype, copy=False)
        if counts is not None:
            made.expandos["count"] = np.array(
                [counts.get(key, 0) for key in made.index_to_key], np.int64
            )
        result: Self = made
        return result

    def save_word2vec_format(
        self,
        fname: Target,
        fvocab: StrPath | None = None,
        binary: bool = False,
        total_vec: int | None = None,
        write_header: bool = True,
        prefix: str = "",
        append: bool = False,
        sort_attr: str = "count",
    ) -> None:
        has_attr = sort_attr in self.expandos
        if fvocab and not has_attr:
            raise UsageError(f"there is no attribute '{sort_attr}' to write to fvocab")
        order = self._by_falling(sort_attr) if has_attr else np.arange(len(self))
        keys = [f"{prefix}{self.index_to_key[row]}" for row in order.tolist()]
        rows = self.vectors if (np.diff(order) == 1).all() else self.vectors[order]
        header = f"{total_vec or len(self)} {self.vector_size}\n" if write_header else ""
        vector_files.write(
            _core.Vectors.of_rows(keys, rows),
            fname,
            binary,
            header,
            append,
            is_usual=write_header and not total_vec,
        )
        if fvocab:
            vector_files.write_counts(fvocab, keys, self.expandos[sort_attr][order], append)

    def intersect_word2vec_format(
        self,
        fname: Target,
        lockf: float = 0.0,
        binary: bool = False,
        encoding: str = "utf8",
        unicode_errors: str = "strict",
    ) -> None:
        """Gives shared keys the file's vectors, and scales their later updates by `lockf`."""
        other = KeyedVectors.load_word2vec_format(fname, None, binary, encoding, unicode_errors)
        if other.vector_size != self.vector_size:
            raise UsageError(
                f"{fname} has {other.vector_size} dimensions, and these vectors {self.vector_size}"
            )
        shared = [key for key in self.key_to_index if key in other.key_to_index]
        rows = [self.key_to_index[key] for key in shared]
        self._replace_rows(rows, other.vectors[[other.key_to_index[key] for key in shared]])
        self.vectors_lockf = np.resize(self.vectors_lockf, len(self))
        self.vectors_lockf[rows] = lockf
        logger.info("took %d of %d vectors from %s", len(rows), len(self), fname)

    def _replace_rows(self, rows: list[int], vectors: Floats) -> None:
        self.vectors[rows] = vectors

    def save_model2vec(self, folder: StrPath, lowercase: bool | None = None) -> None:
        """Saves model2vec's folder. By default, text is lower-cased if all the keys are."""
        model2vec.save(self.index_to_key, self.vectors, folder, lowercase)


Word2VecKeyedVectors = KeyedVectors
load_word2vec_format = KeyedVectors.load_word2vec_format
