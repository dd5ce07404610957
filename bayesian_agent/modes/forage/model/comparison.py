"""The lanes that a comparison needs: the agents' own, and the oracles' for regret."""

from bayesian_agent.arrays import Floats
from bayesian_agent.modes.forage.model.scoring import Score
from bayesian_agent.modes.forage.model.simulation import Lane, Strategy, baseline
from bayesian_agent.modes.forage.settings import ForageSettings


class Lineup:
    """Each agent has a seat: a lane, and the number of its strategy there.

    Its oracle has the same seat in a lane that differs in nothing else. Equal lanes run once.
    """

    def __init__(
        self, settings: ForageSettings, agents: dict[str, Strategy], seed: int, runs: range
    ) -> None:
        self.lanes: dict[tuple[Strategy, ...], Lane] = {}
        self.seats: dict[str, tuple[Lane, int]] = {}
        self.oracles: dict[str, tuple[Lane, int]] = {}

        def lane(strategies: list[Strategy]) -> Lane:
            if tuple(strategies) not in self.lanes:
                self.lanes[tuple(strategies)] = Lane(settings, strategies, seed, runs)
            return self.lanes[tuple(strategies)]

        for number, (name, strategy) in enumerate(agents.items()):
            company, seat = (list(agents.values()), number) if settings.mixed else ([strategy], 0)
            self.seats[name] = lane(company), seat
            if settings.regret and settings.grid and not settings.breeding:
                company[seat] = baseline(strategy)
                self.oracles[name] = lane(company), seat

    def add_twin(self, name: str, of: str) -> Lane:
        """A second copy of an agent's lane, for someone else to drive."""
        lane, seat = self.seats[of]
        twin = self.lanes[name,] = Lane(lane.settings, lane.strategies, lane.seed, lane.runs)
        self.seats[name] = twin, seat
        if of in self.oracles:
            self.oracles[name] = self.oracles[of]
        return twin

    def score(self, name: str) -> Score:
        return Score(*self.seats[name])

    def standing(self, name: str) -> dict[str, Floats]:
        """The figures that can be followed step by step."""
        score = self.score(name)
        figures = {"energy": score.energy, "survival": score.survival}
        regret = score.regret(Score(*self.oracles[name]) if name in self.oracles else None)
        if regret is not None:
            figures["regret"] = regret
        if score.breeding:
            figures["population"] = score.population
        return figures
