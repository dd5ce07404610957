"""How many meals lie behind each belief, and their energy. Most selectors never ask."""

import numpy as np

from bayesian_agent.arrays import Floats, Ints

_MOST_WAITING = 5000


def _joined(parts: tuple[np.ndarray, ...]) -> np.ndarray:
    return np.concatenate(parts) if len(parts) > 1 else parts[0]


class MealTally:
    """Meals wait in a list, and are added up many at a time, or when somebody asks."""

    def __init__(self, beliefs: int) -> None:
        self._count, self._energy = np.zeros(beliefs, np.int32), np.zeros(beliefs)
        self._waiting: list[tuple[Ints, Floats]] = []

    def add(self, index: Ints, energy: Floats) -> None:
        self._waiting.append((index, energy))
        if len(self._waiting) * (len(index) + 20) > _MOST_WAITING:
            self._add_up()

    @property
    def count(self) -> Ints:
        self._add_up()
        return self._count

    @property
    def energy(self) -> Floats:
        self._add_up()
        return self._energy

    def _add_up(self) -> None:
        if self._waiting:
            index, energy = map(_joined, zip(*self._waiting, strict=True))
            np.add.at(self._count, index, np.int32(1))
            np.add.at(self._energy, index, energy)
            self._waiting = []
