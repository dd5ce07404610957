"""What a frame holds, and the recorder that reads it off a simulation after each step."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from bayesian_agent.arrays import Bools, Floats, Ints
from bayesian_agent.beliefs import Conjugate
from bayesian_agent.modes.forage.model.knowledge import InEnergy
from bayesian_agent.modes.forage.model.messages import Reason
from bayesian_agent.modes.forage.model.scoring import covers
from bayesian_agent.modes.forage.model.simulation import ForageStep, Simulation
from bayesian_agent.ui.history import History

YOU = "you"  # the name of a forager that is played by hand


class Bite(NamedTuple):
    tick: int
    kind: int
    energy: float
    before: tuple[float, float]  # the belief's mean and sd
    after: tuple[float, float]


class Body(NamedTuple):
    cell: int
    agent: str
    energy: float


@dataclass(frozen=True)
class Snapshot:
    """One world, seen over the shoulder of one forager."""

    me: Body
    alive: bool
    tick: int
    meals: int
    others: list[Body]
    foods: list[tuple[int, int]]  # each one's cell and kind
    target: int | None  # the cell that it is walking to
    context: int
    region: int
    belief: Conjugate | InEnergy  # these three have an entry for each kind
    counts: Ints
    truth: Floats
    reason: Reason | None  # None before the first step, and after a move by hand
    decided_at: int
    bite: Bite | None

    @property
    def missed(self) -> Bools:
        """The foods that it has tasted, and whose interval does not hold the truth."""
        return (self.counts > 0) & ~covers(self.belief, self.truth)


@dataclass(frozen=True)
class ForageFrame:
    snapshots: list[Snapshot]
    # By figure ("energy", "regret", "population"), and then by agent.
    histories: dict[str, dict[str, History]]
    cursor: int  # the plate that a user playing without a grid is pointing at


class Recorder:
    """Follows one forager of a one-run simulation, and moves on to another if that one starves."""

    def __init__(self, simulation: Simulation, names: list[str], is_yours: bool = False) -> None:
        self.simulation, self.names, self.is_yours = simulation, names, is_yours
        self.body = 0
        self.reason: Reason | None = None
        self.decided_at = 0
        self.bite: Bite | None = None

    def note(self, step: ForageStep, by_hand: bool) -> bool:
        """Keep the step's reasons. Returns whether it is worth stopping at: a meal or a death."""
        simulation, body = self.simulation, self.body
        if step.observation.status.deciding[body]:
            self.reason = None if by_hand else step.decision.reason(body)
            self.decided_at = step.tick
        for update in step.lesson:
            for meal in (update.meals.body == body).nonzero()[0]:
                at = (simulation.knowledge.region_of(update.meals.cell[meal]), meal)
                beliefs = (
                    simulation.knowledge.in_energy(each[at])
                    for each in (update.before, update.after)
                )
                before, after = ((float(belief.mean), float(belief.sd)) for belief in beliefs)
                kind, energy = int(update.meals.kind[meal]), float(update.meals.energy[meal])
                self.bite = Bite(step.tick, kind, energy, before, after)
        ate = self.bite is not None and self.bite.tick == step.tick
        births = step.outcome.births
        replaced = births is not None and body in births.body
        died = bool(step.outcome.alive[body]) and (replaced or not simulation.foragers.alive[body])
        if died and simulation.foragers.alive.any() and not self.is_yours:
            self.body = int(simulation.foragers.energy.argmax())
            self.reason = self.bite = None
        return ate or died

    def snapshot(self) -> Snapshot:
        simulation, body = self.simulation, self.body
        foragers, knowledge, world = simulation.foragers, simulation.knowledge, simulation.world
        columns = (foragers.cell.tolist(), foragers.strategy.tolist(), foragers.energy.tolist())
        bodies = [
            Body(cell, self.names[strategy], energy)
            for cell, strategy, energy in zip(*columns, strict=True)
        ]
        me = bodies[body]._replace(agent=YOU) if self.is_yours else bodies[body]
        contexts = simulation.nature.context(foragers.tick + 1, foragers.energy)
        context = 0 if contexts is None else int(contexts[body])
        region = knowledge.region_of(me.cell)
        at = (
            context * simulation.settings.contextual,
            region,
            slice(None),
            body % knowledge.learners,
        )
        every_kind, who, where, when = map(
            np.array, (range(knowledge.kinds), body, me.cell, context)
        )
        return Snapshot(
            me=me,
            alive=bool(foragers.alive[body]),
            tick=int(foragers.lifetime[body]),
            meals=int(foragers.meals[body]),
            others=[bodies[other] for other in foragers.alive.nonzero()[0] if other != body],
            foods=world.foods(),
            target=world.target_of(body),
            context=context,
            region=region,
            belief=knowledge.in_energy(knowledge.table[at].map(np.copy)),
            counts=knowledge.count[at].copy(),
            truth=simulation.nature.mean(every_kind, who, where, when, foragers.tick),
            reason=self.reason,
            decided_at=self.decided_at,
            bite=self.bite,
        )
