"""Ways to decide: a selector over the beliefs, or for an oracle over the truth."""

import math
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from bayesian_agent.arrays import Bools, Floats, Ints
from bayesian_agent.beliefs import Belief, Normal
from bayesian_agent.draws import Draws
from bayesian_agent.modes.forage.model.knowledge import Knowledge
from bayesian_agent.modes.forage.model.messages import Decision, Offer, Option, Outcome, Reason
from bayesian_agent.modes.forage.model.nature import Nature
from bayesian_agent.modes.forage.model.terrain import terrain_of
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

    def __init__(self, selector: Selector, opinion: Opinion, knowledge: Knowledge) -> None:
        self.selector, self.opinion, self.knowledge = selector, opinion, knowledge
        self.settings = knowledge.settings
        self.floor = -np.inf if self.settings.must_eat else 0.0
        self.meals_a_step = _meals_a_step(self.settings)

    def decide(self, offer: Offer, draws: Draws) -> Decision:
        score = self._scores(offer, draws)
        worth = offer.less_the_walk(score, self.settings.step_cost)
        choice = offer.argmax(worth, draws, self.selector.epsilon, self.floor)
        reason = partial(reason_for, offer, score, worth, choice.option, choice.explored)
        return Decision(choice.option, self.settings.commit, reason)

    def _scores(self, offer: Offer, draws: Draws) -> Floats:
        """One for each entry. Few foods are in sight, so a selector that can scores only those."""
        if self.selector.separable:
            return self.selector.score(FoodOptions(self, offer), offer.by_kind(draws))
        if not len(offer.body):
            return np.zeros(0)
        table, places = self.knowledge.everything(offer)
        options = FoodOptions(self, table, places)
        scores = self.selector.score(options, table.by_kind(draws))
        return np.broadcast_to(scores, options.mean.shape)[places].astype(float)


class FoodOptions(Options):
    """These foods as a selector sees them. `in_sight` picks those that are on offer."""

    def __init__(self, policy: Selecting, foods: Offer, in_sight: Any = ...) -> None:
        step = foods.status.tick
        super().__init__(policy.opinion(foods), step, policy.settings.steps - step + 1)
        self._meals_a_step = policy.meals_a_step
        self._knowledge, self._foods, self._in_sight = policy.knowledge, foods, in_sight

    @property
    def count(self) -> Ints:
        return self._knowledge.count.take(self._knowledge.index(self._foods))

    @property
    def average(self) -> Floats:
        index = self._knowledge.index(self._foods)
        return self._knowledge.eaten.take(index) / np.maximum(self._knowledge.count.take(index), 1)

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
