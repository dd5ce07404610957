"""The model's terms in plain words."""

from typing import Any

from bayesian_agent.modes.restaurant.model.inference import Model
from bayesian_agent.modes.restaurant.model.summaries import Difference, Prefers
from bayesian_agent.modes.restaurant.presets import SHIPPED, shipped
from bayesian_agent.modes.restaurant.report.findings import brief, percent
from bayesian_agent.modes.restaurant.settings import RestaurantSettings
from bayesian_agent.study.mode import Preset
from bayesian_agent.text import listed

MEANINGS = {
    "taste": "It simply prefers this route.",
    "temptation": "Impatience changed its route.",
    "ignorance": "It didn't know what was open.",
    "noise": "It slipped: a wrong turn.",
}

# For the `w` menu: what is seen, and what the observer allows for, but not what it concludes.
MENU = {
    "discounter-naive": "Past one donut shop, and in at its twin",
    "discounter-sophisticated": "The long way round to Veg",
    "discounter-direct": "The short way to Veg",
    "optimal-naive": "In at the twin, if nobody is impatient",
    "optimal-naive-x3": "In at the twin three times, if nobody is impatient",
    "optimal-sophisticated": "The long way round, if nobody is impatient",
    "two-branches": "In at the twin, if the two shops may differ",
    "likes-walking": "The long way round, if walking may be a pleasure",
    "joint-naive": "In at the twin, with more kinds of walker allowed",
    "joint-naive-x3": "In at the twin three times, with more kinds of walker",
    "campus": "A student crosses the campus on three days",
    "thought-it-shut": "In at the twin three times, where places may be shut",
    "hoped-for-noodles": "The long way round three times, with Noodle shut",
    "noodles-reopen": "The same, and then a day with Noodle open",
}

_ANY_WALK = "Why does this walker take this way to lunch?"
_PATHS = {
    "uuuul": "Why walk past one donut shop, and then turn in at its twin?",
    "uurruuulu": "Why take the long way round to the vegetarian cafe?",
    "uuuuuru": "Why walk past two donut shops to the vegetarian cafe?",
}
_HABITS = {
    "discount": "How impatient is it? (0 is patient)",
    "planner": "Does it foresee its own temptations?",
    "alpha": "How steady is it? (0 picks blindly)",
    "time_cost": "What does a step on the street pay it?",
}
_OF_A_PLACE = {
    "now": "How good is {} at the time?",
    "later": "How good is {} afterwards?",
    "open": "How likely does it think {} is open?",
}
_PLANNERS = {"naive": "no: naive", "sophisticated": "yes: sophisticated"}


def aliases(on_screen: Preset) -> dict[str, str]:
    """A shipped scenario's name would give its answer away. A file of the same name keeps it."""
    numbered = {name: f"scenario {number}" for number, name in enumerate(SHIPPED, 1)}
    if not _is_shipped(on_screen):
        numbered.pop(on_screen.name, None)
    return numbered


def question(preset: Preset, settings: RestaurantSettings, who: str) -> str:
    """The screen's title. A shipped scenario's own title would give its answer away too."""
    if who == "you":
        return "Walk to lunch. What will your route give away about you?"
    if who != "observed":
        return "Can an observer tell, from the route alone, why a walker took it?"
    if not _is_shipped(preset):
        return settings.title or _ANY_WALK
    paths = {walk.moves for walk in settings.moves}
    as_shipped = settings.start == preset.settings["start"].value and "Veg" in settings.place_names
    return _PATHS.get(paths.pop(), _ANY_WALK) if as_shipped and len(paths) == 1 else _ANY_WALK


def _is_shipped(preset: Preset) -> bool:
    return preset.name in SHIPPED and preset == shipped(preset.name)


def asked(model: Model, variable: str) -> str:
    """The question about the walker that a parameter or a summary answers."""
    if summary := model.summaries.get(variable):
        if isinstance(summary, Difference):
            return f"How much better is {summary.a} than {summary.b}?"
        if isinstance(summary, Prefers):
            return f"Does it prefer {summary.a} to {summary.b}?"
        return f"Does {summary.a} tempt it away from {summary.b}?"
    if variable in _HABITS:
        return _HABITS[variable]
    place, _, part = variable.rpartition(".")
    sharing = [each for each, pays in model.prior.places.items() if variable in pays]
    return _OF_A_PLACE[part].format(listed(sharing or [place], "or"))


def answered(model: Model, variable: str, value: Any) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if variable in model.prior.beliefs:
        return f"{percent(value)} likely"
    return _PLANNERS[value] if variable == "planner" else brief(value)
