"""The rows of a result, from the tallies of one condition."""

import math
from collections.abc import Iterator
from itertools import combinations

import numpy as np

from bayesian_agent.arrays import Floats
from bayesian_agent.modes.forage.model.nature import CONTEXT_NAMES
from bayesian_agent.modes.forage.report.measure import Measured
from bayesian_agent.modes.forage.settings import ForageSettings
from bayesian_agent.study.statistics import Tally, number, wilson, wilson_ci
from bayesian_agent.study.tables import Row


def _estimate(name: str, tally: Tally | None) -> Row:
    return {name: tally and number(tally.mean), f"{name}_ci": tally and number(tally.ci)}


def _ratio(part: Floats, whole: Floats) -> float | None:
    return float(part / whole) if whole else None


def _is_yes_or_no(settings: ForageSettings) -> bool:
    """Whether a run's survival is 0 or 1, and not a share of several foragers."""
    return settings.seats == 1 or settings.breeding


def summary(agent: str, settings: ForageSettings, measured: Measured) -> Iterator[Row]:
    if not (final := measured.section("final", agent)):
        return
    runs = final["survival"].count
    row = {"agent": agent, "runs": runs}
    for name in ("final_energy", "survival", "lifetime"):
        row |= _estimate(name, final[name])
    if _is_yes_or_no(settings):
        row["survival_ci"] = wilson_ci(float(final["survival"].mean), runs)
    row["meals"] = number(final["meals"].mean)
    row |= _estimate("regret", final.get("regret"))
    row["coverage"] = _ratio(final["covered"].total, final["tasted"].total)
    if settings.breeding:
        living = final["population"].total
        row |= _estimate("population", final["population"])
        row["optimism"] = _ratio(final["optimism"].total, living)
        row["doubt"] = math.exp(final["log_doubt"].total / living) if living else None
    yield row


def per_run(agent: str, settings: ForageSettings, measured: Measured) -> Iterator[Row]:
    alone = settings.seats == 1
    kinds = {
        "run": int,
        "final_energy": float,
        "survived": bool if _is_yes_or_no(settings) else float,
    }
    kinds |= dict.fromkeys(("lifetime", "meals"), int if alone else float)
    kinds |= {"regret": float, "population": int}
    for chunk in measured.per_run[agent]:
        chunk = chunk | {"survived": chunk["survival"]}
        columns = {
            name: chunk[name].astype(kind).tolist() for name, kind in kinds.items() if name in chunk
        }
        for values in zip(*columns.values(), strict=True):
            yield {"agent": agent, **dict(zip(columns, values, strict=True))}


def per_step(agent: str, settings: ForageSettings, measured: Measured) -> Iterator[Row]:
    if not (curves := measured.section("curve", agent)):
        return
    columns = {}
    for name in dict.fromkeys(("energy", "survival", "regret", *curves)):
        mean, ci = (curves[name].mean, curves[name].ci) if name in curves else (None, None)
        if name == "survival" and ci is not None and _is_yes_or_no(settings):
            ci = np.ptp(wilson(mean, curves[name].count), axis=0) / 2
        for key, values in ((name, mean), (f"{name}_ci", ci)):
            columns[key] = [None] * settings.steps if values is None else values.tolist()
    for step, figures in enumerate(zip(*columns.values(), strict=True), 1):
        yield {"agent": agent, "step": step, **dict(zip(columns, figures, strict=True))}


def beliefs(agent: str, settings: ForageSettings, measured: Measured) -> Iterator[Row]:
    if not (tallies := measured.section("belief", agent)):
        return
    means = {name: tally.mean for name, tally in tallies.items()}
    foods, ci = settings.kinds, tallies["mean"].ci
    for at in np.ndindex(means["mean"].shape):
        context, region, kind = at
        row: Row = {"agent": agent, "food": foods[kind].name}
        if settings.contextual:
            row["context"] = CONTEXT_NAMES[settings.context][context]
        if settings.spatial:
            row["region"] = region
        yield row | {
            "true_mean": float(means["true_mean"][at]),
            "mean": float(means["mean"][at]),
            "mean_ci": None if ci is None else float(ci[at]),
            **{name: float(means[name][at]) for name in ("sd", "meals", "tasted")},
            "coverage": _ratio(means["covered"][at], means["tasted"][at]),
        }


def comparisons(agents: list[str], measured: Measured) -> Iterator[Row]:
    """Each pair's differences, run by run: the luck of the board that they share cancels."""
    for first, second in combinations(agents, 2):
        for figure, tally in measured.section("pair", first, second).items():
            yield {"agent": first, "minus": second, "figure": figure} | _estimate(
                "difference", tally
            )


KINDS = {"summary": summary, "per-run": per_run, "per-step": per_step, "beliefs": beliefs}
