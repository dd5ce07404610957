"""The same hints under another prior."""

from dataclasses import replace
from functools import lru_cache

import numpy as np

from bayesian_agent.beliefs import Categorical
from bayesian_agent.modes.doors.model.agents import Bayesian
from bayesian_agent.modes.doors.model.inference import Model
from bayesian_agent.modes.doors.screen.frames import Pair

_PRIORS = (0, 0.01, 0.05, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 0.95, 0.99, 1)
_HINTS_AT_ONCE = 250


def other_prior(real: float, steps: int) -> float:
    """So many round values above or below the real one."""
    priors = sorted({real, *_PRIORS})
    return priors[min(max(priors.index(real) + steps, 0), len(priors) - 1)]


def beliefs_from(prior_left: float, rule: Bayesian, said: bytes, first_sensor: int) -> list[Pair]:
    """Before any hint, and after each."""
    model = replace(rule.model, prior_left=prior_left)
    return _beliefs(model, said, first_sensor * rule.told)[0]


@lru_cache(maxsize=128)  # the whole of the longest game, under two priors
def _beliefs(model: Model, said: bytes, first_turn: int) -> tuple[list[Pair], Categorical | None]:
    """With the last in full. It builds on an earlier answer, so a long game does not slow it."""
    if not said:
        return _pairs(model, [model.prior(1)]), None
    known = (len(said) - 1) // _HINTS_AT_ONCE * _HINTS_AT_ONCE
    earlier, last = _beliefs(model, said[:known], first_turn)
    later = model.follow(np.array(list(said[known:]), np.intp)[:, None], first_turn + known, last)
    return earlier + _pairs(model, later), later[-1]


def _pairs(model: Model, beliefs: list[Categorical]) -> list[Pair]:
    weights = np.hstack([each.log_weight for each in beliefs])
    left, right = model.sides(Categorical(weights)).probabilities.tolist()
    return list(zip(left, right, strict=True))
