from collections.abc import Iterable
from typing import Any

from wordwarp import _core, files
from wordwarp.arguments import Backend, Devices, Layer, Paths, whole
from wordwarp.errors import InputError, UnsupportedError
from wordwarp.models import vector_files
from wordwarp.models.callbacks import CallbackAny2Vec
from wordwarp.models.subwords import FastTextKeyedVectors, ft_ngram_hashes
from wordwarp.models.texts import Sentences
from wordwarp.models.vocabulary import TrimRule
from wordwarp.models.word2vec import Word2Vec

__all__ = [
    "FastText",
    "FastTextKeyedVectors",
    "ft_ngram_hashes",
    "load_facebook_model",
    "load_facebook_vectors",
    "save_facebook_model",
]


class FastText(Word2Vec):
    """Word2Vec with character n-grams, so that a word that was never seen has a vector too."""

    wv: FastTextKeyedVectors
    word_ngrams = 1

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
        max_vocab_size: int | None = None,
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
        trim_rule: TrimRule = None,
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
        if word_ngrams != 1:
            raise UnsupportedError("only word_ngrams=1 is trained, as in gensim")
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

    def __setstate__(self, state: dict[str, Any]) -> None:
        pieces = {name: getattr(state["wv"], name, 0) for name in ("min_n", "max_n", "bucket")}
        super().__setstate__(pieces | state)

    def _empty_vectors(self) -> FastTextKeyedVectors:
        return FastTextKeyedVectors(
            whole("vector_size", self.vector_size), self.min_n, self.max_n, self.bucket
        )

    @classmethod
    def _load_other(cls, loaded: Any, fname: Any) -> Any:
        """Converts a Word2Vec, since a checkpoint with no n-grams may load as one."""
        if type(loaded) is not Word2Vec:
            return super()._load_other(loaded, fname)
        wv = FastTextKeyedVectors(loaded.wv.vector_size, 3, 0, 0)
        vars(wv).update(vars(loaded.wv), vectors_vocab=loaded.wv.vectors.copy())
        return cls.from_state(loaded.__getstate__() | {"wv": wv})


def _vectors_of(loaded: _core.Loaded, encoding: str) -> FastTextKeyedVectors:
    vectors = FastTextKeyedVectors.of_loaded(loaded)
    vector_files.fill(vectors, loaded, encoding, "strict")
    return vectors


def load_facebook_vectors(path: files.Target, encoding: str = "utf-8") -> FastTextKeyedVectors:
    return _vectors_of(vector_files.read(path), encoding)


def load_facebook_model(path: files.Target, encoding: str = "utf-8") -> FastText:
    """Loads a fastText model with its output rows, so that it can be trained further."""
    loaded = vector_files.read(path, keep_output=True)
    if loaded.output is None:
        raise InputError(
            f"{path} holds only vectors; load it with KeyedVectors.load_word2vec_format"
        )
    origin, wv = loaded.origin, _vectors_of(loaded, encoding)
    state: dict[str, Any] = {
        name: getattr(origin, name) for name in ("window", "epochs", "sample", "min_count")
    }
    # The header gives a number of negatives whatever the loss. As in gensim, a model with
    # hierarchical softmax then trains with negative sampling too.
    state |= {
        "sg": int(not origin.cbow),
        "hs": int(origin.negative == 0),
        "negative": origin.unused_negative,
    }
    state |= {
        "syn1" if state["hs"] else "syn1neg": loaded.output,
        "corpus_total_words": origin.tokens,
    }
    model = FastText.from_state(state | {"wv": wv, "vector_size": wv.vector_size, "train_count": 1})
    model._fit_outputs()
    return model


def save_facebook_model(
    model: FastText,
    path: files.Target,
    encoding: str = "utf-8",
    lr_update_rate: int = 100,
    word_ngrams: int = 1,
) -> None:
    """Saves in fastText's format. That has one output matrix, so with `hs` it gets the tree's."""
    if (lr_update_rate, word_ngrams) != (100, 1):
        raise UnsupportedError("the header is written with lr_update_rate=100 and word_ngrams=1")
    model._require_weights()
    wv, origin = model.wv, _core.Origin()
    order = wv._by_falling("count")  # fastText builds its tree from words in that order.
    origin.counts, origin.tokens = (
        wv.expandos["count"][order].tolist(),
        model.corpus_total_words or 0,
    )
    origin.cbow, origin.window, origin.epochs = not model.sg, model.window, model.epochs
    origin.negative, origin.unused_negative = 0 if model.hs else model.negative, model.negative
    origin.sample, origin.min_count = model.sample, model.min_count
    words = (
        str(wv.index_to_key[row]).encode(encoding, "surrogateescape") for row in order.tolist()
    )
    keys = [word.decode(errors="surrogateescape") for word in words]
    pieces = wv._subwords() or _core.SubwordOptions()
    if not wv.bucket:
        pieces.shortest = pieces.longest = pieces.buckets = 0
    output = model.syn1 if model.hs else model.syn1neg[order]
    table = _core.Vectors.of_fasttext(
        keys, wv.vectors_vocab[order], wv.vectors_ngrams, pieces, output, origin
    )
    with files.plain_target(path) as plain:
        table.save(plain, _core.VectorFormat.fasttext)
