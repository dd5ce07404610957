"""Which settings cannot go together, which are of no use, and how much work is too much."""

import math
from collections.abc import Iterable, Iterator, Mapping

from bayesian_agent.errors import UserError
from bayesian_agent.modes.doors.model.agents import Bayesian, Stopping
from bayesian_agent.modes.doors.model.game import Game
from bayesian_agent.modes.doors.settings import DoorsSettings
from bayesian_agent.request import Request
from bayesian_agent.study.mode import Condition
from bayesian_agent.wording import worded

_HINTS_A_ROW = 250  # about as many letters weigh as much as a row
_MOST_PLANNED = 20_000_000  # beliefs in the plans of one batch, which are all held at once


def check(condition: Condition[DoorsSettings], request: Request) -> None:
    if request.rows == "reliability":
        players = Game.of(condition.settings, condition.agents).players.values()
        if not any(isinstance(player, Bayesian) for player in players):
            raise UserError(
                worded("--reliability needs an agent that states a probability, such as bayesian")
            )


def unused(condition: Condition[DoorsSettings], request: Request) -> Mapping[str, str]:
    return condition.settings.overruled


def affordable(
    planned: Iterable[Condition[DoorsSettings]], request: Request
) -> Iterator[Condition[DoorsSettings]]:
    swept, paying, beliefs = math.prod(map(len, request.sweep.values())), 0, 0
    for condition in planned:
        if condition.settings.hint_cost is not None:
            players = Game.of(condition.settings, condition.agents).players.values()
            plans = {each.problem: each.plan for each in players if isinstance(each, Stopping)}
            paying, beliefs = paying + 1, beliefs + sum(each.size for each in plans.values())
            if (estimate := beliefs * max(swept, paying) // paying) > _MOST_PLANNED:
                raise UserError(
                    f"hint_cost: deciding when to stop in every condition would weigh about "
                    f"{estimate:,} beliefs, and the limit is {_MOST_PLANNED:,}. "
                    "Sweep fewer values, or allow fewer signals."
                )
        yield condition


def row_count(condition: Condition[DoorsSettings], request: Request) -> int:
    settings = condition.settings
    count = settings.signals if request.rows == "per-step" or settings.hints else 1
    if request.rows == "per-run":
        count += len(condition.runs) * (1 + settings.signals // _HINTS_A_ROW)
    return count * len(condition.agents)
