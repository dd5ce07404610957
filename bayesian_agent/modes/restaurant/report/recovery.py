"""Recovery: simulate a known walker, infer from its walks, and see what comes back."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import pairwise
from typing import Any

import numpy as np

from bayesian_agent.choice import NOTHING
from bayesian_agent.modes.restaurant.agents import Truth, read_truth
from bayesian_agent.modes.restaurant.conditions import Condition, Study, check_cost
from bayesian_agent.modes.restaurant.model.inference import Model, Posterior, infer
from bayesian_agent.modes.restaurant.model.likelihood import Counts
from bayesian_agent.modes.restaurant.model.town import Town, Turn
from bayesian_agent.modes.restaurant.model.walkers import MOVES, RUNS_AT_ONCE, policy_for, walk
from bayesian_agent.modes.restaurant.report import figures, findings
from bayesian_agent.modes.restaurant.report.observed import belief_rows
from bayesian_agent.modes.restaurant.scenario import read_model
from bayesian_agent.study.result import Result, check_row_count
from bayesian_agent.study.tables import Row, Table, cell
from bayesian_agent.study.workers import Workers
from bayesian_agent.text import counted, listed, spelled

SETTLED = 0.95
# To learn what more data could not settle, add this many walks in their exact proportions.
_MANY_MORE = 10**6


def _result(request, settings, *rest):  # type: ignore[no-untyped-def]  # PORTING
    return Result(*rest, request=request, settings=settings)


@dataclass
class Recovery:
    condition: Condition
    model: Model
    truth: Truth
    walks: Sequence[int]  # 0, 1, 2, 5, 10, ...: how many had been seen at each of `beliefs`
    beliefs: Sequence[Posterior] = field(default_factory=list)  # and last, after _MANY_MORE

    @property
    def answers(self) -> dict[str, Any]:
        return self.truth.answers(self.model)

    def on_truth(self, name: str) -> list[float]:
        """The probability that each of `beliefs` gives to a variable's true value."""
        is_true = [value == self.answers[name] for value in self.model.variables[name]]
        return [float(belief.marginals[name][is_true].sum()) for belief in self.beliefs]


def report_recovery(study: Study, workers: Workers) -> Result:
    request = study.request
    recoveries, tasks = [], []
    stages: list[list[Counter[Turn]]] = []
    cost = row_count = 0
    for condition in study.conditions:
        model, runs = read_model(condition.entries), request.run_numbers(condition.runs)
        walks = _checkpoints(len(runs))
        for agent in study.agents:
            recoveries.append(
                Recovery(condition, model, read_truth(condition.entries, agent), walks)
            )
            stages.append([Counter() for _ in walks[1:]])
            for counts, (start, stop) in zip(stages[-1], pairwise(walks), strict=True):
                chunks = workers.chunks(runs[start:stop], RUNS_AT_ONCE)
                tasks += [(recoveries[-1], counts, chunk) for chunk in chunks]
            check_cost(cost := cost + model.cost() + len(runs) * model.town.total_time, condition)
            check_row_count(row_count := row_count + model.row_count * len(walks))

    sent = [(each.model.town, each.truth, request.seed, runs) for each, _, runs in tasks]
    for more, (_, counts, _) in zip(workers.map(_count_turns, sent), tasks, strict=True):
        counts.update(more)
    problems = [
        # Sorted, so that the order of the sums does not depend on how the runs were chunked.
        (each.model, [*(dict(sorted(counts.items())) for counts in seen), _in_proportion(each)])
        for each, seen in zip(recoveries, stages, strict=True)
    ]
    for beliefs, recovery in zip(infer(problems, workers), recoveries, strict=True):
        recovery.beliefs = beliefs

    return _result(
        request,
        study.settings,
        [row for each in recoveries for row in _rows(each)],
        partial(_tables, recoveries),
        [
            (f"{each.truth.agent} in {each.condition.label}: " if recoveries[1:] else "")
            + " ".join(_sentences(each))
            for each in recoveries
        ],
        {
            f"{name}-recovery": partial(figures.recovery, group)
            for name, group in study.by_scenario(recoveries).items()
        },
    )


def _checkpoints(runs: int) -> list[int]:
    round_numbers = (digit * 10**power for power in range(8) for digit in (1, 2, 5))
    return [0, *(number for number in round_numbers if number < runs), runs]


def _count_turns(task: tuple[Town, Truth, int, range]) -> Counter[Turn]:
    town, truth, seed, runs = task
    policy = policy_for(town, truth.traits)
    counts: Counter[Turn] = Counter()
    for step in walk(policy, seed, runs):
        turns = (step.observation * len(MOVES) + step.decision)[step.decision != NOTHING]
        for turn, count in zip(*np.unique(turns, return_counts=True), strict=True):
            state, move = divmod(int(turn), len(MOVES))
            counts[policy.states[state], MOVES[move]] = int(count)
    return counts


def _in_proportion(recovery: Recovery) -> Counts:
    expected = policy_for(recovery.model.town, recovery.truth.traits).expected_turns
    return {turn: share * _MANY_MORE for turn, share in expected.items()}


def _rows(recovery: Recovery) -> Iterator[Row]:
    answers = recovery.answers
    for walks, belief in zip(recovery.walks, recovery.beliefs, strict=False):
        columns = recovery.condition.columns | {"agent": recovery.truth.agent, "walks": walks}
        for row in belief_rows(columns, recovery.model, recovery.beliefs[0], belief):
            answer = answers.get(row["variable"])
            yield row | {"is_truth": None if answer is None else row["value"] == answer}


def _tables(recoveries: Sequence[Recovery]) -> list[Table]:
    tables = []
    for each in recoveries:
        last = len(each.walks) - 1
        shown = [at for at, walks in enumerate(each.walks) if str(walks)[0] in "01" or at == last]
        cells = [
            [name, spelled(answer), *(cell(each.on_truth(name)[at], 3) for at in [*shown, -1])]
            for name, answer in each.answers.items()
        ]
        title = f"{each.truth.agent} in {each.condition.label}: P(true value) after so many walks"
        header = ["variable", "truth", *(f"{each.walks[at]:,}" for at in shown), "a million more"]
        tables.append(Table(title, header, cells))
    return tables


def _sentences(recovery: Recovery) -> Iterator[str]:
    model, answers = recovery.model, recovery.answers
    if ruled_out := recovery.truth.ruled_out(model.prior):
        yield (
            f"The prior rules out this walker's {findings.some(ruled_out)}, "
            "so the posterior can only find the walkers most like it."
        )
        return
    if not answers:
        yield "The prior leaves nothing to recover."
        return
    now = {name: recovery.on_truth(name)[-2] >= SETTLED for name in answers}
    eventually = {name: recovery.on_truth(name)[-1] >= SETTLED for name in answers}
    recovered = listed([name for name in answers if now[name]])
    yield (
        f"After {counted(recovery.walks[-1], 'walk')} the posterior puts {SETTLED:.0%} or "
        f"more on the truth for {recovered or 'no variable'}."
    )
    if slow := [name for name in answers if eventually[name] and not now[name]]:
        yield f"More walks would settle {listed(slow)}."
    confused = []
    for name in answers:
        if not eventually[name]:
            chances = recovery.beliefs[-1].marginals[name]
            pairs = zip(model.variables[name], chances, strict=True)
            rivals = [
                value
                for value, chance in pairs
                if chance > 0.01 / len(chances) and value != answers[name]
            ]
            confused.append(f"{name} {spelled(answers[name])} from {findings.some(rivals)}")
    if confused:
        yield f"Even a million more could not tell {'; nor '.join(confused)}."
