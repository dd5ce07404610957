"""Simulated walkers: their likely paths, every run's path, or one walk with its reasons."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import partial

import numpy as np

from bayesian_agent.modes.restaurant.agents import Truth, read_truth
from bayesian_agent.modes.restaurant.conditions import Condition, Study, check_cost
from bayesian_agent.modes.restaurant.model.town import WORDS, Town
from bayesian_agent.modes.restaurant.model.walkers import (
    MOVES,
    RUNS_AT_ONCE,
    Policy,
    Route,
    one_walk,
    policy_for,
    walk,
)
from bayesian_agent.modes.restaurant.report import figures, findings
from bayesian_agent.modes.restaurant.scenario import read_town
from bayesian_agent.study.result import Result, check_row_count
from bayesian_agent.study.tables import Row, Table
from bayesian_agent.study.workers import Workers
from bayesian_agent.text import spelled

_LETTERS = np.array([*MOVES, ""])  # the last is for NOTHING, which is -1
_SHOWN = 8  # paths in a table, for each walker


def _result(request, settings, *rest):  # type: ignore[no-untyped-def]  # PORTING
    return Result(*rest, request=request, settings=settings)


@dataclass
class Outing:
    """One walker in one condition, and what its runs have come to so far."""

    condition: Condition
    town: Town
    truth: Truth
    routes: Sequence[Route] = ()
    endings: dict[str | None, float] = field(default_factory=dict)
    taken: Counter[str] = field(default_factory=Counter)
    rows: list[Row] = field(default_factory=list)


def report_walks(study: Study, workers: Workers) -> Result:
    request = study.request
    outings, tasks = [], []
    cost = row_count = 0
    for condition in study.conditions:
        town = read_town(condition.entries)
        runs = request.run_numbers(1 if request.rows == "per-step" else condition.runs)
        for agent in study.agents:
            outings.append(outing := Outing(condition, town, read_truth(condition.entries, agent)))
            tasks += [(outing, chunk) for chunk in workers.chunks(runs, RUNS_AT_ONCE)]
            check_cost(cost := cost + sum(town.outlooks) + len(runs) * town.total_time, condition)
            check_row_count(row_count := row_count + len(runs) * (request.rows == "per-run"))

    sent = [(each.town, each.truth, request.seed, runs, request.rows) for each, runs in tasks]
    for (routes, endings, taken, rows), (outing, _) in zip(
        workers.map(_simulate, sent), tasks, strict=True
    ):
        outing.routes, outing.endings = routes, endings
        outing.taken += taken
        outing.rows += rows
    for outing in outings:
        if request.rows == "summary":
            outing.rows = _route_rows(outing, len(request.run_numbers(outing.condition.runs)))

    draw = figures.swept_endings if study.swept else figures.likely_routes
    return _result(
        request,
        study.settings,
        [
            each.condition.columns | {"agent": each.truth.agent} | row
            for each in outings
            for row in each.rows
        ],
        partial(_tables, outings, request.rows),
        [_finding(each, labelled=len(study.conditions) > 1) for each in outings],
        {
            f"{name}-walkers": partial(draw, group)
            for name, group in study.by_scenario(outings).items()
        },
    )


def _simulate(
    task: tuple[Town, Truth, int, range, str],
) -> tuple[list[Route], dict[str | None, float], Counter[str], list[Row]]:
    """The exact figures, how many of these runs took each likely path, and their own rows."""
    town, truth, seed, runs, kind = task
    policy = policy_for(town, truth.traits)
    taken: Counter[str] = Counter()
    if kind == "per-step":
        return policy.likely_routes, policy.endings, taken, _step_rows(policy, seed, runs[0])
    paths, ends = np.full(len(runs), ""), np.zeros(len(runs), int)
    for step in walk(policy, seed, runs):
        paths, ends = np.strings.add(paths, _LETTERS[step.decision]), step.outcome
    rows = []
    if kind == "per-run":
        rows = [
            {"run": run, "moves": path, "ends_at": town.destination(policy.states[end])}
            for run, path, end in zip(runs, paths.tolist(), ends.tolist(), strict=True)
        ]
    else:
        every = Counter(paths.tolist())
        taken.update({route.moves: every[route.moves] for route in policy.likely_routes})
    return policy.likely_routes, policy.endings, taken, rows


def _route_rows(outing: Outing, runs: int) -> list[Row]:
    return [
        {
            "moves": route.moves,
            "ends_at": outing.town.destination(route.end),
            "probability": route.probability,
            "frequency": outing.taken[route.moves] / runs,
        }
        for route in outing.routes
    ]


def _step_rows(policy: Policy, seed: int, run: int) -> list[Row]:
    rows = []
    for state, move in one_walk(policy, seed, run):
        route, end = policy.intended(state)
        utilities = policy.utilities(state)
        rows.append(
            {"run": run, "step": state.elapsed + 1, "x": state.spot.x, "y": state.spot.y}
            | {
                "plan": "".join(move for _, move in route),
                "heading_for": policy.town.destination(end),
            }
            | {f"utility_{word}": utilities.get(letter) for letter, word in WORDS.items()}
            | {"move": move or None, "probability": policy.chances(state)[move]}
        )
    return rows


def _tables(outings: Sequence[Outing], kind: str) -> list[Table]:
    digits = {"probability": 4, "frequency": 4} | {f"utility_{word}": 3 for word in WORDS.values()}
    tables = []
    for each in outings:
        rows = each.rows[:_SHOWN] if kind == "summary" else each.rows
        more = f" (the likeliest {_SHOWN} paths)" if len(rows) < len(each.rows) else ""
        title = f"{each.truth.agent} in {each.condition.label}{more}"
        tables.append(Table.of(title, rows, digits) if rows else Table(title, ["no moves"], []))
    first = outings[0].condition
    walkers = [each.truth for each in outings if each.condition is first]
    if not first.swept:
        traits = [
            [name, *(spelled(walker.values[name]) for walker in walkers)]
            for name in walkers[0].values
            if name != "planner"
        ]
        header = ["trait", *(walker.agent for walker in walkers)]
        tables.insert(0, Table(f"The walkers in {first.name}", header, traits))
    return tables


def _finding(outing: Outing, labelled: bool) -> str:
    place, chance = max(outing.endings.items(), key=lambda ending: ending[1])
    where = "on the street, out of time," if place is None else f"at {place}"
    sentence = (
        f"The {outing.truth.agent} walker ends {where} with probability {findings.chance(chance)}."
    )
    return f"{outing.condition.label}: {sentence}" if labelled else sentence
