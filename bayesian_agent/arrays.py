"""Names for array types. Where an array has a run axis, it is the last one."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating[Any]]
Ints = NDArray[np.integer[Any]]
Bools = NDArray[np.bool_]


def keep_freed_memory() -> None:
    """Freeing one large block tells glibc to keep such memory.

    It would otherwise hand each step's arrays back to the system and fault them in again, which
    can double a step's time.
    """
    np.empty(30 * 2**20, np.uint8)
