"""Files that may be compressed, or already open, for code that needs a plain path."""

import bz2
import gzip
import lzma
import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

from wordwarp import _core
from wordwarp.arguments import StrPath, to_path
from wordwarp.errors import UnsupportedError

Target = StrPath | IO[bytes]

_BY_MAGIC: dict[bytes, Any] = {b"\x1f\x8b": gzip, b"BZh": bz2, b"\xfd7zX": lzma}
_BY_SUFFIX: dict[str, Any] = {".gz": gzip, ".bz2": bz2, ".xz": lzma}
_BLOCK = 1 << 24


def _codec_of(path: StrPath) -> Any:
    with to_path(path).open("rb") as file:
        head = file.read(4)
    return next((codec for magic, codec in _BY_MAGIC.items() if head.startswith(magic)), None)


def open_bytes(path: StrPath) -> IO[bytes]:
    """Opens a file, and decompresses it if its first bytes show that it is compressed."""
    opened: IO[bytes] = (codec.open if (codec := _codec_of(path)) else open)(to_path(path), "rb")
    return opened


@contextmanager
def scratch_file(name: str = "file") -> Iterator[Path]:
    with tempfile.TemporaryDirectory(prefix="wordwarp-") as folder:
        yield Path(folder, name)


@contextmanager
def plain_source(source: Target, decompress: bool = True) -> Iterator[Path]:
    is_path = isinstance(source, str | os.PathLike)
    if isinstance(source, str | os.PathLike):
        if not (decompress and _codec_of(source)):
            yield to_path(source)
            return
        source = open_bytes(source)
    with scratch_file() as path:
        with path.open("wb") as copy:
            shutil.copyfileobj(source, copy)
        if is_path:
            source.close()
        yield path


def write_blocks(target: Target, blocks: Iterator[bytes], append: bool = False) -> None:
    """Compresses if the name asks for it. A new file appears whole or not at all."""
    if not isinstance(target, str | os.PathLike):
        target.writelines(blocks)
        return
    if Path(target).suffix == ".zst":
        raise UnsupportedError("files are compressed as .gz, .bz2 or .xz; name it so")
    # Each block is compressed by itself, since these formats allow one stream after another.
    codec = _BY_SUFFIX.get(Path(target).suffix)
    packed = map(codec.compress, blocks) if codec else blocks
    if append:
        with to_path(target).open("ab") as file:
            file.writelines(packed)
        return
    output = _core.OutputFile(to_path(target))
    for block in packed:
        output.write(block)
    output.commit()


def blocks_of(file: IO[bytes]) -> Iterator[bytes]:
    return iter(lambda: file.read(_BLOCK), b"")


@contextmanager
def plain_target(target: Target) -> Iterator[Path]:
    """Yields a path to write. An open or compressed target is filled from it afterwards."""
    if isinstance(target, str | os.PathLike) and Path(target).suffix not in (*_BY_SUFFIX, ".zst"):
        yield to_path(target)
        return
    with scratch_file() as path:
        yield path
        with path.open("rb") as file:
            write_blocks(target, blocks_of(file))
