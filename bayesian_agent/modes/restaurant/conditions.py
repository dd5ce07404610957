"""What a batch works through: each scenario, at each combination of the swept values."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

from bayesian_agent.errors import UserError
from bayesian_agent.modes.restaurant import settings
from bayesian_agent.modes.restaurant.agents import agent_names, read_truth, with_walker
from bayesian_agent.modes.restaurant.entries import Entries
from bayesian_agent.modes.restaurant.scenario import read_model, read_observed
from bayesian_agent.request import Request
from bayesian_agent.settings import MOST_RUNS
from bayesian_agent.study.tables import Row
from bayesian_agent.text import spelled

Item = TypeVar("Item")

MOST_COST = 5 * 10**10


@dataclass(frozen=True)
class Condition:
    entries: Entries
    swept: Row

    @property
    def name(self) -> str:
        return self.entries["scenario"].text()

    @property
    def title(self) -> str:
        return self.entries["title"].text()

    @property
    def columns(self) -> Row:
        """What each of its rows begins with."""
        return {"scenario": self.name, **self.swept}

    @property
    def assignments(self) -> list[str]:
        return [f"{name}={spelled(value)}" for name, value in self.swept.items()]

    @property
    def label(self) -> str:
        return ", ".join([self.name, *self.assignments])

    @property
    def runs(self) -> int:
        return self.entries["runs"].whole(1, MOST_RUNS)


@dataclass(frozen=True)
class Study:
    request: Request
    agents: Sequence[str]  # none when observed walks are analysed
    conditions: Sequence[Condition]
    settings: dict[str, Any]

    @property
    def swept(self) -> list[str]:
        return list(self.conditions[0].swept)

    def by_scenario(self, items: Sequence[Item]) -> dict[str, list[Item]]:
        """Split what was made for each condition, in order, under names fit for a figure's file."""
        groups: dict[str, list[Item]] = {}
        each = len(items) // len(self.conditions)
        for number, item in enumerate(items):
            name = re.sub(r"[^\w-]", "_", self.conditions[number // each].name)
            groups.setdefault(name or "scenario", []).append(item)
        return groups


def prepare(request: Request) -> Study:
    usual = {"per-run": ("naive", "sophisticated", "optimal"), "recovery": ("naive",)}
    agents = agent_names(request.agents or usual.get(request.rows, ()))
    role = "walker" if agents else "prior"
    if request.run is not None and not agents:
        raise UserError("--run picks one simulated walk, so it needs --agent")
    conditions, records = [], []
    for entries in settings.starting_points(request):
        if (agents or request.sweep) and not request.replay:
            check_whole(entries)
        changes = settings.changed(entries, request.changes, role, "--set")
        _check_used(changes, request, agents)
        entries |= changes
        if agents:
            entries = with_walker(entries, within_prior=request.rows == "recovery")
        _check_recorded(entries)
        records.append(settings.recorded(entries, role))
        for values in request.conditions():
            swept = settings.changed(entries, values, role, "--sweep")
            _check_used(swept, request, agents)
            if len(swept) < len(values) or swept.keys() & changes.keys():
                raise UserError("--sweep: one setting is given twice, under two names")
            columns = {
                name.removeprefix(f"{role}."): _cell(name, entry.value)
                for name, entry in swept.items()
            }
            conditions.append(Condition(entries | swept, columns))
    return Study(request, agents, conditions, {"scenarios": records} if records[1:] else records[0])


def check_cost(cost: float, condition: Condition) -> None:
    if cost > MOST_COST:
        raise UserError(
            f"{condition.entries['scenario'].where}: states x delays x hypotheses comes to "
            f"{cost:.1e}{' or more over the sweep' if condition.swept else ''}, and the limit is "
            f"{MOST_COST:.0e}. Lower total_time, or use a smaller map, prior or set of walks."
        )


def check_whole(entries: Entries) -> None:
    """A mistake in a part that this command will not use is still a mistake."""
    read_observed(entries["moves"], read_model(entries).town)


def _check_recorded(entries: Entries) -> None:
    """These go into the result even where nothing reads them."""
    entries["title"].text()
    entries["runs"].whole(1, MOST_RUNS)
    if any(name.startswith("walker.") for name in entries):
        read_truth(with_walker(entries), "naive")


def _cell(name: str, value: Any) -> Any:
    if isinstance(value, str):
        return value.lower()
    return value if isinstance(value, int | float) else settings.as_typed(name, value)


def _check_used(changes: Entries, request: Request, agents: Sequence[str]) -> None:
    """A setting that could change nothing is a slip, so say what would make it count."""
    for name, entry in changes.items():
        if not agents and (name == "runs" or name.startswith("walker.")):
            entry.refuse("this is for a simulated walker, so it needs --agent")
        if agents and name == "moves":
            entry.refuse("a simulated walker makes its own moves. Drop --agent to analyse these.")
        if agents and name.startswith("prior.") and request.rows != "recovery":
            entry.refuse("nothing is inferred about a simulated walker without --recovery")
        if name == "walker.discount" and list(agents) == ["optimal"]:
            entry.refuse("the optimal walker does not discount. Try --agent naive.")
        if name == "runs" and request.rows == "per-step":
            entry.refuse("--per-step follows one walk. Choose which with --run.")
