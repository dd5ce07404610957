"""The food on the grid: it appears, spoils and is eaten."""

import math

import numpy as np

from bayesian_agent.arrays import Bools, Floats, Ints
from bayesian_agent.choice import NOTHING
from bayesian_agent.draws import Draws
from bayesian_agent.modes.forage.model.terrain import Field, Sightings
from bayesian_agent.modes.forage.settings import ForageSettings


class Board:
    """Arrays are (slots, runs), and a *food* is a flat index into them."""

    def __init__(self, settings: ForageSettings, terrain: Field, draws: Draws) -> None:
        self.settings, self.terrain = settings, terrain
        self.kinds = len(settings.kinds)
        self.slots, self.runs = shape = (min(settings.max_foods, terrain.size), len(draws))
        self.present = np.zeros(shape, bool)
        self.kind = np.zeros(shape, np.uint8)
        self.cell = np.zeros(shape, np.min_scalar_type(terrain.size + self.slots))
        self.x, self.y = np.zeros(shape, terrain.x.dtype), np.zeros(shape, terrain.y.dtype)
        self.spoils_at = np.zeros(shape, np.min_scalar_type(settings.steps + 1))
        self._numbers = np.arange(1, self.slots + 1, dtype=np.min_scalar_type(self.slots))[:, None]
        for slot in reversed(range(self.slots)):
            draws = draws.rekeyed("first foods")
            self._add(np.arange(self.runs), slot, draws)

    def in_sight(self, cells: Ints, looking: Bools) -> Sightings:
        """What the bodies that are `looking` see from their `cells`."""
        terrain, runs = self.terrain, self.runs
        # These arrays are (slots, seats, runs).
        span = np.abs(self.x[:, None] - terrain.x.take(cells).reshape(-1, runs))
        span += np.abs(self.y[:, None] - terrain.y.take(cells).reshape(-1, runs))
        out_of_sight = min(self.settings.sight + 1, terrain.width + terrain.height)
        visible = span < (looking.astype(span.dtype) * out_of_sight).reshape(-1, runs)
        visible &= self.present[:, None]
        seen = visible.ravel().nonzero()[0]
        slot = seen // len(cells)
        body = seen - slot * len(cells)
        food = seen if len(cells) == runs else slot * runs + body % runs
        return terrain.on_foot(cells, Sightings(food, body, self.cell.take(food), span.take(seen)))

    def kind_of(self, food: Ints) -> Ints:
        return self.kind.take(food).astype(np.intp)

    def still_holds(self, food: Ints) -> Bools:
        return self.present.take(food)

    def remove(self, food: Ints) -> None:
        self.present.ravel()[food] = False

    def spoil(self, tick: int) -> None:
        self.present &= self.spoils_at > tick

    def grow(self, draws: Draws) -> None:
        lucky = draws.uniform("spawn") < self.settings.spawn_rate
        last_empty = (~self.present * self._numbers).max(axis=0, initial=0)  # 0 on a full board
        runs = (lucky & (last_empty > 0)).nonzero()[0]
        if len(runs):
            self._add(runs, last_empty.take(runs).astype(np.intp) - 1, draws[runs])

    def food_at(self, cell: Ints) -> Ints:
        """The food under each body, or NOTHING."""
        under = self.cell[:, None] == cell.astype(self.cell.dtype).reshape(-1, self.runs)
        under &= self.present[:, None]
        slot = (under * self._numbers[:, None]).max(axis=0, initial=0).astype(np.intp) - 1
        return np.where(slot >= 0, slot * self.runs + np.arange(self.runs), NOTHING).ravel()

    def _add(self, runs: Ints, slot: int | Ints, draws: Draws) -> None:
        cell = self._free_cell(runs, draws)
        food = slot * self.runs + runs
        self.present.ravel()[food] = True
        self.cell.ravel()[food] = cell.astype(self.cell.dtype)
        self.x.ravel()[food], self.y.ravel()[food] = self.terrain.x[cell], self.terrain.y[cell]
        self.kind.ravel()[food] = draws.below(self.kinds, "kind").astype(np.uint8)
        self.spoils_at.ravel()[food] = self._spoiling_time(draws).astype(self.spoils_at.dtype)

    def _spoiling_time(self, draws: Draws) -> Floats:
        """One geometric draw stands for a coin at every step."""
        rate = min(max(self.settings.spoil_rate, 1e-300), 1 - 1e-16)
        life = np.ceil(np.log(draws.uniform("shelf life")) / math.log1p(-rate))
        return np.minimum(draws.tick + life, self.settings.steps + 1)

    def _free_cell(self, runs: Ints, draws: Draws) -> Ints:
        """Any cell, which is usually free. Where it is not, one of the cells that are."""
        cell = draws.below(self.terrain.size, "cell")
        tried = np.zeros(self.runs, self.cell.dtype)
        tried[runs] = cell
        taken = ((self.cell == tried) & self.present).any(axis=0)[runs].nonzero()[0]
        if len(taken):
            present, beyond = self.present.T[runs[taken]], self.terrain.size + self.slots
            occupied = np.where(present, self.cell.T[runs[taken]], beyond).astype(np.int32)
            occupied.sort()
            rank = draws[taken].below(self.terrain.size - present.sum(axis=1), "free cell")
            # The free cell of this rank lies one further on for each occupied cell before it.
            cell[taken] = rank + (occupied - np.arange(self.slots) <= rank[:, None]).sum(axis=1)
        return cell
