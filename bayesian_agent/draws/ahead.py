"""Sources that are asked at tick after tick. They give the same numbers as `Draws`, sooner."""

from typing import Any

import numpy as np

from bayesian_agent.arrays import Floats, Ints
from bayesian_agent.draws import Draws
from bayesian_agent.draws.formulas import Formula
from bayesian_agent.draws.hashing import FIRST, Keys, digests, mix, stretch

FEW_SOURCES = 1500  # up to this many, drawing ahead pays
_MOST_NUMBERS_AHEAD, _MOST_TICKS_AHEAD = 20_000, 128
_NO_TABLE = range(0), np.empty(0)


def drawn_ahead(draws: Draws) -> Draws:
    """The same sources, in a row."""
    keys = draws.keys.ravel()
    if len(keys) > FEW_SOURCES:
        return _ManyAhead(keys, draws.tick, keys * FIRST)
    return _FewAhead(keys, draws.tick, _Stock(keys), np.arange(len(keys)))


class _ManyAhead(Draws):
    """Too many sources to draw ahead for. Their share of `_product` can still be done once."""

    __slots__ = ("_share",)

    def __init__(self, keys: Keys, tick: int, share: Keys) -> None:
        self.keys, self.tick, self._share = keys, tick, share

    def at(self, tick: int) -> Draws:
        return _ManyAhead(self.keys, tick, self._share)

    def _product(self, digest: Keys) -> Keys:
        return self._share + digest * FIRST


class _Stock:
    """A few sources' numbers, worked out for many ticks at once.

    With small arrays it is the call to NumPy that costs, and not the arithmetic.
    """

    def __init__(self, keys: Keys) -> None:
        self._sources = Draws(keys)
        self._ticks = min(_MOST_NUMBERS_AHEAD // max(len(keys), 1), _MOST_TICKS_AHEAD)
        self._tables: dict[tuple[Formula, str], tuple[range, Floats]] = {}

    def at(self, tick: int, formula: Formula, purpose: str) -> Floats:
        ticks, table = self._tables.get((formula, purpose), _NO_TABLE)
        if tick not in ticks:
            ticks = stretch(tick, self._ticks)
            table = formula(mix(self._sources._product(digests(ticks, purpose)[:, None])))
            self._tables[formula, purpose] = ticks, table
        return table[tick - ticks.start]


class _FewAhead(Draws):
    """Draws that look their numbers up in a stock, where these sources are at `places`."""

    __slots__ = ("_places", "_stock")

    def __init__(self, keys: Keys, tick: int, stock: _Stock, places: Ints) -> None:
        self.keys, self.tick, self._stock, self._places = keys, tick, stock, places

    def __getitem__(self, which: Any) -> Draws:
        return _FewAhead(self.keys[which], self.tick, self._stock, self._places[which])

    def at(self, tick: int) -> Draws:
        return _FewAhead(self.keys, tick, self._stock, self._places)

    def _draw(self, formula: Formula, purpose: str) -> Floats:
        return self._stock.at(self.tick, formula, purpose).take(self._places)
