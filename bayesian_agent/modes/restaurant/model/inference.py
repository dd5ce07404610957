"""Exact inference: weigh every hypothesis by Bayes' rule, and add up the answers.

Millions of hypotheses do not fit in memory together, so each block of them is weighed alone,
and `pooled` joins the blocks by the law of total probability.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from bayesian_agent.arrays import Floats
from bayesian_agent.beliefs.categorical import Categorical
from bayesian_agent.modes.restaurant.model.likelihood import (
    EXPLANATIONS,
    TASTE,
    TIE,
    Counts,
    Fork,
    Likelihood,
)
from bayesian_agent.modes.restaurant.model.planner import OnProgress
from bayesian_agent.modes.restaurant.model.prior import Block, Prior
from bayesian_agent.modes.restaurant.model.summaries import Summary
from bayesian_agent.modes.restaurant.model.town import Town

_BLOCK = 2**17  # hypotheses: enough to hide Python's overhead
_NUMBERS_AT_ONCE = 4 * 10**7  # so that a block in a large town still fits in memory


@dataclass(frozen=True)
class Model:
    town: Town
    prior: Prior
    summaries: Mapping[str, Summary]

    @cached_property
    def variables(self) -> dict[str, tuple[Any, ...]]:
        """What is reported: each parameter that varies and each summary, with its values."""
        varying = {name: self.prior.parameters[name].values for name in self.prior.varying}
        return varying | {name: summary.values for name, summary in self.summaries.items()}

    @property
    def row_count(self) -> int:
        return sum(map(len, self.variables.values()))

    def explanations(self, belief: "Posterior") -> dict[str, float]:
        """Each one's probability. Ignorance is on offer only where something is uncertain."""
        chances = dict(zip(EXPLANATIONS, belief.explanations.tolist(), strict=True))
        if not self.town.uncertain:
            del chances["ignorance"]
        return chances

    def cost(self, stages: Sequence[Counts] = ()) -> int:
        """States x delays x hypotheses, and a little for each turn seen and each report."""
        reports = sum(len(counts) + len(self.variables) for counts in stages)
        plans = sum(self.town.plan_sizes)
        if self.town.uncertain:  # each day is planned again, as if the walker knew what was open
            days = {closed for counts in stages for closed, _, _ in counts}
            plans += max(len(days), 1) * sum(self.town.fully_known.plan_sizes)
        return (plans + reports) * self.prior.size

    def forks(self, stages: Sequence[Counts]) -> set[Fork]:
        visited = {(closed, state) for counts in stages for closed, state, _ in counts}
        return {(closed, state) for closed, state in visited if len(self.town.moves(state)) > 1}

    def blocks(self, forks: int) -> list[Block]:
        """The cuts depend on the problem alone, so no number of workers can change a digit."""
        numbers_each = 2 * max(self.town.plan_sizes) + 12 * forks + len(self.variables)
        return list(self.prior.blocks(max(1, min(_BLOCK, _NUMBERS_AT_ONCE // numbers_each))))


class Leader(NamedTuple):
    """Some hypotheses of one block that have the same prior * likelihood."""

    first: tuple[int, ...]  # the index of each parameter's value, in the first of them
    how_many: int
    log_weight: float


@dataclass(frozen=True)
class Posterior:
    """What is reported of a belief about the walker."""

    log_evidence: float
    marginals: Mapping[str, Floats]  # the probability of each value of each variable
    explanations: Floats  # the probability of each of EXPLANATIONS
    leaders: tuple[Leader, ...] = ()  # all that tie for most probable, after the last stage


class Observer:
    """Sees the moves, and keeps a belief about one block of hypotheses."""

    def __init__(self, model: Model, block: Block, likelihood: Likelihood) -> None:
        self.model, self.block, self.likelihood = model, block, likelihood
        self.belief = Categorical(block.log_prior())
        self.explanation: Any = TASTE
        answers = {name: block.index(name) for name in model.prior.varying}
        for name, summary in model.summaries.items():
            answers[name] = np.searchsorted(summary.values, summary.answer(block.traits))
        self.answers = {name: block.flat(index) for name, index in answers.items()}

    def see(self, counts: Counts) -> None:
        """Given the walker, moves are independent, so their log probabilities add."""
        log_likelihood: Any = 0.0
        for seen, count in counts.items():
            if seen in self.likelihood.explanation:
                log_likelihood = log_likelihood + count * self.likelihood.log_probability[seen[1:]]
                self.explanation = np.maximum(self.explanation, self.likelihood.explanation[seen])
        self.belief = self.belief.update(self.block.flat(log_likelihood))

    def posterior(self) -> Posterior:
        log_evidence = float(self.belief.log_evidence)
        probabilities = self.belief.probabilities

        def shares(answers: Any, values: Sequence[Any]) -> Floats:
            return _normalised(np.bincount(answers, probabilities, len(values)))

        return Posterior(
            log_evidence,
            {name: shares(self.answers[name], each) for name, each in self.model.variables.items()},
            shares(self.block.flat(self.explanation), EXPLANATIONS),
        )

    def leaders(self) -> tuple[Leader, ...]:
        log_weight = self.belief.log_weight
        near = np.flatnonzero(log_weight >= log_weight.max() - TIE)
        levels, firsts, counts = np.unique(log_weight[near], return_index=True, return_counts=True)
        return tuple(
            Leader(self.block.hypothesis(int(near[first])), int(count), float(level))
            for level, first, count in zip(levels, firsts, counts, strict=True)
        )


def weigh(
    model: Model, stages: Sequence[Counts], progress: OnProgress, block: Block
) -> list[Posterior]:
    """A block's prior, and then its posterior as each stage of the data is added."""
    observer = Observer(
        model, block, Likelihood.at(model.forks(stages), model.town, block, progress)
    )
    beliefs = []
    for counts in stages:
        beliefs.append(observer.posterior())
        observer.see(counts)
    return [*beliefs, replace(observer.posterior(), leaders=observer.leaders())]


def pooled(a: Posterior, b: Posterior) -> Posterior:
    """P(value | data) = the sum over blocks of P(block | data) * P(value | block, data)."""
    blocks = Categorical(np.array([a.log_evidence, b.log_evidence]))
    share_of_a, share_of_b = blocks.probabilities

    def mixed(in_a: Floats, in_b: Floats) -> Floats:
        return _normalised(share_of_a * in_a + share_of_b * in_b)

    leaders = a.leaders + b.leaders
    top = max((leader.log_weight for leader in leaders), default=0.0)
    return Posterior(
        float(blocks.log_evidence),
        {name: mixed(a.marginals[name], b.marginals[name]) for name in a.marginals},
        mixed(a.explanations, b.explanations),
        tuple(leader for leader in leaders if leader.log_weight >= top - TIE),
    )


def _normalised(weights: Any) -> Floats:
    """So that rounding never leaves a certainty above or below 1."""
    return weights / weights.sum()
