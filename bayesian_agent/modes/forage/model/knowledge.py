"""What foragers believe about each food, and how a meal changes it."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from bayesian_agent.arrays import Floats, Ints
from bayesian_agent.beliefs import Belief, Conjugate
from bayesian_agent.draws import Draws
from bayesian_agent.modes.forage.model.families import FAMILIES
from bayesian_agent.modes.forage.model.meals import meals_of
from bayesian_agent.modes.forage.model.messages import Meals, Menu, Offer, Outcome
from bayesian_agent.modes.forage.model.terrain import regions_of, terrain_of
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


@dataclass(slots=True)
class Update:
    """Meals, with the belief before and after each: shape (regions, meals)."""

    meals: Meals
    before: Conjugate
    after: Conjugate


class Knowledge:
    """A table of beliefs: (contexts, regions, kinds, minds).

    A belief that is blind to context or place has one of each. A *mind* is a body, or a whole
    run where foragers pool what they observe.
    """

    def __init__(self, settings: ForageSettings, runs: int) -> None:
        self.settings, self.family = settings, FAMILIES[settings.belief]
        meals = meals_of(settings)
        self.offset, self.scale = (meals.offset, meals.scale) if self.family.meal else (0.0, 1.0)
        self.kinds = len(settings.kinds)
        self.minds = runs if settings.pooling else runs * settings.seats
        self._weights: Floats = np.ones((1, 1))
        if settings.spatial:
            self.region, middles = regions_of(settings)
            self._weights = _closeness(settings, middles)
        self.shape = (1 + settings.contextual, len(self._weights), self.kinds, self.minds)

        self._optimism, self._doubt = np.zeros(self.minds), np.ones(self.minds)
        self._prior = self.family.prior(settings, self._optimism, self._doubt)
        self.table = self._prior.map(
            lambda parameter: np.broadcast_to(parameter, self.shape).copy()
        )
        self.count = np.zeros(self.shape, np.int32)

    def about(self, offer: Offer) -> Belief:
        """The belief about each entry's energy."""
        if isinstance(offer, Menu) and self.count.size == len(offer.body):
            return self.in_energy(self.table.map(np.ravel))
        index = self.index(offer)
        return self.in_energy(self.table.map(lambda parameter: parameter.take(index)))

    def in_energy(self, belief: Conjugate) -> Conjugate | InEnergy:
        same = (self.offset, self.scale) == (0, 1)
        return belief if same else InEnergy(belief, self.offset, self.scale)

    def region_of(self, cell: int) -> int:
        return int(self.region[cell]) if self.settings.spatial else 0

    def index(self, foods: Offer | Meals, region: Any = None) -> Ints:
        """Where in the flat table each food's belief is, for its own region or the ones given."""
        _, regions, kinds, minds = self.shape
        row = foods.kind
        if self.settings.spatial:
            row = row + kinds * (self.region.take(foods.cell) if region is None else region)
        if self.settings.contextual and (context := foods.context) is not None:
            row = row + kinds * regions * context
        return row * minds + (foods.body % minds if self.settings.pooling else foods.body)

    def learn(self, outcome: Outcome) -> list[Update]:
        if self.settings.forgetting:
            awake = outcome.alive.reshape(-1, self.minds).any(axis=0)
            self.table = self.table.forget(self._prior, self.settings.forgetting * awake)
        updates = [self._update(meals) for meals in self._one_a_mind(outcome.meals)]
        if births := outcome.births:
            self._optimism[births.body], self._doubt[births.body] = births.optimism, births.doubt
            self._prior = self.family.prior(self.settings, self._optimism, self._doubt)
            inborn = self.family.prior(self.settings, births.optimism, births.doubt)
            for parameter, value in zip(self.table.parameters, inborn.parameters, strict=True):
                parameter[..., births.body] = value
            self.count[..., births.body] = 0
        return updates

    def _one_a_mind(self, meals: Meals | None) -> list[Meals]:
        """A pooled mind may hear of several meals at once, and must take them in turn."""
        if meals is None or not self.settings.pooling:
            return [] if meals is None else [meals]
        # Bodies come in order, so those of one seat, who are all in different runs, are together.
        seat_changes = np.flatnonzero(np.diff(meals.body // self.minds)) + 1
        return [meals[turn] for turn in np.split(np.arange(len(meals.body)), seat_changes)]

    def _update(self, meals: Meals) -> Update:
        own = self.index(meals)
        index, weight = own[None], np.array(1.0)
        if self.settings.spatial:
            index = self.index(meals, np.arange(len(self._weights))[:, None])
            weight = self._weights[:, self.region[meals.cell]]
        before = self.table.map(lambda parameter: parameter.take(index))
        after = before.update((meals.energy - self.offset) / self.scale, weight)
        for parameter, old, new in zip(
            self.table.parameters, before.parameters, after.parameters, strict=True
        ):
            if new is not old:
                parameter.ravel()[index] = new
        self.count.ravel()[own] += 1
        return Update(meals, before, after)


def _closeness(settings: ForageSettings, middles: Ints) -> Floats:
    """How much of an observation a meal in one region is to each other: a Gaussian in distance."""
    if not settings.sharing:
        return np.eye(len(middles))
    terrain = terrain_of(settings)
    x, y = terrain.x[middles].astype(float), terrain.y[middles].astype(float)
    apart = np.hypot(x - x[:, None], y - y[:, None])
    return np.exp(-((apart / max(settings.sharing, 1e-3)) ** 2) / 2)
