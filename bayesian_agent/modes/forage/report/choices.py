"""The record behind --choices: every meal, with what the forager believed just before it."""

import numpy as np

from bayesian_agent.draws import Draws
from bayesian_agent.modes.forage.model.knowledge import Update
from bayesian_agent.modes.forage.model.records import Decision, Meals, Offer, Outcome
from bayesian_agent.modes.forage.model.simulation import Simulation

Columns = dict[str, np.ndarray]  # the last axis has an entry for each meal


class MealLog:
    """Stands between the engine and a simulation's agent, and changes nothing."""

    def __init__(self, simulation: Simulation) -> None:
        self.simulation = simulation
        self._steps: list[Columns] = []
        simulation.drive(self)

    def decide(self, offer: Offer, draws: Draws) -> Decision:
        self._strategy = offer.status.strategy.copy()  # a birth may change it within the step
        return self.simulation.agent.decide(offer, draws)

    def learn(self, outcome: Outcome) -> list[Update]:
        if outcome.meals:
            self._steps.append(self._noted(outcome.meals))
        return self.simulation.agent.learn(outcome)

    def of(self, strategy: int) -> Columns:
        """One strategy's meals, run by run and then step by step. Empty if nobody ate."""
        if not self._steps:
            return {}
        meals = {name: np.hstack([step[name] for step in self._steps]) for name in self._steps[0]}
        order = meals["run"].argsort(kind="stable")
        theirs = order[meals.pop("strategy")[order] == strategy]
        return {name: values[..., theirs] for name, values in meals.items()}

    def _noted(self, meals: Meals) -> Columns:
        simulation = self.simulation
        seat, run = np.divmod(meals.body, len(simulation.runs))
        belief = simulation.knowledge.about_every_kind(meals)
        return {
            "strategy": self._strategy[meals.body],
            "run": simulation.runs.start + run,
            "step": np.full(len(run), simulation.foragers.tick),
            "forager": seat,
            "choice": meals.kind,
            "reward": meals.energy,
            "mean": belief.mean,
            "sd": belief.sd,
        }
