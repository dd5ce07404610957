"""A student's class as a player: `choose(self, hints, rng)` returns "left" or "right"."""

from typing import Self

import numpy as np

from bayesian_agent.draws import Draws
from bayesian_agent.modes.doors.model.agents import Memory, Pick, Rule
from bayesian_agent.modes.doors.model.world import Hint
from bayesian_agent.modes.doors.settings import SIDES, DoorsSettings
from bayesian_agent.students import Student


class Said(str):
    """The word "left" or "right", with its sensor's `quality` (None if the order is hidden)."""

    quality: float | None

    @classmethod
    def by(cls, quality: float | None, side: str) -> Self:
        said = cls(side)
        said.quality = quality
        return said


class StudentRule(Rule):
    """Its memory is every hint so far: (hints, runs)."""

    def __init__(self, student: Student, settings: DoorsSettings, seed: int, runs: range) -> None:
        self.student = student
        self.seed = seed
        self.runs = runs
        self.heard = np.zeros((settings.signals, len(runs)), np.int8)
        known = settings.qualities if settings.starts == 1 else (None,)
        words = [[Said.by(quality, side) for side in SIDES] for quality in known]
        self.words = [words[turn % len(words)] for turn in range(settings.signals)]

    def hear(self, memory: Memory, hint: Hint) -> Memory:
        self.heard[hint.number - 1] = hint.said
        return self.heard[: hint.number]

    def pick(self, memory: Memory, heard: int, draws: Draws) -> Pick:
        # New agents for each question, so that an answer never depends on an earlier one.
        agents = self.student.start(self.seed, self.runs)
        doors = []
        with self.student.blamed():
            for (agent, rng), sides in zip(agents, memory.T.tolist(), strict=True):
                hints = [words[side] for words, side in zip(self.words, sides, strict=False)]
                door = agent.choose(hints, rng)
                if not isinstance(door, str) or door not in SIDES:
                    raise self.student.wrong_return(agent, door, '"left" or "right"')
                doors.append(SIDES.index(door))
        return Pick(np.array(doors))
