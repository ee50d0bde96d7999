"""The matrices that models keep."""

import math
import mmap
from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]


def zeros(rows: int, columns: int) -> Floats:
    """Uses mmap, so unwritten rows take no memory. NumPy's huge pages would hold them all."""
    try:
        pages = mmap.mmap(-1, max(4 * rows * columns, 1), flags=mmap.MAP_PRIVATE)
    except OSError as error:
        raise MemoryError(f"there is no memory for {rows:,} rows of {columns} numbers") from error
    return np.ndarray((rows, columns), np.float32, pages)


def with_rows(matrix: NDArray[Any], rows: int) -> Floats:
    """Returns a copy with `rows` rows, cut short or filled up with zeros."""
    # Every row will be used, so NumPy's huge pages waste nothing here.
    copy: Floats = np.zeros(rows * matrix.shape[1], np.float32).reshape(rows, matrix.shape[1])
    copy[: len(matrix)] = matrix[:rows]
    return copy


def trainable(matrix: NDArray[Any], rows: int) -> Floats:
    """Returns the matrix itself if the library can train it in place, and otherwise a copy."""
    is_fit = matrix.dtype == np.float32 and matrix.flags.c_contiguous and matrix.flags.writeable
    return matrix if is_fit and len(matrix) == rows else with_rows(matrix, rows)


def unit(vectors: NDArray[Any]) -> Floats:
    """Scales each vector to length one. A vector of zeros stays as it is."""
    vectors = np.asarray(vectors, np.float32)
    if vectors.ndim == 1:
        return np.asarray(vectors / (math.sqrt(vectors.dot(vectors)) or 1))
    lengths = np.sqrt(np.einsum("ij,ij->i", vectors, vectors))[:, None]
    return np.asarray(vectors / np.where(lengths > 0, lengths, 1), np.float32)


def pack(matrix: NDArray[Any], without: NDArray[Any] | None = None) -> Any:
    """Packs n-gram rows for storing, without those in `without` and, if it pays, the zeros."""
    is_kept = np.asarray(matrix.any(axis=1))
    if without is not None:
        is_kept[without] = False
    elif 2 * is_kept.sum() >= len(matrix):
        return matrix
    return len(matrix), np.flatnonzero(is_kept), matrix[is_kept]


def unpack(packed: Any) -> Floats:
    if isinstance(packed, np.ndarray):
        return packed
    rows, places, values = packed
    matrix = zeros(rows, values.shape[1])
    matrix[places] = values
    return matrix
