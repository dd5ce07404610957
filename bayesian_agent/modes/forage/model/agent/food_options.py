"""An offer of food as a selector takes it: options, and the randomness to score them with."""

from typing import Any

import numpy as np

from bayesian_agent.arrays import Bools, Floats, Ints
from bayesian_agent.beliefs import Belief
from bayesian_agent.draws import Draws
from bayesian_agent.draws.ahead import FEW_SOURCES, drawn_ahead
from bayesian_agent.modes.forage.model.knowledge import Knowledge
from bayesian_agent.modes.forage.model.records import Menu, Offer
from bayesian_agent.options import Options


class SelectorInputs:
    """What every selector in one simulation shares."""

    def __init__(self, knowledge: Knowledge, bodies: Draws, meals_a_step: float) -> None:
        self.knowledge, self.meals_a_step, self._bodies = knowledge, meals_a_step, bodies
        self._table = drawn_ahead(bodies.each(knowledge.kinds))  # (kinds, bodies), flat

    def draws_by_kind(self, offer: Offer) -> Draws:
        """A source for each entry. A body's foods of one kind share theirs."""
        tick = offer.status.tick
        if isinstance(offer, Menu):
            return self._table.at(tick)
        if len(self._table) <= FEW_SOURCES:
            return self._table.at(tick)[offer.kind * len(self._bodies) + offer.body]
        # Splitting again is quicker than looking in a table that overflows the cache.
        return Draws(self._bodies.keys.take(offer.body), tick).split(offer.kind)


class FoodOptions(Options):
    """`in_sight` picks those of the foods that are on offer."""

    def __init__(
        self, belief: Belief, foods: Offer, inputs: SelectorInputs, in_sight: Any = ...
    ) -> None:
        step = foods.status.tick
        super().__init__(belief, step, inputs.knowledge.settings.steps - step + 1)
        self._inputs, self._foods, self._in_sight = inputs, foods, in_sight

    @property
    def sd(self) -> Floats:
        return np.array(self.belief.sd)  # a copy, since the belief may keep its own

    @property
    def count(self) -> Ints:
        return self._inputs.knowledge.count_of(self._foods)

    @property
    def average(self) -> Floats:
        return self._inputs.knowledge.average_of(self._foods)

    @property
    def horizon(self) -> float:
        return 1 + (self.steps_left - 1) * self._inputs.meals_a_step

    @property
    def on_offer(self) -> Bools:
        offered = np.zeros(self.mean.shape, bool)
        offered[self._in_sight] = True
        return offered
