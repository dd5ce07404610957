"""Beta thinks in chances and Gamma in berries, but a forager decides in energy."""

from dataclasses import dataclass

from bayesian_agent.arrays import Floats
from bayesian_agent.beliefs import Belief, Conjugate
from bayesian_agent.draws import Draws
from bayesian_agent.gittins import sds_above_mean
from bayesian_agent.modes.forage.model.knowledge.families import FAMILIES
from bayesian_agent.modes.forage.model.world.meals import meals_of
from bayesian_agent.modes.forage.settings import ForageSettings


@dataclass(frozen=True)
class InEnergy(Belief):
    """A belief about a chance or a count, read as one about energy: `offset` + `scale` * it."""

    belief: Conjugate
    offset: float
    scale: float

    @property
    def mean(self) -> Floats:
        return self.offset + self.scale * self.belief.mean

    @property
    def sd(self) -> Floats:
        return self.scale * self.belief.sd

    def draw(self, draws: Draws) -> Floats:
        return self.offset + self.scale * self.belief.draw(draws)

    def quantile(self, probability: float | Floats) -> Floats:
        return self.offset + self.scale * self.belief.quantile(probability)


@sds_above_mean.register
def _(in_energy: InEnergy, later: float) -> Floats | float:
    return sds_above_mean(in_energy.belief, later)  # a number of sds is the same in any unit


def units_of(settings: ForageSettings) -> tuple[float, float]:
    """The offset and scale that turn what this world's belief observes into energy."""
    meals = meals_of(settings)
    return (meals.offset, meals.scale) if FAMILIES[settings.belief].meal else (0.0, 1.0)
