"""Several strategies in one simulation. Each body is decided for by the policy of its own."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from bayesian_agent.arrays import NOTHING, Floats
from bayesian_agent.choice import Epsilon
from bayesian_agent.draws import Draws
from bayesian_agent.modes.forage.model.agent.policies import Policy, SelectorPolicy
from bayesian_agent.modes.forage.model.records import Decision, Offer, Outcome
from bayesian_agent.modes.forage.model.world import World


def as_one_policy(policies: Sequence[Policy], world: World) -> Policy:
    if len(policies) == 1:
        return policies[0]
    selecting = [policy for policy in policies if isinstance(policy, SelectorPolicy)]
    together = len(selecting) == len(policies) and world.offers_few
    return _MixedSelectors(selecting) if together else _MixedPolicies(policies)


class _MixedPolicies(Policy):
    def __init__(self, policies: Sequence[Policy]) -> None:
        self._policies = policies

    def decide(self, offer: Offer, draws: Draws) -> Decision:
        strategy = self._strategy = offer.status.strategy.copy()
        entry, next_cell = np.full((2, len(draws)), NOTHING)
        keeps_target = np.zeros(len(draws), bool)
        parts = []
        for number, policy in enumerate(self._policies):
            members = strategy == number
            theirs, whereabouts = offer.only(members)
            part = policy.decide(theirs, draws)
            choosers = (part.entry != NOTHING).nonzero()[0]
            entry[choosers] = whereabouts[part.entry[choosers]]
            keeps_target |= members & part.keeps_target
            if part.next_cell is not None:
                next_cell[members] = part.next_cell[members]
            parts.append(part)
        return Decision(
            entry, keeps_target, lambda body: parts[strategy[body]].reason(body), next_cell
        )

    def learn(self, outcome: Outcome) -> None:
        meals = outcome.meals
        for number, policy in enumerate(self._policies):
            theirs = meals and meals[(self._strategy[meals.body] == number).nonzero()[0]]
            policy.learn(replace(outcome, meals=theirs))


class _MixedSelectors(SelectorPolicy):
    """Selectors differ only in their scores and epsilons, so the rest is done for all at once."""

    def __init__(self, policies: Sequence[SelectorPolicy]) -> None:
        self._policies, self.settings, self.floor = (
            policies,
            policies[0].settings,
            policies[0].floor,
        )
        self._epsilons = np.array([each.selector.epsilon for each in policies])

    def scores(self, offer: Offer) -> Floats:
        scores, strategy = np.empty(len(offer.body)), offer.status.strategy.take(offer.body)
        for number, policy in enumerate(self._policies):
            if len(entries := (strategy == number).nonzero()[0]):
                scores[entries] = policy.scores(offer.part(entries))
        return scores

    def epsilon(self, offer: Offer) -> Epsilon:
        return self._epsilons.take(offer.status.strategy)
