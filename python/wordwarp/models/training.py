"""What Word2Vec and FastText share: building a vocabulary, training and predicting."""

import itertools
import logging
import time
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np

from wordwarp import _core
from wordwarp.arguments import Paths, to_threads, whole
from wordwarp.errors import NoVocabularyError, UsageError, warn
from wordwarp.models import checkpoints, vocabulary
from wordwarp.models.arrays import Floats
from wordwarp.models.callbacks import CallbackAny2Vec
from wordwarp.models.keyed_rows import Key
from wordwarp.models.saving import State
from wordwarp.models.texts import Sentences, Text
from wordwarp.models.vocabulary import TrimRule
from wordwarp.models.weights import Weights

logger = logging.getLogger("wordwarp")


class Model(Weights):
    corpus_count = 0
    corpus_total_words = 0
    total_train_time = 0.0
    compute_loss = False
    running_training_loss = 0.0
    raw_vocab: Mapping[Key, int] = {}

    def _start(
        self,
        sentences: Sentences | None,
        corpus_file: Paths | None,
        callbacks: Iterable[CallbackAny2Vec],
        trim_rule: TrimRule,
    ) -> None:
        self._corpus_options(self.min_count or 0)
        self._train_options().check()
        listed = list(callbacks)
        if sentences is None and corpus_file is None:
            if listed:
                warn("with no text here the callbacks are not called; give them to train()")
            if trim_rule:
                warn("with no text here trim_rule is not used; give it to build_vocab()")
            return
        text = self._read(sentences, corpus_file)
        self._take_vocabulary(text, False, False, trim_rule)
        self._require_weights()
        text.read_again()
        self._train(text, listed, 1.0)

    def __repr__(self) -> str:
        shape = f"vocab={len(self.wv)}, vector_size={self.vector_size}, alpha={self.alpha}"
        return f"{type(self).__name__}<{shape}>"

    def _stored_form(self) -> tuple[State, _core.Checkpoint | None]:
        return checkpoints.stored_form(self)

    def _read(
        self, sentences: Sentences | None, corpus_file: Paths | None, progress_per: int = 10000
    ) -> Text:
        reading, threads = self._text_options(), to_threads("workers", self.workers)
        text = Text(
            sentences,
            corpus_file,
            self._corpus_options(),
            reading,
            threads,
            whole("progress_per", progress_per, 1),
        )
        if text.was_cut_already and len(self.wv) == 0 and (unused := reading.keys() - {"layer"}):
            raise UsageError(
                f"{min(unused)} is for files and columns of text; sentences are taken as they are"
            )
        return text

    def _count(self, text: Text, least: int, trim_rule: TrimRule) -> None:
        self.raw_vocab = vocabulary.count(
            text.corpus, least, self.max_vocab_size, trim_rule, bool(self.sorted_vocab)
        )
        self.corpus_count, self.corpus_total_words = text.sentences, text.tokens

    def _take_vocabulary(
        self, text: Text, update: bool, keep_raw_vocab: bool, trim_rule: TrimRule
    ) -> None:
        self._count(text, 1 if keep_raw_vocab or trim_rule else self.min_count or 1, trim_rule)
        self.prepare_vocab(update, keep_raw_vocab, trim_rule)
        self.prepare_weights(update)

    def scan_vocab(
        self,
        corpus_iterable: Sentences | None = None,
        corpus_file: Paths | None = None,
        progress_per: int = 10000,
        workers: int | None = None,
        trim_rule: TrimRule = None,
    ) -> tuple[int, int]:
        """Counts into `raw_vocab`, and returns the numbers of tokens and of sentences."""
        self._count(self._read(corpus_iterable, corpus_file, progress_per), 1, trim_rule)
        return self.corpus_total_words, self.corpus_count

    def prepare_vocab(
        self,
        update: bool = False,
        keep_raw_vocab: bool = False,
        trim_rule: TrimRule = None,
        min_count: int | None = None,
        sample: float | None = None,
        dry_run: bool = False,
    ) -> dict[str, int]:
        """Chooses the words from `raw_vocab`."""
        if update and len(self.wv) == 0:
            raise NoVocabularyError(
                "there is no vocabulary to update; call build_vocab without update first"
            )
        known = self.wv if update else self._empty_vectors()
        least = min_count or self.min_count or 0
        kept = vocabulary.choose(
            self.raw_vocab, known, least, self.max_final_vocab, trim_rule, bool(self.sorted_vocab)
        )
        report = {
            "num_retained_words": len(kept),
            "retain_total": sum(kept.values()),
            "drop_unique": len(self.raw_vocab) - len(kept),
        }
        if dry_run:
            return report
        self.min_count, self.sample = least, sample or self.sample
        if not update:
            vars(self.wv).update(vars(known))
        vocabulary.add(
            kept | ({"\0": 1} if self.null_word and "\0" not in self.wv.key_to_index else {}),
            self.wv,
        )
        self.raw_vocab = self.raw_vocab if keep_raw_vocab else {}
        return report

    def _empty_vectors(self) -> Any:
        raise NotImplementedError

    def prepare_weights(self, update: bool = False) -> None:
        if update:
            self.update_weights()
        else:
            self.init_weights()

    def build_vocab(
        self,
        corpus_iterable: Sentences | None = None,
        corpus_file: Paths | None = None,
        update: bool = False,
        progress_per: int = 10000,
        keep_raw_vocab: bool = False,
        trim_rule: TrimRule = None,
    ) -> None:
        """With `update`, the new words follow those that the model has."""
        self._take_vocabulary(
            self._read(corpus_iterable, corpus_file, progress_per),
            update,
            keep_raw_vocab,
            trim_rule,
        )
        if len(self.wv) == 0:
            warn(f"no word reaches min_count={self.min_count}, so the vocabulary is empty")

    def build_vocab_from_freq(
        self,
        word_freq: Mapping[Key, int],
        keep_raw_vocab: bool = False,
        corpus_count: int | None = None,
        trim_rule: TrimRule = None,
        update: bool = False,
    ) -> None:
        self.raw_vocab, self.corpus_count = dict(word_freq), corpus_count or 0
        self.prepare_vocab(update, keep_raw_vocab, trim_rule)
        self.prepare_weights(update)

    def reset_from(self, other_model: "Model") -> None:
        """Takes the other model's words and counts, and starts with fresh weights."""
        counts = dict(zip(other_model.wv.index_to_key, other_model._counts().tolist(), strict=True))
        vars(self.wv).update(vars(self._empty_vectors()))
        vocabulary.add(counts, self.wv)
        self.corpus_count = other_model.corpus_count
        self.init_weights()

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
        """Returns how many words were trained and read. The given totals are only checked."""
        self._require_weights()
        text = self._read(corpus_iterable, corpus_file)
        for name, given, counted in (
            ("total_examples", total_examples, text.sentences),
            ("total_words", total_words, text.tokens),
        ):
            if given not in (None, counted):
                logger.warning("%s is %s, but the text has %d, which is used", name, given, counted)
        self.epochs = self.epochs if epochs is None else epochs
        self.alpha = self.alpha if start_alpha is None else start_alpha
        self.min_alpha = self.min_alpha if end_alpha is None else end_alpha
        self.compute_loss = compute_loss
        return self._train(text, list(callbacks), report_delay)

    def _train(
        self, text: Text, callbacks: list[CallbackAny2Vec], report_delay: float
    ) -> tuple[int, int]:
        def announce(event: str) -> None:
            for callback in callbacks:
                getattr(callback, event)(self)

        started, options, epochs = time.perf_counter(), self._train_options(), int(self.epochs)
        if self.train_count == 0 and text.corpus and (better := text.corpus.advise_effort(options)):
            logger.warning(
                "a corpus of %d words is small for epochs=%d; epochs=%d, sample=%g should give "
                "far better vectors",
                *(text.tokens, epochs, *better),
            )
        self.running_training_loss = 0.0
        trained = read = 0
        announce("on_train_begin")
        step = 1 if callbacks or text.may_change else epochs
        for first in range(0, epochs, step):
            announce("on_epoch_begin")
            if first > 0:
                text.read_again()
            trained += step * self._train_epochs(text, options, (first, first + step), report_delay)
            read += step * text.tokens
            announce("on_epoch_end")
        if trained == 0:
            logger.warning("the text has none of the model's words, so nothing was trained")
        self.train_count += 1
        self.total_train_time += time.perf_counter() - started
        announce("on_train_end")
        return trained, read

    def _train_epochs(
        self, text: Text, options: _core.TrainOptions, epochs: tuple[int, int], report_delay: float
    ) -> int:
        """Trains the epochs, and returns how many of the text's tokens are in the vocabulary."""
        if text.corpus is None:
            return 0
        threads = to_threads("workers", self.workers)
        model = self._held_model(options)
        loss, tokens = model.train(
            text.corpus, self._held_weights(), options, epochs, threads, report_delay
        )
        self.running_training_loss += loss * self.compute_loss
        self._compose()
        return tokens

    def get_latest_training_loss(self) -> float:
        """With `compute_loss`, the sum so far over the last call of `train`."""
        return self.running_training_loss

    def init_sims(self, replace: bool = False) -> None:
        self.wv.init_sims(replace)

    def estimate_memory(
        self, vocab_size: int | None = None, report: dict[str, int] | None = None
    ) -> dict[str, int]:
        """Returns rough sizes in bytes."""
        words = vocab_size or len(self.wv)
        sizes = {"vocab": 200 * words} | dict.fromkeys(
            ("vectors", *self._output_names()), 4 * words * self.vector_size
        )
        if (pieces := self._subword_vectors()) is not None:
            sizes |= {"syn0_vocab": sizes["vectors"], "syn0_ngrams": pieces.vectors_ngrams.nbytes}
        return (report or {}) | sizes | {"total": sum(sizes.values())}

    def _joined(self, rows: list[int]) -> Floats:
        inputs: Floats = self.wv.vectors[rows]
        return np.asarray(inputs.mean(axis=0) if self.cbow_mean else inputs.sum(axis=0))

    def predict_output_word(
        self, context_words_list: Iterable[Key], topn: int = 10
    ) -> list[tuple[Key, float]] | None:
        """Returns the likeliest centre words for the context, or None if all of it is unknown."""
        if not self.negative or not hasattr(self, "syn1neg") or self._position_model:
            raise NoVocabularyError("that needs skip-gram or CBOW, trained with negative > 0")
        rows = [
            self.wv.get_index(word) for word in context_words_list if self.wv.has_index_for(word)
        ]
        if not rows:
            logger.warning("the model has none of those words")
            return None
        scores = self.syn1neg @ self._joined(rows)
        chances = np.exp(scores - scores.max())
        chances /= chances.sum()
        return [
            (self.wv.index_to_key[row], float(chances[row]))
            for row in _core.best_places(chances, topn)
        ]

    def score(
        self,
        sentences: Sentences,
        total_sentences: int = int(1e6),
        chunksize: int = 100,
        queue_factor: int = 2,
        report_delay: int = 1,
    ) -> Floats:
        """Gives each sentence's log-probability under hierarchical softmax, with full windows."""
        if not self.hs or not hasattr(self, "syn1") or self._position_model:
            raise NoVocabularyError("that needs skip-gram or CBOW, trained with hs=1")
        model = self._held_model(self._train_options())
        scores = []
        for sentence in itertools.islice(sentences, total_sentences):
            rows = [self.wv.get_index(word) for word in sentence if self.wv.has_index_for(word)]
            total = 0.0
            for at, row in enumerate(rows if len(rows) > 1 else ()):
                context = rows[max(at - self.window, 0) : at] + rows[at + 1 : at + 1 + self.window]
                inputs = self.wv.vectors[context] if self.sg else self._joined(context)
                path = np.array(model.path_to(self.wv.index_to_key[row]), np.int64)
                logits = inputs @ self.syn1[np.where(path < 0, -path - 1, path)].T
                total -= np.logaddexp(0, np.where(path < 0, -logits, logits)).sum()
            scores.append(total)
        return np.array(scores, np.float32)
