"""Batch work: analyse observed walks, simulate walkers, or do one and then the other."""

import re
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from bayesian_agent.modes.restaurant.report.figures import (
    beliefs_by_move,
    likely_routes,
    prior_and_posterior,
    swept_beliefs,
    swept_endings,
    true_values,
)
from bayesian_agent.modes.restaurant.report.findings import (
    analysis_finding,
    recovery_finding,
    simulation_finding,
)
from bayesian_agent.modes.restaurant.report.measure import analyse, checkpoints, recover, simulate
from bayesian_agent.modes.restaurant.report.rows import (
    analysis_rows,
    columns,
    label,
    overview,
    recovery_rows,
    simulation_rows,
)
from bayesian_agent.modes.restaurant.report.tables import (
    analysis_tables,
    recovery_table,
    simulation_tables,
)
from bayesian_agent.modes.restaurant.settings import RestaurantSettings
from bayesian_agent.request import Request
from bayesian_agent.study.mode import Condition, Study
from bayesian_agent.study.result import Drawing, Report


def report(study: Study[RestaurantSettings]) -> Report:
    if study.request.rows == "recovery":
        return _recovery(study)
    return _simulated(study) if study.conditions[0].agents else _observed(study)


def row_count(condition: Condition[RestaurantSettings], request: Request) -> int:
    settings, agents = condition.settings, len(condition.agents)
    if request.rows == "recovery":
        return agents * settings.model.row_count * len(checkpoints(len(condition.runs)))
    if agents:
        return agents * (len(condition.runs) if request.rows == "per-run" else 1)
    moves = sum(len(walk.moves) * walk.times for walk in settings.moves)
    return settings.model.row_count * (moves if request.rows == "per-step" else 1)


def _observed(study: Study[RestaurantSettings]) -> Report:
    analyses, per_step = analyse(study), study.request.rows == "per-step"
    draw = beliefs_by_move if per_step else prior_and_posterior
    return Report(
        [row for each in analyses for row in analysis_rows(each, per_step)],
        partial(analysis_tables, analyses, per_step),
        [
            f"{label(each.condition)}: " * (len(analyses) > 1) + analysis_finding(each)
            for each in analyses
        ],
        _figures(analyses, *((swept_beliefs, "-sweep") if study.request.sweep else (draw, ""))),
        {"scenarios": [overview(each) for each in analyses]},
    )


def _simulated(study: Study[RestaurantSettings]) -> Report:
    simulations, kind = simulate(study), study.request.rows
    return Report(
        [
            columns(each.condition) | {"agent": each.walker.agent} | row
            for each in simulations
            for row in simulation_rows(each, kind)
        ],
        partial(simulation_tables, simulations, kind),
        [
            f"{label(each.condition)}: " * (len(study.conditions) > 1) + simulation_finding(each)
            for each in simulations
        ],
        _figures(simulations, swept_endings if study.request.sweep else likely_routes, "-walkers"),
    )


def _recovery(study: Study[RestaurantSettings]) -> Report:
    recoveries = recover(study)
    return Report(
        [row for each in recoveries for row in recovery_rows(each)],
        lambda: map(recovery_table, recoveries),
        [
            f"{each.walker.agent} in {label(each.condition)}: " * (len(recoveries) > 1)
            + recovery_finding(each)
            for each in recoveries
        ],
        _figures(recoveries, true_values, "-recovery"),
    )


def _figures(measured: Sequence[Any], draw: Callable[..., None], suffix: str) -> dict[str, Drawing]:
    """One for each scenario, under a name fit for a file."""
    groups: dict[str, list[Any]] = {}
    for each in measured:
        name = re.sub(r"[^\w-]", "_", each.condition.preset.name) or "scenario"
        groups.setdefault(name + suffix, []).append(each)
    return {name: partial(draw, group) for name, group in groups.items()}
