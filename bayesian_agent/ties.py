"""Sharing ties out fairly, for many runs at once. These are array mechanics: a first reading can
stop at `choice.py`."""

import numpy as np

from bayesian_agent.arrays import NOTHING, Bools, Floats, Ints, last_true
from bayesian_agent.draws import Draws


def any_of(candidates: Bools, draws: Draws) -> Ints:
    """One of each run's candidates, all equally likely, or NOTHING where there is none."""
    last = last_true(candidates)
    option = np.subtract(last, 1, dtype=np.intp)
    if np.count_nonzero(candidates) > np.count_nonzero(last):
        count = candidates.view(np.uint8).sum(axis=0, dtype=last.dtype)
        tied = (count > 1).nonzero()[0]
        # List the tied runs' candidates run by run, and take a random one from each stretch.
        ties = count[tied].astype(np.intp)
        everyone = candidates.T.take(tied, axis=0).ravel().nonzero()[0]
        picked = ties.cumsum() - 1 - draws[tied].below(ties, "tie")
        option[tied] = everyone[picked] - len(candidates) * np.arange(len(tied))
    return option


def any_listed(candidates: Ints, run: Ints, option: Ints, draws: Draws) -> Ints:
    """`any_of` for a list. `candidates` and the answer are places in `run` and `option`."""
    their_run = run.take(candidates)
    entry = np.full(len(draws), NOTHING)
    entry[their_run] = candidates
    rivals = candidates[np.bincount(their_run).take(their_run) > 1]
    if len(rivals):
        tickets = draws[run[rivals]].split(option[rivals])
        winners = rivals[lottery(run[rivals], tickets, len(draws))]
        entry[run[winners]] = winners
    return entry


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
