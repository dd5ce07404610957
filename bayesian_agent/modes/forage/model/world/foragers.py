"""The bodies: where they are, their energy, and who is alive."""

import numpy as np

from bayesian_agent.arrays import Bools, Floats, Ints
from bayesian_agent.draws import Draws
from bayesian_agent.modes.forage.model.records import Births, Status
from bayesian_agent.modes.forage.model.world.terrain import terrain_of
from bayesian_agent.modes.forage.model.world.truth import Truth
from bayesian_agent.modes.forage.settings import ForageSettings

# Mutation stops here, so that a million generations cannot overflow.
_MOST_OPTIMISM, _MOST_DOUBT = 20.0, 1000.0


class Foragers:
    def __init__(
        self, settings: ForageSettings, strategy: Ints, strategies: int, draws: Draws
    ) -> None:
        """`strategy` is (seats, runs): which of the `strategies` each body starts with."""
        self.settings, self.runs, self.strategies = settings, strategy.shape[1], strategies
        self.tick = 0
        seat = np.arange(len(draws)) // self.runs
        self.alive = seat < settings.foragers
        self.strategy = strategy.ravel()
        terrain = terrain_of(settings)
        ground = terrain.reachable.nonzero()[0]
        self.cell = np.where(seat == 0, terrain.start, ground[draws.below(len(ground), "start")])
        self.energy = settings.energy * self.alive
        self.meals = np.zeros(len(draws), int)
        self.optimism, self.doubt = np.zeros(len(draws)), np.ones(len(draws))
        self._died_at = np.zeros(len(draws), int)
        self._last_death = np.zeros((strategies, self.runs), int)
        self._gathered = self.energy.copy()  # what it began with, and all that it has eaten

    def status(self, deciding: Bools, truth: Truth) -> Status:
        context = truth.context(self.tick + 1, self.energy)
        return Status(self.tick + 1, deciding, self.cell, self.energy, context, self.strategy)

    def eat(self, eaters: Ints | slice, energy: Floats) -> None:
        self._gathered[eaters] += energy
        self.meals[eaters] += 1

    def pay(self, step_cost: float) -> None:
        """End the step. This is `energy -= step_cost`, but subtracting 0.1 a hundred times would
        leave a crumb, and the forager would live a step too long."""
        self.tick += 1
        spent = step_cost * self.tick
        self.energy = self._gathered - spent
        if self.settings.mortal:
            self._starve(self.alive & (self.energy <= 1e-13 * spent))

    def _starve(self, exhausted: Bools) -> None:
        if len(starved := exhausted.nonzero()[0]):
            self.alive = self.alive & ~exhausted
            self._died_at[starved] = self.tick
            self._last_death[self.strategy[starved], starved % self.runs] = self.tick
        self.energy = np.where(self.alive, self.energy, 0.0)

    @property
    def lifetime(self) -> Ints:
        """The last step that each body lived to."""
        return np.where(self.alive, self.tick, self._died_at)

    def last_death(self, strategy: int) -> Ints:
        return self._last_death[strategy]

    def breed(self, draws: Draws) -> Births | None:
        """Where there is room, the richest forager with energy to spare gives half to a child."""
        settings = self.settings
        by_seat = self.energy.reshape(-1, self.runs)
        has_room = ~self.alive.reshape(-1, self.runs).all(axis=0)
        runs = (has_room & (by_seat.max(axis=0) >= settings.breed_energy)).nonzero()[0]
        if not len(runs):
            return None
        # A sliver of noise shares ties out fairly; argmax alone would favour the first seat.
        seats = draws[runs].each(len(by_seat))
        wealth = by_seat[:, runs] * (1 + 1e-12 * seats.uniform("parent"))
        parent = wealth.argmax(axis=0) * self.runs + runs
        child = self.alive.reshape(-1, self.runs)[:, runs].argmin(axis=0) * self.runs + runs

        half = self.energy[parent] / 2
        self._gathered[parent] -= half
        self._gathered[child] = self._gathered[parent]
        self.energy[parent] = self.energy[child] = half
        self.alive = self.alive.copy()
        self.alive[child], self.cell[child], self.meals[child] = True, self.cell[parent], 0

        genes = draws[child]
        switches = genes.uniform("switch") < settings.switch_rate
        any_strategy = genes.below(self.strategies, "strategy")
        self.strategy[child] = np.where(switches, any_strategy, self.strategy[parent])
        optimism = self.optimism[parent] + settings.mutation * genes.normal("optimism")
        doubt = self.doubt[parent] * np.exp(settings.mutation * genes.normal("doubt"))
        self.optimism[child] = optimism.clip(-_MOST_OPTIMISM, _MOST_OPTIMISM)
        self.doubt[child] = doubt.clip(1 / _MOST_DOUBT, _MOST_DOUBT)
        return Births(self.tick, child, self.optimism[child], self.doubt[child])
