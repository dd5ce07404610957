"""One world and its foragers, put together on the engine. Batch and screen both start here."""

from collections.abc import Sequence
from functools import partial
from itertools import islice

from bayesian_agent.draws import Draws
from bayesian_agent.engine import Agent, Step, simulate
from bayesian_agent.modes.forage.model.agent import Minds
from bayesian_agent.modes.forage.model.buffet import Buffet
from bayesian_agent.modes.forage.model.foragers import Foragers
from bayesian_agent.modes.forage.model.grid import Grid
from bayesian_agent.modes.forage.model.knowledge import Knowledge, Update
from bayesian_agent.modes.forage.model.messages import Decision, Offer, Outcome
from bayesian_agent.modes.forage.model.nature import Nature
from bayesian_agent.modes.forage.model.planner import Planner
from bayesian_agent.modes.forage.model.policies import Policy, Selecting, StudentPolicy, certainty
from bayesian_agent.modes.forage.settings import ForageSettings
from bayesian_agent.selectors import SELECTORS, Selector
from bayesian_agent.students import Student

Strategy = str | Student
ForageStep = Step[Offer, Decision, Outcome, list[Update]]
ForageAgent = Agent[Offer, Decision, Outcome, list[Update]]

AGENTS = {
    **dict.fromkeys(SELECTORS, "a selector"),
    "thompson": "acts on one draw from each belief",
    "ucb": "acts on the mean plus ucb_c standard deviations",
    "epsilon": "greedy, but now and then takes any food in sight",
    "greedy": "acts on the mean",
    "random": "takes any food in sight",
    "oracle": "knows the true means",
    "planner": "remembers where food was, plans routes, and tastes with care",
    "planner_oracle": "the planner, knowing the true means",
}


def is_planner(strategy: Strategy) -> bool:
    return strategy in ("planner", "planner_oracle")


def is_oracle(strategy: Strategy) -> bool:
    return strategy in ("oracle", "planner_oracle")


def baseline(strategy: Strategy) -> str:
    """The agent that this one's regret is measured against: one that walks alike, but knows."""
    return "planner_oracle" if is_planner(strategy) else "oracle"


class Lane:
    """These runs of a world, whose foragers take these strategies in turn."""

    def __init__(
        self, settings: ForageSettings, strategies: Sequence[Strategy], seed: int, runs: range
    ) -> None:
        self.settings, self.strategies = settings, tuple(strategies)
        self.seed, self.runs = seed, runs
        by_body = Draws.for_runs(seed, runs).each(settings.seats).rekeyed("body")
        self.draws = Draws(by_body.keys.ravel())
        self.nature = Nature(settings, self.draws[: len(runs)])
        self.foragers = Foragers(settings, runs, len(strategies), self.draws)
        self.world = (Grid if settings.grid else Buffet)(self.nature, self.foragers, self.draws)
        self.knowledge = Knowledge(settings, len(runs))
        self.minds = Minds(self.knowledge, [self._policy(strategy) for strategy in strategies])
        self.drive(self.minds)

    def drive(self, agent: ForageAgent) -> None:
        """Put this agent in charge, before the first step."""
        self.steps = simulate(self.world, agent, self.draws)

    def advance_to(self, tick: int) -> None:
        for _ in islice(self.steps, max(tick - self.foragers.tick, 0)):
            pass

    def _policy(self, strategy: Strategy) -> Policy:
        if isinstance(strategy, Student):
            return StudentPolicy(strategy, self.knowledge, self.seed, self.runs)
        knows = is_oracle(strategy)
        opinion = partial(certainty, self.nature) if knows else self.knowledge.about
        if is_planner(strategy):
            return Planner(self.settings, opinion, len(self.draws))
        selector = Selector() if knows else SELECTORS[strategy](self.settings)
        return Selecting(self.settings, selector, opinion)
