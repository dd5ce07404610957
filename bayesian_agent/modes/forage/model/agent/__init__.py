"""The agent that the engine sees: every forager's beliefs, and a policy for each strategy."""

from dataclasses import replace

import numpy as np

from bayesian_agent.choice import NOTHING
from bayesian_agent.draws import Draws
from bayesian_agent.modes.forage.model.agent.policies import OneSelector, Policy, SeveralSelectors
from bayesian_agent.modes.forage.model.knowledge import Knowledge, Update
from bayesian_agent.modes.forage.model.step import Decision, Offer, Outcome


class Strategies:
    def __init__(self, knowledge: Knowledge, policies: list[Policy]) -> None:
        self.knowledge, self.policies = knowledge, policies
        self._for_everyone = policies[0] if len(policies) == 1 else None
        selectors = [policy for policy in policies if isinstance(policy, OneSelector)]
        if len(selectors) == len(policies) > 1 and knowledge.settings.grid:
            self._for_everyone = SeveralSelectors(selectors)

    def decide(self, offer: Offer, draws: Draws) -> Decision:
        if self._for_everyone:
            return self._for_everyone.decide(offer, draws)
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
        if self._for_everyone:
            self._for_everyone.learn(outcome)
        else:
            meals = outcome.meals
            for number, policy in enumerate(self.policies):
                theirs = meals and meals[(self._strategy[meals.body] == number).nonzero()[0]]
                policy.learn(replace(outcome, meals=theirs))
        return self.knowledge.learn(outcome)
