"""Keys, their vectors and their attributes, in plain lists and arrays that anyone may change."""

import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from wordwarp.errors import UsageError
from wordwarp.models.arrays import Floats, unit
from wordwarp.models.saving import SaveLoad, State

Key = Any
ONE_KEY = (str, int, np.integer)


def weak_vectors(rows: int, size: int, seed: int = 0) -> Floats:
    """Returns small random vectors, as rows have before training."""
    return (np.random.default_rng(seed).random((rows, size), np.float32) * 2 - 1) / np.float32(size)


class KeyedRows(SaveLoad):
    """Caches nothing about the vectors, so a caller may change them at any time."""

    def __init__(
        self,
        vector_size: int,
        count: int = 0,
        dtype: DTypeLike = np.float32,
        mapfile_path: None = None,
    ) -> None:
        self.vectors: NDArray[Any] = np.zeros((count, vector_size), dtype)
        self.index_to_key: list[Key] = [None] * count
        self.key_to_index: dict[Key, int] = {}
        self.expandos: dict[str, NDArray[Any]] = {}
        #: Where `add_vector` looks for a free row.
        self.next_index = 0
        #: The factor on each row's updates in training. A short array is repeated.
        self.vectors_lockf: Floats = np.ones(1, np.float32)

    def __getstate__(self) -> State:
        state = dict(vars(self))
        if self.key_to_index == self._numbered_keys():
            del state["key_to_index"]
        return state

    def __setstate__(self, state: State) -> None:
        vars(self).update(state)
        if "key_to_index" not in state:
            self.key_to_index = self._numbered_keys()

    def _numbered_keys(self) -> dict[Key, int]:
        numbered = dict(zip(self.index_to_key, range(len(self)), strict=True))
        numbered.pop(None, None)
        return numbered

    def _set_keys(self, keys: list[Key]) -> None:
        self.index_to_key, self.next_index = keys, len(keys)
        self.key_to_index = self._numbered_keys()

    @property
    def vector_size(self) -> int:
        return int(self.vectors.shape[1])

    @vector_size.setter
    def vector_size(self, size: int) -> None:
        """Scripts set this along with `vectors`, so it acts only while there are no rows."""
        if len(self.vectors) == 0:
            self.vectors = np.zeros((0, size), self.vectors.dtype)

    @property
    def norms(self) -> Floats:
        return np.asarray(np.linalg.norm(self.vectors, axis=1))

    @norms.setter
    def norms(self, _: object) -> None:
        """Does nothing. Scripts set this to drop cached lengths, and none are cached here."""

    def fill_norms(self, force: bool = False) -> None:
        """There is nothing to do, since each query works out the lengths."""

    def __repr__(self) -> str:
        return f"{type(self).__name__}<vector_size={self.vector_size}, {len(self)} keys>"

    def __len__(self) -> int:
        return len(self.index_to_key)

    def __iter__(self) -> Iterator[Floats]:
        return iter(self.vectors)

    def _find(self, key: Key) -> int:
        """Finds the row of a key that `key_to_index` lacks, or returns -1."""
        if isinstance(key, str):
            # Text is read with its accents composed (NFC), so the key is tried in that form.
            return (
                -1
                if key.isascii()
                else self.key_to_index.get(unicodedata.normalize("NFC", key), -1)
            )
        return int(key) if isinstance(key, int | np.integer) and 0 <= key < len(self) else -1

    def has_index_for(self, key: Key) -> bool:
        # FastText's `in` is true of any word, so this one must not go through it.
        return key in self.key_to_index or self._find(key) >= 0

    def __contains__(self, key: Key) -> bool:
        return key in self.key_to_index or self._find(key) >= 0

    def get_index(self, key: Key, default: int | None = None) -> int:
        """Returns the key's row. An integer that is not a key is taken as a row number."""
        index = self.key_to_index.get(key, -1)
        if index >= 0 or (index := self._find(key)) >= 0:
            return index
        if default is None:
            raise KeyError(f"Key '{key}' not present")
        return default

    def get_vector(self, key: Key, norm: bool = False) -> Floats:
        vector: Floats = self.vectors[self.get_index(key)]
        return unit(vector) if norm else vector

    def __getitem__(self, key_or_keys: Key) -> Floats:
        if isinstance(key_or_keys, ONE_KEY):
            return self.get_vector(key_or_keys)
        return np.array([self.get_vector(key) for key in key_or_keys]).reshape(-1, self.vector_size)

    def __setitem__(self, keys: Key, weights: ArrayLike) -> None:
        self.add_vectors(keys, weights, replace=True)

    def get_normed_vectors(self) -> Floats:
        return unit(self.vectors)

    def unit_normalize_all(self) -> None:
        self.vectors = unit(self.vectors).astype(self.vectors.dtype, copy=False)

    def init_sims(self, replace: bool = False) -> None:
        if replace:
            self.unit_normalize_all()

    def allocate_vecattrs(
        self, attrs: Iterable[str] | None = None, types: Iterable[Any] | None = None
    ) -> None:
        """Makes those attributes, or all that there are, as long as the list of keys."""
        kinds = {name: own.dtype for name, own in self.expandos.items()}
        for name, kind in (
            kinds if attrs is None else dict(zip(attrs, types or (), strict=True))
        ).items():
            old = self.expandos.get(name, np.zeros(0, object if kind is str else kind))
            if len(old) != len(self) or name not in self.expandos:
                self.expandos[name] = np.concatenate(
                    [old[: len(self)], np.zeros(max(len(self) - len(old), 0), old.dtype)]
                )

    def set_vecattr(self, key: Key, attr: str, val: Any) -> None:
        index = self.get_index(key)
        kind = (
            np.asarray(val).dtype
            if isinstance(val, int | float | np.number | np.bool_)
            else np.dtype(object)
        )
        if len(self.expandos.get(attr, ())) != len(self):
            self.allocate_vecattrs([attr], [kind])
        values = self.expandos[attr]
        if values.dtype != kind:
            values = self.expandos[attr] = values.astype(
                np.result_type(values.dtype, kind), copy=False
            )
        values[index] = val

    def get_vecattr(self, key: Key, attr: str) -> Any:
        value = self.expandos[attr][self.get_index(key)]
        return value.item() if isinstance(value, np.generic) else value

    def add_vector(self, key: Key, vector: ArrayLike) -> int:
        """Fills a row that `count` left free, or else adds one. Returns the key's row."""
        free = self.next_index
        if key in self.key_to_index or free >= len(self) or self.index_to_key[free] is not None:
            self.add_vectors([key], [vector])
        else:
            self.vectors[free] = vector
            self.index_to_key[free], self.key_to_index[key] = key, free
            self.next_index += 1
        return self.key_to_index[key]

    def add_vectors(
        self,
        keys: Key,
        weights: Any,
        extras: dict[str, Sequence[Any]] | None = None,
        replace: bool = False,
    ) -> None:
        """Adds the vectors. A known key keeps its old vector unless `replace` is set."""
        keys = [keys] if isinstance(keys, ONE_KEY) else list(keys)
        rows = np.asarray(weights, self.vectors.dtype)
        rows = rows.reshape(len(keys), -1) if rows.ndim < 2 and len(keys) == 1 else rows
        if keys and rows.shape != (len(keys), self.vector_size):
            raise UsageError(
                f"{len(keys)} keys of size {self.vector_size} cannot take the shape {rows.shape}"
            )
        # Of several vectors for one key, the last counts.
        places = dict(zip(keys, range(len(keys)), strict=True))
        new = [key for key in places if key not in self.key_to_index]
        old = [key for key in places if key in self.key_to_index] if replace else []
        if new:
            self.vectors = np.concatenate([self.vectors, rows[[places[key] for key in new]]])
            self.key_to_index.update(zip(new, range(len(self), len(self) + len(new)), strict=True))
            self.index_to_key += new
            self.allocate_vecattrs()
        if old:
            self.vectors[[self.key_to_index[key] for key in old]] = rows[
                [places[key] for key in old]
            ]
        for attr, values in (extras or {}).items():
            for key in new + old:
                self.set_vecattr(key, attr, values[places[key]])

    def resize_vectors(self, seed: int = 0) -> None:
        """Gives a random vector to each key that has none."""
        missing = weak_vectors(max(len(self) - len(self.vectors), 0), self.vector_size, seed)
        self.vectors = np.concatenate(
            [self.vectors[: len(self)], missing.astype(self.vectors.dtype)]
        )
        self.allocate_vecattrs()

    def _by_falling(self, attr: str) -> NDArray[np.intp]:
        self.allocate_vecattrs()
        return len(self) - 1 - np.argsort(self.expandos[attr][::-1], kind="stable")[::-1]

    def _reorder(self, order: NDArray[np.intp]) -> None:
        self._set_keys([self.index_to_key[row] for row in order.tolist()])
        self.expandos = {name: values[order] for name, values in self.expandos.items()}
        if len(self.vectors) == len(order):
            self.vectors = self.vectors[order]
        if len(self.vectors_lockf) > 1:
            self.vectors_lockf = np.resize(self.vectors_lockf, len(order))[order]

    def sort_by_descending_frequency(self) -> None:
        if len(self) > 0:
            self._reorder(self._by_falling("count"))
