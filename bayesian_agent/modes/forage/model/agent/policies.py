"""Ways to decide: a selector over the beliefs, or for an oracle over the truth."""

import math
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import numpy as np

from bayesian_agent.arrays import Bools, Floats, Ints
from bayesian_agent.beliefs import Belief, Normal
from bayesian_agent.choice import NOTHING, Epsilon
from bayesian_agent.draws import Draws
from bayesian_agent.modes.forage.model.agent.food_options import FoodDraws
from bayesian_agent.modes.forage.model.knowledge import Knowledge
from bayesian_agent.modes.forage.model.step import Decision, Offer, Option, Outcome, Reason
from bayesian_agent.modes.forage.model.world.nature import Nature
from bayesian_agent.modes.forage.model.world.terrain import terrain_of
from bayesian_agent.modes.forage.settings import ForageSettings
from bayesian_agent.options import Options
from bayesian_agent.selectors import Selector

# The belief about each entry of an offer: `Knowledge.about`, or `certainty` for an oracle.
Opinion = Callable[[Offer], Belief]


def certainty(nature: Nature, offer: Offer) -> Belief:
    mean = nature.mean(offer.kind, offer.body, offer.cell, offer.context, offer.status.tick)
    return Normal(mean, np.zeros(1), np.zeros(1))


class Policy:
    def decide(self, offer: Offer, draws: Draws) -> Decision:
        raise NotImplementedError

    def learn(self, outcome: Outcome) -> None:
        """For a policy that remembers more than the shared beliefs."""


class Selecting(Policy):
    """Score each food in sight, charge for the walk, and take the best if it is worth anything."""

    def __init__(self, settings: ForageSettings) -> None:
        self.settings = settings
        self.floor = -np.inf if settings.must_eat else 0.0

    def decide(self, offer: Offer, draws: Draws) -> Decision:
        if not np.count_nonzero(offer.status.deciding):  # all are on their way to a food
            return Decision(np.full(len(draws), NOTHING), self.settings.commit, _no_reason)
        score = self.scores(offer)
        worth = offer.less_the_walk(score, self.settings.step_cost)
        choice = offer.argmax(worth, draws, self.epsilon(offer), self.floor)
        reason = partial(reason_for, offer, score, worth, choice.option, choice.explored)
        return Decision(choice.option, self.settings.commit, reason)

    def scores(self, offer: Offer) -> Floats:
        """One for each entry."""
        raise NotImplementedError

    def epsilon(self, offer: Offer) -> Epsilon:
        raise NotImplementedError


class OneSelector(Selecting):
    def __init__(
        self, selector: Selector, opinion: Opinion, knowledge: Knowledge, food_draws: FoodDraws
    ) -> None:
        super().__init__(knowledge.settings)
        self.selector, self.opinion, self.knowledge = selector, opinion, knowledge
        self.meals_a_step = _meals_a_step(self.settings)
        self._food_draws = food_draws

    def scores(self, offer: Offer) -> Floats:
        """Few foods are in sight, so a selector that can scores only those."""
        if self.selector.separable:
            return self.selector.score(FoodOptions(self, offer), self._food_draws.of(offer))
        if not len(offer.body):
            return np.zeros(0)
        table, places = self.knowledge.everything(offer)
        options = FoodOptions(self, table, places)
        scores = self.selector.score(options, self._food_draws.of(table))
        return np.broadcast_to(scores, options.mean.shape)[places].astype(float)

    def epsilon(self, offer: Offer) -> Epsilon:
        return self.selector.epsilon


class SeveralSelectors(Selecting):
    """Each body's foods are scored by its own strategy's selector. The rest is done all at once."""

    def __init__(self, strategies: Sequence[OneSelector]) -> None:
        super().__init__(strategies[0].settings)
        self._strategies = strategies
        self._epsilons = np.array([each.selector.epsilon for each in strategies])

    def scores(self, offer: Offer) -> Floats:
        scores, strategy = np.empty(len(offer.body)), offer.status.strategy.take(offer.body)
        for number, theirs in enumerate(self._strategies):
            if len(entries := (strategy == number).nonzero()[0]):
                scores[entries] = theirs.scores(offer.part(entries))
        return scores

    def epsilon(self, offer: Offer) -> Epsilon:
        return self._epsilons.take(offer.status.strategy)


class FoodOptions(Options):
    """These foods as a selector sees them. `in_sight` picks those that are on offer."""

    def __init__(self, policy: OneSelector, foods: Offer, in_sight: Any = ...) -> None:
        step = foods.status.tick
        super().__init__(policy.opinion(foods), step, policy.settings.steps - step + 1)
        self._meals_a_step = policy.meals_a_step
        self._knowledge, self._foods, self._in_sight = policy.knowledge, foods, in_sight

    @property
    def sd(self) -> Floats:
        return np.array(self.belief.sd)  # a copy, since the belief may keep its own

    @property
    def count(self) -> Ints:
        return self._knowledge.count_of(self._foods)

    @property
    def average(self) -> Floats:
        return self._knowledge.average_of(self._foods)

    @property
    def horizon(self) -> float:
        return 1 + (self.steps_left - 1) * self._meals_a_step

    @property
    def on_offer(self) -> Bools:
        offered = np.zeros(self.mean.shape, bool)
        offered[self._in_sight] = True
        return offered


def _meals_a_step(settings: ForageSettings) -> float:
    """Roughly. On the grid, the walk between foods limits it, and so does the supply."""
    if not settings.grid:
        return 1.0
    walking = math.sqrt(settings.max_foods / terrain_of(settings).size)
    supply = (settings.max_foods / settings.steps + settings.spawn_rate) / settings.foragers
    return min(walking, supply, 1.0)


def _no_reason(body: int) -> Reason:
    return Reason(None, [])


def reason_for(
    offer: Offer, score: Floats, worth: Floats, entry: Ints, explored: Bools, body: int
) -> Reason:
    seen = (offer.body == body).nonzero()[0]
    columns = (offer.kind, offer.cell, offer.distance, score, worth)
    listed = map(Option, *(column[seen].tolist() for column in columns))
    options = dict(zip(seen.tolist(), listed, strict=True))
    chosen = options.pop(entry[body], None)
    others = sorted(options.values(), key=lambda option: -option.worth)
    return Reason(chosen, others, bool(explored[body]))
