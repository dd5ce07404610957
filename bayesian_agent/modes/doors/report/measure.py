"""The work that is shared out: playing a chunk of runs, and enumerating an agent exactly."""

from collections.abc import Collection, Sequence
from functools import partial
from typing import Any, NamedTuple, TypedDict

import numpy as np

from bayesian_agent.arrays import Floats, Ints
from bayesian_agent.modes.doors.model.exact import BUDGET, Possibilities, expectations
from bayesian_agent.modes.doors.model.game import Game
from bayesian_agent.modes.doors.presets import EXPERIMENTS
from bayesian_agent.modes.doors.settings import LEFT, RIGHT, DoorsSettings
from bayesian_agent.students import Student
from bayesian_agent.study.mode import Condition, Study
from bayesian_agent.study.progress import advance
from bayesian_agent.study.statistics import Tally, number
from bayesian_agent.study.workers import Job

# An agent's confidence in the side it favours, to the nearest tenth.
BINS = (0.5, 0.6, 0.7, 0.8, 0.9, 1.0)

_CHUNK = 10_000
_STUDENT_CHUNK = 500  # plain Python is slow, and the progress bar should still move


class Trial(NamedTuple):
    """A game, and what to record of it."""

    game: Game
    seed: int
    baseline: int  # the place of the agent that the others are compared with
    graded: frozenset[int]  # the asks at which stated probabilities are graded
    keeps_runs: bool


class Runs(NamedTuple):
    """A chunk's runs one by one, at one ask."""

    numbers: range
    hints: Ints  # (hints, runs)
    prize: Ints
    doors: list[Ints]  # for each agent
    beliefs: list[Floats | None]


class Record(TypedDict):
    """Every score follows from how often each of eight things happened. Chunks add exactly."""

    counts: Ints  # [ask, agent, 4 * prize + 2 * the baseline's door + the agent's door]
    grades: dict[tuple[int, int], Tally]  # by ask and agent
    runs: dict[int, list[Runs]]  # by ask


class Exact(NamedTuple):
    """An agent's scores without sampling, as far as they are known."""

    success_rate: float | None = None
    mean_reward: float | None = None
    grades: Floats | None = None  # the mean of `_grades`


class Measured(NamedTuple):
    trial: Trial
    record: Record
    exact: list[dict[int, Exact]]  # for each agent, by ask


def measure(study: Study[DoorsSettings]) -> list[Measured]:
    """For each condition. Those that differ only in their number of hints share one game."""
    keys = [(c.preset.name, c.seed, c.settings.with_signals(1)) for c in study.conditions]
    sharing: dict[Any, list[Condition[DoorsSettings]]] = {}
    for key, condition in zip(keys, study.conditions, strict=True):
        sharing.setdefault(key, []).append(condition)
    trials = [_trial(conditions, study.request.rows) for conditions in sharing.values()]
    jobs: list[Job[Any]] = []
    for trial, (first, *_) in zip(trials, sharing.values(), strict=True):
        has_student = any(isinstance(agent, Student) for agent in first.agents.values())
        chunk = _STUDENT_CHUNK if has_student else _CHUNK
        jobs += [Job(partial(play, trial), first.runs, chunk), Job(_expect_all, [trial])]
    answers = study.workers.gather(jobs)
    measured = dict(zip(sharing, map(Measured, trials, answers[::2], answers[1::2]), strict=True))
    return [measured[key] for key in keys]


def baseline_of(condition: Condition[DoorsSettings]) -> str:
    """The agent that the others are compared with."""
    return "bayesian" if "bayesian" in condition.agents else next(iter(condition.agents))


def _trial(conditions: Sequence[Condition[DoorsSettings]], rows: str) -> Trial:
    first, ends = conditions[0], sorted({each.settings.signals for each in conditions})
    asks = range(1, ends[-1] + 1) if rows == "per-step" else ends
    is_graded = EXPERIMENTS[first.preset.name].calibrates or rows == "reliability"
    return Trial(
        Game.of(first.settings.with_signals(ends[-1]), first.agents, asks),
        first.seed,
        baseline=list(first.agents).index(baseline_of(first)),
        graded=frozenset(ends if is_graded else ()),
        keeps_runs=rows == "per-run",
    )


def play(trial: Trial, runs: range) -> Record:
    game = trial.game
    record = Record(
        counts=np.zeros((len(game.asks), len(game.players), 8), int), grades={}, runs={}
    )
    counts = iter(record["counts"].reshape(-1, 8))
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
        if trial.keeps_runs or turn.tick in trial.graded:
            beliefs = [thought.rule.belief(thought.after) for thought in turn.decision]
            for agent, belief in enumerate(beliefs):
                if belief is not None and turn.tick in trial.graded:
                    record["grades"][turn.tick, agent] = Tally.of(_grades(belief, prize))
            if trial.keeps_runs:
                record["runs"][turn.tick] = [Runs(runs, hints[: turn.tick], prize, doors, beliefs)]
    return record


def expect(
    game: Game, name: str, graded: Collection[int] = (), budget: int = BUDGET
) -> dict[int, Exact]:
    """An agent's exact scores at each ask. A student's has none: it may use `rng` in any way."""
    rule, settings = game.players[name], game.settings
    exact = dict.fromkeys(game.asks, Exact())
    if isinstance(rule, Student) or not budget:
        return exact

    def summed(ask: int, possible: Possibilities) -> Floats:
        advance(ask / settings.signals)
        memory, joint = possible
        chances = rule.chances(memory, ask)
        if chances is None:  # its selector does not state them
            chances = np.full(joint.shape, np.nan)
        sums = [(joint[:, None] * chances).sum(axis=-1).ravel()]
        if ask in graded and (belief := rule.belief(memory)) is not None:
            left, right = (_grades(belief, side) * joint[side] for side in (LEFT, RIGHT))
            sums.append((left + right).sum(axis=-1))
        return np.concatenate(sums)

    scores = settings.successes.ravel(), settings.payoffs.ravel()
    known = expectations(rule, settings, game.asks, summed, budget)
    for ask, sums in zip(game.asks, known, strict=False):
        chances, grades = sums[:4], sums[4:]  # P(prize, door), and then any grades
        # Dividing by the total, which is 1 but for rounding, keeps a sure thing at exactly 1.
        success, reward = (number((chances * score).sum() / chances.sum()) for score in scores)
        exact[ask] = Exact(success, reward, grades if len(grades) else None)
    return exact


def _expect_all(trial: Trial) -> list[dict[int, Exact]]:
    return [expect(trial.game, name, trial.graded) for name in trial.game.players]


def _grades(belief: Floats, prize: int | Ints) -> Floats:
    """What each run adds: its squared error, then by bin 1, its confidence, and 1 if right."""
    confidence = belief.max(axis=0)
    right = (belief[RIGHT] > belief[LEFT]) == prize
    nearest = np.floor(10 * confidence + 0.5 + 1e-9) / 10  # 0.95 rounds up, however it was reached
    in_bin = nearest == np.array(BINS)[:, None]
    error = belief[RIGHT] - prize
    return np.vstack([error**2, in_bin, in_bin * confidence, in_bin * right])
