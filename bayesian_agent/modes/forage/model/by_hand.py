"""Playing by hand: the user moves the first forager, and its own agent does when they do not."""

from dataclasses import replace

import numpy as np

from bayesian_agent.arrays import NOTHING
from bayesian_agent.draws import Draws
from bayesian_agent.modes.forage.model.knowledge import Update
from bayesian_agent.modes.forage.model.records import Decision, Offer, Outcome
from bayesian_agent.modes.forage.model.simulation import Simulation


class ByHand:
    """The agent of one run. It eats what it steps on, and learns as any other does."""

    def __init__(self, simulation: Simulation) -> None:
        self.simulation = simulation
        self.cell: int | None = None
        simulation.drive(self)

    def send_to(self, cell: int | None) -> None:
        """Where to go at the next step: a neighbouring cell, or without a grid a plate."""
        self.cell = cell
        if cell is not None:
            self.simulation.world.give_up_target(0)

    def decide(self, offer: Offer, draws: Draws) -> Decision:
        decision = self.simulation.agent.decide(offer, draws)
        return decision if self.cell is None else steered(decision, offer, self.cell)

    def learn(self, outcome: Outcome) -> list[Update]:
        return self.simulation.agent.learn(outcome)


def steered(decision: Decision, offer: Offer, cell: int, eats: bool = True) -> Decision:
    """With the first forager sent to this cell instead, or without a grid to this plate."""
    there = ((offer.body == 0) & (offer.cell == cell)).nonzero()[0]
    entry = decision.entry.copy()
    given = decision.next_cell
    next_cell = np.full(len(entry), NOTHING) if given is None else given.copy()
    entry[0], next_cell[0] = there[0] if eats and len(there) else NOTHING, cell
    return replace(decision, entry=entry, next_cell=next_cell)
