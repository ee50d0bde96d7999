"""What a model is given to read: sentences, files or a column."""

import logging
import os
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import numpy as np

from wordwarp import _core, columns, files
from wordwarp.arguments import Paths, Reading, set_options, to_paths, values_of
from wordwarp.models.sentences import LineSentence

logger = logging.getLogger("wordwarp")

Sentences = Iterable[Iterable[Any]]

#: The keywords that say how text is read, with their defaults.
READING = {
    name: value
    for name, value in values_of(_core.CorpusOptions().options()).items()
    if name not in ("max_vocab", "read_vocab", "min_count")
}


def _counted(sentences: Sentences, every: int) -> Iterator[Iterable[Any]]:
    for count, sentence in enumerate(sentences):
        if count % every == 0:
            logger.info("reading: %d sentences", count)
        yield sentence


def _is_plain(path: os.PathLike[str] | str) -> bool:
    """Whether to read the file as plain lines, as gensim does, without detecting its format."""
    suffixes = [own for own in Path(path).suffixes if own not in (".gz", ".bz2", ".xz")]
    return Path(path).is_file() and suffixes[-1:] in ([], [".txt"], [".cor"])


class Text:
    """A model's input. `corpus` keeps every word, however rare, or is None if there is no token."""

    def __init__(
        self,
        sentences: Sentences | None,
        corpus_file: Paths | None,
        options: _core.CorpusOptions,
        reading: Reading,
        threads: int,
        progress_per: int = 10000,
    ) -> None:
        if (sentences is None) == (corpus_file is None):
            raise TypeError("give sentences or a corpus_file, but not both")
        self._options, self._threads, self._progress_per = options, threads, progress_per
        self.corpus: _core.Corpus | None = None
        self.sentences = 0
        #: The iterable, if reading it again may give other sentences.
        self._changing: Sentences | None = None
        #: Whether the input came as lists of tokens, so that the options for reading had no effect.
        self.was_cut_already = False
        if corpus_file is not None:
            paths = to_paths(corpus_file)
            self._read_files(paths, "text" if not reading and all(map(_is_plain, paths)) else None)
        elif isinstance(sentences, LineSentence) and sentences.whole_files():
            self._read_files(to_paths(sentences.whole_files()), "text")
        elif type(sentences) not in (list, tuple) and columns.is_column_or_table(sentences):
            self._read_column(columns.Column(sentences, reading.get("text_column")))
        elif not isinstance(sentences, Iterable) or isinstance(sentences, str | os.PathLike):
            raise TypeError("sentences are lists of tokens; name a file with corpus_file=")
        else:
            self.was_cut_already = True
            self._read_sentences(sentences)
            is_fixed = type(sentences) in (list, tuple) or isinstance(
                sentences, Iterator | np.ndarray
            )
            self._changing = None if is_fixed else sentences

    @property
    def tokens(self) -> int:
        return self.corpus.tokens() if self.corpus else 0

    @property
    def may_change(self) -> bool:
        return self._changing is not None

    def read_again(self) -> None:
        """Reads a changing iterable again. If it is now empty, the last pass is kept."""
        if self._changing is not None:
            before = self.corpus, self.sentences
            self._read_sentences(self._changing)
            if self.sentences == 0:
                (self.corpus, self.sentences), self._changing = before, None

    def _read_files(self, paths: list[Any], input_format: str | None) -> None:
        set_options(self._options.options(), {"input_format": input_format})
        self.corpus = _core.Corpus.read(paths, self._options, self._threads)
        self.sentences = self.corpus.sentences()

    def _read_column(self, column: columns.Column) -> None:
        if column.has_tokens():
            self._read_sentences(column)
            return
        with files.scratch_file("column") as path:
            set_options(
                self._options.options(), {"text_column": column.write(path, with_fields=False)}
            )
            self._read_files([path], "jsonl")

    def _read_sentences(self, sentences: Sentences) -> None:
        if logger.isEnabledFor(logging.INFO):
            sentences = _counted(sentences, self._progress_per)
        self.corpus, self.sentences = _core.Corpus.from_sentences(
            sentences, self._options, self._threads
        )
