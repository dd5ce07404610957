"""A forager learns which foods feed it and which poison it.

In `model/`, read `world/grid.py` for one step of the world, `agent/policies.py` for the decision,
and `knowledge/` for what a meal teaches.
"""

from collections.abc import Mapping, Sequence
from os import PathLike
from typing import Any

from bayesian_agent.errors import check_memory
from bayesian_agent.modes.forage.checks import refuse_conflicts, unused_settings
from bayesian_agent.modes.forage.model import choice_model
from bayesian_agent.modes.forage.model.agent.strategies import agents
from bayesian_agent.modes.forage.model.knowledge.families import FAMILIES
from bayesian_agent.modes.forage.presets import WORLDS
from bayesian_agent.modes.forage.report import report
from bayesian_agent.modes.forage.report.rubric import ForageRubric
from bayesian_agent.modes.forage.settings import ForageSettings, bytes_a_run
from bayesian_agent.modes.forage.settings.maps import read_walls
from bayesian_agent.request import Request
from bayesian_agent.settings import Given
from bayesian_agent.study.mode import Condition, Mode, Observing, Preset, Study
from bayesian_agent.study.result import Report
from bayesian_agent.study.tables import Table
from bayesian_agent.wording import worded

COMPARED = ("thompson", "ucb", "epsilon", "greedy", "random")
_FOODS_A_ROW = 6  # the beliefs about this many weigh about as much as a row


class Forage(Mode[ForageSettings]):
    settings = ForageSettings
    preset_kind, presets = "world", WORLDS
    student_arguments = ("foods", "energy", "rng", "*", "step", "steps_left")
    rubric = ForageRubric()
    observing = Observing(
        choice_model.ForageChoiceModel, choice_model.COLUMNS, choice_model.SETTINGS, "pair"
    )

    @property
    def agents(self) -> dict[str, str]:  # type: ignore[override]
        return agents()

    def report(self, study: Study[ForageSettings]) -> Report:
        return report(study)

    def show(self, study: Study[ForageSettings]) -> Any:
        from bayesian_agent.modes.forage.screen import ForageShow

        return ForageShow(study, COMPARED)

    def usual_agents(
        self, preset: Preset, settings: ForageSettings, request: Request
    ) -> Sequence[str]:
        return COMPARED[:1] if request.live and not settings.mixed else preset.agents or COMPARED

    def check(self, condition: Condition[ForageSettings], request: Request) -> None:
        refuse_conflicts(condition.settings, condition.agents.values())
        check_memory(
            bytes_a_run(condition.settings), "one run", "Use fewer foragers, foods or regions."
        )

    def unused(self, condition: Condition[ForageSettings], request: Request) -> Mapping[str, str]:
        return unused_settings(condition.settings, condition.agents.values(), request.live)

    def row_count(self, condition: Condition[ForageSettings], request: Request) -> int:
        settings = condition.settings
        if request.rows == "choices":  # at most a meal a step, in a row that grows with the foods
            meals = len(condition.runs) * settings.seats * settings.steps
            return len(condition.agents) * meals * (1 + len(settings.kinds) // _FOODS_A_ROW)
        each = {"per-step": settings.steps, "beliefs": settings.beliefs_held}.get(request.rows, 1)
        return each * super().row_count(condition, request)

    def listing(self, study: Study[ForageSettings]) -> list[Table]:
        settings = study.conditions[0].settings
        foods = [food.model_dump() for food in settings.kinds]
        if settings.truth == "drawn":
            foods = [{"name": food["name"], "mean": "drawn for each run"} for food in foods]
        families = [(name, family.meal or "any") for name, family in FAMILIES.items()]
        return [
            Table("Beliefs", ("belief", "meals"), families),
            Table.of(
                "Foods" + ", dealt afresh for each run" * (settings.truth == "shuffled"), foods
            ),
        ]

    def completed(self, given: Mapping[str, Given], request: Request) -> Mapping[str, Given]:
        """Homework meets a shuffled table, so that copying the table does not pay."""
        return {"truth": Given("shuffled", worded("--grade")), **given} if request.grade else given

    def column(
        self, name: str, typed: Any, settings: ForageSettings, request: Request
    ) -> tuple[str, Any]:
        if name == "walls" and isinstance(typed, dict):
            return name, str(typed.get("file"))
        return super().column(name, typed, settings, request)

    def stored(self, name: str, typed: Any) -> Any:
        if name == "walls" and isinstance(typed, str | PathLike):
            rows = read_walls(typed)
            return {"file": str(typed), "rows": rows} if isinstance(rows, tuple) else typed
        return typed


MODE = Forage()
