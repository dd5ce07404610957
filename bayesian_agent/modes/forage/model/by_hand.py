"""Playing by hand: the user moves the first forager, and its own agent does when they do not."""

from dataclasses import replace

import numpy as np

from bayesian_agent.arrays import NOTHING
from bayesian_agent.draws import Draws
from bayesian_agent.modes.forage.model.knowledge import Update
from bayesian_agent.modes.forage.model.simulation import Simulation
from bayesian_agent.modes.forage.model.step import Decision, Offer, Outcome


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
    step = np.full(len(entry), NOTHING) if decision.step is None else decision.step.copy()
    entry[0], step[0] = there[0] if eats and len(there) else NOTHING, cell
    return replace(decision, entry=entry, step=step)
