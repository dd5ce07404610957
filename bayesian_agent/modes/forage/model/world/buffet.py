"""The world without a grid: every food is within reach at every step. This is a bandit."""

import numpy as np

from bayesian_agent.arrays import Bools, Floats
from bayesian_agent.draws import Draws
from bayesian_agent.modes.forage.model.records import Decision, Menu, Outcome
from bayesian_agent.modes.forage.model.world import World
from bayesian_agent.modes.forage.model.world.foragers import Foragers
from bayesian_agent.modes.forage.model.world.truth import Truth

_EVERYONE = slice(None)
_OF_THE_GRID = (
    *("width", "height", "step_cost", "starvation", "sight", "max_foods", "spawn_rate"),
    *("spoil_rate", "may_decline", "commit", "eat_on_contact"),
)


class Buffet(World):
    goal, needs_oracle, offers_few = "regret", False, False
    step_metrics = ("reward", "best_rate")
    unused_settings = dict.fromkeys(_OF_THE_GRID, "this world has no grid") | {
        "regret": "without a grid, regret needs no oracle and is always measured"
    }

    def __init__(self, truth: Truth, foragers: Foragers, draws: Draws) -> None:
        super().__init__(truth, foragers, draws)
        self._bodies, self._kinds = np.arange(len(draws)), np.arange(len(self.settings.kinds))
        kind, body = np.divmod(np.arange(len(self._kinds) * len(draws)), len(draws))
        # Each kind has a plate of its own, which stands in for a cell.
        self._entries = (body, kind, kind, np.zeros(len(kind), np.int8))
        self._regret = np.zeros(len(draws))
        self._truth_moves = bool(self.settings.drift) or self.settings.context != "none"

    def observe(self, draws: Draws) -> Menu:
        self._status = self.foragers.status(self.foragers.alive, self.truth)
        return Menu(self._status, *self._entries)

    def act(self, decision: Decision, draws: Draws) -> Outcome:
        foragers, kind = self.foragers, decision.entry // len(self._bodies)
        if self._truth_moves or not foragers.tick:
            self._best = self._true_means().max(axis=0)
        context = self._status.context
        meals, mean = self.truth.sample_meals(self._bodies, kind, foragers.cell, context, draws)
        self._shortfall = self._best - mean
        self._regret += self._shortfall
        foragers.eat(_EVERYONE, meals.energy)
        foragers.pay(0.0)
        return Outcome(foragers.alive, meals)

    def regret(self) -> Floats:
        """What the chosen foods' means fell short of the best. Luck is no part of it."""
        return self._regret

    def chose_best(self) -> Bools:
        return self._shortfall == 0

    def _true_means(self) -> Floats:
        status, kind = self._status, self._kinds[:, None]
        return self.truth.mean(kind, self._bodies, status.cell, status.context, status.tick)
