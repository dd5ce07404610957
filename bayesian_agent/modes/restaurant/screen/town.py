"""The town on screen: streets, places, the trail behind the walker and its plan ahead."""

from bayesian_agent.modes.restaurant.model.town import WALL, Town
from bayesian_agent.modes.restaurant.screen.frames import Snapshot
from bayesian_agent.ui.canvas import Canvas
from bayesian_agent.ui.glyphs import shortened, width_of
from bayesian_agent.ui.widgets import box

ARROWS = {"l": "←", "r": "→", "u": "↑", "d": "↓", "": "·"}
_CELLS = ((9, 4), (7, 3), (5, 2), (3, 1), (2, 1))  # columns and rows, largest first
_COLOURS = ("orange", "pink", "green", "purple", "red", "blue", "brown")


def colour_of(town: Town, place: str | None) -> str:
    names = [name for _, name in town.legend]
    return _COLOURS[names.index(place) % len(_COLOURS)] if place else ""


def fit(town: Town, width: int, height: int) -> tuple[int, int]:
    """The size of the framed map within this room. A town that does not fit will scroll."""
    across, down = _cell(town, width - 2, height - 2)
    columns = min(len(town.rows[0]), (width - 2) // across)
    return columns * across + 2, min(len(town.rows) * down + 2, height)


def draw_town(canvas: Canvas, town: Town, snapshot: Snapshot) -> None:
    inside = box(canvas, f"time left {town.total_time - snapshot.state.elapsed}", title_style="dim")
    across, down = _cell(town, inside.width, inside.height)
    columns, rows = inside.width // across, inside.height // down
    left = _scrolled(snapshot.spot.x, columns, len(town.rows[0]))
    top = _scrolled(len(town.rows) - 1 - snapshot.spot.y, rows, len(town.rows))

    def write(x: int, y: int, text: str, style: str, line: int = (down - 1) // 2) -> None:
        column = (x - left) * across + (across - width_of(text)) // 2
        inside.put(column, (len(town.rows) - 1 - y - top) * down + line, text, style)

    for (x, y), symbol in town.cells.items():
        if symbol == WALL:
            for line in range(down):
                write(x, y, ("░" if canvas.unicode else "#") * across, "dim", line)
    for (_, spot), _ in snapshot.trail:
        write(spot.x, spot.y, "•", "yellow")
    for (_, spot), move in reversed(snapshot.intention.route if snapshot.intention else []):
        write(spot.x, spot.y, ARROWS[move], "bold cyan")
    for spot, place in town.places.items():
        style = f"bold reverse {colour_of(town, place)}"
        for line in range(down):
            write(spot.x, spot.y, " " * across, style, line)
        letter, is_here = town.cells[spot.x, spot.y], spot == snapshot.spot
        write(spot.x, spot.y, "@" * is_here + letter, style)
        if across >= 7:
            write(spot.x, spot.y, shortened(place, across), style, down - 1)
    if snapshot.spot not in town.places:
        write(snapshot.spot.x, snapshot.spot.y, "@", "bold yellow")


def _cell(town: Town, width: int, height: int) -> tuple[int, int]:
    columns, rows = len(town.rows[0]), len(town.rows)
    fitting = (cell for cell in _CELLS if cell[0] * columns <= width and cell[1] * rows <= height)
    return next(fitting, _CELLS[-1])


def _scrolled(at: int, shown: int, length: int) -> int:
    return max(0, min(at - shown // 2, length - shown))
