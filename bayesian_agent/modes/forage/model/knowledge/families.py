"""Each belief family's prior about the foods. To add a family, add it to FAMILIES and to `Family`
in the settings.

A prior broadcasts to (kinds, learners). `optimism` is 0 and `doubt` is 1, unless a forager has
inherited others: the first raises what it expects, and the second multiplies how unsure it is.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from bayesian_agent.arrays import Floats
from bayesian_agent.beliefs import Beta, Conjugate, Gamma, Normal, NormalGamma
from bayesian_agent.modes.forage.settings import ForageSettings


def by_food(settings: ForageSettings, name: str) -> Floats:
    """A setting of the prior, or a food's own value where it has one: (kinds, 1)."""
    own = (getattr(food, name) for food in settings.kinds)
    return np.array([[getattr(settings, name) if value is None else value] for value in own])


def _normal(settings: ForageSettings, optimism: Floats, doubt: Floats) -> Normal:
    """Without a `noise_sd`, `Knowledge` tells it each food's own."""
    mean, variance = by_food(settings, "prior_mean"), by_food(settings, "prior_variance")
    return Normal(mean + optimism, variance * doubt, np.array((settings.noise_sd or 0.0) ** 2))


def _normal_gamma(settings: ForageSettings, optimism: Floats, doubt: Floats) -> NormalGamma:
    """At shape 2 the expected noise variance is `rate`, and the mean's is `rate / count`."""
    rate = np.array(settings.prior_noise_sd**2)
    count = rate / (by_food(settings, "prior_variance") * doubt)
    return NormalGamma(by_food(settings, "prior_mean") + optimism, count, np.array(2.0), rate)


def _beta(settings: ForageSettings, optimism: Floats, doubt: Floats) -> Beta:
    tilt = np.exp(optimism / 2)
    successes, failures = by_food(settings, "prior_successes"), by_food(settings, "prior_failures")
    return Beta(successes * tilt / doubt, failures / tilt / doubt)


def _gamma(settings: ForageSettings, optimism: Floats, doubt: Floats) -> Gamma:
    """The Gamma with the prior's mean and variance, in berries."""
    mean = (by_food(settings, "prior_mean") + settings.picking_cost) * np.exp(optimism / 2)
    rate = mean / (by_food(settings, "prior_variance") * doubt)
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
