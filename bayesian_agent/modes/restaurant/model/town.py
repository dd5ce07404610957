"""The town: where a walker can be, and where it can go from there."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from bayesian_agent.errors import UserError

WALL, STREET = "#", "."
STEPS = {"l": (-1, 0), "r": (1, 0), "u": (0, 1), "d": (0, -1)}
WORDS = {"l": "left", "r": "right", "u": "up", "d": "down"}
STAND_STILL = ""  # forced when no other move is legal, so a path has no letter for it
_BACK = {"l": "r", "r": "l", "u": "d", "d": "u"}


class Spot(NamedTuple):
    x: int  # from the left, from 0
    y: int  # from the bottom, from 0
    barred: str = ""  # the move that would turn back, where that is forbidden


class State(NamedTuple):
    elapsed: int
    spot: Spot


# A move, and the state in which it was made.
Turn = tuple[State, str]


@dataclass(frozen=True)
class Town:
    rows: tuple[str, ...]  # as drawn, with the top row first
    legend: tuple[tuple[str, str], ...]  # each letter, and the name of its place
    start: tuple[int, int]
    total_time: int
    no_reverse: bool

    @property
    def first(self) -> State:
        return State(0, Spot(*self.start))

    @cached_property
    def cells(self) -> Mapping[tuple[int, int], str]:
        return {
            (x, y): symbol
            for y, row in enumerate(reversed(self.rows))
            for x, symbol in enumerate(row)
        }

    @cached_property
    def places(self) -> Mapping[Spot, str]:
        names = dict(self.legend)
        return {Spot(*cell): names[mark] for cell, mark in self.cells.items() if mark in names}

    @cached_property
    def exits(self) -> Mapping[Spot, Mapping[str, Spot]]:
        """For each spot connected to the start, its legal moves and where they lead."""
        exits: dict[Spot, Mapping[str, Spot]] = {}
        waiting = [self.first.spot]
        while waiting:
            if (spot := waiting.pop()) not in exits:
                exits[spot] = {} if spot in self.places else self._exits_from(spot)
                waiting += exits[spot].values()
        return exits

    @cached_property
    def reachable(self) -> list[list[Spot]]:
        """Where the walker can be after 0 steps, after 1, and so on until time is up."""
        layers = [[self.first.spot]]
        while len(layers) < self.total_time:
            onward = (to for spot in layers[-1] for to in self.exits[spot].values())
            layers.append(list(dict.fromkeys(onward)))
        return layers

    @cached_property
    def states(self) -> list[State]:
        return [State(elapsed, at) for elapsed, spots in enumerate(self.reachable) for at in spots]

    @cached_property
    def plan_sizes(self) -> list[int]:
        """For each moment, its states x the delays from which a planner may look at them."""
        return [len(spots) * delays for delays, spots in enumerate(self.reachable, 1)]

    def moves(self, state: State) -> Mapping[str, Spot]:
        """The legal moves, which are none once the walk is over."""
        return self.exits[state.spot] if self.total_time - state.elapsed > 1 else {}

    def after(self, state: State, move: str) -> State:
        return State(state.elapsed + 1, self.exits[state.spot][move])

    def destination(self, end: State) -> str | None:
        """The place at which a walk ended, or None if time ran out on the street."""
        return self.places.get(end.spot)

    def objection(self, state: State, move: str) -> str:
        """Why a move is illegal, or nothing if it is legal."""
        if move in self.moves(state):
            return ""
        if state.spot in self.places:
            return f"the walk has already ended at {self.places[state.spot]}"
        if not self.moves(state):
            return f"time is up (total_time is {self.total_time})"
        if move == STAND_STILL:
            return "a walker stands still only when it has no other move"
        if move == state.spot.barred:
            return "it turns back, which no_reverse forbids"
        across, up = STEPS[move]
        is_on_map = (state.spot.x + across, state.spot.y + up) in self.cells
        return "it runs into a wall" if is_on_map else "it leaves the map"

    def follow(self, path: str) -> Iterator[Turn]:
        """Each turn along a path such as `uuuul`, with any standing still that it implies."""
        state = self.first
        for number, move in enumerate(path, 1):
            while STAND_STILL in self.moves(state) and state.spot.barred:
                yield state, STAND_STILL
                state = self.after(state, STAND_STILL)
            if objection := self.objection(state, move):
                raise UserError(
                    f"move {number} of '{path}', {WORDS[move]} from "
                    f"[{state.spot.x}, {state.spot.y}], is illegal: {objection}"
                )
            yield state, move
            state = self.after(state, move)

    def _exits_from(self, spot: Spot) -> dict[str, Spot]:
        exits = {}
        for move, (across, up) in STEPS.items():
            cell = (spot.x + across, spot.y + up)
            symbol = self.cells.get(cell, WALL)
            if symbol != WALL and move != spot.barred:
                exits[move] = Spot(*cell, _BACK[move] * (self.no_reverse and symbol == STREET))
        return exits or {STAND_STILL: Spot(spot.x, spot.y)}
