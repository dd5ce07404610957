"""Random numbers as a pure function of (seed, run, tick, purpose, index).

NumPy's generators are streams: what run 37 draws would depend on how many runs drew before it.
Here each number is a hash of what it is *for*, so a run is the same alone, among thousands, on
any worker and on the screen. Asking twice for the same purpose gives the same numbers.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from bayesian_agent.arrays import Floats, Ints
from bayesian_agent.draws.formulas import Formula, rejected, to_normal, to_uniform
from bayesian_agent.draws.hashing import (
    FIRST,
    GOLDEN,
    Keys,
    digests,
    fold,
    hash_of,
    mix,
    scramble,
    stretch,
)

_TICKS_HASHED_AT_ONCE = 16


@dataclass(slots=True)
class Draws:
    """An array of independent sources of randomness. Every draw has the shape of `keys`."""

    keys: Keys
    tick: int = 0

    @classmethod
    def for_runs(cls, seed: int, runs: Sequence[int]) -> Self:
        """One source for each of these run numbers: shape (runs,)."""
        numbers = np.fromiter(runs, np.uint64, len(runs))
        return cls(scramble(scramble(numbers * GOLDEN + np.uint64(int.from_bytes(hash_of(seed))))))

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
        offset *= GOLDEN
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
        return Draws(fold(self._mixed(purpose)), self.tick)

    def uniform(self, purpose: str) -> Floats:
        """Uniform strictly between 0 and 1."""
        return self._draw(to_uniform, purpose)

    def below(self, limit: int | Ints, purpose: str) -> Ints:
        """A whole number from 0 to `limit - 1`."""
        return (self.uniform(purpose) * limit).astype(np.intp)

    def normal(self, purpose: str) -> Floats:
        """Standard normal, in single precision."""
        return self._draw(to_normal, purpose)

    def log_gamma(self, shape: Floats, purpose: str) -> Floats:
        """The log of a Gamma(shape, 1) draw, which at a tiny shape would itself round to 0.

        Marsaglia and Tsang's rejection method at shape + 1, scaled back down to `shape`.
        """
        centre = np.add(shape, 2 / 3, out=np.empty(self.keys.shape))
        logs = Draws(self.keys.ravel(), self.tick)._log_gamma_about(centre.ravel(), purpose)
        return logs.reshape(self.keys.shape) + np.log(self.uniform(f"{purpose} scale")) / shape

    def _log_gamma_about(self, centre: Floats, purpose: str) -> Floats:
        """Propose centre * (1 + noise / sqrt(9 * centre))³, and again where that is rejected."""
        sources = self.rekeyed(purpose)
        noise = sources.normal("proposal").astype(float)
        log_cube = 3 * np.log(np.maximum(1 + noise / np.sqrt(9 * centre), 1e-100))
        logs = np.log(centre) + log_cube
        again = rejected(noise, centre, log_cube, sources.uniform("accept"))
        if len(again):
            logs[again] = sources[again]._log_gamma_about(centre[again], purpose)
        return logs

    def poisson(self, rate: Floats, purpose: str) -> Floats:
        """A Poisson count, by walking up its distribution function. For rates up to 700."""
        remaining = self.uniform(purpose)
        chance = np.exp(-rate)
        count = np.zeros(remaining.shape)
        while ((remaining := remaining - chance) * chance > 0).any():
            count += remaining * chance > 0
            chance = chance * rate / np.maximum(count, 1) * (remaining > 0)
        return count

    def _draw(self, formula: Formula, purpose: str) -> Floats:
        return formula(self._mixed(purpose))

    def _mixed(self, purpose: str) -> Keys:
        ticks = stretch(self.tick, _TICKS_HASHED_AT_ONCE)
        return mix(self._product(digests(ticks, purpose)[self.tick - ticks.start, ...]))

    def _product(self, digest: Keys) -> Keys:
        product = self.keys + digest
        product *= FIRST
        return product
