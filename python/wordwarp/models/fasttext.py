from collections.abc import Iterable
from typing import Any

from wordwarp import _core
from wordwarp.arguments import (
    Backend,
    Devices,
    Layer,
    Paths,
    StrPath,
    require_defaults,
    whole,
)
from wordwarp.models.callbacks import CallbackAny2Vec
from wordwarp.models.keyedvectors import KeyedVectors
from wordwarp.models.training import Sentences
from wordwarp.models.word2vec import Word2Vec


class FastText(Word2Vec):
    """The same with character n-grams, so that a word that was never seen has a vector too."""

    def __init__(
        self,
        sentences: Sentences | None = None,
        corpus_file: Paths | None = None,
        sg: int = 0,
        hs: int = 0,
        vector_size: int = 100,
        alpha: float = 0.025,
        window: int = 5,
        min_count: int = 5,
        max_vocab_size: None = None,
        word_ngrams: int = 1,
        sample: float = 1e-3,
        seed: int = 1,
        workers: int | None = 3,
        min_alpha: float = 0.0001,
        negative: int = 5,
        ns_exponent: float = 0.75,
        cbow_mean: int = 1,
        hashfxn: object = hash,
        epochs: int = 5,
        null_word: int = 0,
        min_n: int = 3,
        max_n: int = 6,
        sorted_vocab: int = 1,
        bucket: int = 2000000,
        trim_rule: None = None,
        batch_words: int = 10000,
        callbacks: Iterable[CallbackAny2Vec] = (),
        max_final_vocab: int | None = None,
        shrink_windows: bool = True,
        *,
        devices: Devices = None,
        backend: Backend = "auto",
        layer: Layer = "word",
        reproducible: bool = False,
        **reading: Any,
    ) -> None:
        require_defaults(word_ngrams=(word_ngrams, 1))
        self.min_n, self.max_n, self.bucket = min_n, max_n, bucket
        super().__init__(
            sentences=sentences,
            corpus_file=corpus_file,
            sg=sg,
            hs=hs,
            vector_size=vector_size,
            alpha=alpha,
            window=window,
            min_count=min_count,
            max_vocab_size=max_vocab_size,
            sample=sample,
            seed=seed,
            workers=workers,
            min_alpha=min_alpha,
            negative=negative,
            ns_exponent=ns_exponent,
            cbow_mean=cbow_mean,
            hashfxn=hashfxn,
            epochs=epochs,
            null_word=null_word,
            sorted_vocab=sorted_vocab,
            trim_rule=trim_rule,
            batch_words=batch_words,
            callbacks=callbacks,
            max_final_vocab=max_final_vocab,
            shrink_windows=shrink_windows,
            devices=devices,
            backend=backend,
            reproducible=reproducible,
            layer=layer,
            **reading,
        )

    def _subwords(self) -> _core.SubwordOptions | None:
        if self.max_n < self.min_n or self.max_n == 0 or self.bucket == 0:
            return None
        subwords = _core.SubwordOptions()
        subwords.shortest, subwords.longest = whole("min_n", self.min_n), whole("max_n", self.max_n)
        subwords.buckets = whole("bucket", self.bucket)
        return subwords

    def _take_subwords(self, subwords: _core.SubwordOptions | None) -> None:
        self.min_n, self.max_n, self.bucket = (
            (subwords.shortest, subwords.longest, subwords.buckets) if subwords else (3, 0, 0)
        )


def load_facebook_vectors(path: StrPath, encoding: str = "utf-8") -> KeyedVectors:
    return KeyedVectors.load_word2vec_format(path, encoding=encoding)
