"""What a selector is shown. Every array is (options, runs): a run is one column.

Only a selector that calls itself `separable` may be shown a flat list instead, as on the grid.
"""

from typing import Any

import numpy as np

from bayesian_agent.arrays import Bools, Floats, Ints
from bayesian_agent.beliefs import Belief
from bayesian_agent.beliefs.categorical import total
from bayesian_agent.draws import Draws


class Options:
    """The belief about what each option pays, and where the run has got to.

    A mode whose `count` is costly to look up subclasses this, and works it out when asked.
    """

    def __init__(self, belief: Belief, step: int = 1, steps_left: float = 1, count: Any = 0):
        self.belief = belief
        self.step = step  # from 1
        self.steps_left = steps_left  # the choices still to make, this one included
        self._count = count

    @property
    def count(self) -> Ints:
        """How many observations of each option the belief has had."""
        return np.broadcast_to(self._count, np.shape(self.mean))

    @property
    def average(self) -> Floats:
        """The plain average of what each has paid. Where payments are not seen, it is the mean."""
        return self.mean

    @property
    def horizon(self) -> float:
        """How many more options it can expect to try, this one included."""
        return self.steps_left

    @property
    def on_offer(self) -> Bools:
        """Which can be taken now. The scores of the others are ignored."""
        return np.ones(np.shape(self.mean), bool)

    @property
    def mean(self) -> Floats:
        return self.belief.mean

    @property
    def sd(self) -> Floats:
        return self.belief.sd

    def draw(self, draws: Draws) -> Floats:
        return self.belief.draw(draws)

    def quantile(self, probability: float | Floats) -> Floats:
        return self.belief.quantile(probability)

    def interval(self, level: float = 0.95) -> tuple[Floats, Floats]:
        return self.belief.interval(level)

    def best(self, values: Floats) -> Floats:
        """The highest of these among the options on offer, in each run: (runs,)."""
        return np.where(self.on_offer, values, -np.inf).max(axis=0)

    def total(self, values: Floats) -> Floats:
        """Their sum over the options on offer, in each run: (runs,)."""
        return total(np.where(self.on_offer, values, 0.0))
