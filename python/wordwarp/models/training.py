"""What Word2Vec and FastText share: a vocabulary, training, saving and loading."""

import functools
import json
import logging
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any, Self

from wordwarp import _core
from wordwarp.arguments import (
    Backend,
    Devices,
    Layer,
    Paths,
    Reading,
    StrPath,
    require_defaults,
    set_options,
    to_paths,
    to_placement,
    to_threads,
    values_of,
    whole,
)
from wordwarp.errors import InputError, UsageError, warn
from wordwarp.models.callbacks import CallbackAny2Vec
from wordwarp.models.keyedvectors import KeyedVectors
from wordwarp.models.sentences import LineSentence
from wordwarp.spelling import GENSIMS, keyword

logger = logging.getLogger("wordwarp")

Sentences = Iterable[Iterable[str]]

# What a checkpoint does not hold in its own sections.
_NOTED = (
    *("seed", "workers", "comment", "corpus_count", "corpus_total_words", "train_count"),
    *("compute_loss", "running_training_loss", "reading"),
)


def _no_vocabulary() -> Any:
    raise RuntimeError("the model has no vocabulary yet; call build_vocab first")


def _counted(sentences: Sentences, every: int) -> Iterator[Iterable[str]]:
    for count, sentence in enumerate(sentences):
        if count % every == 0:
            logger.info("reading: %d sentences", count)
        yield sentence


class Model:
    """Each call reads these attributes anew, so they may be changed between calls."""

    vector_size: int
    alpha: float
    min_alpha: float
    window: int
    min_count: int
    max_final_vocab: int | None
    sample: float
    seed: int = 1
    workers: int | None = 3
    sg: int
    hs: int
    negative: int
    ns_exponent: float
    epochs: int
    shrink_windows: bool
    comment: str | None = None
    devices: Devices = None
    backend: Backend = "auto"
    reproducible: bool = False
    layer: Layer
    reading: Reading = {}

    corpus_count = 0
    corpus_total_words = 0
    train_count = 0
    compute_loss = False
    running_training_loss = 0.0

    def _start(
        self,
        sentences: Sentences | None,
        corpus_file: Paths | None,
        callbacks: Iterable[CallbackAny2Vec],
    ) -> None:
        self._hold(None)
        self._corpus_options(None)
        self._train_options(None).check()
        listed = list(callbacks)
        if sentences is None and corpus_file is None:
            if listed:
                warn("with no text here the callbacks are not called; give them to train()")
            return
        corpus, self.corpus_count = self._read(sentences, corpus_file, self._corpus_options(None))
        self.corpus_total_words = corpus.tokens()
        if listed:
            self._begin_with(corpus, None)
        self._train(corpus, listed, 1.0)

    def __repr__(self) -> str:
        words = len(self.wv) if self._model else 0
        shape = f"vocab={words}, vector_size={self.vector_size}, alpha={self.alpha}"
        return f"{type(self).__name__}<{shape}>"

    def _hold(
        self, model: Callable[[], _core.Checkpoint] | None, vectors: _core.Vectors | None = None
    ) -> None:
        """A function, since within a callback the weights are copied only if they are asked for."""
        self._model = cached = functools.cache(model) if model else None
        source = (lambda: vectors or cached().vectors()) if cached else _no_vocabulary
        if not hasattr(self, "wv"):
            self.wv = KeyedVectors(source)
        self.wv._follow(source)

    def _checkpoint(self) -> _core.Checkpoint:
        return (self._model or _no_vocabulary)()

    def _subwords(self) -> _core.SubwordOptions | None:
        return None

    def _take_subwords(self, subwords: _core.SubwordOptions | None) -> None:
        if subwords:
            raise InputError("that model has subwords; load it with FastText.load")

    def _text_options(self) -> Reading:
        """Those of `reading` that are not for training."""
        own = values_of(_core.CorpusOptions().options()).keys() - {"max_vocab", "read_vocab"}
        return {name: value for name, value in self.reading.items() if name in own}

    def _train_options(self, start: _core.Checkpoint | None) -> _core.TrainOptions:
        training = start.train_options() if start else _core.TrainOptions()
        options = training.options()
        if values_of(options)["model"] in ("skipgram", "cbow"):
            set_options(options, {"model": "skipgram" if self.sg else "cbow"})
        same = "window", "negative", "epochs", "alpha", "min_alpha", "ns_exponent", "hs"
        arguments = {name: getattr(self, name) for name in (*same, "reproducible")}
        arguments["dim"], arguments["fixed_window"] = self.vector_size, not self.shrink_windows
        arguments["sample"] = self.sample or 0
        # Or a loop that trains an epoch at a time would draw the same negatives in each.
        arguments["seed"] = whole("seed", self.seed, most=2**63) + (self.train_count << 32)
        text = self._text_options()
        further = {name: value for name, value in self.reading.items() if name not in text}
        if taken := further.keys() & map(keyword, GENSIMS):
            raise TypeError(f"there is no argument '{min(taken)}'")
        set_options(options, arguments | further)
        training.placement = to_placement(self.devices, self.backend)
        if subwords := self._subwords():
            training.subwords = subwords
        return training

    def _corpus_options(self, start: _core.Checkpoint | None) -> _core.CorpusOptions:
        corpus = start.corpus_options() if start else _core.CorpusOptions()
        arguments = {"min_count": self.min_count or 0, "layer": self.layer}
        set_options(corpus.options(), arguments | self._text_options())
        corpus.max_vocabulary = whole("max_final_vocab", self.max_final_vocab or 0)
        return corpus

    def _read(
        self,
        sentences: Sentences | None,
        corpus_file: Paths | None,
        options: _core.CorpusOptions,
        progress_per: int = 10000,
    ) -> tuple[_core.Corpus, int]:
        """The corpus, and how many sentences it has."""
        if (sentences is None) == (corpus_file is None):
            raise TypeError("give sentences or a corpus_file, but not both")
        threads = to_threads("workers", self.workers)
        if isinstance(sentences, LineSentence) and (files := sentences.whole_files()):
            corpus_file = files
            set_options(options.options(), {"input_format": "text"})
        if corpus_file is not None:
            corpus = _core.Corpus.read(to_paths(corpus_file), options, threads)
            return corpus, corpus.sentences()
        if sentences is None or isinstance(sentences, str | Path):
            raise TypeError("sentences are lists of tokens; name a file with corpus_file=")
        if (for_files := self._text_options()) and not self._model:
            raise UsageError(f"{min(for_files)} is for files; sentences are taken as they are")
        if logger.isEnabledFor(logging.INFO):
            sentences = _counted(sentences, whole("progress_per", progress_per, 1))
        return _core.Corpus.from_sentences(sentences, options, threads)

    def _begin_with(self, corpus: _core.Corpus, start: _core.Checkpoint | None) -> None:
        threads = to_threads("workers", self.workers)
        model = _core.Checkpoint.untrained(corpus, self._train_options(start), threads)
        self._hold(lambda: model)

    def build_vocab(
        self,
        corpus_iterable: Sentences | None = None,
        corpus_file: Paths | None = None,
        update: bool = False,
        progress_per: int = 10000,
        keep_raw_vocab: bool = False,
        trim_rule: None = None,
    ) -> None:
        """With `update`, the new words join those that the model has."""
        require_defaults(keep_raw_vocab=(keep_raw_vocab, False), trim_rule=(trim_rule, None))
        start = self._checkpoint() if update else None
        options = self._corpus_options(start)
        corpus, sentences = self._read(corpus_iterable, corpus_file, options, progress_per)
        self._begin_with(corpus, start)
        self.corpus_count, self.corpus_total_words = sentences, corpus.tokens()

    def train(
        self,
        corpus_iterable: Sentences | None = None,
        corpus_file: Paths | None = None,
        total_examples: int | None = None,
        total_words: int | None = None,
        epochs: int | None = None,
        start_alpha: float | None = None,
        end_alpha: float | None = None,
        word_count: int = 0,
        queue_factor: int = 2,
        report_delay: float = 1.0,
        compute_loss: bool = False,
        callbacks: Iterable[CallbackAny2Vec] = (),
    ) -> tuple[int, int]:
        """Returns the words trained and the words read. The two totals are only checked."""
        require_defaults(word_count=(word_count, 0), queue_factor=(queue_factor, 2))
        options = self._corpus_options(self._checkpoint())
        options.fixed_vocabulary = True
        corpus, sentences = self._read(corpus_iterable, corpus_file, options)
        for name, given, counted in (
            ("total_examples", total_examples, sentences),
            ("total_words", total_words, corpus.tokens()),
        ):
            if given not in (None, counted):
                logger.warning("%s is %s, but the text has %d, which is used", name, given, counted)
        self.epochs = self.epochs if epochs is None else epochs
        self.alpha = self.alpha if start_alpha is None else start_alpha
        self.min_alpha = self.min_alpha if end_alpha is None else end_alpha
        self.compute_loss = compute_loss
        self._train(corpus, list(callbacks), report_delay)
        return corpus.tokens_in_vocabulary() * self.epochs, corpus.tokens() * self.epochs

    def _train(
        self, corpus: _core.Corpus, callbacks: list[CallbackAny2Vec], report_delay: float
    ) -> None:
        def announce(event: str) -> None:
            for callback in callbacks:
                getattr(callback, event)(self)

        def end_epoch(epoch: _core.Epoch) -> None:
            self.running_training_loss += epoch.summed_loss * self.compute_loss
            self._hold(epoch.model)
            try:
                announce("on_epoch_end")
                if epoch.number < epochs:
                    announce("on_epoch_begin")
            except BaseException:
                self._checkpoint()  # Raising is how a callback stops early, so the model is kept.
                raise
            self._hold(before)

        before = self._model
        options = self._train_options(before() if before else None)
        epochs = int(self.epochs)
        if self.train_count == 0 and (better := corpus.advise_effort(options)):
            logger.warning(
                "a corpus of %d words is small for epochs=%d; epochs=%d, sample=%g should give "
                "far better vectors",
                *(corpus.tokens_in_vocabulary(), epochs, *better),
            )
        self.running_training_loss = 0.0
        announce("on_train_begin")
        announce("on_epoch_begin")
        threads = to_threads("workers", self.workers)
        model, vectors = _core.train(corpus, options, end_epoch, threads, report_delay)
        self._hold(lambda: model, vectors)
        self.train_count += 1
        announce("on_train_end")

    def get_latest_training_loss(self) -> float:
        """With `compute_loss`, the sum so far over the last call of `train`."""
        return self.running_training_loss

    def save(self, fname: StrPath) -> None:
        """One file, which gpu_w2v --update takes too."""
        notes = {name: getattr(self, name) for name in _NOTED}
        self._checkpoint().save(fname, json.dumps(notes, default=int))

    @classmethod
    def load(cls, fname: StrPath, mmap: None = None) -> Self:
        """Takes what `save` or gpu_w2v --checkpoint wrote."""
        require_defaults(mmap=(mmap, None))
        with Path(fname).open("rb") as file:
            if file.read(1) == b"\x80":
                raise InputError(
                    f"{fname} is a pickle, such as gensim's models are; have gensim write its "
                    "vectors with save_word2vec_format"
                )
        model = _core.Checkpoint.open(fname)
        training, reading = model.train_options(), model.corpus_options()
        self = cls.__new__(cls)
        self._take_subwords(training.subwords)
        values = values_of(training.options()) | values_of(reading.options())
        same = "window", "epochs", "alpha", "min_alpha", "sample", "seed", "negative", "ns_exponent"
        vars(self).update({name: values[name] for name in (*same, "reproducible", "min_count")})
        self.vector_size, self.max_final_vocab = values["dim"], values["max_vocab"]
        self.sg, self.hs = int(values["model"] in ("skipgram", "structured")), int(values["hs"])
        self.shrink_windows, self.layer = not values["fixed_window"], values["layer"]
        notes = json.loads(model.notes() or "{}")
        vars(self).update({name: notes[name] for name in _NOTED if name in notes})
        self._hold(lambda: model)
        return self
