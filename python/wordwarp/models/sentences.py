"""gensim's readers. A model that is given one reads its files itself, which is far faster."""

import io
import itertools
import os
import unicodedata
from collections.abc import Iterable, Iterator
from typing import IO, Any

from wordwarp.arguments import StrPath, to_path
from wordwarp.files import open_bytes

_LONGEST = 10000


def _open(path: StrPath) -> IO[str]:
    file = open_bytes(path)
    encoding = "utf-16" if file.read(2) in (b"\xff\xfe", b"\xfe\xff") else "utf-8-sig"
    file.seek(0)
    return io.TextIOWrapper(file, encoding)


class LineSentence:
    """A sentence to a line, with spaces between its tokens. `source` is a path or an open file."""

    def __init__(
        self,
        source: StrPath | IO[Any],
        max_sentence_length: int = _LONGEST,
        limit: int | None = None,
    ) -> None:
        self.source = source
        self.max_sentence_length = max_sentence_length
        self.limit = limit

    def _files(self) -> list[StrPath]:
        return [self.source] if isinstance(self.source, str | os.PathLike) else []

    def whole_files(self) -> list[StrPath]:
        """Returns the files if the library can read them directly to get the same sentences."""
        is_plain = type(self).__iter__ is LineSentence.__iter__
        is_whole = self.limit is None and self.max_sentence_length >= _LONGEST
        return self._files() if is_plain and is_whole else []

    def __iter__(self) -> Iterator[list[str]]:
        if not isinstance(self.source, str | os.PathLike):
            self.source.seek(0)
            yield from self._cut(self.source)
        for path in self._files():
            with _open(path) as file:
                yield from self._cut(file)

    def _cut(self, lines: Iterable[str | bytes]) -> Iterator[list[str]]:
        for line in itertools.islice(lines, self.limit):
            text = line if isinstance(line, str) else line.decode("utf-8-sig")
            tokens = unicodedata.normalize("NFC", text).split()
            for start in range(0, len(tokens), self.max_sentence_length):
                yield tokens[start : start + self.max_sentence_length]


class PathLineSentences(LineSentence):
    """Reads each file of a folder as LineSentence does, in order of name."""

    def _files(self) -> list[StrPath]:
        files: list[StrPath] = []
        for path in map(to_path, super()._files()):
            files += sorted(path.glob("[!.]*")) if path.is_dir() else [path]
        return files


class Text8Corpus(LineSentence):
    def __init__(self, fname: StrPath, max_sentence_length: int = _LONGEST) -> None:
        super().__init__(fname, max_sentence_length)
