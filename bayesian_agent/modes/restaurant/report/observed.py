"""Observed walks: the prior beside the posterior, at the end or after each move."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

from bayesian_agent.modes.restaurant.conditions import Condition, Study, check_cost
from bayesian_agent.modes.restaurant.model.inference import Model, Posterior, infer
from bayesian_agent.modes.restaurant.model.likelihood import EXPLANATIONS, Counts
from bayesian_agent.modes.restaurant.report import figures, findings
from bayesian_agent.modes.restaurant.scenario import (
    Observed,
    read_model,
    read_observed,
    turn_counts,
)
from bayesian_agent.study.result import Drawing, Result, check_row_count
from bayesian_agent.study.tables import Row, Table, cell
from bayesian_agent.study.workers import Workers
from bayesian_agent.text import spelled

MOST_STEPS = 10_000


def _result(request, settings, *rest):  # type: ignore[no-untyped-def]  # PORTING
    return Result(*rest, request=request, settings=settings)


@dataclass(frozen=True)
class Analysis:
    condition: Condition
    model: Model
    walks: Sequence[Observed]
    beliefs: Sequence[Posterior]  # the prior, and the posterior after each stage

    @property
    def saw_a_choice(self) -> bool:
        return bool(self.model.forks([turn_counts(self.walks)]))

    def steps(self) -> list[Row]:
        """What was seen before each of `beliefs`, when a stage is one move."""
        paths = (walk.moves for walk in self.walks if walk.moves for _ in range(walk.times))
        moves = [(number, move) for number, path in enumerate(paths, 1) for move in path]
        seen = enumerate([(None, None), *moves])
        return [{"step": step, "walk": walk, "move": move} for step, (walk, move) in seen]

    def overview(self) -> Row:
        last = self.beliefs[-1]
        first, _, log_weight = min(last.leaders)
        parameters = zip(self.model.prior.parameters.items(), first, strict=True)
        explanations = dict(zip(EXPLANATIONS, last.explanations.tolist(), strict=True))
        return self.condition.columns | {
            "hypotheses": self.model.prior.size,
            # Rounding must not make the walks seem more than certain.
            "log_evidence": min(last.log_evidence, 0.0) if self.saw_a_choice else 0.0,
            "most_probable": {name: each.values[index] for (name, each), index in parameters},
            "most_probable_posterior": math.exp(min(log_weight - last.log_evidence, 0.0)),
            "ties": sum(leader.how_many for leader in last.leaders) - 1,
            "explanations": explanations if self.saw_a_choice else None,
        }

    def sentences(self) -> list[str]:
        if not self.saw_a_choice:
            return [findings.NO_CHOICE]
        prior, posterior = self.beliefs[0], self.beliefs[-1]
        return [
            findings.verdict(posterior.explanations),
            *findings.about_discounting(self.model, prior, posterior),
        ]


def report_inference(study: Study, workers: Workers) -> Result:
    per_step = study.request.rows == "per-step"
    models, observed, stages = [], [], []
    cost = row_count = 0
    for condition in study.conditions:
        models.append(model := read_model(condition.entries))
        observed.append(walks := read_observed(condition.entries["moves"], model.town))
        stages.append(_move_by_move(condition, walks) if per_step else [turn_counts(walks)])
        check_cost(cost := cost + model.cost(stages[-1]), condition)
        check_row_count(row_count := row_count + model.row_count * len(stages[-1]))
    beliefs = list(infer(list(zip(models, stages, strict=True)), workers))
    analyses = list(map(Analysis, study.conditions, models, observed, beliefs))

    rows = []
    for each in analyses:
        reported = (
            zip(each.steps(), each.beliefs, strict=True) if per_step else [({}, each.beliefs[-1])]
        )
        for step, belief in reported:
            rows += belief_rows(each.condition.columns | step, each.model, each.beliefs[0], belief)
    return _result(
        study.request,
        study.settings,
        rows,
        partial(_tables, analyses, per_step),
        [
            (f"{each.condition.label}: " if analyses[1:] else "") + " ".join(each.sentences())
            for each in analyses
        ],
        _figures(study, analyses, per_step),
        {"scenarios": [each.overview() for each in analyses]},
    )


def belief_rows(columns: Row, model: Model, prior: Posterior, posterior: Posterior) -> list[Row]:
    """A row for each value of each variable, but for summaries' answers that nobody gives."""
    return [
        {**columns, "variable": name, "value": value, "prior": before, "posterior": after}
        for name, values in model.variables.items()
        for value, before, after in zip(
            values, prior.marginals[name].tolist(), posterior.marginals[name].tolist(), strict=True
        )
        if before or after or name not in model.summaries
    ]


def _move_by_move(condition: Condition, walks: Sequence[Observed]) -> list[Counts]:
    count = sum(len(walk.moves) * walk.times for walk in walks)
    if count > MOST_STEPS:
        condition.entries["moves"].refuse(
            f"--per-step follows up to {MOST_STEPS:,} moves, and these walks have {count:,}"
        )
    turns = (turn for walk in walks if walk.moves for turn in walk.turns * walk.times)
    return [{(state, move): 1} for state, move in turns if move]


def _tables(analyses: Sequence[Analysis], per_step: bool) -> list[Table]:
    tables = []
    for each in analyses:
        seen = findings.some([str(walk) for walk in each.walks if walk.moves]) or "nothing"
        title = ": ".join(filter(None, [each.condition.label, each.condition.title]))
        if each.model.variables:
            tables.append(
                (_step_table if per_step else _belief_table)(each, f"{title}. Seen: {seen}")
            )
        tables.append(_overview_table(each))
    return tables


def _belief_table(analysis: Analysis, title: str) -> Table:
    rows = belief_rows({}, analysis.model, analysis.beliefs[0], analysis.beliefs[-1])
    cells = [
        [
            row["variable"]
            if not number or rows[number - 1]["variable"] != row["variable"]
            else "",
            spelled(row["value"]),
            cell(row["prior"], 3),
            cell(row["posterior"], 3),
            "#" * round(20 * row["posterior"]),
        ]
        for number, row in enumerate(rows)
    ]
    return Table(title, ["variable", "value", "prior", "posterior", "bar"], cells)


def _step_table(analysis: Analysis, title: str) -> Table:
    """A column a move where they fit across a terminal, and otherwise a row a move."""
    steps = analysis.steps()
    by_step = [
        belief_rows(step, analysis.model, analysis.beliefs[0], belief)
        for step, belief in zip(steps, analysis.beliefs, strict=True)
    ]
    if len(steps) > 11 or len(set(map(len, by_step))) > 1:
        rows = [row for rows in by_step for row in rows]
        return Table.of(title, rows, {"prior": 3, "posterior": 3})
    headings = ["prior", *(f"{step['step']} {step['move']}" for step in steps[1:])]
    cells = [
        [
            rows[0]["variable"],
            spelled(rows[0]["value"]),
            *(cell(row["posterior"], 3) for row in rows),
        ]
        for rows in zip(*by_step, strict=True)
    ]
    return Table(title, ["variable", "value", *headings], cells)


def _overview_table(analysis: Analysis) -> Table:
    overview = analysis.overview()

    def lines() -> Iterator[tuple[str, Any]]:
        yield "hypotheses", f"{overview['hypotheses']:,}"
        yield "log evidence", cell(overview["log_evidence"], 3)
        for name, chance in (overview["explanations"] or {}).items():
            yield f"P(explained by {name})", cell(chance, 3)
        yield "P(most probable hypothesis)", f"{overview['most_probable_posterior']:.3g}"
        for name in analysis.model.prior.varying:
            yield f"  its {name}", spelled(overview["most_probable"][name])
        yield "  others that tie with it", f"{overview['ties']:,}"

    return Table(f"{analysis.condition.label}, overall", ["figure", "value"], list(lines()))


def _figures(study: Study, analyses: Sequence[Analysis], per_step: bool) -> dict[str, Drawing]:
    groups = study.by_scenario(analyses).items()
    if study.swept:
        return {f"{name}-sweep": partial(figures.swept_beliefs, group) for name, group in groups}
    draw = figures.beliefs_by_move if per_step else figures.prior_and_posterior
    return {name: partial(draw, analysis) for name, (analysis,) in groups}
