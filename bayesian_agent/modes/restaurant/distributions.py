"""Reading a prior: the four ways to write a parameter's values, and `same_as`."""

from collections import Counter
from collections.abc import Mapping, Sequence
from decimal import Decimal
from typing import Any

from bayesian_agent.modes.restaurant.entries import Entries, Entry
from bayesian_agent.modes.restaurant.model.planner import PLANNERS
from bayesian_agent.modes.restaurant.model.prior import COURSES, HABITS, Distribution, Prior
from bayesian_agent.text import spelled

MOST_VALUES = 1000  # of one parameter or summary: each is a row of the report


def read_prior(entries: Entries, places: Sequence[str], role: str = "prior") -> Prior:
    owners = {
        place: (
            _owner(entries, role, places, place, "now"),
            _owner(entries, role, places, place, "later"),
        )
        for place in places
    }
    owned = {name for pair in owners.values() for name in pair}
    tastes = [name for name in taste_names(places) if name in owned]
    return Prior(
        {name: _distribution(entries[f"{role}.{name}"], name) for name in (*HABITS, *tastes)},
        owners,
    )


def taste_names(places: Sequence[str]) -> list[str]:
    return [f"{place}.{course}" for place in places for course in COURSES]


def _owner(entries: Entries, role: str, places: Sequence[str], place: str, course: str) -> str:
    """The parameter at the end of a chain of `same_as`."""
    chain = [place]
    while (entry := entries[f"{role}.{chain[-1]}.{course}"]).has("same_as"):
        link = entry.table(["same_as"])["same_as"]
        chain.append(link.choice(places, "place"))
        if chain[-1] in chain[:-1]:
            link.refuse(f"this is a cycle ({' -> '.join(chain)}). Give one of them now and later.")
    return f"{chain[-1]}.{course}"


def _distribution(entry: Entry, name: str) -> Distribution:
    weights = None
    if not isinstance(entry.value, Mapping):
        values = _values(entry, name)
    elif any(map(entry.has, ("from", "to", "count"))):
        values = _evenly_spaced(entry, name)
    else:
        table = entry.table(("values", "weights"))
        values = _values(table["values"], name)
        weights = [weight.number(0) for weight in table["weights"].items()]
        if len(weights) != len(values):
            table["weights"].refuse(f"there are {len(weights)} weights for {len(values)} values")
        if not any(weights):
            table["weights"].refuse("at least one weight must be above 0")
    if len(set(values)) < len(values):
        repeated = spelled(Counter(values).most_common(1)[0][0])
        entry.refuse(f"{repeated} comes more than once. To favour it, use {{values, weights}}.")
    weights = weights or [1.0] * len(values)
    total = sum(weights)
    return Distribution(tuple(values), tuple(weight / total for weight in weights))


def _values(entry: Entry, name: str) -> list[Any]:
    if not isinstance(entry.value, list | tuple):
        return [_value(entry, name)]
    if not 0 < len(entry.value) <= MOST_VALUES:
        entry.refuse(f"give from 1 to {MOST_VALUES:,} values, not {len(entry.value):,}")
    return [_value(item, name) for item in entry.items()]


def _value(entry: Entry, name: str) -> Any:
    if name == "planner":
        return entry.choice(PLANNERS, "planner")
    return entry.number(0) if name in ("discount", "alpha") else entry.number()


def _evenly_spaced(entry: Entry, name: str) -> list[float]:
    if name == "planner":
        entry.refuse("from, to and count are for numbers. List the planners instead.")
    table = entry.table(("from", "to", "count"))
    # In decimal, so that a step of 0.1 gives 0.3 and not 0.30000000000000004.
    first, last = (Decimal(repr(_value(table[end], name))) for end in ("from", "to"))
    count = table["count"].whole(1, MOST_VALUES)
    if count == 1 and first != last:
        table["count"].refuse("both ends are included, so it must be 2 or more")
    return [float(first + (last - first) * step / max(count - 1, 1)) for step in range(count)]
