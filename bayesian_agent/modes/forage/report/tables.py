"""The tables for people."""

from collections.abc import Iterator

from bayesian_agent.modes.forage.model.agent.strategies import baseline
from bayesian_agent.modes.forage.report.measure import Measurements
from bayesian_agent.study.tables import Row, Table, fields_of

# The fewest decimals. A column of small figures gets more.
_DIGITS = {
    **dict.fromkeys(("final_energy", "lifetime", "meals", "regret", "difference"), 1),
    **dict.fromkeys(("true_mean", "mean", "sd", "population", "optimism", "doubt", "energy"), 2),
    "reward": 2,
    **dict.fromkeys(("survival", "survived", "coverage", "tasted", "best_rate"), 3),
}


def tables(
    measurements: Measurements, rows: list[Row], leads: list[Row], metric: str
) -> Iterator[Table]:
    request, first = measurements.study.request, measurements.study.conditions[0]
    title = f"Forage in {measurements.where}" + f", seed {request.seed}" * (
        "seed" not in first.swept
    )
    title += "" if request.run is None else f", run {request.run}"
    title += "" if request.rows in ("per-run", "choices") else " (± and [ ] are 95% intervals)"
    swept = measurements.study.swept_columns(rows)
    digits = {name: places for name, places in _DIGITS.items() if name not in swept}
    digits |= {name: 2 for name in fields_of(rows) if name.startswith(("mean[", "sd["))}
    against = {name: baseline(strategy) for name, strategy in first.agents.items()}
    if len(set(against.values())) > 1 and any(row.get("regret") is not None for row in rows):
        title += ". The baselines of regret differ, so compare energy"
        rows = [row | {"regret_baseline": against[row["agent"]]} for row in rows]
    yield Table.of(title, rows, digits)
    if leads and request.rows == "summary":
        title = f"Paired differences in {metric}: each agent and the next best"
        yield Table.of(title, leads, digits)
