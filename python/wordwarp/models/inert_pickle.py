"""Reads a pickle as data. Nothing that it names is imported or called."""

import pickle
from collections.abc import Callable
from typing import IO, Any

import numpy as np
from numpy.typing import NDArray


class Inert:
    """Stands for an instance of any class, or the result of any function."""

    origin = ("", "")
    arguments: tuple[Any, ...] = ()
    state: Any = None

    def __init__(self, *arguments: Any) -> None:
        self.arguments = arguments

    def __setstate__(self, state: Any) -> None:
        self.state = state


def _makers() -> dict[tuple[str, str], Callable[..., Any]]:
    """Returns safe stand-ins, new for each file since a pickle can set attributes on them."""
    makers: dict[tuple[str, str], Callable[..., Any]] = {}
    for module in "builtins", "__builtin__":
        makers[module, "set"] = lambda items=(): set(items)
        makers[module, "frozenset"] = lambda items=(): frozenset(items)
    for module in "copyreg", "copy_reg":
        makers[module, "_reconstructor"] = lambda kind, *_: kind()
    makers["collections", "defaultdict"] = lambda *_: {}
    makers["collections", "OrderedDict"] = lambda items=(): dict(items)
    makers["_codecs", "encode"] = lambda text, _: text.encode("latin-1")
    return makers


class _Unpickler(pickle.Unpickler):
    def __init__(self, file: IO[bytes]) -> None:
        super().__init__(file, encoding="latin-1")
        self._found = _makers()

    def find_class(self, module: str, name: str) -> Any:
        if (module, name) not in self._found:
            self._found[module, name] = type("Inert", (Inert,), {"origin": (module, name)})
        return self._found[module, name]


def read(file: IO[bytes]) -> Any:
    return _Unpickler(file).load()


def _array(kind: Inert, data: Any, shape: Any, is_fortran: bool = False) -> NDArray[Any]:
    dtype = np.dtype(str(kind.state[1]) + str(kind.arguments[0]))
    if dtype.kind == "O":
        return np.fromiter(map(plain, data), object).reshape(shape)
    raw = data.encode("latin-1") if isinstance(data, str) else data
    return np.frombuffer(raw, dtype).reshape(shape, order="F" if is_fortran else "C").copy()


def plain(value: Any) -> Any:
    """NumPy's arrays and numbers are built from their bytes. Anything else stays as it is."""
    if not isinstance(value, Inert) or not value.origin[0].startswith("numpy"):
        return value
    match value.origin[1], value.arguments, value.state:
        case "_reconstruct", _, (_, shape, kind, is_fortran, data):
            return _array(kind, data, shape, is_fortran)
        case "_frombuffer", (data, kind, shape, order), _:
            return _array(kind, data, shape, order == "F")
        case "scalar", (kind, data), _:
            return _array(kind, data, ()).item()
    return value
