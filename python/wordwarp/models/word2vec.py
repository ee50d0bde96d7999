from collections.abc import Iterable
from typing import Any

from wordwarp.arguments import Backend, Devices, Layer, Paths, whole
from wordwarp.models.callbacks import CallbackAny2Vec
from wordwarp.models.keyedvectors import KeyedVectors
from wordwarp.models.sentences import LineSentence, PathLineSentences, Text8Corpus
from wordwarp.models.texts import Sentences
from wordwarp.models.training import Model
from wordwarp.models.vocabulary import TrimRule

__all__ = ["KeyedVectors", "LineSentence", "PathLineSentences", "Text8Corpus", "Word2Vec"]


class Word2Vec(Model):
    """Takes gensim's arguments and defaults, then ours. Given text, it trains at once."""

    def __init__(
        self,
        sentences: Sentences | None = None,
        corpus_file: Paths | None = None,
        vector_size: int = 100,
        alpha: float = 0.025,
        window: int = 5,
        min_count: int = 5,
        max_vocab_size: int | None = None,
        sample: float = 1e-3,
        seed: int = 1,
        workers: int | None = 3,
        min_alpha: float = 0.0001,
        sg: int = 0,
        hs: int = 0,
        negative: int = 5,
        ns_exponent: float = 0.75,
        cbow_mean: int = 1,
        hashfxn: object = hash,
        epochs: int = 5,
        null_word: int = 0,
        trim_rule: TrimRule = None,
        sorted_vocab: int = 1,
        batch_words: int = 10000,
        compute_loss: bool = False,
        callbacks: Iterable[CallbackAny2Vec] = (),
        comment: str | None = None,
        max_final_vocab: int | None = None,
        shrink_windows: bool = True,
        *,
        devices: Devices = None,
        backend: Backend = "auto",
        layer: Layer = "word",
        reproducible: bool = False,
        **reading: Any,
    ) -> None:
        self.max_vocab_size, self.sorted_vocab, self.null_word = (
            max_vocab_size,
            sorted_vocab,
            null_word,
        )
        # hashfxn is unused, as in gensim 4. So is batch_words, which only tunes gensim's queues.
        self.cbow_mean, self.batch_words = cbow_mean, batch_words
        self.vector_size, self.window, self.shrink_windows = vector_size, window, shrink_windows
        self.sg, self.hs, self.negative, self.ns_exponent = sg, hs, negative, ns_exponent
        self.alpha, self.min_alpha, self.epochs, self.seed = alpha, min_alpha, epochs, seed
        self.min_count, self.max_final_vocab, self.sample = min_count, max_final_vocab, sample
        self.workers, self.devices, self.backend = workers, devices, backend
        self.compute_loss, self.comment = compute_loss, comment
        self.layer, self.reading, self.reproducible = layer, reading, reproducible
        self.wv = self._empty_vectors()
        self._start(sentences, corpus_file, callbacks, trim_rule)

    def _empty_vectors(self) -> KeyedVectors:
        return KeyedVectors(whole("vector_size", self.vector_size))
