"""The work that is shared out: playing a chunk of runs, and enumerating an agent exactly."""

from collections.abc import Collection
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from bayesian_agent.arrays import Floats, Ints
from bayesian_agent.modes.doors.model.agents import AGENTS
from bayesian_agent.modes.doors.model.exact import BUDGET, Possibilities, expectations
from bayesian_agent.modes.doors.model.game import Game
from bayesian_agent.modes.doors.report import calibration
from bayesian_agent.modes.doors.settings import LEFT, RIGHT
from bayesian_agent.students import Student
from bayesian_agent.study.progress import advance
from bayesian_agent.study.statistics import Tally


@dataclass(frozen=True)
class Trial:
    """A game, and what to record of it."""

    game: Game
    seed: int
    baseline: int  # the place of the agent that the others are compared with
    calibrated: frozenset[int]  # the asks at which stated probabilities are graded
    keeps_runs: bool


class Runs(NamedTuple):
    """A chunk's runs one by one, at one ask."""

    numbers: range
    hints: Ints  # (hints, runs)
    prize: Ints
    doors: list[Ints]  # for each agent
    beliefs: list[Floats | None]


@dataclass
class Record:
    """Every score follows from how often each of eight things happened. Chunks add exactly."""

    counts: Ints  # [ask, agent, prize, the baseline's door, the agent's door]
    graded: dict[tuple[int, int], Tally] = field(default_factory=dict)  # by ask and agent
    runs: dict[int, list[Runs]] = field(default_factory=dict)  # by ask

    def add(self, other: "Record") -> None:
        self.counts += other.counts
        self.graded = {key: tally + other.graded[key] for key, tally in self.graded.items()}
        for ask, chunks in self.runs.items():
            chunks += other.runs[ask]


class Expected(NamedTuple):
    chances: Floats  # P(prize, door)
    graded: Floats | None  # the mean of calibration.terms


def play(trial: Trial, runs: range) -> Record:
    game = trial.game
    record = Record(np.zeros((len(game.asks), len(game.agents), 2, 2, 2), int))
    counts = iter(record.counts.reshape(-1, 8))
    hints = np.zeros((game.settings.signals if trial.keeps_runs else 0, len(runs)), np.int8)
    for turn in game.play(trial.seed, runs):
        advance(turn.tick / game.settings.signals)
        if trial.keeps_runs:
            hints[turn.tick - 1] = turn.observation.said
        doors = [thought.pick.door for thought in turn.decision if thought.pick]
        if not doors:
            continue
        prize = turn.outcome
        context = 4 * prize + 2 * doors[trial.baseline]
        for door in doors:
            next(counts)[:] = np.bincount(context + door, minlength=8)
        if trial.keeps_runs or turn.tick in trial.calibrated:
            beliefs = [thought.rule.belief(thought.after) for thought in turn.decision]
            for agent, belief in enumerate(beliefs):
                if belief is not None and turn.tick in trial.calibrated:
                    record.graded[turn.tick, agent] = Tally.of(calibration.terms(belief, prize))
            if trial.keeps_runs:
                record.runs[turn.tick] = [Runs(runs, hints[: turn.tick], prize, doors, beliefs)]
    return record


def expect(
    game: Game, agent: str | Student, calibrated: Collection[int] = (), budget: int = BUDGET
) -> list[Expected]:
    """The agent's exact record at each ask, as far as that is affordable.

    A student's agent has none, since it may use its generator in any way.
    """
    if isinstance(agent, Student):
        return []
    rule = AGENTS[agent].build(game.settings)

    def measure(ask: int, possible: Possibilities) -> Floats:
        advance(ask / game.settings.signals)
        memory, joint = possible
        sums = [(joint[:, None] * rule.chances(memory)).sum(axis=-1).ravel()]
        if ask in calibrated and (belief := rule.belief(memory)) is not None:
            left, right = (calibration.terms(belief, side) * joint[side] for side in (LEFT, RIGHT))
            sums.append((left + right).sum(axis=-1))
        return np.concatenate(sums)

    return [
        Expected(sums[:4].reshape(2, 2), sums[4:] if len(sums) > 4 else None)
        for sums in expectations(rule, game.settings, game.asks, measure, budget)
    ]
