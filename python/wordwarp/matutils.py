"""The helpers for dense vectors that scripts import from gensim.matutils."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from wordwarp.errors import UnsupportedError, UsageError


def unitvec(vec: NDArray[Any], norm: str = "l2", return_norm: bool = False) -> Any:
    """Scales the vector to length one. A vector of zeros stays as it is."""
    if not isinstance(vec, np.ndarray):
        raise UnsupportedError("unitvec takes a NumPy array, and no sparse vector")
    if norm not in ("l1", "l2", "unique"):
        raise UsageError(f"norm must be l1, l2 or unique, not {norm!r}")
    length = float(np.linalg.norm(vec.ravel(), {"l1": 1, "l2": 2, "unique": 0}[norm])) or 1.0
    return (vec / length, length) if return_norm else vec / length


def argsort(x: ArrayLike, topn: int | None = None, reverse: bool = False) -> NDArray[np.intp]:
    """Returns the indices of the least values, or with `reverse` of the greatest."""
    values = np.asarray(x)
    return np.argsort(-values if reverse else values, kind="stable")[
        : None if topn is None else max(topn, 0)
    ]
