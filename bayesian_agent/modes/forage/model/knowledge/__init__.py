"""What foragers believe about each food, and how a meal changes it."""

import math
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from bayesian_agent.arrays import Floats, Ints
from bayesian_agent.beliefs import Belief, Conjugate, Normal
from bayesian_agent.draws import Draws
from bayesian_agent.gittins import sds_above_mean
from bayesian_agent.modes.forage.model.knowledge.families import FAMILIES, by_food
from bayesian_agent.modes.forage.model.knowledge.meal_tally import MealTally
from bayesian_agent.modes.forage.model.knowledge.regions import JointNormal, closeness
from bayesian_agent.modes.forage.model.knowledge.store import BeliefStore
from bayesian_agent.modes.forage.model.step import Births, Meals, Menu, Offer, Outcome
from bayesian_agent.modes.forage.model.world.meals import meals_of
from bayesian_agent.modes.forage.model.world.terrain import regions_of
from bayesian_agent.modes.forage.settings import ForageSettings


@dataclass(frozen=True)
class InEnergy:
    """A belief about a chance or a count, read as one about energy: `offset` + `scale` * it."""

    belief: Conjugate
    offset: float
    scale: float

    @property
    def mean(self) -> Floats:
        return self.offset + self.scale * self.belief.mean

    @property
    def sd(self) -> Floats:
        return self.scale * self.belief.sd

    def draw(self, draws: Draws) -> Floats:
        return self.offset + self.scale * self.belief.draw(draws)

    def quantile(self, probability: float | Floats) -> Floats:
        return self.offset + self.scale * self.belief.quantile(probability)

    def interval(self, level: float = 0.95) -> tuple[Floats, Floats]:
        low, high = self.belief.interval(level)
        return self.offset + self.scale * low, self.offset + self.scale * high


@sds_above_mean.register
def _(in_energy: InEnergy, later: float) -> Floats | float:
    return sds_above_mean(in_energy.belief, later)  # a number of sds is the same in any unit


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

    def __init__(self, settings: ForageSettings, meal_variances: Floats) -> None:
        """`meal_variances` is (kinds, runs). It is all that a forager may be told of the truth."""
        self.settings, self.family = settings, FAMILIES[settings.belief]
        self.kinds, runs = meal_variances.shape
        meals = meals_of(settings)
        self.offset, self.scale = (meals.offset, meals.scale) if self.family.meal else (0.0, 1.0)
        bodies = runs * settings.seats
        self.learners = runs if settings.pooling else bodies
        self._weights: Floats = np.ones((1, 1))
        self._middles: Ints = np.zeros(1, int)
        if settings.spatial:
            self.region, self._middles = regions_of(settings)
            self._weights = closeness(settings)
        self._regions = np.arange(len(self._middles))[:, None]
        self.shape = (1 + settings.contextual, len(self._weights), self.kinds, self.learners)

        self._optimism, self._doubt = np.zeros(self.learners), np.ones(self.learners)
        self._meal_variances = np.tile(meal_variances, self.learners // runs)
        self._prior_variances = by_food(settings, "prior_variance")
        self._prior = self._prior_of(slice(None))
        self._store = BeliefStore(self._prior, self.shape)
        self._meals = MealTally(math.prod(self.shape))
        beliefs = math.prod(self.shape) // len(self._weights)
        self._joint = JointNormal(self._weights, beliefs) if settings.joint_regions else None
        self._all_on_menu = not (settings.grid or settings.contextual) and self.learners == bodies

    @property
    def eaten(self) -> Floats:
        return self._store.as_table(self._meals.energy)

    @property
    def table(self) -> Conjugate:
        return self._store.table

    @property
    def count(self) -> Ints:
        """The meals behind each belief in the table."""
        return self._store.as_table(self._meals.count)

    def _prior_of(self, learners: Ints | slice) -> Conjugate:
        prior = self.family.prior(self.settings, self._optimism[learners], self._doubt[learners])
        if isinstance(prior, Normal) and self.settings.noise_sd is None:
            return replace(prior, noise_variance=self._meal_variances[:, learners])
        return prior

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
        return table, (self._region_at(offer.cell) * self.kinds + offer.kind, column)

    def in_energy(self, belief: Conjugate) -> Conjugate | InEnergy:
        same = self.offset == 0 and self.scale == 1
        return belief if same else InEnergy(belief, self.offset, self.scale)

    def region_of(self, cell: int) -> int:
        return int(self._region_at(cell))

    def _region_at(self, cell: Any) -> Any:
        return self.region.take(cell) if self.settings.spatial else 0

    def _index(self, foods: Offer | Meals) -> Ints:
        """Where in the store each food's belief is."""
        _, regions, kinds, learners = self.shape
        row = foods.kind
        if self.settings.contextual and (context := foods.context) is not None:
            row = row + kinds * context
        index = row * learners + (foods.body % learners if self.settings.pooling else foods.body)
        return index * regions + self.region[foods.cell] if self.settings.spatial else index

    def learn(self, outcome: Outcome) -> list[Update]:
        if self.settings.forgetting:
            awake = outcome.alive.reshape(-1, self.learners).any(axis=0)
            faded = self.table.forget(self._prior, self.settings.forgetting * awake)
            self._store.replace(faded)
        updates = [self._update(meals) for meals in self._one_each(outcome.meals)]
        if outcome.births:
            self._start_afresh(outcome.births)
        return updates

    def _start_afresh(self, births: Births) -> None:
        """A child has the prior that it inherited, and no evidence."""
        self._optimism[births.body], self._doubt[births.body] = births.optimism, births.doubt
        self._prior = self._prior_of(slice(None))
        inborn = self._prior_of(births.body)
        for parameter, value in zip(self.table.parameters, inborn.parameters, strict=True):
            parameter[..., births.body] = value
        self.count[..., births.body] = self.eaten[..., births.body] = 0
        if self._joint:
            self._joint.explained.reshape(-1, self.learners, self._weights.size)[:, births.body] = 0

    def _one_each(self, meals: Meals | None) -> list[Meals]:
        """A pooled learner may hear of several meals at once, and must take them in turn."""
        if meals is None or not self.settings.pooling:
            return [] if meals is None else [meals]
        # Bodies come in order, so those of one seat, who are all in different runs, are together.
        seat_changes = np.flatnonzero(np.diff(meals.body // self.learners)) + 1
        return [meals[turn] for turn in np.split(np.arange(len(meals.body)), seat_changes)]

    def _update(self, meals: Meals) -> Update:
        """Look the eaten foods' beliefs up, apply Bayes' rule, and put them back."""
        index = own = self._index(meals)
        if self.settings.spatial:
            index = own - self.region[meals.cell] + self._regions
        before = self._store.take(index, meals.kind)
        after = self._posterior(before, meals)
        self._store.put(index, before, after)
        self._meals.add(own, meals.energy)
        return Update(meals, before, after)

    def _posterior(self, before: Conjugate, meals: Meals) -> Conjugate:
        observed = (meals.energy - self.offset) / self.scale if self.family.meal else meals.energy
        if not self.settings.spatial:
            return before.posterior(observed)
        region = self.region[meals.cell]
        if self._joint and isinstance(before, Normal):
            context = meals.context if self.settings.contextual else None
            food = meals.kind if context is None else meals.kind + self.kinds * context
            learner = meals.body % self.learners
            variance = self._prior_variances.take(meals.kind) * self._doubt[learner]
            which = food * self.learners + learner
            return self._joint.posterior(before, which, region, observed, variance)
        # No exact rule is conjugate, so a neighbour's meal counts as a part of one.
        return before.posterior(observed, self._weights[:, region])
