"""Names for array types, and array mechanics. Where an array has a run axis, it is the last."""

from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating[Any]]
Ints = NDArray[np.integer[Any]]
Bools = NDArray[np.bool_]
NOTHING = -1  # in an array of indices


def last_true(flags: Bools) -> Ints:
    """The last true row of each column, counting from 1, or else 0. Far quicker than `argmax`."""
    return np.maximum.reduce(flags.view(np.uint8) * _row_numbers(len(flags)), initial=0)


@lru_cache(maxsize=16)
def _row_numbers(rows: int) -> Ints:
    return np.arange(1, rows + 1, dtype=np.min_scalar_type(rows))[:, None]


def keep_freed_memory() -> None:
    """Freeing one large block tells glibc to keep such memory.

    It would otherwise hand each step's arrays back to the system and fault them in again, which
    can double a step's time.
    """
    np.empty(30 * 2**20, np.uint8)
