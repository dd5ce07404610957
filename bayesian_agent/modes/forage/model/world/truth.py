"""Each run's own problem: the table of foods as it is, dealt afresh, or drawn at random."""

from typing import NamedTuple

import numpy as np

from bayesian_agent.arrays import Floats
from bayesian_agent.draws import Draws
from bayesian_agent.modes.forage.model.world.meals import meals_of
from bayesian_agent.modes.forage.settings import ForageSettings

_USUAL_SDS = 3  # a drawn mean lies within this many of truth_mean, 997 times in 1,000


class Truth(NamedTuple):
    """Both are (kinds, runs). Only a Normal meal uses its sd."""

    means: Floats
    sds: Floats


def truth_of(settings: ForageSettings, draws: Draws) -> Truth:
    """`draws` has a source for each run."""
    foods = draws.each(len(settings.kinds))
    if settings.truth == "shuffled":
        dealt = foods.uniform("deal").argsort(axis=0)
    else:
        dealt = np.indices(foods.keys.shape)[0]
    means = np.array([food.mean for food in settings.kinds])[dealt]
    sds = np.array([food.sd for food in settings.kinds])[dealt]
    return Truth(_drawn_means(settings, foods) if settings.truth == "drawn" else means, sds)


def _drawn_means(settings: ForageSettings, foods: Draws) -> Floats:
    meals = meals_of(settings)
    if settings.meal == "risky":
        return meals.offset + meals.scale * foods.uniform("truth")
    means = settings.truth_mean + settings.truth_sd * foods.normal("truth").astype(float)
    return means.clip(meals.lowest, meals.highest)


def usual_size(settings: ForageSettings) -> float:
    """How far from 0 the means lie. It is the same in every run, so it gives none of them away."""
    if settings.truth != "drawn":
        return max(abs(food.mean) for food in settings.kinds)
    if settings.meal == "risky":
        return max(abs(settings.toxic_energy), abs(settings.safe_energy))
    return abs(settings.truth_mean) + _USUAL_SDS * settings.truth_sd
