"""The forager in batch: a request in, a Result out."""

from collections.abc import Iterator
from functools import partial
from itertools import chain, pairwise
from typing import NamedTuple

from bayesian_agent.batch.result import Result, check_row_count
from bayesian_agent.batch.tables import Row, Table
from bayesian_agent.batch.workers import Workers
from bayesian_agent.modes.forage import findings, rows
from bayesian_agent.modes.forage.conditions import (
    Condition,
    agents_of,
    conditions_of,
    unswept_settings,
    world_of,
)
from bayesian_agent.modes.forage.figures import figures_of
from bayesian_agent.modes.forage.lane import AGENTS
from bayesian_agent.modes.forage.settings import ForageSettings
from bayesian_agent.modes.forage.study import Study
from bayesian_agent.modes.forage.trials import Measured
from bayesian_agent.modes.forage.worlds import WORLDS
from bayesian_agent.request import Request
from bayesian_agent.selectors import SELECTORS

_DIGITS = {
    **dict.fromkeys(("final_energy", "lifetime", "meals", "regret", "difference"), 1),
    **dict.fromkeys(("true_mean", "mean", "sd", "population", "optimism", "doubt"), 2),
    **dict.fromkeys(("survival", "survived", "coverage", "tasted"), 3),
    "energy": 2,
}


class _Rows(NamedTuple):
    """One condition's rows, each led by the swept values."""

    asked_for: list[Row]
    summary: list[Row]
    comparisons: list[Row]

    @classmethod
    def of(cls, condition: Condition, measured: Measured, agents: list[str], kind: str) -> "_Rows":
        def of_kind(kind: str) -> Iterator[Row]:
            for agent in agents:
                yield from rows.KINDS[kind](agent, condition.settings, measured)

        parts = (of_kind(kind), of_kind("summary"), rows.comparisons(agents, measured))
        return cls(*([condition.swept | row for row in part] for part in parts))


def run(request: Request, workers: Workers) -> Result:
    agents = agents_of(request, list(SELECTORS))
    conditions = conditions_of(request, list(agents.values()))
    check_row_count(len(agents) * sum(_row_count(request, each.settings) for each in conditions))
    study = Study(request, agents, conditions, workers)

    by_condition = [
        _Rows.of(condition, measured, list(agents), request.rows)
        for condition, measured in zip(conditions, study.measured, strict=True)
    ]
    results, summary, comparisons = (list(chain(*part)) for part in zip(*by_condition, strict=True))
    figure = findings.headline(conditions[0].settings, summary)
    if request.sweep:
        sentences = list(findings.about_sweep(summary, list(conditions[0].swept), figure))
    else:
        sentences = [" ".join(findings.about_agents(summary, comparisons, figure))]
    return Result(
        request,
        unswept_settings(request).model_dump(mode="json"),
        results,
        lambda: list(_tables(study, results, by_condition, figure)),
        list(filter(None, sentences)),
        figures_of(study, summary, figure),
        {"comparisons": comparisons},
    )


def _row_count(request: Request, settings: ForageSettings) -> int:
    regions = settings.regions_across * settings.regions_down if settings.spatial else 1
    return {
        "per-run": len(request.run_numbers(settings.runs)),
        "per-step": settings.steps,
        "beliefs": len(settings.kinds) * regions * 2,
    }.get(request.rows, 1)


def _tables(
    study: Study, results: list[Row], by_condition: list[_Rows], figure: str
) -> Iterator[Table]:
    request, swept = study.request, study.conditions[0].swept
    title = f"Forage in {study.where}, seed {request.seed}"
    title += "" if request.run is None else f", run {request.run}"
    digits = {name: places for name, places in _DIGITS.items() if name not in swept}
    table = partial(Table.of, digits=digits)
    yield table(title + ("" if request.rows == "per-run" else " (± is a 95% interval)"), results)
    if request.rows != "summary":
        return
    leads = []
    for _, theirs, pairs in by_condition:
        for first, second in pairwise(row["agent"] for row in findings.ranked(theirs, figure)):
            if lead := findings.lead_over(first, second, figure, pairs):
                leads.append({name: value for name, value in lead.items() if name != "figure"})
    if leads:
        yield table(f"Paired differences in {figure}: each agent and the next best", leads)


def listing(request: Request) -> list[Table]:
    settings = unswept_settings(request)
    described = [
        (name, "see below" if name == "foods" else value, about)
        for name, value, about in settings.described()
    ]
    return [
        Table("Agents", ("agent", "what it does"), list(AGENTS.items())),
        Table("Worlds", ("world", "what it is"), [(name, w.about) for name, w in WORLDS.items()]),
        Table(f"Settings in {world_of(request)}", ("setting", "value", "meaning"), described),
        Table.of("Foods", [food.model_dump() for food in settings.foods]),
    ]
