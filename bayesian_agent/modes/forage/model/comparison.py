"""The simulations that a comparison needs: the agents' own, and the oracles' for regret."""

from collections.abc import Mapping
from typing import NamedTuple

from bayesian_agent.arrays import Floats
from bayesian_agent.modes.forage.model.agent.strategies import Strategy, baseline, is_plain
from bayesian_agent.modes.forage.model.scoring import Score
from bayesian_agent.modes.forage.model.simulation import Simulation, world_of
from bayesian_agent.modes.forage.settings import ForageSettings


def runs_oracles(settings: ForageSettings) -> bool:
    """Whether regret is measured by running an oracle beside each agent."""
    return settings.regret and world_of(settings).needs_oracle and not settings.breeding


class Entrant(NamedTuple):
    """Where an agent is to be found."""

    simulation: Simulation
    strategy: int  # its number among that simulation's strategies


class Comparison:
    """An agent's oracle takes its place in a simulation that differs in nothing else.

    Equal simulations run once. To `combine` is to put those of plain selectors into one, which
    gives the same metrics with fewer calls to NumPy.
    """

    def __init__(
        self,
        settings: ForageSettings,
        agents: Mapping[str, Strategy],
        seed: int,
        runs: range,
        combine: bool = False,
    ) -> None:
        self.simulations: dict[tuple[Strategy, ...], Simulation] = {}
        self.entrants: dict[str, Entrant] = {}
        self.oracles: dict[str, Entrant] = {}
        with_oracles = runs_oracles(settings)
        everyone = [*agents.values(), *(map(baseline, agents.values()) if with_oracles else ())]
        can_combine = combine and world_of(settings).offers_few
        can_combine &= not (settings.mixed or settings.breeding)
        combined = list(dict.fromkeys(filter(is_plain, everyone))) if can_combine else []

        def entrant(company: list[Strategy], number: int) -> Entrant:
            if apart := company[number] in combined:
                company, number = combined, combined.index(company[number])
            if tuple(company) not in self.simulations:
                self.simulations[tuple(company)] = Simulation(settings, company, seed, runs, apart)
            return Entrant(self.simulations[tuple(company)], number)

        for place, (name, strategy) in enumerate(agents.items()):
            company, number = (list(agents.values()), place) if settings.mixed else ([strategy], 0)
            self.entrants[name] = entrant(company, number)
            if with_oracles:
                company[number] = baseline(strategy)
                self.oracles[name] = entrant(company, number)

    def add_twin(self, name: str, of: str) -> Simulation:
        """A second copy of an agent's simulation, for someone else to drive."""
        first, number = self.entrants[of]
        twin = Simulation(first.settings, first.strategies, first.seed, first.runs)
        self.simulations[name,], self.entrants[name] = twin, Entrant(twin, number)
        if of in self.oracles:
            self.oracles[name] = self.oracles[of]
        return twin

    @property
    def finished(self) -> bool:
        return all(simulation.world.finished for simulation in self.simulations.values())

    def score(self, name: str) -> Score:
        return Score(*self.entrants[name])

    def standing(self, name: str) -> dict[str, Floats]:
        """The metrics that can be followed step by step, in batch and on the screen alike."""
        score = self.score(name)
        metrics = {"energy": score.energy, "survival": score.survival}
        if name in self.oracles:
            metrics["regret"] = Score(*self.oracles[name]).energy - metrics["energy"]
        elif (regret := score.simulation.world.regret()) is not None:
            metrics["regret"] = score.mean(regret)
        if score.breeding:
            metrics["population"] = score.population
        return metrics

    def last_step(self, name: str) -> dict[str, Floats]:
        """The metrics of the latest step alone."""
        score = self.score(name)
        metrics = {"reward": score.mean(score.simulation.reward)}
        if (chose_best := score.simulation.world.chose_best()) is not None:
            metrics["best_rate"] = score.mean(chose_best)
        return metrics
