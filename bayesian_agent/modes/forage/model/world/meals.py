"""How one meal varies around its food's mean. The food table means the same under each."""

import numpy as np

from bayesian_agent.arrays import Floats
from bayesian_agent.draws import Draws
from bayesian_agent.modes.forage.settings import ForageSettings


class NormalMeals:
    """Normal(mean, sd). In every kind of meal, energy = `offset` + `scale` * what is observed."""

    offset, scale = 0.0, 1.0
    lowest, highest = -np.inf, np.inf  # the means that it can have

    def variance(self, mean: Floats, sd: Floats) -> Floats:
        return sd**2

    def draw(self, mean: Floats, sd: Floats, draws: Draws) -> Floats:
        return mean + sd * draws.normal("meal")

    def divergence(self, mean: float, other: float, sd: float) -> float:
        """Kullback-Leibler: what a meal says, on average, against its mean being `other`."""
        return (mean - other) ** 2 / (2 * sd**2) if sd**2 else np.inf


class RiskyMeals(NormalMeals):
    """Safe or toxic, with the chance that gives the food its mean."""

    def __init__(self, settings: ForageSettings) -> None:
        self.lowest, self.highest = settings.toxic_energy, settings.safe_energy
        self.offset, self.scale = self.lowest, self.highest - self.lowest

    def variance(self, mean: Floats, sd: Floats) -> Floats:
        return np.abs((mean - self.lowest) * (self.highest - mean))

    def draw(self, mean: Floats, sd: Floats, draws: Draws) -> Floats:
        safe = draws.uniform("meal") < (mean - self.offset) / self.scale
        return np.where(safe, self.highest, self.lowest)

    def divergence(self, mean: float, other: float, sd: float) -> float:
        from scipy.special import rel_entr  # slow to import, and most runs never need it

        p, q = ((each - self.offset) / self.scale for each in (mean, other))
        return float(rel_entr(p, q) + rel_entr(1 - p, 1 - q))


class CountedMeals(NormalMeals):
    """A Poisson number of berries, less the cost of picking them."""

    _MOST_BERRIES = 500

    def __init__(self, settings: ForageSettings) -> None:
        self.offset = self.lowest = -settings.picking_cost
        self.highest = self._MOST_BERRIES + self.offset

    def variance(self, mean: Floats, sd: Floats) -> Floats:
        return mean - self.offset

    def draw(self, mean: Floats, sd: Floats, draws: Draws) -> Floats:
        return self.offset + draws.poisson(mean - self.offset, "meal")

    def divergence(self, mean: float, other: float, sd: float) -> float:
        from scipy.special import kl_div

        return float(kl_div(mean - self.offset, other - self.offset))


def meals_of(settings: ForageSettings) -> NormalMeals:
    if settings.meal == "normal":
        return NormalMeals()
    return RiskyMeals(settings) if settings.meal == "risky" else CountedMeals(settings)
