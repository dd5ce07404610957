"""Selectors: from a belief about each option to a choice.

A selector scores the options. The mode subtracts any cost, marks the options that are not on
offer with -inf, and hands that worth to `choose`. Arrays are (options, runs).
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from pydantic import Field

from bayesian_agent.arrays import Bools, Floats, Ints
from bayesian_agent.beliefs import Belief
from bayesian_agent.beliefs.categorical import log_total
from bayesian_agent.draws import Draws
from bayesian_agent.settings import Probability, Settings, Size

NOTHING = -1


@dataclass(frozen=True)
class Choice:
    """For each run, the option taken (or NOTHING), and whether a coin overruled the scores."""

    option: Ints
    explored: Bools


@dataclass(frozen=True, kw_only=True)
class Selector:
    """Greedy: trust the mean. With probability `epsilon`, take any option on offer instead."""

    epsilon: float = 0.0

    def score(self, belief: Belief, draws: Draws) -> Floats:
        """What each option is taken to be worth. `draws` has the belief's shape."""
        return belief.mean

    def choose(
        self, worth: Floats, draws: Draws, floor: float = -np.inf, tolerance: float = 0.0
    ) -> Choice:
        """The best option, or NOTHING if it is below `floor`. Within `tolerance` is a tie."""
        best = worth.max(axis=0, initial=-np.inf)
        bar, explored = self._bar(best - tolerance, draws, floor)
        return Choice(any_of(worth >= bar, draws), explored)

    def choose_listed(
        self, worth: Floats, run: Ints, option: Ints, draws: Draws, floor: float = -np.inf
    ) -> Choice:
        """`choose` where few options are on offer: a list, with each entry's run and option.

        The answer is each run's entry in the list.
        """
        best = np.full(len(draws), -np.inf)
        np.maximum.at(best, run, worth)
        bar, explored = self._bar(best, draws, floor)
        tied = (worth >= bar.take(run)).nonzero()[0]
        winners = tied[lottery(run[tied], draws[run[tied]].split(option[tied]), len(draws))]
        entry = np.full(len(draws), NOTHING)
        entry[run[winners]] = winners
        return Choice(entry, explored)

    def _bar(self, best: Floats, draws: Draws, floor: float) -> tuple[Floats, Bools]:
        """The least that a candidate must be worth. Exploring lowers it to just above -inf."""
        lowest = float(np.finfo(best.dtype).min)
        bar = np.maximum(best, max(floor, lowest))
        if not self.epsilon:
            return bar, np.zeros(len(bar), bool)
        explored = draws.uniform("explore") < self.epsilon
        return np.where(explored, lowest, bar), explored


@dataclass(frozen=True)
class Thompson(Selector):
    """Act as if one draw from the posterior were the truth."""

    def score(self, belief: Belief, draws: Draws) -> Floats:
        return belief.draw(draws)


@dataclass(frozen=True)
class UpperBound(Selector):
    """Act as if each option were as good as it plausibly could be."""

    c: float = 2.0

    def score(self, belief: Belief, draws: Draws) -> Floats:
        return belief.mean + self.c * belief.sd


@dataclass(frozen=True)
class Softmax(Selector):
    """Take an option with probability proportional to exp(alpha * mean)."""

    alpha: float = 1.0

    def score(self, belief: Belief, draws: Draws) -> Floats:
        """The largest of these follows the softmax exactly: the Gumbel-max trick."""
        return self.alpha * belief.mean - np.log(-np.log(draws.uniform("gumbel")))


def log_softmax(utility: Floats, alpha: float | Floats) -> Floats:
    """The log probability with which `Softmax` takes each option along the first axis."""
    advantage = alpha * (utility - utility.max(axis=0))
    return advantage - log_total(advantage)


def any_of(candidates: Bools, draws: Draws, purpose: str = "tie") -> Ints:
    """One of each run's candidates, all equally likely, or NOTHING where there is none."""
    small = np.min_scalar_type(len(candidates))
    numbers = np.arange(1, len(candidates) + 1, dtype=small)[:, None]
    flags = candidates.view(np.uint8)
    option = (flags * numbers).max(axis=0, initial=0).astype(np.intp) - 1
    count = flags.sum(axis=0, dtype=small)
    tied = (count > 1).nonzero()[0]
    if len(tied):
        # List the tied runs' candidates run by run, and take a random one from each stretch.
        ties = count[tied].astype(np.intp)
        everyone = np.flatnonzero(candidates.T[tied])
        picked = ties.cumsum() - 1 - draws[tied].below(ties, purpose)
        option[tied] = everyone[picked] % len(candidates)
    return option


def lottery(group: Ints, draws: Draws, groups: int) -> Bools:
    """Which entries win, when each draws a ticket and the highest in each group does."""
    if len(group) < 2:
        return np.ones(len(group), bool)
    return is_highest(draws.uniform("lottery"), group, groups)


def is_highest(values: Floats, group: Ints, groups: int) -> Bools:
    """Which of these positive values are the highest of their group."""
    highest = np.zeros(groups)
    np.maximum.at(highest, group, values)
    return values == highest.take(group)


class SelectorSettings(Settings):
    ucb_c: Size = Field(2.0, description="how many standard deviations of hope ucb adds")
    epsilon: Probability = Field(0.1, description="how often epsilon picks at random")


SELECTORS: dict[str, Callable[[SelectorSettings], Selector]] = {
    "thompson": lambda settings: Thompson(),
    "ucb": lambda settings: UpperBound(settings.ucb_c),
    "epsilon": lambda settings: Selector(epsilon=settings.epsilon),
    "greedy": lambda settings: Selector(),  # the plain mean
    "random": lambda settings: Selector(epsilon=1.0),  # always exploring
}
