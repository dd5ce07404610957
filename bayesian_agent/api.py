"""The Python interface. Bad input raises `UserError`, a kind of ValueError."""

from collections.abc import Iterable, Mapping, Sequence
from concurrent.futures import Executor
from dataclasses import replace
from os import PathLike, fspath
from typing import Any

from bayesian_agent.errors import UserError, match_name
from bayesian_agent.modes import MODES, load
from bayesian_agent.request import Request
from bayesian_agent.study.observing.report import observed
from bayesian_agent.study.observing.sources import Sources
from bayesian_agent.study.plan import plan
from bayesian_agent.study.result import Result
from bayesian_agent.study.run import run as run_study
from bayesian_agent.study.workers import Workers

Agents = str | type | Sequence[str | type]
Sweep = Mapping[str, Iterable[Any]]


def forage(
    agents: Agents = (),
    *,
    world: str | None = None,
    seed: int = 42,
    run: int | None = None,
    sweep: Sweep | None = None,
    rows: str = "summary",
    observe: str | PathLike[str] | None = None,
    jobs: int = 1,
    executor: Executor | None = None,
    **settings: Any,
) -> Result:
    """Compare foragers. Any setting is a keyword: `runs=2000`, `sight=3`, `belief="normal-gamma"`.

    `agents` are names, `FILE.py:Class` or classes of your own. `rows` is "summary", "per-run",
    "per-step" or "beliefs". `sweep` maps settings to the values to cross. `run` picks one run of
    the seed. Neither `jobs` nor `executor` changes the result. `observe` is the path of people's
    choices, and asks what kind of learner each of them is.
    """
    workers = Workers(jobs, executor)
    return _run("forage", agents, world, seed, run, sweep, rows, observe, workers, settings)


def doors(
    agents: Agents = (),
    *,
    experiment: str | None = None,
    seed: int = 42,
    run: int | None = None,
    sweep: Sweep | None = None,
    rows: str = "summary",
    observe: str | PathLike[str] | None = None,
    jobs: int = 1,
    executor: Executor | None = None,
    **settings: Any,
) -> Result:
    """Run one two-door experiment, or all of them. The keywords are as in `forage`."""
    workers = Workers(jobs, executor)
    return _run("doors", agents, experiment, seed, run, sweep, rows, observe, workers, settings)


def restaurant(
    agents: Agents = (),
    *,
    scenario: str | PathLike[str] | None = None,
    seed: int = 42,
    run: int | None = None,
    sweep: Sweep | None = None,
    rows: str = "summary",
    observe: str | PathLike[str] | None = None,
    jobs: int = 1,
    executor: Executor | None = None,
    **settings: Any,
) -> Result:
    """Infer a walker's tastes and biases in a named scenario or a file; or, with `agents`, walk.

    The keywords are as in `forage`. Pass a dotted name as `**{"Veg.later": 20}`.
    """
    preset = fspath(scenario) if isinstance(scenario, PathLike) else scenario
    workers = Workers(jobs, executor)
    return _run("restaurant", agents, preset, seed, run, sweep, rows, observe, workers, settings)


def answer(request: Request, workers: Workers) -> Result:
    """Any registered mode's result."""
    if request.observe is not None:
        return observed(Sources.read(load(request.mode), request), workers)
    return run_study(plan(load(request.mode), request, workers))


def open_show(request: Request) -> Any:
    """The same request on the screen."""
    mode = load(request.mode)
    return mode.show(plan(mode, replace(request, live=True)))


def _run(
    mode: str,
    agents: Agents,
    preset: str | None,
    seed: int,
    run: int | None,
    sweep: Sweep | None,
    rows: str,
    observe: str | PathLike[str] | None,
    workers: Workers,
    settings: Mapping[str, Any],
) -> Result:
    if isinstance(agents, str):
        agents = [name.strip() for name in agents.split(",")]
    if "agent" in settings:
        raise UserError("unknown argument 'agent'. Did you mean 'agents'?")
    if not isinstance(sweep, Mapping | None):
        raise UserError(f"sweep is a dictionary, as in {{'sight': [2, 5]}}, not {sweep!r}")
    for name, values in (sweep or {}).items():
        if isinstance(values, str) or not isinstance(values, Iterable):
            raise UserError(f"sweep: '{name}' needs a list of values, not {values!r}")
    if not isinstance(observe, str | PathLike | None):
        raise UserError("observe is the path of a CSV file, a saved play or a folder")
    request = Request(
        mode,
        observe=None if observe is None else fspath(observe),
        seed=_plain(seed),
        run=_plain(run),
        agents=tuple(agents) if isinstance(agents, Iterable) else (agents,),
        preset=None if preset is None else str(preset),
        rows=match_name(str(rows), ("summary", *MODES[mode].rows), "kind of row"),
        changes={name: _plain(value) for name, value in settings.items()},
        sweep={name: list(map(_plain, values)) for name, values in (sweep or {}).items()},
    )
    for agent in request.agents if workers.jobs > 1 else ():
        if "<locals>" in getattr(agent, "__qualname__", ""):
            raise UserError("a class defined in a function cannot be sent to a worker. Use jobs=1.")
    return answer(request, workers)


def _plain(value: Any) -> Any:
    """NumPy's numbers and arrays as Python's own."""
    return value.tolist() if hasattr(value, "tolist") else value
