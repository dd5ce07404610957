"""A scenario, checked: the town, the prior, the questions asked of it and the walks seen."""

from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from string import ascii_letters
from typing import NamedTuple

from bayesian_agent.errors import UserError
from bayesian_agent.modes.restaurant.distributions import MOST_VALUES, read_prior, taste_names
from bayesian_agent.modes.restaurant.entries import LARGEST, Entries, Entry
from bayesian_agent.modes.restaurant.model.inference import Model
from bayesian_agent.modes.restaurant.model.prior import HABITS, Prior
from bayesian_agent.modes.restaurant.model.summaries import (
    Difference,
    Prefers,
    Summary,
    Tempted,
    differences,
)
from bayesian_agent.modes.restaurant.model.town import STEPS, STREET, WALL, Town, Turn
from bayesian_agent.text import canonical

WALKER_HABITS = tuple(name for name in HABITS if name != "planner")  # its name says which it is

LONGEST_SIDE = 40
LONGEST_TIME = 100
MOST_HYPOTHESES = 50_000_000
MOST_SUMMARIES = 20

# The conditions of a sweep then share one Town, and with it the search of its streets.
_shared_town = lru_cache(maxsize=4)(Town)


class Observed(NamedTuple):
    moves: str
    times: int
    turns: tuple[Turn, ...]

    def __str__(self) -> str:
        return self.moves if self.times == 1 else f"{self.moves}*{self.times}"


def read_model(entries: Entries) -> Model:
    town = read_town(entries)
    prior = read_prior(entries, place_names(town.legend))
    if prior.size > MOST_HYPOTHESES:
        widest = max(prior.parameters, key=lambda name: len(prior.parameters[name].values))
        entries[f"prior.{widest}"].refuse(
            f"the prior has {prior.size:,} hypotheses, and the limit is {MOST_HYPOTHESES:,}. "
            "Give this or another parameter fewer values."
        )
    return Model(town, prior, _read_summaries(entries["summaries"], prior))


def read_legend(places: Entry) -> tuple[tuple[str, str], ...]:
    legend = []
    spellings: dict[str, str] = {}
    for letter, entry in places.members():
        if letter not in set(ascii_letters):
            entry.refuse('a place\'s key is one letter from A to Z or a to z, as in V = "Veg"')
        name = entry.name()
        if spellings.setdefault(canonical(name), name) != name:
            entry.refuse(f"'{name}' is too like '{spellings[canonical(name)]}' to tell apart")
        if canonical(name).startswith(("prior.", "walker.")):
            entry.refuse("a name cannot begin with 'prior.' or 'walker.', which settings use")
        legend.append((letter, name))
    if not legend:
        places.refuse('name at least one place, as in V = "Veg"')
    return tuple(legend)


def place_names(legend: Sequence[tuple[str, str]]) -> list[str]:
    """Two letters may be two doors of one place."""
    return list(dict.fromkeys(name for _, name in legend))


def read_town(entries: Entries) -> Town:
    legend = read_legend(entries["places"])
    rows = _read_map(entries["map"], dict(legend))
    start = entries["start"]
    across, up = start.pair("[3, 1]")
    x, y = across.whole(0, len(rows[0]) - 1), up.whole(0, len(rows) - 1)
    if (symbol := rows[-1 - y][x]) != STREET:
        start.refuse(
            f"[{x}, {y}] is {'a wall' if symbol == WALL else 'the place ' + dict(legend)[symbol]}, "
            "not a street. x counts from the left and y from the bottom, both from 0."
        )
    total_time = entries["total_time"].whole(1, LONGEST_TIME)
    return _shared_town(rows, legend, (x, y), total_time, entries["no_reverse"].flag())


def read_observed(moves: Entry, town: Town) -> list[Observed]:
    walks = []
    for walk in moves.items():
        table = walk.table(["moves"], ["times"])
        path = table["moves"].text().strip().lower()
        if stray := next((letter for letter in path if letter not in STEPS), ""):
            table["moves"].refuse(f"'{stray}' in '{path[:100]}' is not a move. Use l, r, u and d.")
        if len(path) >= LONGEST_TIME:
            table["moves"].refuse(f"{len(path):,} moves cannot fit in total_time")
        try:
            turns = tuple(town.follow(path))
        except UserError as error:
            table["moves"].refuse(str(error))
        times = table["times"].whole(1, LARGEST) if "times" in table else 1
        walks.append(Observed(path, times, turns))
    return walks


def turn_counts(walks: Sequence[Observed]) -> Counter[Turn]:
    counts: Counter[Turn] = Counter()
    for walk in walks:
        for turn in walk.turns:
            counts[turn] += walk.times
    return counts


def _read_map(entry: Entry, legend: dict[str, str]) -> tuple[str, ...]:
    rows = tuple(row.strip() for row in entry.text().strip().splitlines())
    if not rows:
        entry.refuse("the map is empty")
    width = Counter(map(len, rows)).most_common(1)[0][0]
    if max(len(rows), width) > LONGEST_SIDE:
        entry.refuse(f"it is {width}x{len(rows)}, and the limit is {LONGEST_SIDE}x{LONGEST_SIDE}")
    for number, row in enumerate(rows, 1):
        for column, symbol in enumerate(row, 1):
            if symbol not in (WALL, STREET) and symbol not in legend:
                entry.refuse(
                    f"unknown letter '{symbol}' in row {number} from the top, column {column}. "
                    f"Use {WALL} for a wall, {STREET} for a street, or a letter from [places]."
                )
        if len(row) != width:
            entry.refuse(
                f"the map is ragged: row {number} from the top has {len(row)} cells, not {width}"
            )
    for letter, name in legend.items():
        if not any(letter in row for row in rows):
            entry.refuse(f"there is no {letter} on it, though [places] has {letter} = '{name}'")
    return rows


def _read_summaries(table: Entry, prior: Prior) -> dict[str, Summary]:
    members = table.members()
    if len(members) > MOST_SUMMARIES:
        table.refuse(f"there are {len(members):,}, and the limit is {MOST_SUMMARIES}")
    taken = set(map(canonical, [*HABITS, *taste_names(list(prior.places))]))
    summaries = {}
    for key, entry in members:
        name = Entry(key, entry.where).name()
        if canonical(name) in taken:
            entry.refuse("a parameter or another summary already has this name")
        taken.add(canonical(name))
        summaries[name] = _read_summary(entry, prior)
    return summaries


def _read_summary(entry: Entry, prior: Prior) -> Summary:
    kinds = ("difference", "prefers", "tempted")
    given = [key for key in entry.table((), (*kinds, "far", "near")) if key in kinds]
    if len(given) != 1:
        entry.refuse("give exactly one of difference, prefers and tempted")
    kind = given[0]
    table = entry.table([kind, "far", "near"] if kind == "tempted" else [kind])
    a, b = (each.choice(prior.places, "place") for each in table[kind].pair('["Veg", "Donut"]'))
    if kind == "prefers":
        return Prefers(a, b)
    if kind == "tempted":
        return Tempted(a, b, _delays(table["far"]), _delays(table["near"]))
    values = differences(prior, a, b, MOST_VALUES)
    if values is None:
        entry.refuse(f"it takes more than {MOST_VALUES:,} values. Use prefers, or a coarser prior.")
    return Difference(a, b, values)


def _delays(entry: Entry) -> tuple[int, int]:
    to_a, to_b = entry.pair("[4, 6]")
    return to_a.whole(0, LARGEST), to_b.whole(0, LARGEST)
