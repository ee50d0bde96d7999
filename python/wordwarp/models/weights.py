"""A model's settings and matrices, and how the library gets at them."""

import math
import sys
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from wordwarp import _core
from wordwarp.arguments import Backend, Devices, Layer, Reading, set_options, whole
from wordwarp.errors import NoVocabularyError, UsageError
from wordwarp.models import arrays
from wordwarp.models.arrays import Floats
from wordwarp.models.keyedvectors import KeyedVectors
from wordwarp.models.saving import SaveLoad, State
from wordwarp.models.subwords import FastTextKeyedVectors
from wordwarp.models.texts import READING
from wordwarp.spelling import GENSIMS, keyword

_NO_ROWS = np.zeros((0, 0), np.float32)


@dataclass
class _Tables:
    """The library's tables, and all that they were made from."""

    model: _core.HeldModel
    settings: tuple[Any, ...]
    keys: list[Any]
    counts: NDArray[np.uint64]


def _shares(rows: int, *locks: NDArray[Any]) -> Floats:
    """Multiplies the lock factors of each row. The result is empty if all of them are 1."""
    partial = [np.resize(own, rows) for own in map(np.asarray, locks) if (own != 1).any()]
    return np.prod(partial, axis=0, dtype=np.float32) if partial else np.zeros(0, np.float32)


class Weights(SaveLoad):
    """Each call reads these attributes anew, so they may be changed between calls."""

    wv: KeyedVectors
    #: The output rows of negative sampling, and those of the softmax's tree.
    syn1neg: Floats
    syn1: Floats

    vector_size: int = 100
    alpha: float = 0.025
    min_alpha: float = 0.0001
    window: int = 5
    shrink_windows: bool = True
    min_count: int = 5
    max_vocab_size: int | None = None
    max_final_vocab: int | None = None
    sorted_vocab: int = 1
    null_word: int = 0
    sample: float = 1e-3
    seed: int = 1
    workers: int | None = 3
    sg: int = 0
    cbow_mean: int = 1
    hs: int = 0
    negative: int = 5
    ns_exponent: float = 0.75
    epochs: int = 5
    batch_words: int = 10000
    comment: str | None = None
    devices: Devices = None
    backend: Backend = "auto"
    reproducible: bool = False
    layer: Layer = "word"
    reading: Reading = {}
    train_count = 0

    #: These two come from a checkpoint of gpu_w2v: the name of a model that heeds word order
    #: (cwindow or structured), and the version of the tokeniser that cut its text.
    _position_model: str | None = None
    _tokenizer_version: int = _core.CorpusOptions().tokenizer_version
    _tables: _Tables | None = None

    def __getstate__(self) -> State:
        return {name: value for name, value in vars(self).items() if name != "_tables"}

    @property
    def layer1_size(self) -> int:
        return self.vector_size

    def _subword_vectors(self) -> FastTextKeyedVectors | None:
        return self.wv if isinstance(self.wv, FastTextKeyedVectors) else None

    def _counts(self) -> NDArray[np.uint64]:
        self.wv.allocate_vecattrs(["count"], [np.int64])
        return np.asarray(self.wv.expandos.get("count", ()), np.int64).view(np.uint64)

    def _text_options(self) -> Reading:
        """Returns the options in `reading` that say how text is read, and not how it is trained."""
        own = {name: value for name, value in self.reading.items() if name in READING}
        return own if self.layer == "word" else own | {"layer": self.layer}

    def _corpus_options(self, min_count: int = 1) -> _core.CorpusOptions:
        corpus = _core.CorpusOptions()
        set_options(corpus.options(), {"min_count": min_count, **self._text_options()})
        corpus.tokenizer_version = self._tokenizer_version
        return corpus

    def _sample(self) -> float:
        """Returns `sample` as a fraction. As in gensim, a value of 1 or more is a count."""
        if not self.sample or self.sample < 1:
            return self.sample or 0
        return min(1, int(self.sample * (3 + math.sqrt(5)) / 2) / max(1, int(self._counts().sum())))

    def _next_seed(self) -> int:
        """Each training gets its own, or an epoch at a time would repeat the negatives."""
        return whole("seed", self.seed, most=2**63) + (self.train_count << 32)

    def _train_options(self) -> _core.TrainOptions:
        same = "window", "negative", "epochs", "alpha", "min_alpha", "ns_exponent", "hs"
        arguments = {
            name: getattr(self, name) for name in (*same, "reproducible", "devices", "backend")
        }
        arguments["model"] = self._position_model or ("skipgram" if self.sg else "cbow")
        arguments["dim"] = self.wv.vector_size if len(self.wv) else self.vector_size
        arguments["fixed_window"], arguments["sample"] = not self.shrink_windows, self._sample()
        arguments["seed"] = self._next_seed()
        further = {name: value for name, value in self.reading.items() if name not in READING}
        if taken := further.keys() & map(keyword, GENSIMS):
            raise TypeError(f"there is no argument '{min(taken)}'")
        training = _core.TrainOptions()
        if arguments["model"] == "cbow" and not self.cbow_mean:
            if self.devices is not None or self.backend == "cuda":
                raise UsageError("cbow_mean=0 is trained on the CPU; leave out devices and backend")
            training.sums_context = True
            arguments |= {"batching": "window", "backend": "cpu"}
        set_options(training.options(), arguments | further)
        if (pieces := self._subword_vectors()) is not None and (subwords := pieces._subwords()):
            training.subwords = subwords
        return training

    def _held_model(self, options: _core.TrainOptions) -> _core.HeldModel:
        """Returns the library's model, which is rebuilt if words, counts or settings changed."""
        names = "sg", "hs", "negative", "ns_exponent", "sample", "window", "shrink_windows"
        pieces = [
            getattr(self.wv, name, None) for name in ("vector_size", "min_n", "max_n", "bucket")
        ]
        settings = (*(getattr(self, name) for name in names), *pieces)
        keys, counts, old = self.wv.index_to_key, self._counts(), self._tables
        if not (
            old
            and old.settings == settings
            and old.keys == keys
            and np.array_equal(old.counts, counts)
        ):
            old = self._tables = _Tables(
                _core.HeldModel(keys, counts, options), settings, list(keys), counts.copy()
            )
        return old.model

    def _output_names(self) -> list[str]:
        return ["syn1neg"] * (self.negative > 0) + ["syn1"] * bool(self.hs)

    def _require_weights(self) -> None:
        if len(self.wv) == 0:
            raise NoVocabularyError(
                "the model has no vocabulary; call build_vocab first, with words that reach "
                f"min_count={self.min_count}"
            )
        if not (hasattr(self, "syn1neg") or hasattr(self, "syn1")):
            raise NoVocabularyError(
                "the model has vectors but no output weights; call build_vocab with update=True"
            )

    def _fit_outputs(self) -> None:
        """Gives each word an output row. Those that are new hold zeros."""
        width = self.wv.vector_size * (2 * self.window if self._position_model else 1)
        for name in self._output_names():
            rows = getattr(self, name, np.zeros((0, width), np.float32))
            setattr(self, name, arrays.trainable(rows, len(self.wv)))

    def _held_weights(self) -> _core.Weights:
        """Makes the matrices fit for the library to write to."""
        self._fit_outputs()
        wv, words = self.wv, len(self.wv)
        outputs = [
            getattr(self, name) if name in self._output_names() else _NO_ROWS
            for name in ("syn1neg", "syn1")
        ]
        if not isinstance(wv, FastTextKeyedVectors):
            # If anything else refers to the vectors, a copy is trained so that they do not change.
            is_held = sys.getrefcount(wv.vectors) > 2
            wv.vectors = (arrays.with_rows if is_held else arrays.trainable)(wv.vectors, words)
            return _core.Weights(
                wv.vectors,
                _NO_ROWS,
                outputs[0],
                outputs[1],
                _shares(words, wv.vectors_lockf),
                _shares(0),
            )
        wv.vectors_vocab = arrays.trainable(wv.vectors_vocab, words)
        wv.vectors_ngrams = arrays.trainable(wv.vectors_ngrams, wv.bucket)
        word_shares = _shares(words, wv.vectors_lockf, wv.vectors_vocab_lockf)
        return _core.Weights(
            wv.vectors_vocab,
            wv.vectors_ngrams,
            outputs[0],
            outputs[1],
            word_shares,
            _shares(wv.bucket, wv.vectors_ngrams_lockf),
        )

    def _compose(self) -> None:
        if (pieces := self._subword_vectors()) is not None:
            pieces.adjust_vectors()

    def update_weights(self) -> None:
        """Gives first weights to the words that have none."""
        if len(self.wv) == 0:
            return
        pieces = self._subword_vectors()
        known = len(self.wv.vectors if pieces is None else pieces.vectors_vocab)
        for name in "vectors_lockf", "vectors_vocab_lockf":
            if 1 < len(locks := getattr(self.wv, name, ())) < len(self.wv):
                setattr(
                    self.wv,
                    name,
                    np.concatenate([locks, np.ones(len(self.wv) - len(locks), np.float32)]),
                )
        if self.hs:  # New counts give a new tree, in which the old rows would mean nothing.
            vars(self).pop("syn1", None)
        seed = self._next_seed()
        self._held_model(self._train_options()).initialize(self._held_weights(), known, seed)
        self._compose()

    def init_weights(self) -> None:
        """Starts every word afresh."""
        self.wv.vectors = arrays.zeros(0, self.vector_size)
        if (pieces := self._subword_vectors()) is not None:
            pieces.vectors_vocab = arrays.zeros(0, self.vector_size)
            pieces.vectors_ngrams = arrays.zeros(pieces.bucket, self.vector_size)
        for name in "syn1neg", "syn1":
            vars(self).pop(name, None)
        self.update_weights()

    @property
    def cum_table(self) -> NDArray[np.uint32]:
        """The cumulative distribution from which negatives are drawn, as gensim keeps it."""
        weights = np.cumsum(np.maximum(self._counts(), 1) ** float(self.ns_exponent))
        return np.asarray(np.round(weights / weights[-1] * (2**31 - 1)), np.uint32)
