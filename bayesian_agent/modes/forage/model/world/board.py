"""The food on the grid: it appears, spoils and is eaten."""

import math

import numpy as np

from bayesian_agent.arrays import NOTHING, Bools, Floats, Ints, last_true
from bayesian_agent.draws import Draws
from bayesian_agent.modes.forage.model.world.terrain import Field, Sightings
from bayesian_agent.modes.forage.settings import ForageSettings

_NO_SIGHTINGS = Sightings(*np.zeros((4, 0), np.intp))


class Board:
    """Arrays are (slots, runs), and a food's *id* is its flat index into them."""

    def __init__(self, settings: ForageSettings, terrain: Field, draws: Draws) -> None:
        self.settings, self.terrain = settings, terrain
        self.kinds = len(settings.kinds)
        self.slots, self.runs = shape = (min(settings.max_foods, terrain.size), len(draws))
        self.present = np.zeros(shape, bool)
        self.kind = np.zeros(shape, np.uint8)
        self.cell = np.zeros(shape, np.min_scalar_type(terrain.size + self.slots))
        self.x, self.y = np.zeros(shape, terrain.x.dtype), np.zeros(shape, terrain.y.dtype)
        self.spoils_at = np.zeros(shape, np.min_scalar_type(settings.steps + 1))
        for slot in reversed(range(self.slots)):
            draws = draws.rekeyed("first foods")
            self._add(np.arange(self.runs), slot, draws)

    def in_sight(self, cells: Ints, looking: Bools) -> Sightings:
        """What the bodies that are `looking` see from their `cells`."""
        if not np.count_nonzero(looking):
            return _NO_SIGHTINGS
        terrain, runs = self.terrain, self.runs
        # These arrays are (slots, seats, runs).
        span = _apart(self.x, terrain.x.take(cells).reshape(-1, runs))
        span += _apart(self.y, terrain.y.take(cells).reshape(-1, runs))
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

    def grow(self, draws: Draws, inhabited: Bools) -> None:
        """Only in the runs where someone is left to see it."""
        lucky = inhabited & (draws.uniform("spawn") < self.settings.spawn_rate)
        if not np.count_nonzero(lucky):
            return
        last_empty = last_true(~self.present)  # 0 on a full board
        runs = np.logical_and(lucky, last_empty).nonzero()[0]
        if len(runs):
            self._add(runs, last_empty[runs].astype(np.intp) - 1, draws[runs])

    def food_at(self, cell: Ints) -> Ints:
        """The food under each body, or NOTHING."""
        under = self.cell[:, None] == cell.astype(self.cell.dtype).reshape(-1, self.runs)
        under &= self.present[:, None]
        slot = last_true(under.reshape(self.slots, len(cell))).astype(np.intp) - 1
        slot = slot.reshape(-1, self.runs)
        return np.where(slot >= 0, slot * self.runs + np.arange(self.runs), NOTHING).ravel()

    def _add(self, runs: Ints, slot: int | Ints, draws: Draws) -> None:
        cell = self._free_cell(runs, draws)
        food = slot * self.runs + runs
        self.present.ravel()[food] = True
        self.cell.ravel()[food] = cell.astype(self.cell.dtype)
        self.x.ravel()[food] = self.terrain.x.take(cell)
        self.y.ravel()[food] = self.terrain.y.take(cell)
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
            cell[taken] = self._among_the_free(runs[taken], draws[taken])
        return cell

    def _among_the_free(self, runs: Ints, draws: Draws) -> Ints:
        """These runs have an empty slot each. Those sort last, as if beyond the grid."""
        beyond = np.int32(self.terrain.size + self.slots)
        occupied = np.maximum(self.cell.T[runs], ~self.present.T[runs] * beyond)
        occupied.sort()
        rank = draws.below(self.terrain.size - occupied.argmax(axis=1), "free cell")
        # The free cell of this rank lies one further on for each occupied cell before it.
        occupied -= np.arange(self.slots, dtype=np.int32)
        return rank + (occupied > rank.astype(np.int32)[:, None]).argmax(axis=1)


def _apart(foods: Ints, bodies: Ints) -> Ints:
    """Along one axis: (slots, seats, runs)."""
    difference = foods[:, None] - bodies
    return np.abs(difference, out=difference)
