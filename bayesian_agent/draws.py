"""Random numbers as a pure function of (seed, run, tick, purpose, index).

NumPy's generators are streams: what run 37 draws would depend on how many runs drew before it.
Here each number is a hash of what it is *for*, so a run is the same alone, among thousands, on
any worker and on the screen. Asking twice for the same purpose gives the same numbers.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from hashlib import blake2b
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from bayesian_agent.arrays import Floats, Ints

Keys = NDArray[np.uint64]

# Arrays, not scalars: NumPy converts a scalar on every call, which a single run would feel.
_FIRST, _SECOND, _GOLDEN, _HALF = (
    np.array(constant, np.uint64)
    for constant in (0xBF58476D1CE4E5B9, 0x94D049BB133111EB, 0x9E3779B97F4A7C15, 32)
)


def _scramble(keys: Keys) -> Keys:
    """Let every bit affect every other, in place. Inputs are hashes, so two rounds suffice."""
    keys *= _FIRST
    keys ^= keys >> _HALF
    keys *= _SECOND
    keys ^= keys >> _HALF
    return keys


@lru_cache(maxsize=256)
def _digest(*parts: int | str) -> Keys:
    digest = blake2b(repr(parts).encode(), digest_size=8).digest()
    return np.array(int.from_bytes(digest), np.uint64)


@dataclass(slots=True)
class Draws:
    """An array of independent sources of randomness. Every draw has the shape of `keys`."""

    keys: Keys
    tick: int = 0

    @classmethod
    def for_runs(cls, seed: int, runs: Sequence[int]) -> Self:
        """One source for each of these run numbers: shape (runs,)."""
        numbers = np.fromiter(runs, np.uint64, len(runs))
        return cls(_scramble(_scramble(numbers * _GOLDEN + _digest(seed))))

    @staticmethod
    def of(source: "Draws | np.random.Generator", shape: tuple[int, ...]) -> "Draws":
        """Draws as they are, or new ones of this shape from a NumPy Generator, which moves on."""
        if isinstance(source, Draws):
            return source
        if not isinstance(source, np.random.Generator):
            raise TypeError(f"expected np.random.default_rng(seed) or Draws, not {source!r}")
        return Draws(source.integers(2**64, size=shape or 1, dtype=np.uint64))

    def __len__(self) -> int:
        return self.keys.shape[-1]

    def __getitem__(self, which: Any) -> "Draws":
        return Draws(self.keys[which], self.tick)

    def at(self, tick: int) -> "Draws":
        """The same sources at another time."""
        return Draws(self.keys, tick)

    def split(self, index: Ints) -> "Draws":
        """A separate source for each index, broadcast against these. Equal indices draw alike."""
        offset = index.astype(np.uint64)
        offset += np.uint64(1)
        offset *= _GOLDEN
        return Draws(self.keys ^ offset, self.tick)

    def each(self, count: int) -> "Draws":
        """`count` sources for each of these: shape (count, *shape)."""
        return self.split(np.arange(count).reshape(-1, *[1] * self.keys.ndim))

    def one_for_each(self, *arrays: Any) -> "Draws":
        """These sources, split further if there are too few for arrays of this shape."""
        shape = np.broadcast(self.keys, *arrays).shape
        if shape == self.keys.shape:
            return self
        return self.rekeyed("each").split(np.arange(math.prod(shape)).reshape(shape))

    def rekeyed(self, purpose: str) -> "Draws":
        """Unrelated sources. Use it between two splits, which would otherwise commute."""
        return Draws(self._bits(purpose), self.tick)

    def uniform(self, purpose: str) -> Floats:
        """Uniform strictly between 0 and 1."""
        return ((self._bits(purpose) >> np.uint64(12)).view(np.int64) + 0.5) * 2.0**-52

    def below(self, limit: int | Ints, purpose: str) -> Ints:
        """A whole number from 0 to `limit - 1`."""
        return (self.uniform(purpose) * limit).astype(np.intp)

    def normal(self, purpose: str) -> Floats:
        """Standard normal, by Box-Muller in single precision, where log and cos are fast."""
        bits = self._bits(purpose)
        angle = bits.astype(np.int32).astype(np.float32)
        angle *= np.float32(np.pi * 2.0**-31)
        bits >>= _HALF
        radius = bits.astype(np.uint32).astype(np.float32)
        radius += np.float32(0.5)
        radius *= np.float32(2.0**-32)
        np.log(radius, out=radius)
        radius *= np.float32(-2)
        np.sqrt(radius, out=radius)
        radius *= np.cos(angle, out=angle)
        return radius

    def log_gamma(self, shape: Floats, purpose: str) -> Floats:
        """The log of a Gamma(shape, 1) draw, which at a tiny shape would itself round to 0.

        Marsaglia and Tsang's rejection method at shape + 1, scaled back down to `shape`.
        """
        centre = np.broadcast_to(shape + 2 / 3, self.keys.shape).ravel()
        sources = Draws(self.keys.ravel(), self.tick)
        logs = np.empty(len(sources))
        waiting = np.arange(len(sources))
        while len(waiting):
            sources = sources.rekeyed(purpose)
            noise = sources.normal("proposal").astype(float)
            root = np.maximum(1 + noise / np.sqrt(9 * centre), 1e-100)
            log_cube = 3 * np.log(root)
            logs[waiting] = np.log(centre) + log_cube
            bound = noise * noise / 2 + centre * (log_cube - np.expm1(log_cube))
            rejected = np.flatnonzero(np.log(sources.uniform("accept")) >= bound)
            waiting, sources, centre = waiting[rejected], sources[rejected], centre[rejected]
        return logs.reshape(self.keys.shape) + np.log(self.uniform(f"{purpose} scale")) / shape

    def poisson(self, rate: Floats, purpose: str) -> Floats:
        """A Poisson count, by walking up its distribution function. For rates up to 700."""
        remaining = self.uniform(purpose)
        chance = np.exp(-rate)
        count = np.zeros(remaining.shape)
        while ((remaining := remaining - chance) * chance > 0).any():
            count += remaining * chance > 0
            chance = chance * rate / np.maximum(count, 1) * (remaining > 0)
        return count

    def _bits(self, purpose: str) -> Keys:
        return _scramble(self.keys + _digest(self.tick, purpose))
