"""Drawing the grid: walls, regions, sight, the planned path, food and foragers."""

from collections.abc import Iterator
from itertools import groupby
from typing import Any

import numpy as np

from bayesian_agent.arrays import Ints
from bayesian_agent.modes.forage.model.world.terrain import regions_of, terrain_of
from bayesian_agent.modes.forage.screen.frames import Snapshot
from bayesian_agent.modes.forage.screen.gauges import hunger
from bayesian_agent.modes.forage.screen.looks import (
    Look,
    agent_colour,
    digits_of,
    gain_colour,
    signed,
)
from bayesian_agent.modes.forage.settings import ForageSettings
from bayesian_agent.ui.canvas import Canvas
from bayesian_agent.ui.widgets import first_in_view

# Columns and rows to a cell, largest first. A terminal's characters are twice as tall as wide.
_SCALES = ((4, 2), (3, 2), (2, 1), (1, 1))
_LONGEST_PATH = 60
_RISE_STEPS = 6  # for which a meal's value floats above its cell


class Ground:
    def __init__(self, settings: ForageSettings, agents: list[str]) -> None:
        self.settings, self.agents, self.terrain = settings, agents, terrain_of(settings)
        self.walls = self.terrain.cell_at[:-1, :-1] < 0
        self.region = np.zeros(self.walls.shape, int)
        if settings.spatial:
            self.region[~self.walls] = regions_of(settings)[0]

    def scale(self, width: int, height: int) -> tuple[int, int]:
        """The largest cell with which the whole grid fits."""
        across, down = self.terrain.width, self.terrain.height
        fits = (s for s in _SCALES if s[0] * across <= width and s[1] * down <= height)
        return next(fits, _SCALES[-1])

    def size(self, width: int, height: int) -> tuple[int, int]:
        """How much of this room the grid takes."""
        wide, tall = self.scale(width, height)
        return min(wide * self.terrain.width, width), min(tall * self.terrain.height, height)

    def draw(
        self, canvas: Canvas, snapshot: Snapshot, looks: list[Look], rim: Canvas | None = None
    ) -> None:
        """A grid that does not fit scrolls, to keep the forager in the middle.

        Food that has scrolled off is drawn on `rim`, which is the canvas with its frame.
        """
        terrain = self.terrain
        wide, tall = self.scale(canvas.width, canvas.height)
        across, down = canvas.width // wide, canvas.height // tall
        x, y = int(terrain.x[snapshot.me.cell]), int(terrain.y[snapshot.me.cell])
        left = first_in_view(x, across, terrain.width)
        top = first_in_view(y, down, terrain.height)

        def place(cell: int) -> tuple[int, int]:
            column = (int(terrain.x[cell]) - left) * wide + (wide - 1) // 2
            return column, (int(terrain.y[cell]) - top) * tall

        window = np.s_[top : top + down, left : left + across]
        self._floor(canvas, snapshot, window, (x - left, y - top), (wide, tall))
        for cell in self._path(snapshot):
            canvas.put(*place(cell), "∙" if canvas.unicode else "*", "bold cyan")
        for cell in self._stops(snapshot):  # brackets, since reversing a square splits it in two
            column, row = place(cell)
            canvas.put(column - 1, row, "[ ]", "bold")
        for cell, kind in snapshot.foods:
            (column, row), (glyph, _, style) = place(cell), looks[kind]
            if rim:
                column, row = min(max(column, -1), canvas.width), min(max(row, -1), canvas.height)
                rim.put(column + 1, row + 1, glyph, style)
            else:
                canvas.put(column, row, glyph, style)
        for other in snapshot.others:
            colour = agent_colour(other.agent, self.agents)
            canvas.put(*place(other.cell), other.agent[0].upper(), f"bold {colour}")
        if (bite := snapshot.bite) and (age := snapshot.tick - bite.tick) < _RISE_STEPS:
            self._rise(canvas, place(bite.cell), place(snapshot.me.cell), bite.energy, age)
        colour = hunger(self.settings, snapshot).colour
        glyph = "@" if snapshot.alive else "†"
        canvas.put(*place(snapshot.me.cell), glyph, f"bold reverse {colour}")

    def _rise(
        self, canvas: Canvas, start: tuple[int, int], me: tuple[int, int], energy: float, age: int
    ) -> None:
        """A meal's value floats up from its cell, or down from the top row, clear of the @."""
        (column, row), text = start, signed(energy, digits_of(self.settings))
        height = 1 + age // 2
        x = max(0, min(column - len(text) // 2, canvas.width - len(text)))
        y = max(row - height, 0) if row else height
        if y == me[1] and x <= me[0] < x + len(text):
            y += -1 if y else 1
        style = f"bold {gain_colour(energy)}" + " reverse" * (age < _RISE_STEPS // 2)
        canvas.put(x, y, text, style)

    def _floor(
        self,
        canvas: Canvas,
        snapshot: Snapshot,
        window: tuple[slice, slice],
        me: tuple[int, int],
        scale: tuple[int, int],
    ) -> None:
        walls, region = self.walls[window], self.region[window]
        rows, columns = np.indices(walls.shape)
        in_sight = snapshot.alive & (
            abs(columns - me[0]) + abs(rows - me[1]) <= self.settings.sight
        )
        # Regions are marked by a line on each one's first column and first row.
        new_column = np.diff(region, axis=1, prepend=region[:, :1]) != 0
        new_row = np.diff(region, axis=0, prepend=region[:1]) != 0
        layers: list[Any] = [walls, in_sight, new_column & new_row, new_column, new_row]
        marks = np.stack([np.zeros_like(walls), *layers]).argmax(axis=0)  # the first that applies
        wide, tall = scale
        dot = ("·".rjust((wide + 1) // 2)).ljust(wide)
        lines = ["┼".ljust(wide, "╌"), "┊".ljust(wide), "╌" * wide]
        tiles = ["", "█" * wide, dot, *lines]
        for row, line in enumerate(marks.tolist()):
            column = 0
            for mark, stretch in groupby(line):
                count = len(list(stretch))
                for repeat in range((tall if mark == 1 else 1) if mark else 0):
                    style = "grey" if mark <= 2 else "dim grey"
                    canvas.put(column * wide, row * tall + repeat, tiles[mark] * count, style)
                column += count

    def _stops(self, snapshot: Snapshot) -> list[int]:
        """The cells of the foods that it is on its way to."""
        reason = snapshot.reason
        if not snapshot.alive or not reason or not reason.chosen:
            return []
        if reason.planned:
            route = (reason.chosen, *reason.others)
            return [option.cell for option in route if option.cell != snapshot.me.cell]
        still_going = snapshot.target is not None or not self.settings.commit
        return [reason.chosen.cell] if still_going else []

    def _path(self, snapshot: Snapshot) -> Iterator[int]:
        """The way through those stops."""
        cell: Ints = np.array([snapshot.me.cell])
        for stop in self._stops(snapshot):
            for _ in range(_LONGEST_PATH):
                if cell[0] != stop:
                    cell = self.terrain.toward(cell, np.array([stop]))
                    yield int(cell[0])
