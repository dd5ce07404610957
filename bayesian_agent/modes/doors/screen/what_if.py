"""The same hints under another prior."""

from dataclasses import replace
from functools import lru_cache

import numpy as np

from bayesian_agent.beliefs import Categorical
from bayesian_agent.modes.doors.model.agents import Bayesian
from bayesian_agent.modes.doors.model.inference import Model
from bayesian_agent.modes.doors.screen.frames import Pair

_PRIORS = (0, 0.01, 0.05, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 0.95, 0.99, 1)


def other_prior(real: float, steps: int) -> float:
    """So many round values above or below the real one."""
    priors = sorted({real, *_PRIORS})
    return priors[min(max(priors.index(real) + steps, 0), len(priors) - 1)]


def beliefs_from(prior_left: float, rule: Bayesian, said: bytes, first_sensor: int) -> list[Pair]:
    """Before any hint, and after each."""
    return _beliefs(replace(rule.model, prior_left=prior_left), said, first_sensor * rule.told)


@lru_cache(maxsize=8)
def _beliefs(model: Model, said: bytes, first_turn: int) -> list[Pair]:
    beliefs = model.follow(np.array(list(said), np.intp)[:, None], first_turn)
    weights = np.hstack([each.log_weight for each in (model.prior(1), *beliefs)])
    left, right = model.sides(Categorical(weights)).probabilities.tolist()
    return list(zip(left, right, strict=True))
