"""The agent that the engine sees: every forager's beliefs, and the policy that acts on them.

`policies.py` has the usual policy. A student's class and the route planner are the other two.
"""

from bayesian_agent.draws import Draws
from bayesian_agent.modes.forage.model.agent.policies import Policy
from bayesian_agent.modes.forage.model.knowledge import Knowledge, Update
from bayesian_agent.modes.forage.model.records import Decision, Offer, Outcome


class ForageAgent:
    def __init__(self, knowledge: Knowledge, policy: Policy) -> None:
        self.knowledge, self.policy = knowledge, policy

    def decide(self, offer: Offer, draws: Draws) -> Decision:
        return self.policy.decide(offer, draws)

    def learn(self, outcome: Outcome) -> list[Update]:
        self.policy.learn(outcome)
        return self.knowledge.learn(outcome)
