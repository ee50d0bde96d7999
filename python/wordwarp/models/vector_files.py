"""word2vec's files of vectors and of counts."""

import codecs
import io
import itertools
import os
from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from wordwarp import _core, files
from wordwarp.arguments import StrPath
from wordwarp.errors import InputError, warn
from wordwarp.models.keyed_rows import KeyedRows


def named(encoding: str) -> str:
    """Returns the library's name for an encoding. UTF-8 becomes "", which means to detect it."""
    name = codecs.lookup(encoding).name
    return "" if name.startswith("utf-8") else name


def counts_by_rank(size: int) -> NDArray[np.int64]:
    """Makes falling counts for a file that has none, as gensim does, to keep the keys in order."""
    return np.arange(size, 0, -1, dtype=np.int64)


def read(
    source: files.Target, limit: int = 0, encoding: str = "utf-8", keep_output: bool = False
) -> _core.Loaded:
    with files.plain_source(source, decompress=False) as path:
        return _core.load_vectors(path, limit, named(encoding), keep_output)


def fill(vectors: KeyedRows, loaded: _core.Loaded, encoding: str, errors: str) -> None:
    """Fills `vectors`. Even with "strict", bad bytes become surrogates; the library has warned."""
    codecs.lookup_error(errors)
    errors = errors.replace("strict", "surrogateescape")
    vectors._set_keys([word.decode(encoding, errors) for word in loaded.words])
    vectors.vectors = loaded.rows
    counts = loaded.origin.counts
    vectors.expandos["count"] = (
        np.array(counts, np.int64) if counts else counts_by_rank(len(vectors))
    )
    if lost := len(vectors) - len(vectors.key_to_index):
        warn(f"left out {lost} words that unicode_errors={errors!r} made like earlier ones")
        first = dict(
            zip(reversed(vectors.index_to_key), reversed(range(len(vectors))), strict=True)
        )
        vectors._reorder(np.sort(list(first.values())))


def write(
    table: _core.Vectors,
    target: files.Target,
    binary: bool,
    header: str,
    append: bool,
    is_usual: bool,
) -> None:
    """`is_usual` says that the header is the one which the library writes."""
    kind = _core.VectorFormat.word2vec if binary else _core.VectorFormat.text
    if is_usual and not append:
        with files.plain_target(target) as path:
            table.save(path, kind)
        return
    with files.scratch_file() as path:
        table.save(path, kind)
        with path.open("rb") as file:
            file.readline()
            files.write_blocks(
                target, itertools.chain([header.encode()], files.blocks_of(file)), append
            )


def read_counts(path: StrPath, encoding: str, errors: str) -> dict[str, int]:
    counts = {}
    with io.TextIOWrapper(files.open_bytes(path), named(encoding) or "utf-8-sig", errors) as lines:
        for number, line in enumerate(lines, 1):
            cells = line.rsplit(maxsplit=1)
            if len(cells) == 2 and cells[1].isdecimal():
                counts[cells[0]] = int(cells[1])
            elif cells:
                raise InputError(f"{os.fspath(path)}: line {number} is not a word and its count")
    return counts


def write_counts(path: StrPath, keys: Iterable[str], counts: NDArray[Any], append: bool) -> None:
    text = "".join(f"{key} {count}\n" for key, count in zip(keys, counts.tolist(), strict=True))
    files.write_blocks(path, iter([text.encode(errors="surrogateescape")]), append)
