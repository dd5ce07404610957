"""What if: the same moves, weighed from a prior that leans another way on one variable."""

import math

import numpy as np

from bayesian_agent.modes.restaurant.model.inference import Posterior
from bayesian_agent.modes.restaurant.model.likelihood import Counts
from bayesian_agent.modes.restaurant.screen.frames import Setup, belief_of


def leaning(
    setup: Setup, choices: Counts, variable: str, doublings: int
) -> tuple[Posterior, Posterior]:
    """A prior and its posterior. The odds on the highest value against the lowest are doubled
    so many times, and the values between them move in proportion to their rank.
    """
    ranks = np.argsort(np.argsort(setup.model.variables[variable]))
    log_factor = doublings * math.log(2) * ranks / max(len(ranks) - 1, 1)
    observers = setup.observers()
    for observer in observers:
        observer.belief = observer.belief.update(log_factor[observer.answers[variable]])
    prior = belief_of(observers)
    for observer in observers:
        observer.see(choices)
    return prior, belief_of(observers)
