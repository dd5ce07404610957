"""How each food and each agent is drawn on this terminal."""

import string
from collections import Counter
from functools import lru_cache
from typing import NamedTuple

from bayesian_agent.ui.canvas import COLOURS, Span
from bayesian_agent.ui.charts import SERIES_COLOURS

SHAPES = {"circle": "●", "square": "■", "triangle": "▲", "diamond": "◆", "star": "★"}
# Capitals are for other foragers. Past these, letters repeat.
_LETTERS = string.ascii_lowercase + string.digits + "!$%&=?"


class Look(NamedTuple):
    glyph: str
    label: str  # the name, less a shape that the glyph already shows
    style: str

    @property
    def named(self) -> Span:
        return f"{self.glyph}\N{NO-BREAK SPACE}{self.label}", self.style


@lru_cache(maxsize=8)
def looks_of(names: tuple[str, ...], pictures: bool, grid: bool) -> list[Look]:
    """A coloured shape where that tells a food apart, and otherwise a letter of its own."""
    features = [(_word(name, SHAPES), _word(name, COLOURS)) for name in names]
    counts = Counter(features)
    looks = []
    for number, (name, (shape, colour)) in enumerate(zip(names, features, strict=True)):
        if pictures and shape and counts[shape, colour] == 1:
            label = " ".join(word for word in name.split() if word.lower() != shape)
            looks.append(Look(SHAPES[shape], label or name, colour))
        elif pictures and not grid:  # no cell to be recognised in
            looks.append(Look("●", name, colour or SERIES_COLOURS[number % len(SERIES_COLOURS)]))
        else:
            looks.append(Look(_LETTERS[number % len(_LETTERS)], name, colour))
    return looks


def _word(name: str, known: dict[str, str] | tuple[str, ...]) -> str:
    return next((word for word in name.lower().split() if word in known), "")


def agent_colour(agent: str, agents: list[str]) -> str:
    return SERIES_COLOURS[agents.index(agent) % len(SERIES_COLOURS)]


def signed(value: float, digits: int = 1) -> str:
    """`+2.9`, or `+3e+12` where that would run on."""
    return f"{value:+z.{digits}f}" if abs(value) < 1e5 else f"{value:+.0e}"
