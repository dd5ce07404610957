"""What foragers believe about each food, and how a meal changes it."""

import math
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from bayesian_agent.arrays import Bools, Floats, Ints
from bayesian_agent.beliefs import Belief, Conjugate, Normal
from bayesian_agent.modes.forage.model.knowledge.families import FAMILIES
from bayesian_agent.modes.forage.model.knowledge.in_energy import InEnergy, units_of
from bayesian_agent.modes.forage.model.knowledge.meal_tally import MealTally
from bayesian_agent.modes.forage.model.knowledge.store import BeliefStore
from bayesian_agent.modes.forage.model.records import Births, Meals, Menu, Offer, Outcome
from bayesian_agent.modes.forage.settings import ForageSettings


@dataclass(slots=True)
class Update:
    """Meals, with the belief before and after each: (meals,), or if spatial (regions, meals)."""

    meals: Meals
    before: Conjugate
    after: Conjugate


class Knowledge:
    """A table of beliefs: (contexts, regions, kinds, learners).

    A belief that is blind to context or place has one of each. A *learner* is a body, or a whole
    run where foragers pool what they observe.
    """

    _middles: Ints = np.zeros(1, int)  # a cell in each region

    def __init__(self, settings: ForageSettings, meal_variances: Floats) -> None:
        """`meal_variances` is (kinds, runs). It is all that a forager may be told of the truth."""
        self.settings, self.family = settings, FAMILIES[settings.belief]
        self.kinds, runs = meal_variances.shape
        self.offset, self.scale = units_of(settings)
        bodies = runs * settings.seats
        self.learners = runs if settings.pooling else bodies
        self.shape = (1 + settings.contextual, len(self._middles), self.kinds, self.learners)
        self._optimism, self._doubt = np.zeros(self.learners), np.ones(self.learners)
        self._meal_variances = np.tile(meal_variances, self.learners // runs)
        self._prior = self._prior_of(slice(None))
        self._store = BeliefStore(self._prior, self.shape)
        self._meals = MealTally(math.prod(self.shape))
        self._all_on_menu = not settings.contextual and self.learners == bodies

    def learn(self, outcome: Outcome) -> list[Update]:
        if self.settings.forgetting:
            self._forget(outcome.alive)
        updates = [self._learn_from(meals) for meals in self._one_each(outcome.meals)]
        if outcome.births:
            self._start_afresh(outcome.births)
        return updates

    def _learn_from(self, meals: Meals) -> Update:
        """Look the eaten foods' beliefs up, apply Bayes' rule, and put them back."""
        index = self._index(meals)
        before = self._store.take(index, meals.kind)
        after = before.posterior(self._observed(meals))
        self._store.put(index, before, after)
        self._meals.add(index, meals.energy)
        return Update(meals, before, after)

    def _observed(self, meals: Meals) -> Floats:
        """In the belief's own units."""
        return (meals.energy - self.offset) / self.scale if self.family.meal else meals.energy

    def _forget(self, alive: Bools) -> None:
        awake = alive.reshape(-1, self.learners).any(axis=0)
        share = self.settings.forgetting * (1 if awake.all() else awake)  # one number is quicker
        self._store.replace(self.table.forget(self._prior, share))

    def _one_each(self, meals: Meals | None) -> list[Meals]:
        """A pooled learner may hear of several meals at once, and must take them in turn."""
        if meals is None or not self.settings.pooling:
            return [] if meals is None else [meals]
        # Bodies come in order, so those of one seat, who are all in different runs, are together.
        seat_changes = np.flatnonzero(np.diff(meals.body // self.learners)) + 1
        return [meals[turn] for turn in np.split(np.arange(len(meals.body)), seat_changes)]

    def _start_afresh(self, births: Births) -> None:
        """A child has the prior that it inherited, and no evidence."""
        self._optimism[births.body], self._doubt[births.body] = births.optimism, births.doubt
        self._prior = self._prior_of(slice(None))
        inborn = self._prior_of(births.body)
        for parameter, value in zip(self.table.parameters, inborn.parameters, strict=True):
            parameter[..., births.body] = value
        self.count[..., births.body] = self.eaten[..., births.body] = 0

    def _prior_of(self, learners: Ints | slice) -> Conjugate:
        prior = self.family.prior(self.settings, self._optimism[learners], self._doubt[learners])
        if isinstance(prior, Normal) and self.settings.noise_sd is None:
            return replace(prior, noise_variance=self._meal_variances[:, learners])
        return prior

    # The rest looks beliefs up.

    def about(self, offer: Offer) -> Belief:
        """The belief about each entry's energy."""
        if isinstance(offer, Menu) and self._all_on_menu:
            return self.in_energy(self._store.everything())
        return self.in_energy(self._store.take(self._index(offer), offer.kind))

    def about_every_kind(self, meals: Meals) -> Belief:
        """What each eater believes of all the foods, there and then: (kinds, meals)."""
        every_kind = replace(meals, kind=np.arange(self.kinds)[:, None])
        return self.in_energy(self._store.take(self._index(every_kind), every_kind.kind))

    def count_of(self, foods: Offer) -> Ints:
        """How many meals lie behind the belief about each entry."""
        return self._meals.count[self._index(foods)]

    def average_of(self, foods: Offer) -> Floats:
        """The plain average of those meals, or 0."""
        index = self._index(foods)
        return self._meals.energy[index] / np.maximum(self._meals.count[index], 1)

    def everything(self, offer: Offer) -> tuple[Offer, tuple[Ints, Ints]]:
        """A table of (options, bodies) with every food that a body has a belief about, in sight or
        not; and the row and column there of each entry of the offer."""
        bodies, column = np.unique(offer.body, return_inverse=True)
        region, kind = np.divmod(np.arange(self.count[0, ..., 0].size)[:, None], self.kinds)
        table = Offer(offer.status, bodies[None], kind, self._middles[region], np.zeros(1, int))
        return table, (self.region_of(offer.cell) * self.kinds + offer.kind, column)

    def in_energy(self, belief: Conjugate) -> Conjugate | InEnergy:
        same = self.offset == 0 and self.scale == 1
        return belief if same else InEnergy(belief, self.offset, self.scale)

    @property
    def table(self) -> Conjugate:
        return self._store.table

    @property
    def count(self) -> Ints:
        """The meals behind each belief in the table."""
        return self._store.as_table(self._meals.count)

    @property
    def eaten(self) -> Floats:
        return self._store.as_table(self._meals.energy)

    def region_of(self, cell: Any) -> Any:
        return 0

    def _index(self, foods: Offer | Meals) -> Ints:
        """Where in the store each food's belief is."""
        row, learners = foods.kind, self.learners
        if self.settings.contextual and (context := foods.context) is not None:
            row = row + self.kinds * context
        return row * learners + (foods.body % learners if self.settings.pooling else foods.body)
