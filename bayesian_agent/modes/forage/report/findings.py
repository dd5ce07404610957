"""What a table shows, in sentences computed from its figures."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from bayesian_agent.modes.forage.model.simulation import is_oracle
from bayesian_agent.modes.forage.settings import ForageSettings
from bayesian_agent.study.tables import Row, cell
from bayesian_agent.text import listed, spelled


def headline(every: Sequence[ForageSettings], rows: Sequence[Row]) -> str:
    """The figure by which to rank agents under these settings."""
    if not any(settings.grid for settings in every):
        return "regret"
    if all(row["survival"] < 0.05 for row in rows):
        return "lifetime"
    return "population" if all(settings.breeding for settings in every) else "final_energy"


def leads(figure: str, rows: Sequence[Row], comparisons: Sequence[Row]) -> list[Row]:
    """The paired difference between each agent and the next best."""
    both_ways = {}
    for row in comparisons:
        if row["figure"] == figure:
            both_ways[row["agent"], row["minus"]] = row["difference"], row["difference_ci"]
            both_ways[row["minus"], row["agent"]] = -row["difference"], row["difference_ci"]
    fields = ("agent", "minus", "difference", "difference_ci")
    return [
        dict(zip(fields, (*pair, *both_ways[pair]), strict=True))
        for pair in pairwise(row["agent"] for row in _ranked(rows, figure))
        if pair in both_ways
    ]


def about_agents(rows: Sequence[Row], comparisons: Sequence[Row], figure: str) -> Iterator[str]:
    if figure == "lifetime":
        yield "Few or none of these foragers survived, so compare how long they lasted."
    learners = [row for row in _ranked(rows, figure) if not is_oracle(row["agent"])]
    if not learners:
        return
    best, words = learners[0], figure.replace("_", " ")
    name, standing = best["agent"], f"{words} {_stated(best, figure)}"
    lead = next(iter(leads(figure, learners[:2], comparisons)), None)
    if not lead:
        yield f"{name} has {standing}."
    elif lead["difference_ci"] is None:
        yield f"{name} has {standing}, but one run cannot tell skill from luck."
    else:
        gap = cell(abs(lead["difference"]), 1, lead["difference_ci"])
        verdict = "beats" if abs(lead["difference"]) > lead["difference_ci"] else "is level with"
        yield (
            f"No agent that has to learn does better than {name}, with {standing}. It {verdict} "
            f"{lead['minus']}: on the same seeds they differ by {gap}."
        )
    if best["coverage"] is not None:
        yield f"Its 95% intervals hold the truth for {best['coverage']:.0%} of the foods tasted."


def about_sweep(rows: Sequence[Row], swept: Sequence[str], figure: str) -> Iterator[str]:
    def described(row: Row) -> str:
        where = ", ".join(f"{name}={spelled(row[name])}" for name in swept)
        return f"{where} ({_stated(row, figure)})"

    for agent in dict.fromkeys(row["agent"] for row in rows):
        theirs = _ranked([row for row in rows if row["agent"] == agent], figure)
        if len(theirs) < 2:
            continue
        best, worst, whose = theirs[0], theirs[-1], f"{agent}'s {figure.replace('_', ' ')}"
        widths = best[f"{figure}_ci"], worst[f"{figure}_ci"]
        if None not in widths and abs(best[figure] - worst[figure]) > sum(widths):
            yield f"{whose} is best at {described(best)} and worst at {described(worst)}."
        else:
            yield (
                f"{whose} runs from {_stated(worst, figure)} to {_stated(best, figure)}, "
                "but without a clear gap between their intervals."
            )


def about_absentees(agents: Sequence[str], rows: Sequence[Row]) -> Iterator[str]:
    present = {row["agent"] for row in rows}
    if absent := [agent for agent in agents if agent not in present]:
        yield f"There are no rows for {listed(absent)}: none had a seat, or none was left alive."


def _ranked(rows: Sequence[Row], figure: str) -> list[Row]:
    """Best first."""
    return sorted(rows, key=lambda row: row[figure], reverse=figure != "regret")


def _stated(row: Row, figure: str) -> str:
    return cell(row[figure], 1, row[f"{figure}_ci"])
