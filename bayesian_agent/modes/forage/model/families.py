"""Each belief family's prior about the foods. To add a family, add it to FAMILIES and to `Family`
in settings.py.

A prior broadcasts to (kinds, learners). `optimism` is 0 and `doubt` is 1, unless a forager has
inherited others: the first raises what it expects, and the second multiplies how unsure it is.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from bayesian_agent.arrays import Floats
from bayesian_agent.beliefs import Beta, Conjugate, Gamma, Normal, NormalGamma
from bayesian_agent.modes.forage.model.meals import meals_of
from bayesian_agent.modes.forage.settings import ForageSettings


def _normal(settings: ForageSettings, optimism: Floats, doubt: Floats) -> Normal:
    told = meals_of(settings).variances[:, None]
    noise = told if settings.noise_sd is None else np.array(settings.noise_sd**2)
    return Normal(settings.prior_mean + optimism, settings.prior_variance * doubt, noise)


def _normal_gamma(settings: ForageSettings, optimism: Floats, doubt: Floats) -> NormalGamma:
    """At shape 2 the expected noise variance is `rate`, and the mean's is `rate / count`."""
    rate = np.array(settings.prior_noise_sd**2)
    count = rate / (settings.prior_variance * doubt)
    return NormalGamma(settings.prior_mean + optimism, count, np.array(2.0), rate)


def _beta(settings: ForageSettings, optimism: Floats, doubt: Floats) -> Beta:
    tilt = np.exp(optimism / 2)
    return Beta(settings.prior_successes * tilt / doubt, settings.prior_failures / tilt / doubt)


def _gamma(settings: ForageSettings, optimism: Floats, doubt: Floats) -> Gamma:
    """The Gamma with the prior's mean and variance, in berries."""
    mean = (settings.prior_mean + settings.picking_cost) * np.exp(optimism / 2)
    rate = mean / (settings.prior_variance * doubt)
    return Gamma(mean * rate, rate)


class Family(NamedTuple):
    prior: Callable[[ForageSettings, Floats, Floats], Conjugate]
    settings: tuple[str, ...]  # those that its prior reads
    meal: str | None = (
        None  # the only kind of meal it can learn from; it thinks in that one's units
    )


FAMILIES = {
    "normal": Family(_normal, ("prior_mean", "prior_variance", "noise_sd")),
    "normal-gamma": Family(_normal_gamma, ("prior_mean", "prior_variance", "prior_noise_sd")),
    "beta": Family(_beta, ("prior_successes", "prior_failures"), "risky"),
    "gamma": Family(_gamma, ("prior_mean", "prior_variance"), "count"),
}
