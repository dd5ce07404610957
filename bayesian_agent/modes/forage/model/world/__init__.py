"""What a world offers. `grid.py` and `buffet.py` are the two that there are.

Both have `foragers`, and a `truth` about each food, around which `meals` vary. The grid also has a
`terrain` of floor and walls, and a `board` of the food that lies on it.
"""

from abc import ABC, abstractmethod
from typing import ClassVar

import numpy as np

from bayesian_agent.arrays import Bools, Floats
from bayesian_agent.draws import Draws
from bayesian_agent.modes.forage.model.records import Decision, Offer, Outcome
from bayesian_agent.modes.forage.model.world.foragers import Foragers
from bayesian_agent.modes.forage.model.world.truth import Truth


class World(ABC):
    """The engine's environment, and the questions that reports and views ask of it."""

    goal: ClassVar[str]  # the metric by which agents are ranked
    unused_settings: ClassVar[dict[str, str]] = {}  # those that it never reads, and why
    needs_oracle: ClassVar[bool]  # whether regret is measured by running one beside the agent
    offers_few: ClassVar[bool]  # whether offers are so short that agents gain by sharing a step
    step_metrics: ClassVar[tuple[str, ...]] = ()  # those of a single step that are worth a curve

    def __init__(self, truth: Truth, foragers: Foragers, draws: Draws) -> None:
        self.truth, self.foragers = truth, foragers
        self.settings, self.terrain, self.runs = truth.settings, truth.terrain, foragers.runs

    @property
    def finished(self) -> bool:
        return self.foragers.tick == self.settings.steps or not np.count_nonzero(
            self.foragers.alive
        )

    @abstractmethod
    def observe(self, draws: Draws) -> Offer: ...

    @abstractmethod
    def act(self, decision: Decision, draws: Draws) -> Outcome: ...

    @property
    def meals_a_step(self) -> float:
        """Roughly how many a forager can expect."""
        return 1.0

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
