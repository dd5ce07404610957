"""Ranks that claim no more than the runs show."""

import numpy as np

from bayesian_agent.arrays import Bools, Floats
from bayesian_agent.study.statistics import Tally, margin_of_luck


def clearly_ahead(scores: Floats) -> Bools:
    """From (students, runs), whether [a, b] the 95% interval of a's lead on b is above 0.

    The lead is taken run by run, so that the luck which they share cancels.
    """
    ahead = np.zeros((len(scores), len(scores)), bool)
    for student, own in enumerate(scores):
        lead = Tally.of(own - scores[student:])
        if (ci := lead.ci) is not None:
            margin = margin_of_luck(ci, lead.count)
            ahead[student, student:] = lead.mean > margin
            ahead[student:, student] = -lead.mean > margin
    return ahead


def shared_ranks(ahead: Bools) -> list[int]:
    """For students in order, the best first: as in 1, 1, 3.

    A new rank starts only where everyone above is clearly ahead of everyone below. So two whom the
    runs cannot separate always share a rank.
    """
    ranks: list[int] = []
    for place in range(len(ahead)):
        ranks.append(place + 1 if ahead[:place, place:].all() else ranks[-1])
    return ranks
