"""Maps of walls: two presets, and reading the user's own."""

import os
from pathlib import Path
from textwrap import dedent
from typing import Any

from bayesian_agent.errors import UserError, match_name, read_text
from bayesian_agent.text import canonical

MOST_SIDE = 500
WALL, FLOOR, START = "#.@"

PRESETS = {
    "rooms": """
        .......#.......#.......#......
        .......#...............#......
        ...............#.......#......
        .......#.......#..............
        ###.########.#######.######.##
        .......#.............#........
        .......#...#####.....#........
        .......#...#...#.@............
        ...........#####.....#........
        .......#.............#........
        ##.#######.#######.######.####
        ......#.......#.......#.......
        ......#...............#.......
        ..............#...............
        ......#.......#.......#.......
    """,
    "corridors": """
        ..............................
        .############.###############.
        ..............................
        #######.##############.#######
        ..............................
        .#########################.##.
        ..............................
        ...............@..............
        ..............................
        .##.#########################.
        ..............................
        #######.##############.#######
        ..............................
        .###############.############.
        ..............................
    """,
}


def read_walls(walls: Any) -> str | tuple[str, ...] | None:
    """A preset's name, or the rows of a map. A file is read now, so that results hold its rows."""
    if isinstance(walls, dict):  # as a result's sweep holds it
        walls = walls.get("rows", ())
    if isinstance(walls, list | tuple):
        return _checked("\n".join(map(str, walls)), "the map")
    name = str(walls)
    if canonical(name) in ("none", ""):
        return None
    if not name.strip(f"{WALL}{FLOOR}{START},"):
        return read_walls(name.split(","))
    if canonical(name) in PRESETS or not (Path(name).suffix or os.path.exists(name)):
        return match_name(name, PRESETS, "preset or file")
    return _checked(read_text(name), name)


def rows_of(walls: str | tuple[str, ...]) -> tuple[str, ...]:
    return _checked(PRESETS[walls], walls) if isinstance(walls, str) else walls


def _checked(text: str, source: str) -> tuple[str, ...]:
    lines = enumerate(dedent(text).splitlines(), 1)
    rows = {number: line.rstrip() for number, line in lines if line.strip()}
    width = len(next(iter(rows.values()), ""))
    if max(width, len(rows)) > MOST_SIDE:
        raise UserError(f"{source} is {width}x{len(rows)}; the limit is {MOST_SIDE}x{MOST_SIDE}")
    for number, row in rows.items():
        if strange := row.lstrip(WALL + FLOOR + START):
            raise UserError(
                f"{source}, line {number}, column {len(row) - len(strange) + 1}: {strange[0]!r} "
                "is not a map character. Use # for a wall, . for floor and @ for the start."
            )
        if len(row) != width:
            raise UserError(f"{source}, line {number}: {len(row)} cells, but the first has {width}")
    cells = "".join(rows.values())
    if not cells.strip(WALL):
        raise UserError(f"{source} has no floor. Draw it with . and the walls with #")
    if cells.count(START) > 1:
        raise UserError(f"{source} has {cells.count(START)} starts (@). Keep one.")
    return tuple(rows.values())
