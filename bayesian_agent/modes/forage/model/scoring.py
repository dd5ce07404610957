"""How well each strategy did in each run of a simulation."""

import numpy as np

from bayesian_agent.arrays import Bools, Floats
from bayesian_agent.beliefs import Belief
from bayesian_agent.modes.forage.model.simulation import Simulation
from bayesian_agent.modes.forage.model.world.terrain import regions_of


class Score:
    """One strategy's metrics as they stand: each is (runs,), the mean over its foragers.

    Where foragers breed, those are its living ones, and it survives while any is left.
    """

    def __init__(self, simulation: Simulation, strategy: int) -> None:
        self.simulation, self.strategy, self.foragers = simulation, strategy, simulation.foragers
        self.breeding = simulation.settings.breeding
        self._runs = simulation.runs_of(strategy)
        self.members: Bools = self.by_run(self.foragers.strategy) == strategy
        if self.breeding:
            self.members &= self.by_run(self.foragers.alive)
        self.population = self.members.sum(axis=0)
        # With more strategies than seats, each sits some runs out.
        self.took_part: Bools = (self.population > 0) | self.breeding

    def by_run(self, values: np.ndarray) -> np.ndarray:
        """(..., bodies) as (..., seats, runs)."""
        return values.reshape(*values.shape[:-1], -1, self.foragers.runs)[..., self._runs]

    def total(self, values: np.ndarray) -> Floats:
        # A running sum adds in one order, however many runs there are.
        return np.where(self.members, self.by_run(values), 0.0).cumsum(axis=-2)[..., -1, :]

    def mean(self, values: np.ndarray) -> Floats:
        return self.total(values) / np.maximum(self.population, 1)

    @property
    def energy(self) -> Floats:
        return self.mean(self.foragers.energy)

    @property
    def survival(self) -> Floats:
        return self.mean(self.foragers.alive)

    @property
    def lifetime(self) -> Floats:
        if self.breeding:
            last_death = self.foragers.last_death(self.strategy)
            return np.where(self.population > 0, self.foragers.tick, last_death).astype(float)
        return self.mean(self.foragers.lifetime)


def true_means(simulation: Simulation) -> Floats:
    """The truth behind each belief in the simulation's table, when its forager was last alive.

    For a belief that is blind to place or context, it is the average over those.
    """
    settings, (contexts, _, kinds, learners) = simulation.settings, simulation.knowledge.shape
    tick = simulation.foragers.lifetime.reshape(-1, learners).max(axis=0)
    cells = regions_of(settings)[1] if settings.relief or settings.spatial else np.zeros(1, int)
    kind, learner = np.arange(kinds)[:, None], np.arange(learners)
    truth = np.zeros(simulation.knowledge.shape)
    cases = [
        (context, region)
        for context in range(1 + (settings.context != "none"))
        for region in range(len(cells))
    ]
    for context, region in cases:
        mean = simulation.truth.mean(kind, learner, cells[region], np.array(context), tick)
        truth[context % contexts, region if settings.spatial else 0] += mean
    return truth / (len(cases) / truth[..., 0, 0].size)


def covers(belief: Belief, truth: Floats) -> Bools:
    """Whether each 95% interval holds the truth."""
    low, high = belief.interval()
    slack = 1e-9 * (1 + np.abs(truth))  # a noiseless food's interval is a single point
    return (low - slack <= truth) & (truth <= high + slack)


def learned(simulation: Simulation) -> dict[str, np.ndarray]:
    """What each body has learned, beside the truth: (contexts, regions, kinds, bodies)."""
    knowledge = simulation.knowledge
    truth, tasted = true_means(simulation), knowledge.count > 0
    covered = np.zeros(knowledge.shape, bool)
    covered[tasted] = covers(knowledge.in_energy(knowledge.table[tasted]), truth[tasted])
    belief = knowledge.in_energy(knowledge.table)
    by_learner = {
        "true_mean": truth,
        "meals": knowledge.count,
        "mean": belief.mean,
        "sd": belief.sd,
        "tasted": tasted,
        "covered": covered,
    }
    copies = len(simulation.draws) // knowledge.learners
    return {name: np.tile(values, copies) for name, values in by_learner.items()}
