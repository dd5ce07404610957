"""From a request to the conditions to run: which settings are in force in each experiment."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import product
from typing import Any

from bayesian_agent.errors import UserError, match_name
from bayesian_agent.modes.doors.model.agents import AGENTS
from bayesian_agent.modes.doors.presets import ALL, EXPERIMENTS, SPECIAL_SETTINGS, Experiment
from bayesian_agent.modes.doors.settings import DoorsSettings
from bayesian_agent.request import MOST_CONDITIONS, Request
from bayesian_agent.settings import Layer
from bayesian_agent.students import Student, resolve_agents
from bayesian_agent.text import listed

# The settings that some experiment sweeps. There, a list of values replaces the sweep.
_SWEPT = {experiment.swept for experiment in EXPERIMENTS.values() if experiment.swept}


@dataclass(frozen=True)
class Study:
    """An experiment as it was asked for."""

    name: str
    experiment: Experiment
    agents: Mapping[str, str | Student]
    conditions: Sequence[DoorsSettings]
    extra: Sequence[str]  # the names given to --sweep, each of which gets a column
    settings: Mapping[str, Any]  # in force, with the experiment's own sweep as a list

    @property
    def varied(self) -> list[str]:
        """The settings that tell its conditions apart, the experiment's own first."""
        names = dict.fromkeys(filter(None, [self.experiment.swept, *self.extra]))
        return [name for name in names if len({getattr(c, name) for c in self.conditions}) > 1]

    @property
    def baseline(self) -> str:
        """The agent that the others are compared with."""
        return "bayesian" if "bayesian" in self.agents else next(iter(self.agents))


def plan(request: Request, live: bool = False) -> list[Study]:
    """The studies to run. On the `live` screen, any agent is one key away."""
    names = chosen_experiments(request)
    agents = resolve_agents(request.agents, AGENTS, ("hints", "rng"))
    studies = [_study(request, name, agents, alone=len(names) == 1) for name in names]
    for source, given in (("--set", request.changes), ("--sweep", request.sweep)):
        for name in DoorsSettings.named(given, source):
            reasons = [why_unused(name, study, live) for study in studies]
            if all(reasons):
                where = names[0] if len(names) == 1 else "the chosen experiments"
                raise UserError(f"{source}: '{name}' has no effect in {where}: {reasons[0]}")
    return studies


def chosen_experiments(request: Request) -> list[str]:
    if request.preset is None:
        given = DoorsSettings.named(request.changes, "--set")
        given += DoorsSettings.named(request.sweep, "--sweep")
        return ["custom"] if "hints" in given else list(ALL)
    names: list[str] = []
    for typed in request.preset.split(","):
        name = match_name(typed, [*EXPERIMENTS, "all"], "experiment", "--experiment")
        names += ALL if name == "all" else [name]
    if twice := [name for name in names if names.count(name) > 1]:
        raise UserError(f"--experiment: '{twice[0]}' is named twice")
    return names


def shared_settings(request: Request, studies: Sequence[Study]) -> Mapping[str, Any]:
    """The settings for the result's file. With several experiments, those beneath their own."""
    if len(studies) == 1:
        return studies[0].settings
    return _recorded(
        [_layer(request.config_source, request.config), _layer("--set", request.changes)]
    )


def why_unused(name: str, study: Study, live: bool = False) -> str | None:
    """The reason that a setting does nothing in this study, or None if it does something."""
    if name in SPECIAL_SETTINGS and name not in study.experiment.special:
        users = [key for key, experiment in EXPERIMENTS.items() if name in experiment.special]
        return f"it is for --experiment {listed(users, 'or')}"
    needs = {"ucb_c": "ucb", "epsilon": "epsilon"}.get(name)
    if needs and needs not in study.agents and not live:
        return f"it is for --agent {needs}"
    reasons = [_overruled(settings).get(name) for settings in study.conditions]
    return reasons[0] if all(reasons) else None


def _overruled(settings: DoorsSettings) -> dict[str, str]:
    cases = {
        "p_correct": (settings.sensors, "sensors gives the hints' qualities"),
        "other_reward": (settings.safe_reward is not None, "safe_reward decides what doors pay"),
        "signals": (settings.hints, "hints says how many there are"),
        "p_switch": (settings.signals == 1, "the prize moves between hints, and there is only one"),
        "hidden_order": (settings.hidden_order and settings.starts == 1, "it needs two sensors"),
    }
    return {name: reason for name, (applies, reason) in cases.items() if applies}


def _study(request: Request, name: str, agents: Mapping[str, str | Student], alone: bool) -> Study:
    experiment = EXPERIMENTS[name]
    swept = experiment.swept
    config = _layer(request.config_source, request.config)
    _recorded([config])  # a bad value is reported even where the experiment overrides it
    own = (name, {**experiment.held, **({swept: experiment.values} if swept else {})})
    # The saved settings of a lone experiment include its own, and may have been edited since.
    layers = [own, config] if request.replay and alone else [config, own]
    layers = [_taken(layer, experiment) for layer in (*layers, _layer("--set", request.changes))]
    sweep = _taken(_layer("--sweep", request.sweep), experiment)[1]

    axes = {key: [("--sweep", {key: value}) for value in values] for key, values in sweep.items()}
    if swept and swept not in sweep:
        source, values = next((at, layer[swept]) for at, layer in layers[::-1] if swept in layer)
        axes[swept] = [(source, {swept: value}) for value in _values(source, swept, values)]
    crossed = list(product(*axes.values()))
    if len(crossed) > MOST_CONDITIONS:
        raise UserError(
            f"{name} would have {len(crossed):,} conditions; the limit is {MOST_CONDITIONS:,}"
        )
    agents = agents or {agent: agent for agent in experiment.agents}
    conditions = [_condition(name, [*layers, *varied], agents) for varied in crossed]
    recorded = _recorded(layers)
    if recorded["hints"]:
        recorded["signals"] = len(recorded["hints"])
    return Study(name, experiment, agents, conditions, DoorsSettings.named(request.sweep), recorded)


def _condition(
    experiment: str, layers: Sequence[Layer], agents: Mapping[str, Any]
) -> DoorsSettings:
    winners = _winners(layers)
    for name, (source, value) in winners.items():
        if name in _SWEPT and len(_values(source, name, value)) > 1:
            raise UserError(
                f"{source}: {experiment} takes one value of '{name}'. Use --sweep for several."
            )
    settings = DoorsSettings.resolve(*layers)
    if not settings.hints:
        return settings
    if settings.starts > 1 and "bayesian_told" in agents:
        raise UserError("bayesian_told cannot be told which sensor gave hints that you typed in")
    return settings.model_copy(update={"signals": len(settings.hints)})


def _recorded(layers: Sequence[Layer]) -> dict[str, Any]:
    """Every setting under these layers, checked, with a list where there are several values."""
    winners = _winners(layers)
    several = {}
    for name in _SWEPT & winners.keys():
        source, values = winners.pop(name)
        each = [
            DoorsSettings.resolve((source, {name: value}))
            for value in _values(source, name, values)
        ]
        checked = [getattr(settings, name) for settings in each]
        several[name] = checked if len(checked) > 1 else checked[0]
    single = [(source, {name: value}) for name, (source, value) in winners.items()]
    return DoorsSettings.resolve(*single).model_dump(mode="json") | several


def _winners(layers: Sequence[Layer]) -> dict[str, tuple[str, Any]]:
    """Each setting's last value, and where it came from."""
    return {name: (source, value) for source, layer in layers for name, value in layer.items()}


def _values(source: str, name: str, given: Any) -> Sequence[Any]:
    values = given.split(",") if isinstance(given, str) else given
    if not isinstance(values, list | tuple | range):
        return [given]
    if not 0 < len(values) <= MOST_CONDITIONS:
        raise UserError(f"{source}: '{name}' needs from 1 to {MOST_CONDITIONS:,} values")
    return values


def _layer(source: str, values: Mapping[str, Any]) -> Layer:
    """The layer under the settings' own spellings."""
    names = DoorsSettings.named(map(str, values), source)
    return source, dict(zip(names, values.values(), strict=True))


def _taken(layer: Layer, experiment: Experiment) -> Layer:
    foreign = set(SPECIAL_SETTINGS) - set(experiment.special)
    return layer[0], {name: value for name, value in layer[1].items() if name not in foreign}
