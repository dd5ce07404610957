"""The rows of each kind of batch, and the overview of an analysis that JSON holds beside them."""

import math
from collections.abc import Iterator
from typing import Any

from bayesian_agent.modes.restaurant.model.inference import Posterior
from bayesian_agent.modes.restaurant.report.measure import Analysis, Recovery, SimulatedWalker
from bayesian_agent.study.mode import Condition
from bayesian_agent.study.tables import Row


def columns(condition: Condition[Any]) -> Row:
    """What each of its rows begins with."""
    return {"scenario": condition.preset.name, **condition.swept}


def label(condition: Condition[Any]) -> str:
    return ", ".join([condition.preset.name, *condition.assignments])


def belief_rows(lead: Row, inferred: Analysis | Recovery, posterior: Posterior) -> list[Row]:
    """A row for each value of each variable, but for summaries' answers that nobody gives."""
    model, prior = inferred.model, inferred.beliefs[0]
    return [
        {**lead, "variable": name, "value": value, "prior": before, "posterior": after}
        for name, values in model.variables.items()
        for value, before, after in zip(
            values, prior.marginals[name].tolist(), posterior.marginals[name].tolist(), strict=True
        )
        if before or after or name not in model.summaries
    ]


def steps(analysis: Analysis) -> list[Row]:
    """What was seen before each of its beliefs, when a stage is one move."""
    walks = [each.walk for each in analysis.condition.settings.walks]
    paths = (walk.moves for walk in walks for _ in range(walk.times))
    moves = [(number, move) for number, path in enumerate(paths, 1) for move in path]
    seen = enumerate([(None, None), *moves])
    return [{"step": step, "walk": walk, "move": move} for step, (walk, move) in seen]


def analysis_rows(analysis: Analysis, per_step: bool) -> Iterator[Row]:
    leads = steps(analysis) if per_step else [{}]
    for lead, belief in zip(leads, analysis.beliefs[-len(leads) :], strict=True):
        yield from belief_rows(columns(analysis.condition) | lead, analysis, belief)


def overview(analysis: Analysis) -> Row:
    last, prior = analysis.beliefs[-1], analysis.model.prior
    first, _, log_weight = min(last.leaders)
    parameters = zip(prior.parameters.items(), first, strict=True)
    explanations = analysis.model.explanations(last)
    return columns(analysis.condition) | {
        "hypotheses": prior.size,
        # Rounding must not make the walks seem more than certain.
        "log_evidence": min(last.log_evidence, 0.0) if analysis.saw_a_choice else 0.0,
        "most_probable": {name: each.values[index] for (name, each), index in parameters},
        "most_probable_posterior": math.exp(min(log_weight - last.log_evidence, 0.0)),
        "ties": sum(leader.how_many for leader in last.leaders) - 1,
        "explanations": explanations if analysis.saw_a_choice else None,
    }


def simulation_rows(simulation: SimulatedWalker, kind: str) -> list[Row]:
    condition, _, runs = simulation
    if kind != "summary":
        return runs.rows
    return [
        {
            "moves": route.moves,
            "ends_at": condition.settings.town.destination(route.end),
            "probability": route.probability,
            "frequency": runs.taken[route.moves] / len(condition.runs),
        }
        for route in runs.routes
    ]


def recovery_rows(recovery: Recovery) -> Iterator[Row]:
    for walks, belief in zip(recovery.walks, recovery.beliefs, strict=False):
        lead = columns(recovery.condition) | {"agent": recovery.walker.agent, "walks": walks}
        for row in belief_rows(lead, recovery, belief):
            answer = recovery.answers.get(row["variable"])
            yield row | {"is_truth": None if answer is None else row["value"] == answer}
