"""The kinds of row: the summary, a row a run, a row a step, and a row a bin of confidence."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from bayesian_agent.modes.doors.plan import Study
from bayesian_agent.modes.doors.report import calibration
from bayesian_agent.modes.doors.report.outcomes import Outcome
from bayesian_agent.modes.doors.settings import LEFT, LETTERS, SIDES, DoorsSettings
from bayesian_agent.request import Request
from bayesian_agent.study.tables import Row

_LETTER_CODES = np.frombuffer(LETTERS.encode(), np.uint8)


@dataclass(frozen=True)
class Chapter:
    """One finished study."""

    study: Study
    outcomes: Sequence[Outcome]
    request: Request
    grades: bool  # whether any study in the report does, since rows share their columns

    @cached_property
    def summary(self) -> list[Row]:
        rows = []
        for settings, outcome, agent, label in self._entries():
            row = label | outcome.scores(settings.signals, agent)
            if self.grades:
                expected = outcome.exact(settings.signals, agent)
                seen = outcome.record.graded.get((settings.signals, agent))
                row |= calibration.brier(seen, expected and expected.graded)
            rows.append(row)
        return rows

    @cached_property
    def reliability(self) -> list[Row]:
        rows = []
        for settings, outcome, agent, label in self._entries():
            if seen := outcome.record.graded.get((settings.signals, agent)):
                expected = outcome.exact(settings.signals, agent)
                bins = calibration.reliability(seen, expected and expected.graded)
                rows += [label | row for row in bins]
        return rows

    @cached_property
    def per_step(self) -> list[Row]:
        """How each agent would do if it had to open a door after each hint."""
        rows = [
            label | {"step": step} | outcome.scores(step, agent)
            for settings, outcome, agent, label in self._entries()
            for step in range(1, settings.signals + 1)
        ]
        if self.has_one_story:
            rows = [row | told for row, told in zip(rows, self.story, strict=True)]
        return rows

    @cached_property
    def per_run(self) -> list[Row]:
        rows = []
        for settings, outcome, agent, label in self._entries():
            for chunk in outcome.record.runs[settings.signals]:
                door, belief = chunk.doors[agent], chunk.beliefs[agent]
                columns = {
                    "run": chunk.numbers,
                    "heard": [run.tobytes().decode() for run in _LETTER_CODES[chunk.hints.T]],
                    "p_left": [None] * len(door) if belief is None else belief[LEFT].tolist(),
                    "door": [SIDES[side] for side in door.tolist()],
                    "prize": [SIDES[side] for side in chunk.prize.tolist()],
                    "success": settings.successes[chunk.prize, door].astype(bool).tolist(),
                    "reward": settings.payoffs[chunk.prize, door].tolist(),
                }
                rows += [
                    label | dict(zip(columns, run, strict=True))
                    for run in zip(*columns.values(), strict=True)
                ]
        return rows

    @property
    def is_scripted(self) -> bool:
        return all(settings.hints for settings in self.study.conditions)

    @property
    def has_one_story(self) -> bool:
        """Whether every run of a condition hears the same hints."""
        return self.is_scripted or self.request.run is not None

    @cached_property
    def story(self) -> list[Row]:
        """Each hint of that one story, and each agent's belief after it."""
        rows = []
        for settings, outcome, agent, label in self._entries():
            name, player = list(self.study.agents.items())[agent]
            game = replace(outcome.trial.game, agents={name: player}, asks=(settings.signals,))
            for turn in game.play(self.request.seed, self.request.run_numbers(1)):
                (thought,) = turn.decision
                belief = thought.rule.belief(thought.after)
                rows.append(
                    label
                    | {
                        "step": turn.tick,
                        "hint": SIDES[turn.observation.said[0]],
                        "p_left": None if belief is None else float(belief[LEFT, 0]),
                    }
                )
        return rows

    def _entries(self) -> Iterator[tuple[DoorsSettings, Outcome, int, Row]]:
        """Each condition and agent, with the columns that name them."""
        study, swept = self.study, self.study.experiment.swept
        for settings, outcome in zip(study.conditions, self.outcomes, strict=True):
            label = {
                "experiment": study.name,
                "swept": swept,
                "value": getattr(settings, swept) if swept else None,
                **{name: _plain(getattr(settings, name)) for name in study.extra},
            }
            for agent, name in enumerate(study.agents):
                yield settings, outcome, agent, label | {"agent": name}


def setting(row: Row, name: str) -> Any:
    """The value that a varied setting has in a row."""
    return row["value"] if name == row["swept"] else row[name]


def _plain(value: Any) -> Any:
    return list(value) if isinstance(value, tuple) else value
