"""The batch: run the chosen experiments, and report rows, tables, findings and figures."""

from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING

from bayesian_agent.errors import UserError
from bayesian_agent.modes.doors.model.agents import AGENTS, Bayesian
from bayesian_agent.modes.doors.plan import Study, plan, shared_settings
from bayesian_agent.modes.doors.presets import EXPERIMENTS
from bayesian_agent.modes.doors.report.findings import finding
from bayesian_agent.modes.doors.report.outcomes import run_studies
from bayesian_agent.modes.doors.report.rows import Chapter
from bayesian_agent.modes.doors.report.tables import tables
from bayesian_agent.modes.doors.settings import DoorsSettings
from bayesian_agent.request import Request
from bayesian_agent.study.result import Result, check_row_count
from bayesian_agent.study.tables import Table
from bayesian_agent.study.workers import Workers
from bayesian_agent.text import canonical, spelled

if TYPE_CHECKING:
    from matplotlib.figure import FigureBase

_HINTS_A_ROW = 250  # about as many letters weigh as much as a row


def run(request: Request, workers: Workers) -> Result:
    studies = plan(request)
    check_row_count(sum(_row_count(study, request) for study in studies))
    if request.rows == "reliability" and not all(map(_has_a_believer, studies)):
        raise UserError("--reliability needs an agent that states a probability, such as bayesian")
    grades = any(study.experiment.calibrates for study in studies)
    chapters = [
        Chapter(study, outcomes, request, grades or request.rows == "reliability")
        for study, outcomes in zip(studies, run_studies(studies, request, workers), strict=True)
    ]
    extras = {"experiments": [{"experiment": study.name, **study.settings} for study in studies]}
    if grades and request.rows == "summary":
        extras["reliability"] = [row for chapter in chapters for row in chapter.reliability]
    if chapters[-1].is_scripted and request.rows == "summary":
        extras["beliefs"] = chapters[-1].story
    return Result(
        request=request,
        settings=shared_settings(request, studies),
        rows=[row for chapter in chapters for row in getattr(chapter, canonical(request.rows))],
        tables=lambda: [table for chapter in chapters for table in tables(chapter)],
        findings=list(filter(None, map(finding, chapters))),
        figures={each.study.experiment.figure: partial(_draw, each) for each in chapters},
        extras=extras,
    )


def listing(request: Request) -> list[Table]:
    settings = shared_settings(request, plan(request))
    experiments = [
        (
            name,
            each.title,
            f"{each.swept}={spelled(each.values)}" if each.swept else "",
            " ".join(f"{setting}={spelled(value)}" for setting, value in each.held.items()),
        )
        for name, each in EXPERIMENTS.items()
    ]
    return [
        Table(
            "Agents", ("name", "rule"), [(name, kind.description) for name, kind in AGENTS.items()]
        ),
        Table(
            "Experiments (all is every one but custom)",
            ("name", "question", "sweeps", "holds"),
            experiments,
        ),
        Table(
            "Settings",
            ("name", "value", "meaning"),
            [
                (name, spelled(settings[name]), meaning)
                for name, _, meaning in DoorsSettings.resolve().described()
            ],
        ),
    ]


def _row_count(study: Study, request: Request) -> int:
    count = 0
    for settings in study.conditions:
        if request.rows == "per-run":
            count += len(request.run_numbers(settings.runs)) * (
                1 + settings.signals // _HINTS_A_ROW
            )
        count += settings.signals if request.rows == "per-step" or settings.hints else 1
    return count * len(study.agents)


def _has_a_believer(study: Study) -> bool:
    names: Sequence[str] = [agent for agent in study.agents.values() if isinstance(agent, str)]
    return any(isinstance(AGENTS[name].build(study.conditions[0]), Bayesian) for name in names)


def _draw(chapter: Chapter, figure: "FigureBase") -> None:
    from bayesian_agent.modes.doors.report.figures import draw

    draw(chapter, figure)
