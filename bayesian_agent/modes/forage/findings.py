"""What a table shows, in sentences computed from its figures."""

from collections.abc import Iterator, Sequence

from bayesian_agent.batch.tables import Row, cell
from bayesian_agent.modes.forage.settings import ForageSettings
from bayesian_agent.text import spelled

ORACLES = ("oracle", "planner_oracle")


def headline(settings: ForageSettings, rows: Sequence[Row]) -> str:
    """The figure by which to rank agents in this world."""
    if not settings.grid:
        return "regret"
    if all(row["survival"] < 0.05 for row in rows):
        return "lifetime"
    return "population" if all("population" in row for row in rows) else "final_energy"


def ranked(rows: Sequence[Row], figure: str) -> list[Row]:
    """Best first."""
    known = [row for row in rows if row[figure] is not None]
    return sorted(known, key=lambda row: row[figure], reverse=figure != "regret")


def lead_over(first: str, second: str, figure: str, comparisons: Sequence[Row]) -> Row | None:
    """The paired difference `first - second`, whichever way round it was tallied."""
    for row in comparisons:
        if row["figure"] == figure and {row["agent"], row["minus"]} == {first, second}:
            sign = 1 if row["agent"] == first else -1
            return row | {"agent": first, "minus": second, "difference": sign * row["difference"]}
    return None


def _estimate(row: Row, figure: str) -> str:
    return cell(row[figure], 1, row[f"{figure}_ci"])


def about_agents(rows: Sequence[Row], comparisons: Sequence[Row], figure: str) -> Iterator[str]:
    if figure == "lifetime":
        yield "Hardly any forager survives here, so compare how long they last."
    learners = [row for row in ranked(rows, figure) if row["agent"] not in ORACLES]
    if not learners:
        return
    best, *rest = learners
    name, words = best["agent"], figure.replace("_", " ")
    lead = lead_over(name, rest[0]["agent"], figure, comparisons) if rest else None
    if not lead:
        yield f"{name} ends with {words} {_estimate(best, figure)}."
    elif lead["difference_ci"] is None:
        yield f"{name} did best on {words} in this run. One run cannot tell skill from luck."
    else:
        gap = cell(abs(lead["difference"]), 1, lead["difference_ci"])
        clear = abs(lead["difference"]) > lead["difference_ci"]
        verdict = "beats" if clear else "cannot be told apart from"
        yield (
            f"Of the agents that must learn, {name} does best on {words} "
            f"({_estimate(best, figure)}). It {verdict} {lead['minus']}, the next best: "
            f"on the same seeds they differ by {gap}."
        )
    if best["coverage"] is not None:
        yield f"Its 95% intervals hold the truth for {best['coverage']:.0%} of the foods tasted."


def about_sweep(rows: Sequence[Row], swept: Sequence[str], figure: str) -> Iterator[str]:
    def described(row: Row) -> str:
        where = ", ".join(f"{name}={spelled(row[name])}" for name in swept)
        return f"{where} ({_estimate(row, figure)})"

    for agent in dict.fromkeys(row["agent"] for row in rows):
        theirs = ranked([row for row in rows if row["agent"] == agent], figure)
        if len(theirs) < 2:
            continue
        best, worst, words = theirs[0], theirs[-1], figure.replace("_", " ")
        if best[figure] == worst[figure]:
            yield f"{agent}'s {words} is the same throughout ({_estimate(best, figure)})."
        else:
            yield f"{agent}'s {words} is best at {described(best)} and worst at {described(worst)}."
