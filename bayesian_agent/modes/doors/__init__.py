"""Two doors: does updating a belief lead to better decisions?

In `model/`, read `inference.py` for Bayes' rule, `world.py` for the game, `agents.py` for the
players and `exact.py` for their scores without sampling.
"""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from bayesian_agent.errors import UserError, match_name
from bayesian_agent.modes.doors.model import choice_model
from bayesian_agent.modes.doors.model.agents import Bayesian, agent_kinds
from bayesian_agent.modes.doors.model.game import Game
from bayesian_agent.modes.doors.presets import ALL, EXPERIMENTS, OPENING, SPECIAL_SETTINGS
from bayesian_agent.modes.doors.report import report
from bayesian_agent.modes.doors.settings import DoorsSettings
from bayesian_agent.request import Request
from bayesian_agent.settings import Given
from bayesian_agent.study.mode import Condition, Mode, Observing, Preset, Study
from bayesian_agent.study.result import Report
from bayesian_agent.study.tables import Row, Table
from bayesian_agent.text import canonical, spelled

_HINTS_A_ROW = 250  # about as many letters weigh as much as a row


class DoorsMode(Mode[DoorsSettings]):
    settings = DoorsSettings
    preset_kind = "experiment"
    presets = EXPERIMENTS
    student_arguments = ("hints", "rng")
    sweeps_presets = False
    observing = Observing(
        choice_model.DoorsChoiceModel,
        choice_model.COLUMNS,
        choice_model.SETTINGS,
        "custom",
        swept=choice_model.SETTINGS,
    )

    @property
    def agents(self) -> Mapping[str, str]:  # type: ignore[override]
        return {name: kind.description for name, kind in agent_kinds().items()}

    def report(self, study: Study[DoorsSettings]) -> Report:
        return report(study)

    def show(self, study: Study[DoorsSettings]) -> Any:
        from bayesian_agent.modes.doors.screen import DoorsShow

        return DoorsShow(study)

    def chosen(self, request: Request) -> list[Preset]:
        given = set(map(canonical, [*request.changes, *request.sweep]))
        needs_custom = given & set(SPECIAL_SETTINGS if request.live else ["hints"])
        usual = "custom" if needs_custom else "all"
        names: list[str] = []
        for typed in (usual if request.preset is None else request.preset).split(","):
            name = match_name(typed, [*EXPERIMENTS, "all"], "experiment", "--experiment")
            names += [name] if name != "all" else [OPENING] if request.live else ALL
        if twice := [name for name in names if names.count(name) > 1]:
            raise UserError(f"--experiment: '{twice[0]}' is named twice")
        chosen = [EXPERIMENTS[name] for name in names]
        if not request.live:
            return list(chosen)
        # The screen shows one game, and any setting may change it.
        return [
            replace(each, ignores={name: each.ignores[name] for name in set(each.ignores) - given})
            for each in chosen
        ]

    def check(self, condition: Condition[DoorsSettings], request: Request) -> None:
        if request.rows == "reliability":
            players = Game.of(condition.settings, condition.agents).players.values()
            if not any(isinstance(player, Bayesian) for player in players):
                raise UserError(
                    "--reliability needs an agent that states a probability, such as bayesian"
                )

    def unused(self, condition: Condition[DoorsSettings], request: Request) -> Mapping[str, str]:
        return condition.settings.overruled

    def row_count(self, condition: Condition[DoorsSettings], request: Request) -> int:
        settings = condition.settings
        count = settings.signals if request.rows == "per-step" or settings.hints else 1
        if request.rows == "per-run":
            count += len(condition.runs) * (1 + settings.signals // _HINTS_A_ROW)
        return count * len(condition.agents)

    def listing(self, study: Study[DoorsSettings]) -> list[Table]:
        cells = [
            (
                name,
                each.swept or "",
                " ".join(f"{n}={spelled(v)}" for n, v in each.settings.items()),
            )
            for name, each in EXPERIMENTS.items()
        ]
        title = "What each experiment sets (all is every one but custom)"
        return [Table(title, ("experiment", "sweeps", "settings"), cells)]

    def read(self, given: Mapping[str, Given], request: Request) -> DoorsSettings:
        settings = super().read(given, request)
        return settings.with_signals(len(settings.hints)) if settings.hints else settings

    def record(self, given: Mapping[str, Given], request: Request) -> Row:
        record = super().record(given, request)
        return record | ({"signals": len(record["hints"])} if record["hints"] else {})

    def record_several(
        self, given: Mapping[str, Given], records: Sequence[Row], request: Request
    ) -> Row:
        """Typed-in hints are for `custom` alone, so they do not count the others' signals."""
        others = {name: each for name, each in given.items() if name != "hints"}
        return self.record(others, request) | {"hints": self.record(given, request)["hints"]}

    def column(
        self, name: str, typed: Any, settings: DoorsSettings, request: Request
    ) -> tuple[str, Any]:
        value = getattr(settings, name)
        return name, list(value) if isinstance(value, tuple) else value


MODE = DoorsMode()
