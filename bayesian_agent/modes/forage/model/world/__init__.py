"""What a world offers. `grid.py` and `buffet.py` are the two that there are."""

from abc import ABC, abstractmethod
from typing import ClassVar

import numpy as np

from bayesian_agent.arrays import Bools, Floats
from bayesian_agent.draws import Draws
from bayesian_agent.modes.forage.model.step import Decision, Offer, Outcome
from bayesian_agent.modes.forage.model.world.foragers import Foragers
from bayesian_agent.modes.forage.model.world.nature import Nature


class World(ABC):
    """The engine's environment, and the questions that reports and views ask of it."""

    goal: ClassVar[str]  # the figure by which agents are ranked
    unused_settings: ClassVar[dict[str, str]] = {}  # those that it never reads, and why
    needs_oracle: ClassVar[bool]  # whether regret is measured by running one beside the agent

    def __init__(self, nature: Nature, foragers: Foragers, draws: Draws) -> None:
        self.nature, self.foragers = nature, foragers
        self.settings, self.terrain, self.runs = nature.settings, nature.terrain, foragers.runs

    @property
    def finished(self) -> bool:
        return self.foragers.tick == self.settings.steps or not np.count_nonzero(
            self.foragers.alive
        )

    @abstractmethod
    def observe(self, draws: Draws) -> Offer: ...

    @abstractmethod
    def act(self, decision: Decision, draws: Draws) -> Outcome: ...

    def regret(self) -> Floats | None:
        """Each body's so far, in a world that needs no oracle to know it."""
        return None

    def chose_best(self) -> Bools | None:
        """Whether each body took the best food at the last step, where all were within reach."""
        return None

    # The rest are for the screen, which shows a simulation of one run.

    def foods(self) -> list[tuple[int, int]]:
        """The cell and kind of each food that lies about."""
        return []

    def target_of(self, body: int) -> int | None:
        """The cell that a body is walking to."""
        return None

    def give_up_target(self, body: int) -> None:
        return
