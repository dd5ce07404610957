"""The tables that people read."""

from collections.abc import Iterator, Sequence

from bayesian_agent.modes.restaurant.model.town import WORDS
from bayesian_agent.modes.restaurant.report.measure import Analysis, Recovery, SimulatedWalker
from bayesian_agent.modes.restaurant.report.rows import (
    belief_rows,
    label,
    overview,
    simulation_rows,
    steps,
)
from bayesian_agent.study.tables import Table, cell
from bayesian_agent.text import some, spelled

_MOST_PATHS = 8  # for each walker


def analysis_tables(analyses: Sequence[Analysis], per_step: bool) -> Iterator[Table]:
    for each in analyses:
        seen = some(list(map(str, each.condition.settings.walks))) or "nothing"
        title = ": ".join(filter(None, [label(each.condition), each.condition.settings.title]))
        if each.model.variables:
            yield (_step_table if per_step else _belief_table)(each, f"{title}. Seen: {seen}")
        yield Table(f"{label(each.condition)}, overall", ["figure", "value"], list(_overall(each)))


def simulation_tables(simulations: Sequence[SimulatedWalker], kind: str) -> Iterator[Table]:
    first = simulations[0].condition
    if not first.swept:
        walkers = [each.walker for each in simulations if each.condition is first]
        names = [name for name in walkers[0].values if name != "planner"]
        traits = [[name, *(spelled(each.values[name]) for each in walkers)] for name in names]
        yield Table(f"The walkers in {first.preset.name}", ["trait", *first.agents], traits)
    digits = {"probability": 4, "frequency": 4} | {f"utility_{word}": 3 for word in WORDS.values()}
    for each in simulations:
        rows = simulation_rows(each, kind)
        title = f"{each.walker.agent} in {label(each.condition)}"
        if kind == "summary" and len(rows) > _MOST_PATHS:
            rows, title = rows[:_MOST_PATHS], f"{title} (the likeliest {_MOST_PATHS} paths)"
        yield Table.of(title, rows, digits) if rows else Table(title, ["no moves"], [])


def recovery_table(each: Recovery) -> Table:
    last = len(each.walks) - 1
    shown = [at for at, walks in enumerate(each.walks) if str(walks)[0] in "01" or at == last]
    cells = [
        [name, spelled(answer), *(cell(each.on_truth(name)[at], 3) for at in [*shown, -1])]
        for name, answer in each.answers.items()
    ]
    title = f"{each.walker.agent} in {label(each.condition)}: P(true value) after so many walks"
    header = ["variable", "truth", *(f"{each.walks[at]:,}" for at in shown), "a million more"]
    return Table(title, header, cells)


def _belief_table(analysis: Analysis, title: str) -> Table:
    cells, previous = [], None
    for row in belief_rows({}, analysis, analysis.beliefs[-1]):
        name, value, prior, posterior = row.values()
        chances = cell(prior, 3), cell(posterior, 3), "#" * round(20 * posterior)
        cells.append([name * (name != previous), spelled(value), *chances])
        previous = name
    return Table(title, ["variable", "value", "prior", "posterior", "bar"], cells)


def _step_table(analysis: Analysis, title: str) -> Table:
    """A column a move where they fit across a terminal, and otherwise a row a move."""
    seen = steps(analysis)
    pairs = zip(seen, analysis.beliefs, strict=True)
    by_step = [belief_rows(step, analysis, belief) for step, belief in pairs]
    if len(seen) > 11 or len(set(map(len, by_step))) > 1:
        rows = [row for rows in by_step for row in rows]
        return Table.of(title, rows, {"prior": 3, "posterior": 3})
    headings = ["prior", *(f"{step['step']} {step['move']}" for step in seen[1:])]
    cells = [
        [rows[0]["variable"], spelled(rows[0]["value"]), *(cell(r["posterior"], 3) for r in rows)]
        for rows in zip(*by_step, strict=True)
    ]
    return Table(title, ["variable", "value", *headings], cells)


def _overall(analysis: Analysis) -> Iterator[tuple[str, str]]:
    figures = overview(analysis)
    yield "hypotheses", f"{figures['hypotheses']:,}"
    yield "log evidence", cell(figures["log_evidence"], 3)
    for name, chance in (figures["explanations"] or {}).items():
        yield f"P(explained by {name})", cell(chance, 3)
    yield "P(most probable hypothesis)", f"{figures['most_probable_posterior']:.3g}"
    for name in analysis.model.prior.varying:
        yield f"  its {name}", spelled(figures["most_probable"][name])
    yield "  others that tie with it", f"{figures['ties']:,}"
