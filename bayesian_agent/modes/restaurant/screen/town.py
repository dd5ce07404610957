"""The town on screen: streets, places, the trail behind the walker and its plan ahead."""

from collections.abc import Mapping, Sequence
from itertools import pairwise

from bayesian_agent.modes.restaurant.model.inference import Model
from bayesian_agent.modes.restaurant.model.town import WALL, Spot, Town
from bayesian_agent.modes.restaurant.screen.frames import Snapshot
from bayesian_agent.ui.canvas import Canvas, Span
from bayesian_agent.ui.glyphs import shortened, unbroken, width_of
from bayesian_agent.ui.widgets import box, first_in_view

ARROWS = {"l": "←", "r": "→", "u": "↑", "d": "↓", "": "·"}
TRAIL, PLAN, SHUT = "bold yellow", "bold cyan", "bold red"
_CELLS = ((13, 5), (11, 4), (9, 3), (7, 3), (7, 2), (5, 2), (3, 1), (2, 1))  # columns and rows
_COLOURS = ("pink", "green", "orange", "purple", "blue", "brown", "magenta")
_ROOM_FOR_A_NAME = 7


def colour_of(model: Model, place: str | None) -> str:
    """Places that pay the same in every hypothesis are twins, and share a colour."""
    kinds = list(dict.fromkeys(model.prior.places.values()))
    return _COLOURS[kinds.index(model.prior.places[place]) % len(_COLOURS)] if place else ""


def fit(town: Town, width: int, height: int) -> tuple[int, int]:
    """The size of the framed map within this room. A town that does not fit will scroll."""
    across, down = _cell(town, width - 2, height - 2)
    columns = min(len(town.rows[0]), (width - 2) // across)
    return columns * across + 2, min(len(town.rows) * down + 2, height)


def legend(model: Model, size: tuple[int, int], notes: Mapping[str, str]) -> list[Span]:
    """What a map of this size has no room to say on the places themselves."""
    across, _ = _cell(model.town, size[0] - 2, size[1] - 2)
    texts = [*model.prior.places, *notes.values()]
    if across >= _ROOM_FOR_A_NAME and all(width_of(text) <= across for text in texts):
        return []
    spans: list[Span] = []
    for letter, place in model.town.legend:
        entry = " ".join(filter(None, ["", shortened(place, 20), notes.get(place)]))
        spans += [(letter, f"bold {colour_of(model, place)}"), unbroken(f" {entry}") + "  "]
    return spans


def draw_town(canvas: Canvas, model: Model, snapshot: Snapshot, notes: Mapping[str, str]) -> None:
    """`notes` are written under the places' names."""
    town, now = model.town, snapshot.spot
    steps_left = town.total_time - 1 - snapshot.state.elapsed
    grid = _Grid(box(canvas, f"steps left: {steps_left}", title_style="dim"), town, now)
    for (x, y), symbol in town.cells.items():
        if symbol == WALL:
            grid.fill(Spot(x, y), "░" if canvas.unicode else "#", "dim")
        else:
            grid.write(Spot(x, y), "·", "dim")
    trail = [*(state.spot for state, _ in snapshot.trail), now]
    grid.join(trail, "━", "┃", TRAIL)
    for spot in trail:
        grid.write(spot, "●", TRAIL)
    if plan := snapshot.intention:
        grid.join([*(state.spot for state, _ in plan.route), plan.end.spot], "─", "│", PLAN)
        for state, move in reversed(plan.route):
            grid.write(state.spot, ARROWS[move], PLAN)
    for spot, place in town.places.items():
        is_shut = notes.get(place) == "SHUT"
        style = "bold reverse " + ("grey" if is_shut else colour_of(model, place))
        grid.fill(spot, " ", style)
        letter = town.cells[spot.x, spot.y]
        name = place if grid.across >= _ROOM_FOR_A_NAME else letter
        if grid.down == 1:
            grid.write(spot, "@" * (spot == now) + letter + "✗" * is_shut, style)
            continue
        grid.write(spot, name if width_of(name) <= grid.across else letter, style)
        if spot == now:
            grid.write(spot, " @ ", f"reverse {TRAIL}", below=1)
        elif width_of(note := notes.get(place, "")) <= grid.across:
            grid.write(spot, note, f"reverse {SHUT}" if is_shut else style, below=1)
    if now not in town.places:
        grid.write(now, "@".center(min(grid.across // 3 * 2 + 1, 5)), f"reverse {TRAIL}")


class _Grid:
    """The town's cells on a canvas, scrolled to keep one spot in view."""

    def __init__(self, canvas: Canvas, town: Town, in_view: Spot) -> None:
        self.canvas, height = canvas, len(town.rows)
        self.across, self.down = _cell(town, canvas.width, canvas.height)
        self.left = first_in_view(in_view.x, canvas.width // self.across, len(town.rows[0]))
        hidden_above = first_in_view(height - 1 - in_view.y, canvas.height // self.down, height)
        self.top = height - 1 - hidden_above

    def fill(self, spot: Spot, character: str, style: str) -> None:
        x, y = self._corner(spot)
        for line in range(self.down):
            self.canvas.put(x, y + line, character * self.across, style)

    def write(self, spot: Spot, text: str, style: str, below: int = 0) -> None:
        x, (_, y) = self._corner(spot)[0], self._centre(spot)
        self.canvas.put(x + (self.across - width_of(text)) // 2, y + below, text, style)

    def join(self, spots: Sequence[Spot], level: str, upright: str, style: str) -> None:
        for ends in pairwise(map(self._centre, spots)):
            (left, top), (right, bottom) = sorted(ends)
            self.canvas.put(left + 1, top, level * (right - left - 1), style)
            for y in range(top + 1, bottom):
                self.canvas.put(left, y, upright, style)

    def _corner(self, spot: Spot) -> tuple[int, int]:
        return (spot.x - self.left) * self.across, (self.top - spot.y) * self.down

    def _centre(self, spot: Spot) -> tuple[int, int]:
        x, y = self._corner(spot)
        return x + (self.across - 1) // 2, y + (self.down - 1) // 2


def _cell(town: Town, width: int, height: int) -> tuple[int, int]:
    columns, rows = len(town.rows[0]), len(town.rows)
    fitting = (cell for cell in _CELLS if cell[0] * columns <= width and cell[1] * rows <= height)
    return next(fitting, _CELLS[-1])
