"""Running studies: group their conditions into games, share out the work, and gather it in."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from operator import call
from typing import Any

from bayesian_agent.errors import check_memory
from bayesian_agent.modes.doors.model.game import Game
from bayesian_agent.modes.doors.plan import Study
from bayesian_agent.modes.doors.report import scores
from bayesian_agent.modes.doors.report.measure import Expected, Record, Trial, expect, play
from bayesian_agent.modes.doors.settings import DoorsSettings
from bayesian_agent.request import Request
from bayesian_agent.students import Student
from bayesian_agent.study.tables import Row
from bayesian_agent.study.workers import Workers

_CHUNK = 10_000
_STUDENT_CHUNK = 500  # plain Python is slow, and the progress bar should still move
_BYTES_A_TASK = 1000


@dataclass(frozen=True)
class Outcome:
    """A finished trial."""

    trial: Trial
    record: Record
    expected: Sequence[Sequence[Expected]]  # [agent][ask], as far as each could be afforded

    def scores(self, ask: int, agent: int) -> Row:
        expected = self.exact(ask, agent)
        exact = scores.exact(expected and expected.chances, self.trial.game.settings)
        return self._simulated[self._places[ask]][agent] | exact

    def exact(self, ask: int, agent: int) -> Expected | None:
        known, place = self.expected[agent], self._places[ask]
        return known[place] if place < len(known) else None

    @cached_property
    def _places(self) -> dict[int, int]:
        return {ask: place for place, ask in enumerate(self.trial.game.asks)}

    @cached_property
    def _simulated(self) -> list[list[Row]]:
        game = self.trial.game
        baseline = list(game.agents)[self.trial.baseline]
        return scores.simulated(self.record.counts, game.settings, baseline)


def run_studies(
    studies: Sequence[Study], request: Request, workers: Workers
) -> list[list[Outcome]]:
    """For each study, the outcome that answers each of its conditions."""
    planned = [_trials(study, request) for study in studies]
    trials = [trial for by_family in planned for trial in by_family.values()]
    count = sum(len(_runs(trial, request)) / _chunk_size(trial) for trial in trials)
    check_memory(count * _BYTES_A_TASK, "planning so many runs", "Ask for fewer runs or values.")
    chunks = [workers.chunks(_runs(trial, request), _chunk_size(trial)) for trial in trials]

    tasks: list[Callable[[], Any]] = []
    for trial, pieces in zip(trials, chunks, strict=True):
        tasks += [partial(play, trial, runs) for runs in pieces]
        tasks.append(partial(_expect_all, trial))
    answers = workers.map(call, tasks)
    outcomes = {}
    for trial, pieces in zip(trials, chunks, strict=True):
        record = next(answers)
        for _ in pieces[1:]:
            record.add(next(answers))
        outcomes[id(trial)] = Outcome(trial, record, next(answers))
    next(answers, None)  # lets the workers and the progress bar go
    return [
        [outcomes[id(by_family[_family(settings)])] for settings in study.conditions]
        for study, by_family in zip(studies, planned, strict=True)
    ]


def _trials(study: Study, request: Request) -> dict[DoorsSettings, Trial]:
    """Conditions that differ only in their number of hints are stages of one game."""
    lengths: dict[DoorsSettings, set[int]] = {}
    for settings in study.conditions:
        lengths.setdefault(_family(settings), set()).add(settings.signals)
    calibrates = study.experiment.calibrates or request.rows == "reliability"
    trials = {}
    for family, ends in lengths.items():
        asks = range(1, max(ends) + 1) if request.rows == "per-step" else sorted(ends)
        trials[family] = Trial(
            Game(family.model_copy(update={"signals": max(ends)}), study.agents, tuple(asks)),
            request.seed,
            baseline=list(study.agents).index(study.baseline),
            calibrated=frozenset(ends if calibrates else ()),
            keeps_runs=request.rows == "per-run",
        )
    return trials


def _family(settings: DoorsSettings) -> DoorsSettings:
    return settings.model_copy(update={"signals": 1})


def _runs(trial: Trial, request: Request) -> range:
    return request.run_numbers(trial.game.settings.runs)


def _chunk_size(trial: Trial) -> int:
    has_student = any(isinstance(agent, Student) for agent in trial.game.agents.values())
    return _STUDENT_CHUNK if has_student else _CHUNK


def _expect_all(trial: Trial) -> list[list[Expected]]:
    return [expect(trial.game, agent, trial.calibrated) for agent in trial.game.agents.values()]
