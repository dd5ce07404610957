"""The hash behind `Draws`: from a key, a tick and a purpose to 64 well-mixed bits."""

from functools import lru_cache
from hashlib import blake2b

import numpy as np
from numpy.typing import NDArray

Keys = NDArray[np.uint64]

# Arrays, not scalars: NumPy converts a scalar on every call, which a single run would feel.
FIRST, _SECOND, GOLDEN, HALF = (
    np.array(constant, np.uint64)
    for constant in (0xBF58476D1CE4E5B9, 0x94D049BB133111EB, 0x9E3779B97F4A7C15, 32)
)


def mix(product: Keys) -> Keys:
    """From keys times FIRST, let every bit affect the high half, in place.

    The keys are hashes already, so two rounds suffice.
    """
    product ^= product >> HALF
    product *= _SECOND
    return product


def fold(mixed: Keys) -> Keys:
    """Pass that on to the low half, in place. Now every bit affects every other."""
    mixed ^= mixed >> HALF
    return mixed


def scramble(keys: Keys) -> Keys:
    return fold(mix(keys * FIRST))


def hash_of(*parts: int | str) -> bytes:
    return blake2b(repr(parts).encode(), digest_size=8).digest()


@lru_cache(maxsize=512)
def digests(ticks: range, purpose: str) -> Keys:
    """A purpose's hash at each of these ticks."""
    hashes = b"".join([hash_of(tick, purpose) for tick in ticks])
    return np.frombuffer(hashes, ">u8").astype(np.uint64)


def stretch(tick: int, length: int) -> range:
    """With time cut into stretches of this length, the one that holds this tick."""
    first = tick - tick % length
    return range(first, first + length)
