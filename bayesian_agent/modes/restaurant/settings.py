"""From a request to the settings in force: config.py, the scenario, --set, then --sweep.

A parameter such as alpha exists twice: `prior.alpha` is what the observer thinks possible, and
`walker.alpha` is the truth about a simulated walker. The `role` says which plain `alpha` means.
"""

import json
import tomllib
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any

from bayesian_agent.errors import UserError, match_name
from bayesian_agent.modes.restaurant.distributions import taste_names
from bayesian_agent.modes.restaurant.entries import Entries, Entry
from bayesian_agent.modes.restaurant.model.prior import HABITS
from bayesian_agent.modes.restaurant.presets import load
from bayesian_agent.modes.restaurant.scenario import WALKER_HABITS, place_names, read_legend
from bayesian_agent.request import Request
from bayesian_agent.text import canonical, spelled

DEFAULT_RUNS = 1000
_WORLD = ("start", "total_time", "no_reverse")
_FILE_ONLY = ("scenario", "title", "map", "places", "summaries")
_CONFIGURABLE = ("runs", *(f"walker.{name}" for name in WALKER_HABITS))

_DESCRIPTIONS = {
    "moves": "the observed paths, in l r u d; uuuul*3 is one path seen three times",
    "runs": "how many walks to simulate",
    "start": "x from the left and y from the bottom, from 0",
    "total_time": "time left at the start: a walk has at most one move fewer",
    "no_reverse": "whether turning straight back is forbidden",
    "discount": "impatience: a payment d steps away counts 1 / (1 + discount * d)",
    "planner": "naive expects to keep to today's plan; sophisticated foresees temptation",
    "alpha": "how reliably the best move is taken: 0 is blind, 1000 all but certain",
    "time_cost": "what each step on the street pays",
    "now": "what the place pays on arrival",
    "later": "what the place pays one step after arrival",
}


def starting_points(request: Request) -> list[Entries]:
    """Each scenario asked for, before --set and --sweep."""
    config = Entry(request.config, f"{request.config_source}: ")
    defaults = {"runs": Entry(DEFAULT_RUNS, "runs")}
    if request.replay and (config.has("map") or config.has("scenarios")):
        many = config.has("scenarios") and config.table(["scenarios"])["scenarios"]
        if many and not many.items():
            many.refuse("the list is empty")
        return [defaults | _restored(each) for each in (many.items() if many else [config])]
    defaults |= config.table((), _CONFIGURABLE, "general setting")
    return [defaults | entries for entries in load(request.preset)]


def changed(entries: Entries, values: Mapping[str, Any], role: str, option: str) -> Entries:
    """The entries that these values replace, by their full names and in the same order."""
    changes: Entries = {}
    for typed, value in values.items():
        name = full_name(entries, typed, role, option)
        where = (
            f"--{name}" if option == "--set" and name in ("moves", "runs") else f"{option} {typed}"
        )
        changes.pop(name, None)
        changes[name] = Entry(_as_in_a_file(name, value, where), where)
    return changes


def full_name(entries: Entries, typed: str, role: str, option: str) -> str:
    if canonical(typed) in _FILE_ONLY:
        raise UserError(f"{option} {typed}: only a scenario file can give this. Use --scenario.")
    if role == "walker" and canonical(typed) == "planner":
        raise UserError(f"{option} {typed}: choose a walker's planner with --agent")
    names = _spellings(entries["places"], role)
    return names[match_name(typed, names, "setting", option)]


def recorded(entries: Entries, role: str) -> dict[str, Any]:
    """The settings as a result holds them: enough to run again without the scenario's file."""
    return {name.removeprefix(f"{role}."): entry.value for name, entry in entries.items()}


def described(entries: Entries, role: str) -> list[tuple[str, str, str]]:
    """Each setting's name, its value as one would type it, and its description."""
    names = [name for name in _full_names(entries["places"]) if name in entries]
    return [
        (
            name.removeprefix(f"{role}."),
            as_typed(name, entries[name].value),
            _DESCRIPTIONS[name.rpartition(".")[2]],
        )
        for name in names
    ]


def as_typed(name: str, value: Any) -> str:
    if name == "moves":
        walks = [walk.table(["moves"], ["times"]) for walk in Entry(value, name).items()]
        paths = ["*".join(spelled(walk[key].value) for key in sorted(walk)) for walk in walks]
        return ",".join(path.removesuffix("*1") for path in paths)
    return _inline(value) if isinstance(value, Mapping) else spelled(value)


def _inline(value: Any) -> str:
    if isinstance(value, Mapping):
        return "{" + ", ".join(f"{key}={_inline(item)}" for key, item in value.items()) + "}"
    if isinstance(value, list | tuple):
        return f"[{','.join(map(_inline, value))}]"
    return json.dumps(value, ensure_ascii=False) if isinstance(value, str) else spelled(value)


def _full_names(places: Entry) -> list[str]:
    tastes = taste_names(place_names(read_legend(places)))
    return [
        "moves",
        *(f"prior.{name}" for name in (*HABITS, *tastes)),
        *(f"walker.{name}" for name in (*WALKER_HABITS, *tastes)),
        *_WORLD,
        "runs",
    ]


def _spellings(places: Entry, role: str) -> dict[str, str]:
    """Each name that may be typed, and the full name that it stands for."""
    full = _full_names(places)
    return {name.removeprefix(f"{role}."): name for name in full} | {name: name for name in full}


def _restored(saved: Entry) -> Entries:
    """The reverse of `recorded`."""
    members = dict(saved.members())
    if "places" not in members:
        raise UserError(f"{saved.where.removesuffix(': ')}: setting 'places' is missing")
    role = "walker" if "prior.alpha" in members else "prior"
    names = {name: name for name in _FILE_ONLY} | _spellings(members["places"], role)
    needed = [
        name for name in dict.fromkeys(names.values()) if not name.startswith(("walker.", "runs"))
    ]
    plain = [name.removeprefix(f"{role}.") for name in needed]
    return {names[name]: entry for name, entry in saved.table(plain, names, "setting").items()}


def _as_in_a_file(name: str, value: Any, where: str) -> Any:
    """What was typed after `name=`, or passed from Python, as a scenario file would hold it."""
    if isinstance(value, str) and name != "moves":
        text = value.strip()
        if text.startswith(("{", "[")):
            try:
                (parsed,) = tomllib.loads(f"value = {text}").values()
            except (ValueError, RecursionError):
                raise UserError(
                    f"{where}: cannot read '{text[:60]}'. Write it as in a scenario file, such as "
                    "{from=0, to=2, count=5}. In a sweep, put ; after each such value."
                ) from None
            return parsed
        parts = [_scalar(part.strip()) for part in text.split(",")]
        return parts if len(parts) > 1 else parts[0]
    if name == "moves" and isinstance(value, str):
        value = value.split(",") if value.strip() else []
    if name == "moves" and isinstance(value, Sequence):
        return [_walk(each) if isinstance(each, str) else each for each in value]
    return list(value) if isinstance(value, range | tuple) else value


def _walk(text: str) -> dict[str, Any]:
    moves, star, times = text.partition("*")
    return {"moves": moves.strip()} | ({"times": _scalar(times)} if star else {})


def _scalar(text: str) -> Any:
    for number in (int, float):
        with suppress(ValueError):
            return number(text)
    return {"true": True, "false": False}.get(text.lower(), text)
