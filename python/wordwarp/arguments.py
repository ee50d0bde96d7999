"""Turns Python's arguments into the library's options."""

import enum
import os
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any, Literal, TypeVar

from wordwarp import _core
from wordwarp.errors import UsageError
from wordwarp.spelling import keyword

StrPath = str | os.PathLike[str]
Paths = StrPath | Iterable[StrPath]
Devices = int | str | Iterable[int] | None
Backend = Literal["auto", "cpu", "cuda"]
Layer = Literal["word", "lemma", "pos"]
#: Options for reading and training, by their keywords.
Reading = dict[str, Any]

_Choice = TypeVar("_Choice", bound=enum.Enum)


def choose(name: str, value: str, choices: type[_Choice]) -> _Choice:
    named = {choice.name.rstrip("_"): choice for choice in choices}
    if value not in named:
        raise UsageError(f"{name} must be one of {', '.join(named)}, not {value!r}")
    return named[value]


def whole(name: str, value: object, least: int = 0, most: int = 2**31 - 1) -> int:
    """Checks that the value is an integer in the range. NumPy's integers are accepted too."""
    if not hasattr(value, "__index__") or not least <= value.__index__() <= most:
        raise UsageError(f"{name} must be a whole number from {least} to {most}, not {value!r}")
    return int(value.__index__())


def to_path(path: StrPath) -> Path:
    """A leading ~ is the home folder, as in a shell and in gensim."""
    return Path(path).expanduser()


def to_paths(paths: Paths) -> list[StrPath]:
    listed = [paths] if isinstance(paths, str | os.PathLike) else paths
    return [to_path(path) for path in listed]


def to_threads(name: str, count: int | None) -> int:
    """Returns 0, which means every CPU, for None, -1 or a count that would use them all."""
    if count is None or count == -1:
        return 0
    count = whole(name, count, 1)
    return count if count < len(os.sched_getaffinity(0)) else 0


def _to_bytes(value: object) -> bytes:
    if isinstance(value, str | os.PathLike):
        return os.fspath(value).encode(errors="surrogateescape")
    return str(value.__index__() if hasattr(value, "__index__") else value).encode()


def set_options(options: _core.Options, arguments: Mapping[str, object]) -> None:
    """Sets options by their keywords. None, "" and an empty list leave an option as it is."""
    declared = {keyword(option.name): option for option in options.all()}
    if unknown := arguments.keys() - declared.keys():
        raise TypeError(f"there is no argument '{min(unknown)}'")
    for name, value in arguments.items():
        option = declared[name]
        if option.is_switch:
            value = "on" if value else "off"
        listed = value if isinstance(value, Iterable) and not isinstance(value, str) else [value]
        if values := [_to_bytes(each) for each in listed if each is not None and each != ""]:
            options.set(option.name, values)


def values_of(options: _core.Options) -> dict[str, Any]:
    return {keyword(option.name): option.value() for option in options.all()}


def to_placement(devices: Devices, backend: Backend) -> _core.Placement:
    placement = _core.Placement()
    set_options(placement.options(), {"backend": backend, "devices": devices})
    return placement
