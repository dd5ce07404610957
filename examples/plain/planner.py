"""A walker who discounts the future, in plain Python. Run it: python examples/plain/planner.py

This is the whole model of docs/restaurant.md, for one walker. The tests hold the package's array
version to it.

Start at `Walker.value`, where `imagined_delay` is all that tells a naive walker from a
sophisticated one. Skip what is about seeing: it matters only where a place may be shut.
"""

import math
from typing import NamedTuple

STEPS = {"l": (-1, 0), "r": (1, 0), "u": (0, 1), "d": (0, -1)}
WAIT = ""  # the only move in a dead end


class State(NamedTuple):
    cell: tuple  # (x, y)
    previous: tuple | None  # the cell before
    time_left: int
    seen: frozenset = frozenset()  # (place, whether it is open), for each place that it has seen


class Walker:
    def __init__(self, town, traits):
        self.town, self.traits = town, traits
        self.known = {}  # utilities already worked out

    def expected_utility(self, state, move, delay):
        """What this move is worth, seen from `delay` steps before it is made."""
        if (state, move, delay) not in self.known:
            outcomes = self.expected_sights(after(state, move))
            onward = sum(chance * self.value(there, delay + 1) for chance, there in outcomes)
            self.known[state, move, delay] = self.discounted("time_cost", delay) + onward
        return self.known[state, move, delay]

    def value(self, state, delay):
        """What it is worth to be in this state, `delay` steps from now."""
        if (place := self.town["cells"][state.cell]) != ".":
            later = self.discounted(f"{place}.later", delay + 1) if state.time_left > 1 else 0
            return self.discounted(f"{place}.now", delay) + later
        if state.time_left == 1:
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

    def expected_sights(self, state):
        """Each state that it may be in once it has looked around, and how likely it thinks that."""
        outcomes = [(1, state)]
        for place in unseen_beside(self.town, state):
            belief = self.traits.get(f"{place}.open", 1)
            outcomes = [
                (so_far * chance, seeing(there, place, is_open))
                for so_far, there in outcomes
                for is_open, chance in [(True, belief), (False, 1 - belief)]
                if chance > 0
            ]
        return outcomes

    def likeliest_path(self, state, closed=()):
        state = look(self.town, state, closed)
        if not legal(self.town, state):
            return ""
        chances = self.log_chances(state)
        move = max(chances, key=chances.get)
        return move + self.likeliest_path(after(state, move), closed)


def after(state, move):
    (x, y), (across, up) = state.cell, STEPS.get(move, (0, 0))
    return State((x + across, y + up), state.cell, state.time_left - 1, state.seen)


def legal(town, state):
    """The moves from a state. There are none at a place, or when time is up."""
    if state.time_left == 1 or town["cells"][state.cell] != ".":
        return []
    walls = {"#"} | {place for place, is_open in state.seen if not is_open}
    return [
        move
        for move in STEPS
        if town["cells"].get(to := after(state, move).cell, "#") not in walls
        and not (town["no_reverse"] and to == state.previous)
    ] or [WAIT]


def unseen_beside(town, state):
    beside = {town["cells"].get(after(state, move).cell, "#") for move in STEPS}
    return sorted(beside - {"#", "."} - {place for place, _ in state.seen})


def seeing(state, place, is_open):
    return state._replace(seen=state.seen | {(place, is_open)})


def look(town, state, closed):
    """What the walker really sees, on a day when the places in `closed` are shut."""
    for place in unseen_beside(town, state):
        state = seeing(state, place, place not in closed)
    return state


# V is the vegetarian cafe, N and S are donut shops, and O sells noodles. y counts from the bottom.
MAP = """
####V#
###...
##N.#.
###.#.
###...
###.#O
....##
S##.##
"""
TASTES = {"V.now": -10, "V.later": 20, "O.now": 0, "O.later": 0}
TASTES |= {"N.now": 10, "N.later": -10, "S.now": 10, "S.later": -10}  # twin donut shops


def main():
    rows = reversed(MAP.split())
    cells = {(x, y): symbol for y, row in enumerate(rows) for x, symbol in enumerate(row)}
    town, start = {"cells": cells, "no_reverse": True}, State((3, 1), None, 11)
    usual = TASTES | {"planner": "naive", "discount": 1, "alpha": 1000, "time_cost": -0.01}
    for who, traits, closed in [
        ("naive", {}, ""),
        ("sophisticated", {"planner": "sophisticated"}, ""),
        ("patient", {"discount": 0}, ""),
        ("patient, hoping for noodles in vain", {"discount": 0, "O.now": 30, "O.open": 0.9}, "O"),
    ]:
        print(f"{who}: {Walker(town, usual | traits).likeliest_path(start, closed)}")


if __name__ == "__main__":
    main()
