"""Scenario files, shipped or a user's own: from nested TOML to one entry a setting."""

import tomllib
from functools import cache
from pathlib import Path

from bayesian_agent.errors import UserError, match_name, read_text
from bayesian_agent.modes.restaurant.entries import LARGEST, Entries, Entry
from bayesian_agent.modes.restaurant.model.prior import COURSES, HABITS
from bayesian_agent.modes.restaurant.scenario import WALKER_HABITS, place_names, read_legend

FORMAT = 1  # a file that does not say is in format 1, which every release must go on reading

CHAPTER = (
    "discounter-naive",
    "discounter-sophisticated",
    "discounter-direct",
    "optimal-naive",
    "optimal-naive-x3",
    "optimal-sophisticated",
    "two-branches",
    "likes-walking",
    "joint-naive",
    "joint-naive-x3",
)
SHIPPED = (*CHAPTER, "campus")
_FOLDER = Path(__file__).with_name("scenarios")


def load(preset: str | None) -> list[Entries]:
    """What --scenario names: a shipped scenario, a file, or `all`, which is the chapter's ten."""
    typed = SHIPPED[0] if preset is None else preset
    if Path(typed).suffix or Path(typed).name != typed:
        return [read_file(Path(typed))]
    name = match_name(typed, [*SHIPPED, "all"], "scenario", "--scenario")
    names = CHAPTER if name == "all" else [name]
    return [read_file(_FOLDER / f"{each}.toml", each) for each in names]


@cache
def titles() -> dict[str, str]:
    return {name: load(name)[0]["title"].text() for name in SHIPPED}


def read_file(path: Path, shown_as: str = "") -> Entries:
    source = shown_as or str(path)
    text = read_text(path)
    try:
        document = Entry(tomllib.loads(text), f"{source}: ")
    except (ValueError, RecursionError) as error:
        raise UserError(f"{source} is not valid TOML: {str(error)[:200]}") from None
    if "format" in document.value:
        version = Entry(document.value["format"], f"{source}: format")
        if version.whole(1, LARGEST) > FORMAT:
            version.refuse("this file needs a newer bayesian-agent. Upgrade to read it.")

    parts = document.table(
        ("world", "places", "prior"), ("format", "title", "summaries", "observed", "walker")
    )
    places = place_names(read_legend(parts["places"]))
    prior = parts["prior"].table((*HABITS, "utility"))
    entries = {
        "scenario": Entry(path.stem, source),
        "title": parts.get("title", Entry("", source)),
        "places": parts["places"],
        "no_reverse": Entry(False, source),
        **parts["world"].table(("map", "start", "total_time"), ("no_reverse",)),
        **{f"prior.{name}": prior[name] for name in HABITS},
        **_tastes("prior", prior["utility"].table(places, what="place")),
        "summaries": parts.get("summaries", Entry({}, source)),
        "moves": parts.get("observed", Entry([], source)),
    }
    if not isinstance(entries["moves"].value, list):
        entries["moves"].refuse("write it as [[observed]], in double brackets, once for each walk")
    for walk in entries["moves"].items():
        walk.members()  # the short form "uuuul*3" is for the command line
    if "walker" in parts:
        walker = parts["walker"].table((), (*WALKER_HABITS, "utility"))
        if utility := walker.pop("utility", None):
            entries |= _tastes("walker", utility.table((), places, "place"))
        entries |= {f"walker.{name}": entry for name, entry in walker.items()}
    return entries


def _tastes(role: str, places: Entries) -> Entries:
    entries: Entries = {}
    for place, entry in places.items():
        courses = entry.table((), (*COURSES, "same_as"))
        if "same_as" in courses and len(courses) > 1:
            entry.refuse("give either same_as, or now and later")
        courses = dict.fromkeys(COURSES, entry) if "same_as" in courses else entry.table(COURSES)
        entries |= {f"{role}.{place}.{course}": courses[course] for course in COURSES}
    return entries
