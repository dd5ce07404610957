"""Maps of walls: two presets, and reading the user's own."""

import os
from pathlib import Path
from textwrap import dedent
from typing import Any

from bayesian_agent.errors import UserError, match_name
from bayesian_agent.reading import read_text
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
    if "\n" in name:
        return _checked(name, "the map")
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
    lines = dedent(text).splitlines()
    drawn = [number for number, line in enumerate(lines) if line.strip()] or [0]
    rows = dict(enumerate(lines[drawn[0] : drawn[-1] + 1], drawn[0] + 1))
    width = max((len(row.rstrip()) for row in rows.values()), default=0)
    if max(width, len(rows)) > MOST_SIDE:
        raise UserError(f"{source} is {width}x{len(rows)}; the limit is {MOST_SIDE}x{MOST_SIDE}")
    is_pacman = "%" in text and WALL not in text
    # An editor may strip the spaces that end a row. Among dots alone, a short row is a slip.
    has_spaces = FLOOR not in text or any(" " in row.rstrip() for row in rows.values())
    for number, row in rows.items():
        if is_pacman:
            row = "".join({"%": WALL, "P": START}.get(cell, FLOOR) for cell in row.rstrip())
        elif strange := row.rstrip().lstrip(f"{WALL}{FLOOR}{START} "):
            raise UserError(
                f"{source}, line {number}, column {row.index(strange) + 1}: {strange[0]!r} is not "
                "a map character. Use # for a wall, . or a space for floor, and @ for the start."
            )
        elif 0 < len(row) < width and not has_spaces:
            raise UserError(f"{source}, line {number}: {len(row)} cells, but others have {width}")
        rows[number] = row.rstrip().ljust(width).replace(" ", FLOOR)
    cells = "".join(rows.values())
    if not cells.strip(WALL):
        raise UserError(f"{source} has no floor. Draw it with . and the walls with #")
    if cells.count(START) > 1:
        raise UserError(f"{source} has {cells.count(START)} starts (@). Keep one.")
    return tuple(rows.values())
