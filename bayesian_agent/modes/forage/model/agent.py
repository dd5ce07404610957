"""The agent that the engine sees: every forager's beliefs, and a policy for each strategy."""

from dataclasses import replace

import numpy as np

from bayesian_agent.choice import NOTHING
from bayesian_agent.draws import Draws
from bayesian_agent.modes.forage.model.knowledge import Knowledge, Update
from bayesian_agent.modes.forage.model.messages import Decision, Offer, Outcome
from bayesian_agent.modes.forage.model.policies import Policy


class Strategies:
    def __init__(self, knowledge: Knowledge, policies: list[Policy]) -> None:
        self.knowledge, self.policies = knowledge, policies

    def decide(self, offer: Offer, draws: Draws) -> Decision:
        if len(self.policies) == 1:
            return self.policies[0].decide(offer, draws)
        strategy = self._strategy = offer.status.strategy.copy()
        entry, step = np.full((2, len(draws)), NOTHING)
        commits = np.zeros(len(draws), bool)
        parts = []
        for number, policy in enumerate(self.policies):
            members = strategy == number
            theirs, whereabouts = offer.only(members)
            part = policy.decide(theirs, draws)
            choosers = (part.entry != NOTHING).nonzero()[0]
            entry[choosers] = whereabouts[part.entry[choosers]]
            commits |= members & part.commits
            if part.step is not None:
                step[members] = part.step[members]
            parts.append(part)
        return Decision(entry, commits, lambda body: parts[strategy[body]].reason(body), step)

    def learn(self, outcome: Outcome) -> list[Update]:
        for number, policy in enumerate(self.policies):
            meals = outcome.meals
            if meals and len(self.policies) > 1:
                theirs = meals[(self._strategy[meals.body] == number).nonzero()[0]]
                policy.learn(replace(outcome, meals=theirs))
            else:
                policy.learn(outcome)
        return self.knowledge.learn(outcome)
