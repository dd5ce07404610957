"""A walker who discounts the future, in plain Python. Run it: python examples/plain/planner.py

This is the whole model of docs/restaurant.md, for one walker. The tests hold the package's array
version to it. A state is (cell, previous cell, time left), and a cell is (x, y).
"""

import math

STEPS = {"l": (-1, 0), "r": (1, 0), "u": (0, 1), "d": (0, -1)}
WAIT = ""  # the only move in a dead end


class Walker:
    def __init__(self, town, traits):
        self.town, self.traits = town, traits
        self.known = {}  # utilities already worked out

    def expected_utility(self, state, move, delay):
        """What this move is worth, seen from `delay` steps before it is made."""
        if (state, move, delay) not in self.known:
            step = self.discounted("time_cost", delay)
            self.known[state, move, delay] = step + self.value(after(state, move), delay + 1)
        return self.known[state, move, delay]

    def value(self, state, delay):
        """What it is worth to be in this state, `delay` steps from now."""
        cell, _, time_left = state
        if (place := self.town["cells"][cell]) != ".":
            later = self.discounted(f"{place}.later", delay + 1) if time_left > 1 else 0
            return self.discounted(f"{place}.now", delay) + later
        if time_left == 1:
            return self.discounted("time_cost", delay)
        # The naive walker expects to choose there as it would from here. The sophisticated one
        # knows that by then the delay will be 0. Both weigh the outcome from here.
        imagined_delay = delay if self.traits["planner"] == "naive" else 0
        return sum(
            math.exp(log_chance) * self.expected_utility(state, move, delay)
            for move, log_chance in self.log_chances(state, imagined_delay).items()
        )

    def discounted(self, payment, delay):
        return self.traits[payment] / (1 + self.traits["discount"] * delay)

    def log_chances(self, state, delay=0):
        """Each move is taken in proportion to exp(alpha * expected utility)."""
        moves = legal(self.town, state)
        utilities = [self.expected_utility(state, move, delay) for move in moves]
        # Relative to the best, so that exp cannot overflow.
        scores = [self.traits["alpha"] * (each - max(utilities)) for each in utilities]
        log_total = math.log(sum(map(math.exp, scores)))
        return {move: score - log_total for move, score in zip(moves, scores, strict=True)}

    def likeliest_path(self, state):
        if not legal(self.town, state):
            return ""
        chances = self.log_chances(state)
        move = max(chances, key=chances.get)
        return move + self.likeliest_path(after(state, move))


def after(state, move):
    (x, y), _, time_left = state
    across, up = STEPS.get(move, (0, 0))
    return (x + across, y + up), (x, y), time_left - 1


def legal(town, state):
    """The moves from a state. There are none at a place, or when time is up."""
    cell, previous, time_left = state
    if time_left == 1 or town["cells"][cell] != ".":
        return []
    return [
        move
        for move in STEPS
        if town["cells"].get(to := after(state, move)[0], "#") != "#"
        and not (town["no_reverse"] and to == previous)
    ] or [WAIT]


MAP = """
####V#
###...
##D.#.
###.#.
###...
###.#O
....##
D##.##
"""
TASTES = {"D.now": 10, "D.later": -10, "V.now": -10, "V.later": 20, "O.now": 0, "O.later": 0}


def main():
    rows = reversed(MAP.split())
    cells = {(x, y): symbol for y, row in enumerate(rows) for x, symbol in enumerate(row)}
    town, start = {"cells": cells, "no_reverse": True}, ((3, 1), None, 11)
    for planner, discount in [("naive", 1), ("sophisticated", 1), ("naive", 0)]:
        habits = {"planner": planner, "discount": discount, "alpha": 1000, "time_cost": -0.01}
        path = Walker(town, habits | TASTES).likeliest_path(start)
        print(f"{planner}, with a discount of {discount}: {path}")


if __name__ == "__main__":
    main()
