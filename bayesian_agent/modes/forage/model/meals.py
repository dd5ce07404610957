"""How one meal varies around its food's mean. The food table means the same under each."""

import numpy as np

from bayesian_agent.arrays import Floats, Ints
from bayesian_agent.draws import Draws
from bayesian_agent.modes.forage.settings import ForageSettings


class NormalMeals:
    """Normal(mean, sd). In every kind of meal, energy = `offset` + `scale` * what is observed."""

    offset, scale = 0.0, 1.0
    lowest, highest = -np.inf, np.inf  # the means that it can have

    def __init__(self, settings: ForageSettings) -> None:
        self.means = np.array([food.mean for food in settings.kinds])
        self._sds = np.array([food.sd for food in settings.kinds])

    @property
    def variances(self) -> Floats:
        return self._sds**2

    def draw(self, mean: Floats, kind: Ints, draws: Draws) -> Floats:
        return mean + self._sds[kind] * draws.normal("meal")


class RiskyMeals(NormalMeals):
    """Safe or toxic, with the chance that gives the food its mean."""

    def __init__(self, settings: ForageSettings) -> None:
        super().__init__(settings)
        self.lowest, self.highest = settings.toxic_energy, settings.safe_energy
        self.offset, self.scale = self.lowest, self.highest - self.lowest

    @property
    def variances(self) -> Floats:
        return np.abs((self.means - self.lowest) * (self.highest - self.means))

    def draw(self, mean: Floats, kind: Ints, draws: Draws) -> Floats:
        safe = draws.uniform("meal") < (mean - self.offset) / self.scale
        return np.where(safe, self.highest, self.lowest)


class CountedMeals(NormalMeals):
    """A Poisson number of berries, less the cost of picking them."""

    _MOST_BERRIES = 500

    def __init__(self, settings: ForageSettings) -> None:
        super().__init__(settings)
        self.offset = self.lowest = -settings.picking_cost
        self.highest = self._MOST_BERRIES + self.offset

    @property
    def variances(self) -> Floats:
        return self.means - self.offset

    def draw(self, mean: Floats, kind: Ints, draws: Draws) -> Floats:
        return self.offset + draws.poisson(mean - self.offset, "meal")


def meals_of(settings: ForageSettings) -> NormalMeals:
    kinds = {"normal": NormalMeals, "risky": RiskyMeals, "count": CountedMeals}
    return kinds[settings.meal](settings)
