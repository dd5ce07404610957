"""The world without a grid: every food is within reach at every step. This is a bandit."""

import numpy as np

from bayesian_agent.draws import Draws
from bayesian_agent.modes.forage.model.foragers import Foragers
from bayesian_agent.modes.forage.model.messages import Decision, Menu, Outcome
from bayesian_agent.modes.forage.model.nature import Nature


class Buffet:
    def __init__(self, nature: Nature, foragers: Foragers, draws: Draws) -> None:
        self.nature, self.foragers, self.settings = nature, foragers, nature.settings
        self._bodies, self._kinds = np.arange(len(draws)), np.arange(len(self.settings.kinds))
        kind, body = np.divmod(np.arange(len(self._kinds) * len(draws)), len(draws))
        # Each kind has a plate of its own, which stands in for a cell.
        self._entries = (body, kind, kind, np.zeros(len(kind), np.int8))
        # What the chosen foods' means fell short of the best. Luck is no part of it.
        self.regret = np.zeros(len(draws))

    @property
    def finished(self) -> bool:
        return self.foragers.tick == self.settings.steps

    def observe(self, draws: Draws) -> Menu:
        self._menu = Menu(self.foragers.selves(self.foragers.alive, self.nature), *self._entries)
        return self._menu

    def act(self, decision: Decision, draws: Draws) -> Outcome:
        nature, bodies, cell = self.nature, self._bodies, self.foragers.cell
        kind, context = decision.entry // len(bodies), self._menu.selves.context
        best = nature.mean(self._kinds[:, None], bodies, cell, context, draws.tick).max(axis=0)
        self.regret += best - nature.mean(kind, bodies, cell, context, draws.tick)
        meals = nature.serve(bodies, kind, cell, context, draws)
        self.foragers.eat(meals)
        self.foragers.pay(0.0)
        return Outcome(self.foragers.alive, meals)
