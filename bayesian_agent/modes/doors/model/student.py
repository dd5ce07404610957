"""A student's class as a player: `choose(self, hints, rng)` returns "left", "right" or "listen"."""

from typing import Any, Self

import numpy as np

from bayesian_agent.arrays import Bools
from bayesian_agent.draws import Draws
from bayesian_agent.modes.doors.model.agents import Memory, Pick, Rule
from bayesian_agent.modes.doors.model.world import Hint
from bayesian_agent.modes.doors.settings import SIDES, DoorsSettings
from bayesian_agent.students import Student

_LISTEN = 2
_ANSWERS = (*SIDES, "listen")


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
        self.may_listen = settings.hint_cost is not None
        # Where hints cost, one agent plays a whole game, and is asked until it names a door.
        self.agents = student.start(seed, runs) if self.may_listen else []
        self.answers = np.full(len(runs), _LISTEN)

    def hear(self, memory: Memory, hint: Hint) -> Memory:
        self.heard[hint.number - 1] = hint.said
        return self.heard[: hint.number]

    def listens(self, memory: Memory, heard: int, waiting: Bools) -> Bools:
        agents = [self.agents[run] for run in np.flatnonzero(waiting)]
        self.answers[waiting] = self._ask(agents, self.heard[:heard, waiting])
        return self.answers == _LISTEN

    def pick(self, memory: Memory, heard: int, draws: Draws) -> Pick:
        if self.may_listen:  # if it would still listen when the hints run out, a coin decides
            coin = draws.below(2, "undecided")
            return Pick(np.where(self.answers == _LISTEN, coin, self.answers))
        # New agents for each question, so that an answer never depends on an earlier one.
        return Pick(np.array(self._ask(self.student.start(self.seed, self.runs), memory)))

    def _ask(self, agents: list[tuple[Any, np.random.Generator]], heard: Memory) -> list[int]:
        allowed = _ANSWERS if self.may_listen else SIDES
        answers = []
        with self.student.blamed():
            for (agent, rng), sides in zip(agents, heard.T.tolist(), strict=True):
                hints = [words[side] for words, side in zip(self.words, sides, strict=False)]
                answer = agent.choose(hints, rng)
                if not isinstance(answer, str) or answer not in allowed:
                    expected = '"left" or "right", or "listen" if hint_cost is set'
                    raise self.student.wrong_return(agent, answer, expected)
                answers.append(allowed.index(answer))
        return answers
