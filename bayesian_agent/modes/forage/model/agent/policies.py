"""How a forager decides: with a selector over its beliefs, or for an oracle over the truth."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from functools import partial

import numpy as np

from bayesian_agent.arrays import NOTHING, Floats
from bayesian_agent.beliefs import Belief
from bayesian_agent.choice import Epsilon
from bayesian_agent.draws import Draws
from bayesian_agent.modes.forage.model.agent.food_options import FoodOptions, SelectorInputs
from bayesian_agent.modes.forage.model.records import Decision, Offer, Outcome
from bayesian_agent.selector_base import Selector

# The belief about each entry of an offer: `Knowledge.about`, or for an oracle `Truth.as_belief`.
Beliefs = Callable[[Offer], Belief]


class Policy(ABC):
    @abstractmethod
    def decide(self, offer: Offer, draws: Draws) -> Decision: ...

    def learn(self, outcome: Outcome) -> None:
        """For a policy that remembers more than the shared beliefs."""
        return


class SelectorPolicy(Policy):
    """Score each food in sight, charge for the walk, and take the best if it is worth anything."""

    def __init__(self, selector: Selector, beliefs: Beliefs, inputs: SelectorInputs) -> None:
        self.selector, self.beliefs, self.inputs = selector, beliefs, inputs
        self.settings = inputs.knowledge.settings
        self.floor = -np.inf if self.settings.must_eat else 0.0

    def decide(self, offer: Offer, draws: Draws) -> Decision:
        if not np.count_nonzero(offer.status.deciding):  # all are on their way to a food
            return Decision(np.full(len(draws), NOTHING), self.settings.commit)
        score = self.scores(offer)
        worth = offer.less_the_walk(score, self.settings.step_cost)
        choice = offer.argmax(worth, draws, self.epsilon(offer), self.floor)
        reason = partial(offer.reason, score, worth, choice)
        return Decision(entry=choice.option, keeps_target=self.settings.commit, reason=reason)

    def scores(self, offer: Offer) -> Floats:
        """One for each entry. Thompson draws once for each kind, so two foods of a kind tie."""
        options = FoodOptions(self.beliefs(offer), offer, self.inputs)
        return self.selector.score(options, self.inputs.draws_by_kind(offer))

    def epsilon(self, offer: Offer) -> Epsilon:
        return self.selector.epsilon


class ComparingPolicy(SelectorPolicy):
    """For a selector that is not `separable`, and so must be shown the foods out of sight too."""

    def scores(self, offer: Offer) -> Floats:
        if not len(offer.body):
            return np.zeros(0)
        table, in_sight = self.inputs.knowledge.everything(offer)
        options = FoodOptions(self.beliefs(table), table, self.inputs, in_sight)
        scores = self.selector.score(options, self.inputs.draws_by_kind(table))
        return np.broadcast_to(scores, options.mean.shape)[in_sight].astype(float)
