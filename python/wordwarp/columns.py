"""Tables and columns of pandas, Arrow, Polars and Hugging Face, none of which is imported."""

import json
import math
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from wordwarp.errors import UsageError

_BATCH = 10_000
_USUAL_NAMES = ("text", "content", "body", "sentence", "tokens")
_LIBRARIES = ("pandas", "pyarrow", "polars", "datasets")

Record = dict[str, Any]


def is_column_or_table(data: object) -> bool:
    return any(kind.__module__.partition(".")[0] in _LIBRARIES for kind in type(data).__mro__)


def _names_of(data: Any) -> list[str] | None:
    """Returns a table's column names, or None if the data is a single column."""
    if isinstance(data, Mapping):
        raise UsageError(f"that holds several tables; choose one, such as {next(iter(data))!r}")
    names = getattr(type(data), "column_names", None) and data.column_names
    return names or (list(data.columns) if hasattr(type(data), "columns") else None)


def _items(data: Any) -> Iterator[Any]:
    """A table's rows as dictionaries, or a column's values."""
    if hasattr(data, "to_pylist"):
        for first in range(0, len(data), _BATCH):
            yield from data.slice(first, _BATCH).to_pylist()
    elif hasattr(data, "itertuples"):
        yield from (
            dict(zip(data.columns, row, strict=True))
            for row in data.itertuples(index=False, name=None)
        )
    else:
        yield from data.iter_rows(named=True) if hasattr(data, "iter_rows") else data


def is_missing(value: object) -> bool:
    return (
        value is None
        or type(value).__name__ in ("NAType", "NaTType")
        or (isinstance(value, float) and math.isnan(value))
    )


class Column:
    """A column of texts or of lists of tokens. A table's other columns are its metadata."""

    def __init__(self, data: Any, name: str | None) -> None:
        self._data = data
        self._name = None
        if (names := _names_of(data)) is not None:
            usual = [own for own in names if str(own).lower() in _USUAL_NAMES or len(names) == 1]
            if name not in names and (name or len(usual) != 1):
                raise UsageError(
                    f"name the text with text_column; the columns are {', '.join(map(str, names))}"
                )
            self._name = name or usual[0]

    def _rows(self) -> Iterator[tuple[Any, Record]]:
        for item in _items(self._data):
            text, fields = (item, {}) if self._name is None else (item.pop(self._name), item)
            yield None if is_missing(text) else text, fields

    def has_tokens(self) -> bool:
        first = next((text for text, _ in self._rows() if text is not None), "")
        return not isinstance(first, str) and hasattr(first, "__iter__")

    def __iter__(self) -> Iterator[Any]:
        return (() if tokens is None else tokens for tokens, _ in self._rows())

    def write(self, path: Path, with_fields: bool) -> str:
        """Writes JSON Lines for the library to read, and returns the name of the text's field."""
        name = str(self._name or "text")
        with path.open("w", encoding="utf-8", errors="replace") as file:
            for text, fields in self._rows():
                is_list = not isinstance(text, str) and hasattr(text, "__iter__")
                record = {
                    name: " ".join(map(str, text)) if is_list else "" if text is None else str(text)
                }
                for field, value in fields.items() if with_fields else ():
                    if not is_missing(value):
                        record[str(field)] = _spell(value)
                file.write(json.dumps(record, ensure_ascii=False) + "\n")
        return name


def _spell(value: Any) -> str:
    if (
        isinstance(value, float) and value.is_integer()
    ):  # pandas makes floats of integers with gaps.
        return str(int(value))
    if hasattr(value, "isoformat"):
        return str(value.isoformat()).removesuffix("T00:00:00")
    is_list = not isinstance(value, str | bytes | Mapping) and hasattr(value, "__iter__")
    return ", ".join(map(str, value)) if is_list else str(value)
