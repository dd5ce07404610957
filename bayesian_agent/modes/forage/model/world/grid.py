"""The world with a grid. In each step a forager sees, decides, moves, eats and pays; then food
spoils and grows. `observe` and `act` are that step, and the methods below them are its parts.
"""

import math

import numpy as np

from bayesian_agent.arrays import NOTHING, Bools, Ints
from bayesian_agent.draws import Draws
from bayesian_agent.modes.forage.model.records import Decision, Meals, Offer, Outcome
from bayesian_agent.modes.forage.model.world import World
from bayesian_agent.modes.forage.model.world.board import Board
from bayesian_agent.modes.forage.model.world.foragers import Foragers
from bayesian_agent.modes.forage.model.world.truth import Truth
from bayesian_agent.ties import lottery


class Grid(World):
    goal, needs_oracle, offers_few = "final_energy", True, True

    def __init__(self, truth: Truth, foragers: Foragers, draws: Draws) -> None:
        super().__init__(truth, foragers, draws)
        self.board = Board(self.settings, self.terrain, self._one_for_each_run(draws))
        # The board gives each piece of food an id. A target is the id that a body is walking to.
        self.target = np.full(len(draws), NOTHING)

    def observe(self, draws: Draws) -> Offer:
        """A forager that has no target looks about."""
        deciding = self.foragers.alive & (self.target == NOTHING)
        self._status = self.foragers.status(deciding, self.truth)
        food_id, body, cell, distance = self.board.in_sight(self.foragers.cell, deciding)
        self._food_id_of_entry = food_id
        return Offer(self._status, body, self.board.kind_of(food_id), cell, distance)

    def act(self, decision: Decision, draws: Draws) -> Outcome:
        foragers, board, alive_at_start = self.foragers, self.board, self.foragers.alive
        hunters = self._take_aim(decision)
        arrived = self._move(hunters, decision, draws)
        meals = self._eat(arrived, draws)
        foragers.pay(self.settings.step_cost)
        board.spoil(draws.tick)
        self._drop_lost_targets(hunters, keeps_target=foragers.alive & decision.keeps_target)
        board.grow(self._one_for_each_run(draws), self._inhabited(alive_at_start))
        births = foragers.breed(draws) if self.settings.breeding else None
        return Outcome(alive_at_start, meals, births)

    def _take_aim(self, decision: Decision) -> Ints:
        """Each chosen food becomes a target. Returns the hunters: all bodies that have one."""
        choosers = (decision.entry != NOTHING).nonzero()[0]
        chosen_entries = decision.entry[choosers]
        self.target[choosers] = self._food_id_of_entry[chosen_entries]
        return (self.target != NOTHING).nonzero()[0]

    def _move(self, hunters: Ints, decision: Decision, draws: Draws) -> Ints:
        """Hunters step toward their food, and the rest at random. Returns those who got there."""
        here, goal = self.foragers.cell, self.board.cell.take(self.target[hunters])
        there = self.terrain.stroll(here, draws)  # for everyone, and then replaced for hunters
        if len(hunters):
            there[hunters] = self.terrain.toward(here[hunters], goal)
        if decision.next_cell is not None:
            there = np.where(decision.next_cell != NOTHING, decision.next_cell, there)
        self.foragers.cell = np.where(self.foragers.alive, there, here)
        return hunters[there[hunters] == goal]

    def _eat(self, arrived: Ints, draws: Draws) -> Meals | None:
        eaters, food_id = self._at_food(arrived)
        if not len(eaters):
            return None
        if self.settings.seats > 1:  # where several reach one food, one of them wins it
            foods, contest = np.unique(food_id, return_inverse=True)
            won = lottery(contest, draws[eaters].rekeyed("contest"), len(foods))
            eaters, food_id = eaters[won], food_id[won]
        self.board.remove(food_id)
        kind, cell = self.board.kind_of(food_id), self.foragers.cell[eaters]
        meals, _ = self.truth.sample_meals(eaters, kind, cell, self._status.context, draws)
        self.foragers.eat(eaters, meals.energy)
        return meals

    def _at_food(self, arrived: Ints) -> tuple[Ints, Ints]:
        """Who is about to eat, and what."""
        if not self.settings.eat_on_contact:
            return arrived, self.target[arrived]
        underfoot = self.board.food_at(self.foragers.cell)
        eaters = (self.foragers.alive & (underfoot != NOTHING)).nonzero()[0]
        return eaters, underfoot[eaters]

    def _drop_lost_targets(self, hunters: Ints, keeps_target: Bools) -> None:
        still_there = self.board.still_holds(self.target[hunters])
        goes_on = still_there & keeps_target[hunters]
        self.target[hunters[~goes_on]] = NOTHING

    def _one_for_each_run(self, draws: Draws) -> Draws:
        """Each body has a source of randomness, and a board uses that of its first seat."""
        return draws[: self.runs]

    def _inhabited(self, alive: Bools) -> Bools:
        """Which runs have anyone alive."""
        by_seat = alive.reshape(-1, self.runs)
        return np.asarray(by_seat.any(axis=0)) if len(by_seat) > 1 else alive

    @property
    def meals_a_step(self) -> float:
        """The walk between foods limits it, and so does the supply."""
        settings = self.settings
        walking = math.sqrt(settings.max_foods / self.terrain.size)
        supply = (settings.max_foods / settings.steps + settings.spawn_rate) / settings.foragers
        return min(walking, supply, 1.0)

    def foods(self) -> list[tuple[int, int]]:
        cells, kinds = (each[self.board.present] for each in (self.board.cell, self.board.kind))
        return list(zip(cells.tolist(), kinds.tolist(), strict=True))

    def target_of(self, body: int) -> int | None:
        food = self.target[body]
        return None if food == NOTHING else int(self.board.cell.flat[food])

    def give_up_target(self, body: int) -> None:
        self.target[body] = NOTHING
