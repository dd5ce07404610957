"""The planner: our best forager. It knows the rules, its beliefs, and only what it has seen.

Each step it scores the cells beside it, and moves to the best. A cell's score is the best route
from there through the foods it remembers, plus the pull of ground it has not seen lately.
"""

import math
from dataclasses import dataclass

import numpy as np

from bayesian_agent.arrays import Floats, Ints
from bayesian_agent.beliefs.categorical import total
from bayesian_agent.draws import Draws
from bayesian_agent.modes.forage.policies import Opinion, Policy
from bayesian_agent.modes.forage.routes import Routes, best_few
from bayesian_agent.modes.forage.senses import Decision, Offer, Option, Outcome, Reason, Selves
from bayesian_agent.modes.forage.settings import ForageSettings
from bayesian_agent.modes.forage.terrain import Field, terrain_of
from bayesian_agent.selectors import NOTHING, Selector

P = dict(
    imp=0.3,
    pull=0.5,
    reach=1.0,
    hi=1.2,
    lo=0.3,
    full=1.5,
    end=0.5,
    cap=3.0,
    renew=1.0,
    risk=0.0,
    dec=0.0,
)
FOODS_PLANNED = 5
LOOKOUTS = 50
MEMORY_STEPS = 80


@dataclass(frozen=True)
class Sightings:
    """Foods that bodies have seen, and when. They may be gone by now."""

    body: Ints
    kind: Ints
    cell: Ints
    tick: Ints

    def __getitem__(self, which: Ints) -> "Sightings":
        return Sightings(*(column.take(which) for column in vars(self).values()))

    def __add__(self, other: "Sightings") -> "Sightings":
        return Sightings(
            *map(np.concatenate, zip(vars(self).values(), vars(other).values(), strict=True))
        )


class Planner(Policy):
    def __init__(self, settings: ForageSettings, opinion: Opinion, bodies: int) -> None:
        self.settings, self.opinion, self.terrain = settings, opinion, terrain_of(settings)
        self.bodies = np.arange(bodies)
        self.memory = Sightings(*np.zeros((4, 0), np.intp))
        self.lookouts = _lookouts(self.terrain)
        self.looked_at = np.full((len(self.lookouts), bodies), -np.inf, np.float32)
        self.foods = max(min(settings.max_foods, self.terrain.size), 1)
        # Where foods are far apart, a step matters less.
        self.impatience = P["imp"] * math.sqrt(self.foods / self.terrain.size)

    def decide(self, offer: Offer, draws: Draws) -> Decision:
        selves, terrain = offer.selves, self.terrain
        known = self._remember(offer)
        value = self._value(known)
        value *= (1 - self.settings.spoil_rate) ** (selves.tick - self.memory.tick)

        appeal = value / (1 + self.impatience * known.distance) ** 2
        appeal *= 1 + 1e-9 * draws[known.body].split(known.cell).uniform("tie")
        few = best_few(appeal, known.body, len(self.bodies), FOODS_PLANNED)
        stops = np.where(few != NOTHING, np.append(known.cell, 0)[few], selves.cell)
        values = np.append(value, 0)[few].astype(np.float32)
        routes = Routes.through(values, self._discount(terrain.distance(stops[:, None], stops)))

        # The four neighbours and staying put, which is only for eating what lies underfoot.
        moves = np.vstack([terrain.beside[:, selves.cell], selves.cell])
        allowed = moves >= 0
        moves = np.where(allowed, moves, selves.cell)
        lying = self._lying_at(moves, offer)
        bite = np.append(value, 0)[lying]
        allowed[-1] = (bite[-1] > 0) | ~allowed[:-1].any(axis=0)

        onward = self._discount(terrain.distance(moves, stops[:, None])) * routes.worth[:, None]
        score = onward.max(axis=0) + self._pull(selves, moves)
        if self.settings.eat_on_contact:
            score += np.minimum(bite, 0)
        move = (Selector().choose(np.where(allowed, score, -np.inf), draws).option, self.bodies)

        def reason(body: int) -> Reason:
            first = int(onward[:, move[0][body], body].argmax())
            route = [few[stop, body] for stop in routes.starting_at(first, body)]
            options = [
                Option(
                    *(c[at].item() for c in (known.kind, known.cell, known.distance, value, value))
                )
                for at in route
                if at != NOTHING
            ]
            return Reason(options[0] if options else None, options[1:], planned=True)

        return Decision(np.where(bite[move] > 0, lying[move], NOTHING), False, reason, moves[move])

    def learn(self, outcome: Outcome) -> None:
        if births := outcome.births:
            self.memory = self.memory[
                np.isin(self.memory.body, births.body, invert=True).nonzero()[0]
            ]
            self.looked_at[:, births.body] = -np.inf

    def _remember(self, offer: Offer) -> Offer:
        """What is in sight now, followed by what it recalls of the ground out of sight."""
        selves, old = offer.selves, self.memory
        hidden = self.terrain.span(selves.cell.take(old.body), old.cell) > self.settings.sight
        kept = hidden & selves.deciding.take(old.body) & (old.tick > selves.tick - MEMORY_STEPS)
        now = np.full(len(offer.body), selves.tick)
        known = Sightings(offer.body, offer.kind, offer.cell, now) + old[kept.nonzero()[0]]
        self.memory = known
        distance = self.terrain.distance(selves.cell.take(known.body), known.cell)
        return Offer(selves, known.body, known.kind, known.cell, distance)

    def _value(self, foods: Offer) -> Floats:
        """The mean, plus a hope that shrinks when energy is low or little time is left to profit."""
        settings, selves = self.settings, foods.selves
        belief = self.opinion(foods)
        comfort = np.clip(selves.energy / (P["full"] * settings.energy), 0, 1)
        time_left = (1 - selves.tick / settings.steps) ** P["end"]
        hope = (P["lo"] + (P["hi"] - P["lo"]) * comfort) * time_left
        sd = belief.sd
        cap = P["cap"] * settings.energy / 10
        return (
            belief.mean
            + hope.take(foods.body) * (sd / (1 + sd / cap))
            + P["risk"]
            * (1 - comfort.take(foods.body))
            * np.maximum(belief.mean - sd * P["dec"], 0)
        )

    def _discount(self, steps: Ints) -> Floats:
        return np.exp(steps.astype(np.float32) * np.float32(-self.impatience))

    def _lying_at(self, moves: Ints, offer: Offer) -> Ints:
        """The entry of the visible food on each of these cells, or NOTHING."""
        lying = np.full(moves.shape, NOTHING)
        near = (offer.distance <= 1).nonzero()[0]
        move, which = (moves[:, offer.body[near]] == offer.cell[near]).nonzero()
        lying[move, offer.body[near[which]]] = near[which]
        return lying

    def _pull(self, selves: Selves, moves: Ints) -> Floats:
        """The food that may have grown around each lookout since it was seen, discounted."""
        settings, lookouts = self.settings, self.lookouts[:, None]
        self.looked_at[self.terrain.span(lookouts, selves.cell) <= settings.sight] = selves.tick
        renewal = P["renew"] * max(settings.spawn_rate / self.foods, 1e-6)
        regrown = -np.expm1((self.looked_at - selves.tick) * np.float32(renewal))
        nearness = self._discount(
            self.terrain.distance(moves, lookouts[:, None]) * np.float32(P["reach"])
        )

        kind, body = np.divmod(np.arange(len(settings.kinds) * len(self.bodies)), len(self.bodies))
        every_kind = self._value(Offer(selves, body, kind, selves.cell.take(body), kind))
        typical = total(np.maximum(every_kind, 0).reshape(-1, len(self.bodies))) / len(
            settings.kinds
        )
        return P["pull"] * self.foods / len(lookouts) * typical * total(nearness * regrown[:, None])


def _lookouts(terrain: Field) -> Ints:
    """A lattice of reachable cells, by which to keep track of where it has looked."""
    spacing = math.ceil(math.sqrt(terrain.size / LOOKOUTS))
    ground = terrain.reachable.nonzero()[0]
    x, y = terrain.x[ground].astype(int), terrain.y[ground].astype(int)
    middle_first = np.argsort(
        abs(x % spacing - spacing // 2) + abs(y % spacing - spacing // 2), kind="stable"
    )
    square = (y // spacing * terrain.width + x // spacing)[middle_first]
    return ground[middle_first[np.unique(square, return_index=True)[1]]]
