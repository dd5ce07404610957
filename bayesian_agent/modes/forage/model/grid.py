"""The world with a grid: see, move, eat, pay, and the food moves on."""

import numpy as np

from bayesian_agent.arrays import Ints
from bayesian_agent.choice import NOTHING, lottery
from bayesian_agent.draws import Draws
from bayesian_agent.modes.forage.model.board import Board
from bayesian_agent.modes.forage.model.foragers import Foragers
from bayesian_agent.modes.forage.model.messages import Decision, Meals, Offer, Outcome
from bayesian_agent.modes.forage.model.nature import Nature
from bayesian_agent.modes.forage.model.terrain import Maze


class Grid:
    def __init__(self, nature: Nature, foragers: Foragers, draws: Draws) -> None:
        self.nature, self.foragers = nature, foragers
        self.settings, self.terrain, self.runs = nature.settings, nature.terrain, foragers.runs
        self.board = Board(self.settings, self.terrain, draws[: self.runs])
        self.target = np.full(len(draws), NOTHING)  # the food that each body is walking to

    @property
    def finished(self) -> bool:
        return self.foragers.tick == self.settings.steps or not self.foragers.alive.any()

    def observe(self, draws: Draws) -> Offer:
        board, terrain, foragers = self.board, self.terrain, self.foragers
        deciding = foragers.alive & (self.target == NOTHING)
        self._selves = foragers.selves(deciding, self.nature)

        # These arrays are (slots, foragers, runs). A body that is not deciding sees nothing.
        span = np.abs(board.x[:, None] - terrain.x.take(foragers.cell).reshape(-1, self.runs))
        span += np.abs(board.y[:, None] - terrain.y.take(foragers.cell).reshape(-1, self.runs))
        reach = min(self.settings.sight + 1, terrain.width + terrain.height)
        visible = span < (deciding.astype(span.dtype) * reach).reshape(-1, self.runs)
        visible &= board.present[:, None]

        food = seen = visible.ravel().nonzero()[0]
        slot = seen // len(deciding)
        body = seen - slot * len(deciding)
        if len(deciding) > self.runs:
            food = slot * self.runs + body % self.runs
        cell, distance = board.cell.take(food), span.take(seen)
        if isinstance(terrain, Maze):
            food, body, cell = (each[terrain.reachable[cell]] for each in (food, body, cell))
            distance = terrain.distance(foragers.cell[body], cell)
        self._offered = food
        return Offer(self._selves, body, board.kind.take(food).astype(np.intp), cell, distance)

    def act(self, decision: Decision, draws: Draws) -> Outcome:
        board, foragers, alive = self.board, self.foragers, self.foragers.alive
        choosers = (decision.entry != NOTHING).nonzero()[0]
        self.target[choosers] = self._offered[decision.entry[choosers]]

        hunters = (self.target != NOTHING).nonzero()[0]
        goal = board.cell.take(self.target[hunters])
        cell = self.terrain.stroll(foragers.cell, draws)
        if len(hunters):
            cell[hunters] = self.terrain.toward(foragers.cell[hunters], goal)
        if decision.step is not None:
            cell = np.where(decision.step != NOTHING, decision.step, cell)
        foragers.cell = np.where(alive, cell, foragers.cell)

        if self.settings.eat_on_contact:
            under = board.food_at(cell)
            eaters = (alive & (under != NOTHING)).nonzero()[0]
            meals = self._eat(eaters, under[eaters], draws)
        else:
            eaters = hunters[cell[hunters] == goal]
            meals = self._eat(eaters, self.target[eaters], draws)
        foragers.pay(self.settings.step_cost)

        board.spoil(draws.tick)
        keeps = foragers.alive & decision.commits
        self.target[hunters[~(board.present.take(self.target[hunters]) & keeps[hunters])]] = NOTHING
        board.grow(draws[: self.runs])
        return Outcome(alive, meals, foragers.breed(draws) if self.settings.breeding else None)

    def _eat(self, eaters: Ints, food: Ints, draws: Draws) -> Meals | None:
        if not len(eaters):
            return None
        if len(draws) > self.runs:
            foods, contest = np.unique(food, return_inverse=True)
            won = lottery(contest, draws[eaters].rekeyed("contest"), len(foods))
            eaters, food = eaters[won], food[won]
        self.board.present.ravel()[food] = False
        kind, cell = self.board.kind.take(food).astype(np.intp), self.foragers.cell[eaters]
        meals = self.nature.serve(eaters, kind, cell, self._selves.context, draws)
        self.foragers.eat(meals)
        return meals
