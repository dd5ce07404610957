"""The planner: what each move is worth to a walker who discounts the future.

Any trait may be an array with an axis of its own. Broadcasting then plans for every combination
at once, and a street that leads only to one place never pays for the tastes for the others.
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from bayesian_agent.arrays import Floats
from bayesian_agent.modes.restaurant.model.town import Spot, State, Town
from bayesian_agent.study.progress import advance

PLANNERS = ("naive", "sophisticated")


@dataclass(frozen=True)
class Traits:
    """One walker, or a grid of them. The numbers are floats, or arrays with `axes` axes."""

    naive: bool
    discount: Any
    alpha: Any
    time_cost: Any
    meals: Mapping[str, tuple[Any, Any]] = field(hash=False)  # each place pays now, and later
    axes: int = 0


class Outlook(NamedTuple):
    """The moves from one state, as seen from `delay` steps before: (moves, delays, *grid)."""

    state: State
    utility: Floats  # the expected utility of each move; at delay 0 the walker acts on it
    foreseen: Floats  # the utilities that the walker expects to act on when it gets there


def weight(discount: Any, delay: Any) -> Any:
    """Hyperbolic discounting: how much a payment `delay` steps ahead counts."""
    return 1 / (1 + discount * delay)


def plan(town: Town, traits: Traits) -> Iterator[Outlook]:
    """Every state that has a move, from the last moment back to the first.

    EU(state, move, d) = payment(state) * weight(d) + E[ EU(next state, next move, d + 1) ]
    """
    weights = weight(
        traits.discount, np.arange(town.total_time + 1.0).reshape(-1, *[1] * traits.axes)
    )
    street = traits.time_cost * weights[:-1]
    first_course = {place: now * weights[:-1] for place, (now, _) in traits.meals.items()}
    whole_meal = {
        place: first_course[place] + later * weights[1:]
        for place, (_, later) in traits.meals.items()
    }

    value: dict[Spot, Floats] = {}  # of being at each spot, at each delay: (delays, *grid)
    for elapsed in reversed(range(town.total_time)):
        advance(1 - (elapsed + 1) / town.total_time)  # a large town takes seconds
        ahead, value = value, {}
        delays = slice(elapsed + 1)  # nobody looks at this moment from before the start
        is_last_moment = elapsed == town.total_time - 1
        for spot in town.reachable[elapsed]:
            if place := town.places.get(spot):
                value[spot] = (first_course if is_last_moment else whole_meal)[place][delays]
            elif is_last_moment:
                value[spot] = street[delays]
            else:
                onward = [ahead[to][1:] for to in town.exits[spot].values()]
                utility = _each_plus(onward, street[delays])
                # The one difference between the planners. The naive walker expects to choose as
                # it would from today's distance. The sophisticated one knows its delay will be 0.
                foreseen = utility if traits.naive else utility[:, :1]
                value[spot] = _expected(utility, foreseen, traits.alpha)
                yield Outlook(State(elapsed, spot), utility, foreseen)


def _each_plus(values: list[Floats], payment: Floats) -> Floats:
    """Each value plus the payment, along a new first axis."""
    if len(values) == 1:
        return (values[0] + payment)[None]
    sums = np.empty((len(values), *np.broadcast(payment, *values).shape))
    for value, into in zip(values, sums, strict=True):
        np.add(value, payment, out=into)
    return sums


def _expected(utility: Floats, foreseen: Floats, alpha: Any) -> Floats:
    """The mean utility, when moves are made in proportion to exp(alpha * foreseen)."""
    if len(utility) == 1:
        return utility[0]
    odds = alpha * (foreseen - foreseen.max(axis=0))
    # Odds below exp(-100) vanish beside the best move's 1, and exp is slow where it underflows.
    np.exp(np.maximum(odds, -100, out=odds), out=odds)
    return (odds * utility).sum(axis=0) / odds.sum(axis=0)
