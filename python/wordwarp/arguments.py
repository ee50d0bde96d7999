"""From Python's arguments to the library's options."""

import enum
import os
from collections.abc import Iterable
from pathlib import Path
from typing import Literal, TypedDict, TypeVar

from wordwarp import _core
from wordwarp.errors import UnsupportedError, UsageError

StrPath = str | os.PathLike[str]
Paths = StrPath | Iterable[StrPath]
Devices = int | str | Iterable[int] | None
Backend = Literal["auto", "cpu", "cuda"]
Layer = Literal["word", "lemma", "pos"]

_Choice = TypeVar("_Choice", bound=enum.Enum)


class Reading(TypedDict, total=False):
    """How files become words. Each is as the programs' flag of that name."""

    tokenize: Literal["whitespace", "words", "words+punct"]
    lowercase: bool
    hyphens: Literal["split", "keep"]
    digits: Literal["keep", "zero"]
    #: The flag --sentences.
    sentence_unit: Literal["line", "paragraph"]
    encoding: str
    input_format: str
    text_column: str
    vrt_columns: str
    document_tag: str


class _Hyphens(enum.Enum):
    split = False
    keep = True


class _Digits(enum.Enum):
    keep = False
    zero = True


def choose(name: str, value: str, choices: type[_Choice]) -> _Choice:
    named = {choice.name.rstrip("_").replace("_", "+"): choice for choice in choices}
    if value not in named:
        raise UsageError(f"{name} must be one of {', '.join(named)}, not {value!r}")
    return named[value]


def whole(name: str, value: object, least: int = 0, most: int = 2**31 - 1) -> int:
    """NumPy's integers are welcome too."""
    if not hasattr(value, "__index__") or not least <= value.__index__() <= most:
        raise UsageError(f"{name} must be a whole number from {least} to {most}, not {value!r}")
    return int(value.__index__())


def to_paths(paths: Paths) -> list[StrPath]:
    listed = [paths] if isinstance(paths, str | os.PathLike) else paths
    return [Path(path).expanduser() for path in listed]


def to_threads(name: str, count: int | None) -> int:
    """None or -1 is every CPU, and more than that would only wait for each other."""
    if count is None or count == -1:
        return 0
    count = whole(name, count, 1)
    return count if count < len(os.sched_getaffinity(0)) else 0


def to_placement(devices: Devices, backend: Backend) -> _core.Placement:
    placement = _core.Placement()
    placement.backend = choose("backend", backend, _core.Backend)
    if isinstance(devices, str):
        placement.all_devices = devices == "all"
        words = [] if placement.all_devices else devices.split(",")
        ids: list[object] = [int(word) if word.strip().isdecimal() else word for word in words]
    else:
        ids = list(devices) if isinstance(devices, Iterable) else [devices] * (devices is not None)
    placement.devices = [whole("each of devices", each) for each in ids]
    return placement


def apply_reading(reading: Reading, text: _core.TextOptions) -> None:
    if unknown := reading.keys() - Reading.__optional_keys__:
        raise TypeError(f"there is no argument '{min(unknown)}'")
    if "tokenize" in reading:
        text.tokenization = choose("tokenize", reading["tokenize"], _core.Tokenization)
    if "hyphens" in reading:
        text.keep_hyphens = choose("hyphens", reading["hyphens"], _Hyphens).value
    if "digits" in reading:
        text.zero_digits = choose("digits", reading["digits"], _Digits).value
    if "sentence_unit" in reading:
        text.sentences = choose("sentence_unit", reading["sentence_unit"], _core.SentenceUnit)
    text.format = choose("input_format", reading.get("input_format", "auto"), _core.InputFormat)
    text.lowercase = bool(reading.get("lowercase", text.lowercase))
    text.encoding = reading.get("encoding", "")
    text.text_column = reading.get("text_column", "")
    text.vertical_columns = reading.get("vrt_columns", "")
    text.document_tag = reading.get("document_tag", "")


def require_defaults(**given_and_usual: tuple[object, object]) -> None:
    """For those of gensim's arguments of which we have only the default."""
    for name, (given, usual) in given_and_usual.items():
        if given is not usual and given != usual:
            raise UnsupportedError(f"wordwarp has no {name}={given!r}; leave it at {usual!r}")
