"""Summaries: questions about a walker, such as "is it tempted?", that each hypothesis answers."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from bayesian_agent.arrays import Floats
from bayesian_agent.modes.restaurant.model.planner import Traits, weight
from bayesian_agent.modes.restaurant.model.prior import Prior

# Utilities are compared to this many decimals, so that 0.1 + 0.2 is no better than 0.3.
DECIMALS = 9


@dataclass(frozen=True)
class Difference:
    """One place's now + later, minus another's."""

    a: str
    b: str
    values: tuple[float, ...]  # every answer that the prior allows, in order

    def answer(self, traits: Traits) -> Any:
        return _lead(traits, self.a, self.b)


@dataclass(frozen=True)
class Prefers:
    """Is that difference above 0?"""

    a: str
    b: str
    values = (False, True)

    def answer(self, traits: Traits) -> Any:
        return _lead(traits, self.a, self.b) > 0


@dataclass(frozen=True)
class Tempted:
    """Is `a` worse than `b` from afar, but better from nearby?"""

    a: str
    b: str
    far: Sequence[int]  # the delays to a and to b
    near: Sequence[int]
    values = (False, True)

    def answer(self, traits: Traits) -> Any:
        return (self._appeal(traits, *self.far) < 0) & (self._appeal(traits, *self.near) > 0)

    def _appeal(self, traits: Traits, to_a: int, to_b: int) -> Any:
        def worth(place: str, delay: int) -> Any:
            now, later = traits.meals[place]
            return now * weight(traits.discount, delay) + later * weight(traits.discount, delay + 1)

        return np.round(worth(self.a, to_a) - worth(self.b, to_b), DECIMALS)


Summary = Difference | Prefers | Tempted


def differences(prior: Prior, a: str, b: str, most: int) -> tuple[float, ...] | None:
    """Every value of a Difference, or None if there are more than `most`."""
    totals = []
    for place in (a, b):
        now, later = (prior.parameters[name].values for name in prior.places[place])
        totals.append(np.unique(np.add.outer(now, later)))
    if any(len(_rounded(each)) > most for each in totals):
        return None  # before forming millions of pairs
    values = _rounded(np.subtract.outer(*totals))
    return tuple(values.tolist()) if len(values) <= most else None


def _rounded(numbers: Floats) -> Floats:
    return np.unique(np.round(numbers, DECIMALS)) + 0.0  # adding 0 turns -0.0 into 0.0


def _lead(traits: Traits, a: str, b: str) -> Any:
    return np.round(np.add(*traits.meals[a]) - np.add(*traits.meals[b]), DECIMALS) + 0.0
