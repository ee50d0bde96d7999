"""`save` and `load`. An object is stored as JSON and arrays, so loading it runs no code."""

import json
import sys
import types
from collections.abc import Callable, Iterable
from datetime import UTC, datetime
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from wordwarp import _core, files
from wordwarp.arguments import StrPath
from wordwarp.errors import InputError, UsageError, WrongClassError, warn

Sections = _core.SavedObject | _core.Checkpoint
State = dict[str, Any]

STATE_SECTION = "python"
_CONTAINER = b"\x89WWARP\r\n"
_CHECKPOINT = _CONTAINER + (2).to_bytes(4, "little")
_COLLECTIONS = {kind.__name__: kind for kind in (list, tuple, set, frozenset)}
_PLAIN = {type(None), bool, int, float, str}
#: The package's classes by name. Loading a file can create no other class.
CLASSES: dict[str, type["SaveLoad"]] = {}


def function_named(module: str, name: str) -> Callable[..., Any]:
    """Finds a function without importing its module, which would run code that the file chose."""
    found = vars(sys.modules[module]).get(name) if module in sys.modules else None
    if not isinstance(found, types.FunctionType) and found is not hash:
        raise InputError(f"the file needs the function {module}.{name}; define or import it first")
    return found


def _own_class(value: "SaveLoad") -> str:
    return next(kind.__name__ for kind in type(value).__mro__ if CLASSES.get(kind.__name__) is kind)


class _Encoder:
    """Encodes values for JSON. Any that is not plain becomes a list of a tag and its parts."""

    def __init__(self) -> None:
        self.sections: dict[str, NDArray[np.uint8]] = {}

    def encode(self, value: Any) -> Any:
        if type(value) in _PLAIN:
            return value
        if isinstance(value, np.generic):
            return self.encode(value.item())
        if isinstance(value, np.ndarray):
            return self._encode_array(value)
        if isinstance(value, SaveLoad):
            return ["object", _own_class(value), self.encode_state(value.__getstate__())]
        if isinstance(value, dict):
            return ["dict", self._encode_all(value), self._encode_all(value.values())]
        if type(value) in _COLLECTIONS.values():
            return [type(value).__name__, self._encode_all(value)]
        if (
            isinstance(value, types.FunctionType) and "<" not in value.__qualname__
        ) or value is hash:
            return ["function", value.__module__, value.__name__]
        raise TypeError(type(value).__name__)

    def _encode_all(self, values: Iterable[Any]) -> list[Any]:
        return [each if type(each) in _PLAIN else self.encode(each) for each in values]

    def _encode_array(self, array: NDArray[Any]) -> Any:
        if array.dtype.kind not in "biufcSU":
            return ["objects", self._encode_all(array.ravel()), array.shape]
        name = f"{STATE_SECTION}.{len(self.sections)}"
        self.sections[name] = np.ascontiguousarray(array).reshape(-1).view(np.uint8)
        return ["array", name, array.dtype.str, array.shape]

    def encode_state(self, state: State) -> State:
        encoded = {}
        for name, value in state.items():
            try:
                encoded[name] = self.encode(value)
            except TypeError as kind:
                warn(f"{name} is not saved, since it holds a {kind}; pickle would keep it")
        return encoded


class _Decoder:
    def __init__(self, file: Sections, is_mapped: bool) -> None:
        self._file, self._is_mapped = file, is_mapped

    def decode(self, value: Any) -> Any:
        if not isinstance(value, list):
            return value
        match value:
            case ["array", name, kind, shape]:
                array = np.frombuffer(self._file.section(name), kind).reshape(shape)
                return array if self._is_mapped else array.copy()
            case ["objects", items, shape]:
                return np.fromiter(self._decode_all(items), object).reshape(shape)
            case ["object", name, state]:
                return CLASSES[name].from_state(self.decode_state(state))
            case ["dict", keys, values]:
                return dict(zip(self._decode_all(keys), self._decode_all(values), strict=True))
            case ["function", module, name]:
                return function_named(module, name)
        return _COLLECTIONS[value[0]](self._decode_all(value[1]))

    def _decode_all(self, values: list[Any]) -> list[Any]:
        return [self.decode(each) if type(each) is list else each for each in values]

    def decode_state(self, state: State) -> State:
        return {name: self.decode(value) for name, value in state.items()}


def read_state(file: Sections, is_mapped: bool) -> tuple[type["SaveLoad"], State]:
    name, state = json.loads(bytes(file.section(STATE_SECTION)))
    return CLASSES[name], _Decoder(file, is_mapped).decode_state(state)


class SaveLoad:
    """Gives a class `save` and `load`. Its objects can also be pickled and copied."""

    def __init_subclass__(cls) -> None:
        if cls.__module__.startswith("wordwarp."):
            CLASSES[cls.__name__] = cls

    def __getstate__(self) -> State:
        return dict(vars(self))

    def __setstate__(self, state: State) -> None:
        vars(self).update(state)

    @classmethod
    def from_state(cls, state: State) -> Self:
        made = cls.__new__(cls)
        made.__setstate__(state)
        return made

    def add_lifecycle_event(self, event_name: str, log_level: int = 20, **event: Any) -> None:
        """Adds to `lifecycle_events`, which is saved with the object."""
        entry = {**event, "datetime": datetime.now(UTC).isoformat(), "event": event_name}
        if (events := vars(self).setdefault("lifecycle_events", [])) is not None:
            events.append(entry)

    def _stored_form(self) -> tuple[State, _core.Checkpoint | None]:
        """Returns the state to save as JSON, and the checkpoint, if any, that holds the rest."""
        return self.__getstate__(), None

    def save(
        self,
        fname_or_handle: files.Target | None = None,
        separately: list[str] | None = None,
        sep_limit: int = 10 * 1024**2,
        ignore: Iterable[str] = frozenset(),
        pickle_protocol: int = 4,
        *,
        fname: StrPath | None = None,
    ) -> None:
        """Writes one file. `separately`, `sep_limit` and `pickle_protocol` are ignored."""
        target = fname if fname_or_handle is None else fname_or_handle
        if target is None:
            raise TypeError("name the file to save to")
        state, checkpoint = self._stored_form()
        encoder = _Encoder()
        encoded = encoder.encode_state(state | dict.fromkeys(state.keys() & set(ignore)))
        text = json.dumps([_own_class(self), encoded]).encode()
        with files.plain_target(target) as path:
            sections = {STATE_SECTION: np.frombuffer(text, np.uint8), **encoder.sections}
            _core.save_sections(path, sections, checkpoint)

    @classmethod
    def load(cls, fname: StrPath, mmap: str | None = None) -> Self:
        """Takes what `save`, gpu_w2v --checkpoint or gensim wrote. `mmap="r"` maps the arrays."""
        if mmap not in (None, "r", "c"):
            raise UsageError('a saved file is never changed in place; give mmap="r"')
        try:
            loaded = _load(fname, mmap == "r")
        except (LookupError, TypeError, ValueError, AttributeError, RecursionError) as error:
            if isinstance(error, InputError):
                raise
            raise InputError(f"{fname} does not hold what `save` writes ({error!r})") from error
        if isinstance(loaded, cls):
            return loaded
        if cls.__name__ not in CLASSES and issubclass(cls, type(loaded)):
            return cls.from_state(loaded.__getstate__())
        other: Self = cls._load_other(loaded, fname)
        return other

    @classmethod
    def _load_other(cls, loaded: Any, fname: StrPath) -> Any:
        kind = type(loaded).__name__
        raise WrongClassError(f"{fname} holds a {kind}; load it with {kind}.load")


def _load(fname: StrPath, is_mapped: bool) -> SaveLoad:
    # These modules depend on this one, so importing them at the top would make a cycle.
    from wordwarp.models import checkpoints, gensim_files

    with files.open_bytes(fname) as file:
        head = file.read(len(_CHECKPOINT))
    if head.startswith(b"\x80"):
        return gensim_files.load(fname, is_mapped)
    if not head.startswith(_CONTAINER):
        raise InputError(
            f"{fname} was not written by `save`; for vectors, try load_word2vec_format"
        )
    with files.plain_source(fname) as path:
        if head == _CHECKPOINT:
            return checkpoints.load(_core.Checkpoint.open(path), is_mapped)
        kind, state = read_state(_core.SavedObject.open(path, not is_mapped), is_mapped)
        return kind.from_state(state)
