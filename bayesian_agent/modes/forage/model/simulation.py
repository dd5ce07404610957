"""One world and its foragers, put together on the engine. Batch and screen both start here."""

from collections.abc import Sequence
from functools import partial
from itertools import islice

import numpy as np

from bayesian_agent.arrays import Floats, Ints
from bayesian_agent.draws import Draws
from bayesian_agent.engine import Agent, Step, simulate
from bayesian_agent.modes.forage.model.agent import Strategies
from bayesian_agent.modes.forage.model.agent.food_options import FoodDraws
from bayesian_agent.modes.forage.model.agent.policies import OneSelector, Policy, certainty
from bayesian_agent.modes.forage.model.agent.route_planner import Planner
from bayesian_agent.modes.forage.model.agent.student import StudentPolicy
from bayesian_agent.modes.forage.model.knowledge import Knowledge, Update
from bayesian_agent.modes.forage.model.step import Decision, Meals, Offer, Outcome
from bayesian_agent.modes.forage.model.world import World
from bayesian_agent.modes.forage.model.world.buffet import Buffet
from bayesian_agent.modes.forage.model.world.foragers import Foragers
from bayesian_agent.modes.forage.model.world.grid import Grid
from bayesian_agent.modes.forage.model.world.nature import Nature
from bayesian_agent.modes.forage.settings import ForageSettings
from bayesian_agent.selector_names import registered, selector_named
from bayesian_agent.selectors import Greedy
from bayesian_agent.students import OwnSelector, Student

Strategy = str | Student
ForageStep = Step[Offer, Decision, Outcome, list[Update]]
ForageAgent = Agent[Offer, Decision, Outcome, list[Update]]


def agents() -> dict[str, str]:
    """Each built-in agent, and what it does."""
    return {name: selector.about for name, selector in registered().items()} | {
        "oracle": "knows the true means",
        "planner": "remembers where food was, plans routes, and tastes with care",
        "planner_oracle": "the planner, knowing the true means",
    }


def world_of(settings: ForageSettings) -> type[World]:
    return Grid if settings.grid else Buffet


def is_planner(strategy: Strategy) -> bool:
    return strategy in ("planner", "planner_oracle")


def is_plain(strategy: Strategy) -> bool:
    """Whether it is a built-in selector, or the oracle."""
    return isinstance(strategy, str) and not is_planner(strategy)


def is_oracle(strategy: Strategy) -> bool:
    return strategy in ("oracle", "planner_oracle")


def baseline(strategy: Strategy) -> str:
    """The agent that this one's regret is measured against: one that walks alike, but knows."""
    return "planner_oracle" if is_planner(strategy) else "oracle"


class Simulation:
    """These runs of a world, whose foragers take these strategies in turn.

    Or the strategies are `apart`: each has a copy of every run to itself, as if simulated alone.
    """

    def __init__(
        self,
        settings: ForageSettings,
        strategies: Sequence[Strategy],
        seed: int,
        runs: range,
        apart: bool = False,
    ) -> None:
        self.settings, self.strategies = settings, tuple(strategies)
        self.seed, self.runs, self.apart = seed, runs, apart
        copies = len(strategies) if apart else 1
        sources = Draws.for_runs(seed, runs).each(settings.seats).rekeyed("body").ahead()
        self.draws = sources[
            np.tile(np.arange(len(sources)).reshape(-1, len(runs)), copies).ravel()
        ]
        self._food_draws = FoodDraws(self.draws, len(settings.kinds))
        self.nature = Nature(settings, self.draws[: copies * len(runs)])
        self.foragers = Foragers(settings, self._first_strategies(), len(strategies), self.draws)
        self.world = world_of(settings)(self.nature, self.foragers, self.draws)
        self.knowledge = Knowledge(settings, self.nature.meal_variances)
        self.agent = Strategies(self.knowledge, [self._policy(strategy) for strategy in strategies])
        self._last_meals: Meals | None = None
        self.drive(self.agent)

    def drive(self, agent: ForageAgent) -> None:
        """Put this agent in charge, before the first step."""
        self.steps = simulate(self.world, agent, self.draws)

    def advance_to(self, tick: int) -> None:
        for step in islice(self.steps, max(tick - self.foragers.tick, 0)):
            self._last_meals = step.outcome.meals
        if tick > self.foragers.tick:  # everyone had starved before then
            self._last_meals = None

    @property
    def reward(self) -> Floats:
        """What each body ate at the step that `advance_to` last asked for, or 0."""
        reward = np.zeros(len(self.draws))
        if meals := self._last_meals:
            reward[meals.body] = meals.energy
        return reward

    def runs_of(self, strategy: int) -> slice:
        """Where along the run axis a strategy plays."""
        first = strategy * len(self.runs) if self.apart else 0
        return slice(first, first + len(self.runs))

    def _first_strategies(self) -> Ints:
        """(seats, runs). Seats rotate from run to run, so no strategy always has the extra one."""
        seats, count = np.arange(self.settings.seats)[:, None], len(self.strategies)
        if self.apart:
            return np.tile(np.arange(count).repeat(len(self.runs)), seats.shape)
        return (seats + np.arange(self.runs.start, self.runs.stop)) % count

    def _policy(self, strategy: Strategy) -> Policy:
        if isinstance(strategy, Student):
            if strategy.is_selector:
                return OneSelector(
                    OwnSelector(strategy), self.knowledge.about, self.knowledge, self._food_draws
                )
            return StudentPolicy(strategy, self.knowledge, self.seed, self.runs)
        knows = is_oracle(strategy)
        opinion = partial(certainty, self.nature) if knows else self.knowledge.about
        if is_planner(strategy):
            return Planner(self.settings, opinion, len(self.draws))
        selector = selector_named(strategy, self.settings) or Greedy()
        return OneSelector(selector, opinion, self.knowledge, self._food_draws)
