"""What the planner remembers: where it saw food, and when it last looked where."""

import math

import numpy as np

from bayesian_agent.arrays import Floats, Ints
from bayesian_agent.modes.forage.model.records import Offer
from bayesian_agent.modes.forage.model.world.terrain import Field

_LOOKOUTS = 50
_STEPS_REMEMBERED = 80


class Memory:
    """Built from offers alone, so it cannot know that a food out of sight has gone."""

    def __init__(self, terrain: Field, sight: int, bodies: int) -> None:
        self.terrain, self.sight = terrain, sight
        along = max(terrain.width, terrain.height) / _LOOKOUTS  # on a thin grid they lie in one row
        self.spacing = math.ceil(max(along, math.sqrt(terrain.width * terrain.height / _LOOKOUTS)))
        self.lookouts = _lattice(terrain, self.spacing)
        self._looked_at = np.full((len(self.lookouts), bodies), -np.inf, np.float32)
        self._sightings = np.zeros((4, 0), np.intp)  # each one's body, kind, cell and tick

    def recall(self, offer: Offer) -> tuple[Offer, Ints]:
        """The foods in sight, followed by those last seen elsewhere; and each sighting's age."""
        status, terrain = offer.status, self.terrain
        self._looked_at[terrain.span(self.lookouts[:, None], status.cell) <= self.sight] = (
            status.tick
        )
        body, _, cell, tick = self._sightings
        hidden = terrain.span(status.cell.take(body), cell) > self.sight
        kept = hidden & status.deciding.take(body) & (tick > status.tick - _STEPS_REMEMBERED)
        fresh = np.stack(
            [offer.body, offer.kind, offer.cell, np.full_like(offer.body, status.tick)]
        )
        self._sightings = np.hstack([fresh, self._sightings.compress(kept, axis=1)])
        body, kind, cell, tick = self._sightings
        distance = terrain.distance(status.cell.take(body), cell)
        return Offer(status, body, kind, cell, distance), status.tick - tick

    def steps_unseen(self, tick: int) -> Floats:
        """(lookouts, bodies), and infinite where it has never looked."""
        return tick - self._looked_at

    def wipe(self, bodies: Ints) -> None:
        self._sightings = self._sightings[:, ~np.isin(self._sightings[0], bodies)]
        self._looked_at[:, bodies] = -np.inf


def _lattice(terrain: Field, side: int) -> Ints:
    """The reachable cell nearest the middle of each square of this side."""
    ground = terrain.reachable.nonzero()[0]
    x, y = terrain.x[ground].astype(int), terrain.y[ground].astype(int)
    middle_first = np.argsort(abs(x % side - side // 2) + abs(y % side - side // 2), kind="stable")
    square = (y // side * terrain.width + x // side)[middle_first]
    return ground[middle_first[np.unique(square, return_index=True)[1]]]
