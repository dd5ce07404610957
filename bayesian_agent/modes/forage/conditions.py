"""From a request to the settings to run, refusing combinations that make no sense."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from os import PathLike
from typing import Any

from bayesian_agent.errors import UserError, check_memory, match_name
from bayesian_agent.modes.forage.maps import read_walls
from bayesian_agent.modes.forage.model.families import FAMILIES
from bayesian_agent.modes.forage.model.meals import meals_of
from bayesian_agent.modes.forage.model.simulation import AGENTS, Strategy, is_planner
from bayesian_agent.modes.forage.presets import WORLDS
from bayesian_agent.modes.forage.settings import ForageSettings
from bayesian_agent.request import Request
from bayesian_agent.students import resolve_agents
from bayesian_agent.text import canonical, spelled


@dataclass(frozen=True)
class Condition:
    """One combination of the swept values, and all the settings that it comes to."""

    swept: dict[str, Any]
    settings: ForageSettings


def world_of(request: Request) -> str:
    return "meadow" if request.preset is None else match_name(request.preset, WORLDS, "world")


def agents_of(request: Request, usual: Sequence[str]) -> dict[str, Strategy]:
    return resolve_agents(request.agents or usual, AGENTS, ("foods", "energy", "rng"))


def unswept_settings(request: Request) -> ForageSettings:
    return _layered(request, request.changes, {})


def conditions_of(request: Request, agents: Sequence[Strategy]) -> list[Condition]:
    """Every condition of the request, each checked. The world can be swept as a setting can."""
    sweepable = ["world", *ForageSettings.model_fields]
    names = [match_name(name, sweepable, "setting", "--sweep") for name in request.sweep]
    if "world" in names and request.preset is not None:
        raise UserError("the world is both chosen and swept. Drop one of the two.")
    conditions = []
    for typed in request.conditions():
        swept = dict(zip(names, typed.values(), strict=True))
        settings = _layered(request, request.changes, swept)
        for applies, reason in _conflicts(settings, agents):
            if applies:
                raise UserError(reason)
        check_memory(bytes_a_run(settings), "one run", "Use fewer foragers, foods or regions.")
        cells = {name: _cell(settings, name, value) for name, value in swept.items()}
        conditions.append(Condition(cells, settings))

    untouched = _layered(request, {}, {})
    idle = [idle_settings(condition.settings) for condition in conditions]
    for name in [*ForageSettings.named(request.changes), *names]:
        if all(name in each for each in idle) and any(
            getattr(each.settings, name) != getattr(untouched, name) for each in conditions
        ):
            raise UserError(f"'{name}' would have no effect here: {idle[0][name]}.")
    return conditions


def _layered(request: Request, changes: Mapping[str, Any], swept: dict[str, Any]) -> ForageSettings:
    swept, world = dict(swept), None if request.replay else world_of(request)
    if "world" in swept:
        world = match_name(str(swept.pop("world")), WORLDS, "world", "--sweep")
    return ForageSettings.resolve(
        (request.config_source, request.config),
        (f"--world {world}", WORLDS[world].settings if world else {}),
        ("--set", changes),
        ("--sweep", swept),
    )


def _cell(settings: ForageSettings, name: str, typed: Any) -> Any:
    """A swept value as its rows show it. A list or a map stays as it was typed."""
    if name == "world":
        return match_name(str(typed), WORLDS, "world")
    if isinstance(typed, dict) and name == "walls":
        return str(typed.get("file"))
    value = getattr(settings, name)
    return spelled(typed) if isinstance(value, tuple) else value


def with_swept_maps(request: Request) -> Request:
    """The request with each swept map's rows beside its file's name, for a result to hold."""

    def held(typed: Any) -> Any:
        rows = read_walls(typed)
        is_file = isinstance(rows, tuple) and isinstance(typed, str | PathLike)
        return {"file": str(typed), "rows": rows} if is_file else typed

    sweep = {
        name: list(map(held, values)) if canonical(name) == "walls" else values
        for name, values in request.sweep.items()
    }
    return replace(request, sweep=sweep)


def bytes_a_run(settings: ForageSettings) -> int:
    """Roughly the most that one run of one agent holds at once."""
    in_sight = min(settings.max_foods, 2 * (settings.sight + 1) ** 2)
    looking = 12 * settings.max_foods + 60 * in_sight if settings.grid else 0
    return settings.seats * (200 + 80 * settings.beliefs_held + looking)


def _conflicts(s: ForageSettings, agents: Sequence[Strategy]) -> Iterator[tuple[object, str]]:
    """Pairs of a test and the reason to give if it holds."""
    needed = FAMILIES[s.belief].meal
    yield (
        needed not in (None, s.meal),
        f"belief={s.belief} can only learn from {needed} meals, and these are {s.meal}. "
        f"Add --set meal={needed}, or use --belief normal.",
    )
    yield s.chances and s.meal != "risky", "chances needs meal=risky, as in --world coins."
    yield (
        s.meal == "risky" and s.safe_energy - s.toxic_energy < 1e-6,
        "safe_energy must be above toxic_energy.",
    )
    meals = meals_of(s)
    for food in s.kinds if s.chances is None else ():
        yield (
            not meals.lowest <= food.mean <= meals.highest,
            f"foods: '{food.name}' has mean {food.mean:g}, but with meal={s.meal} a mean lies from "
            f"{meals.lowest:g} to {meals.highest:g}. Change the food, or "
            + ("safe_energy and toxic_energy." if s.meal == "risky" else "picking_cost."),
        )
    yield (
        s.belief == "gamma" and s.prior_mean + s.picking_cost < 1e-6,
        "belief=gamma must expect some berries: prior_mean must be above -picking_cost.",
    )
    yield s.contextual and s.context == "none", "contextual needs context=time or context=hunger."
    yield (
        s.breeding and s.pooling,
        "breeding does not go with pooling: children inherit priors, and a tribe has just one.",
    )
    yield s.breeding and s.foragers > s.max_foragers, "foragers must not be above max_foragers."
    yield s.breeding and not s.starvation, "breeding needs starvation, or nothing is selected."
    yield (
        any(map(is_planner, agents)) and s.must_eat,
        "the planner chooses its own way, so it needs grid=true and may_decline=true.",
    )
    for name in ("walls", "relief", "spatial", "breeding") if not s.grid else ():
        yield getattr(s, name), f"{name} needs a grid, and this world has none."


def idle_settings(s: ForageSettings) -> dict[str, str]:
    """The settings that nothing reads, given the others, and why."""
    others = {name for family in FAMILIES.values() for name in family.settings}
    on_grid = "width height step_cost starvation sight max_foods spawn_rate spoil_rate"
    groups = [
        (
            True,
            " ".join(others - set(FAMILIES[s.belief].settings)),
            f"belief={s.belief} has no use for it",
        ),
        (not s.grid, f"{on_grid} may_decline commit eat_on_contact", "this world has no grid"),
        (s.walls, "width height", "the map of walls sets the size"),
        (s.chances, "foods", "chances replaces the foods"),
        (s.meal != "risky", "safe_energy toxic_energy", "it needs meal=risky"),
        (s.meal != "count", "picking_cost", "it needs meal=count"),
        (not s.drift, "year_length", "it needs a drift above 0"),
        (not s.spatial, "regions_across regions_down sharing", "it needs spatial=true"),
        (s.context != "time", "day_length", "it needs context=time"),
        (s.context != "hunger", "hungry_below", "it needs context=hunger"),
        (
            not s.breeding,
            "breed_energy max_foragers mutation switch_rate",
            "it needs breeding=true",
        ),
    ]
    return {name: why for idle, names, why in groups if idle for name in names.split()}
