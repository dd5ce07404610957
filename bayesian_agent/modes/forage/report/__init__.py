"""The forager in batch: a request in, a Result out."""

from collections.abc import Iterator
from functools import partial

from bayesian_agent.modes.forage.conditions import (
    Condition,
    agents_of,
    conditions_of,
    unswept_settings,
    with_swept_maps,
    world_of,
)
from bayesian_agent.modes.forage.model.families import FAMILIES
from bayesian_agent.modes.forage.model.simulation import AGENTS
from bayesian_agent.modes.forage.presets import WORLDS
from bayesian_agent.modes.forage.report import findings, rows
from bayesian_agent.modes.forage.report.figures import figures_of
from bayesian_agent.modes.forage.report.study import Study
from bayesian_agent.modes.forage.settings import ForageSettings
from bayesian_agent.request import Request
from bayesian_agent.selectors import SELECTORS
from bayesian_agent.study.result import Result, check_row_count
from bayesian_agent.study.tables import Row, Table
from bayesian_agent.study.workers import Workers

_DIGITS = {
    **dict.fromkeys(("final_energy", "lifetime", "meals", "regret", "difference"), 1),
    **dict.fromkeys(("true_mean", "mean", "sd", "population", "optimism", "doubt"), 2),
    **dict.fromkeys(("survival", "survived", "coverage", "tasted"), 3),
    "energy": 2,
}


def run(request: Request, workers: Workers) -> Result:
    agents = agents_of(request, list(SELECTORS))
    conditions = conditions_of(request, list(agents.values()))
    check_row_count(len(agents) * sum(_row_count(request, each.settings) for each in conditions))
    study = Study(request, agents, conditions, workers)

    def by_condition(kind: str) -> list[list[Row]]:
        return [
            [row for agent in agents for row in rows.KINDS[kind](agent, each.settings, measured)]
            for each, measured in zip(conditions, study.measured, strict=True)
        ]

    summaries = by_condition("summary")
    pairs = [list(rows.comparisons(list(agents), measured)) for measured in study.measured]
    summary, swept = results, shown = _tidy(conditions, summaries)
    if request.rows != "summary":
        results, shown = _tidy(conditions, by_condition(request.rows))
    figure = findings.headline([each.settings for each in conditions], summary)
    if swept:
        sentences = list(findings.about_sweep(summary, swept, figure))
    else:
        sentences = [" ".join(findings.about_agents(summary, pairs[0], figure))]
    sentences += findings.about_absentees(list(agents), results)

    def tables() -> Iterator[Table]:
        title = f"Forage in {study.where}, seed {request.seed}"
        title += "" if request.run is None else f", run {request.run}"
        title += "" if request.rows == "per-run" else " (± is a 95% interval)"
        digits = {name: places for name, places in _DIGITS.items() if name not in shown}
        yield Table.of(title, results, digits)
        if request.rows != "summary":
            return
        leads, _ = _tidy(conditions, list(map(partial(findings.leads, figure), summaries, pairs)))
        if leads:
            title = f"Paired differences in {figure}: each agent and the next best"
            yield Table.of(title, leads, digits)

    return Result(
        with_swept_maps(request),
        unswept_settings(request).model_dump(mode="json"),
        results,
        lambda: list(tables()),
        list(filter(None, sentences)),
        figures_of(study, summary, swept, figure),
        {"comparisons": _tidy(conditions, pairs)[0]},
    )


def _tidy(conditions: list[Condition], theirs: list[list[Row]]) -> tuple[list[Row], list[str]]:
    """Every condition's rows, led by its swept values; and the names of those columns.

    A setting such as `energy` gets the column `swept_energy` where a result has its name.
    """
    pairs = [(each.swept, row) for each, own in zip(conditions, theirs, strict=True) for row in own]
    columns = [
        f"swept_{name}" if any(row.get(name, at[name]) != at[name] for at, row in pairs) else name
        for name in conditions[0].swept
    ]
    return [dict(zip(columns, at.values(), strict=True)) | row for at, row in pairs], columns


def _row_count(request: Request, settings: ForageSettings) -> int:
    return {
        "per-run": len(request.run_numbers(settings.runs)),
        "per-step": settings.steps,
        "beliefs": settings.beliefs_held,
    }.get(request.rows, 1)


def listing(request: Request) -> list[Table]:
    settings = unswept_settings(request)
    described = [
        (name, "see below" if name == "foods" else value, about)
        for name, value, about in settings.described()
    ]
    return [
        Table("Agents", ("agent", "what it does"), list(AGENTS.items())),
        Table("Beliefs", ("belief", "meals"), [(n, f.meal or "any") for n, f in FAMILIES.items()]),
        Table("Worlds", ("world", "what it is"), [(name, w.about) for name, w in WORLDS.items()]),
        Table(f"Settings in {world_of(request)}", ("setting", "value", "meaning"), described),
        Table.of("Foods", [food.model_dump() for food in settings.foods]),
    ]
