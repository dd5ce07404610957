"""Curves finer than one cell: each braille character holds two dots across and four down."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from bayesian_agent.ui.canvas import Canvas
from bayesian_agent.ui.glyphs import BRAILLE, width_of
from bayesian_agent.ui.widgets import Axis

_DOT_BITS = np.array([[1, 8], [2, 16], [4, 32], [64, 128]], np.uint8)  # as Unicode numbers them
_TURN = 3  # the cells that one curve colours, before another that shares them
_MARKS = "*o+x#%=~"  # these tell curves apart where colour cannot


class Curve(NamedTuple):
    """Points joined in order. One that is not finite is left out."""

    name: str  # empty for none
    xs: ArrayLike
    ys: ArrayLike
    style: str = ""
    kind: Literal["line", "thick", "dashed"] = "line"

    def points(self) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
        xs, ys = np.asarray(self.xs, float), np.asarray(self.ys, float)
        finite = np.isfinite(xs) & np.isfinite(ys)
        return xs[finite], ys[finite]


@dataclass(frozen=True)
class Plot:
    """A canvas with a scale on each side. What lies beyond a scale is drawn at its edge."""

    canvas: Canvas
    across: Axis
    upward: Axis

    def column(self, x: float) -> int:
        return self.across.place(x, self.canvas.width * 2) // 2

    def row(self, y: float) -> int:
        return self.canvas.height - 1 - self.upward.place(y, self.canvas.height * 4) // 4

    def mark(self, x: float, y: float, text: str, style: str = "") -> None:
        """A glyph or a word, centred on a point and kept within the plot."""
        start = min(self.column(x) - width_of(text) // 2, self.canvas.width - width_of(text))
        self.canvas.put(max(start, 0), self.row(y), text, style)

    def draw(self, curves: Sequence[Curve]) -> None:
        """Curves that share a cell take turns to colour it, so that none hides another."""
        canvas = self.canvas
        if not (curves and canvas.width and canvas.height):
            return
        patterns = np.array([self._patterns(curve) for curve in curves])  # (curves, rows, columns)
        here = patterns > 0
        turn = np.arange(canvas.width) // _TURN % np.maximum(here.sum(axis=0), 1)
        owners = np.where(here.any(axis=0), (here.cumsum(axis=0) > turn).argmax(axis=0), -1)
        merged = np.bitwise_or.reduce(patterns, axis=0).tolist()
        marks = self.marks(curves)
        # Each stretch of a row that has one owner is written in one piece.
        ys, xs = np.diff(owners, prepend=-1, append=-1).nonzero()
        for (y, start), (_, stop) in pairwise(zip(ys.tolist(), xs.tolist(), strict=True)):
            if start < canvas.width and (owner := owners[y, start]) >= 0:
                dots = "".join([BRAILLE[code] for code in merged[y][start:stop]])
                canvas.put(start, y, marks[owner] * len(dots) or dots, curves[owner].style)

    def marks(self, curves: Sequence[Curve]) -> list[str]:
        """The character that stands for each curve, or "" where it is drawn in dots."""
        marked = len(curves) > 1 and not self.canvas.colour
        return [_MARKS[index % len(_MARKS)] if marked else "" for index in range(len(curves))]

    def _patterns(self, curve: Curve) -> NDArray[np.uint8]:
        """The braille pattern that this curve puts in each cell."""
        rows, columns = self.canvas.height, self.canvas.width
        patterns = np.zeros((rows, columns), np.uint8)
        xs, ys = curve.points()
        if not xs.size:
            return patterns
        x, y = _joined(_dots(xs, self.across, columns * 2), _dots(ys, self.upward, rows * 4))
        dots = np.zeros((rows * 4, columns * 2), bool)
        dots[rows * 4 - 1 - y, x] = np.arange(x.size) % 4 < 2 if curve.kind == "dashed" else True
        if curve.kind == "thick":
            dots[:-1] |= dots[1:]
        for (down, along), bit in np.ndenumerate(_DOT_BITS):
            patterns |= dots[down::4, along::2] * bit
        return patterns


def _dots(values: NDArray[np.float64], axis: Axis, count: int) -> NDArray[np.float64]:
    with np.errstate(all="ignore"):
        share = (values - axis.low) / np.float64(axis.high - axis.low)
    return np.fmin(np.fmax(share, 0), 1) * (count - 1)


def _joined(xs: NDArray[np.float64], ys: NDArray[np.float64]) -> list[NDArray[np.intp]]:
    """Every dot on the way through these points."""
    lengths = np.maximum(abs(np.diff(xs)), abs(np.diff(ys)))
    travelled = np.concatenate([[0], lengths.cumsum()])
    stops = np.linspace(0, travelled[-1], int(np.ceil(travelled[-1])) + 1)
    return [np.floor(np.interp(stops, travelled, each) + 0.5).astype(np.intp) for each in (xs, ys)]
