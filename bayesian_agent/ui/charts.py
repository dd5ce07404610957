"""Charts: a sparkline, a filled curve, and lines over time."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from bayesian_agent.ui.canvas import Canvas, Span
from bayesian_agent.ui.history import History
from bayesian_agent.ui.widgets import Axis, brief, wrapped

# For agents side by side: these stay apart on eight colours, as far as eight allow.
SERIES_COLOURS = ("cyan", "orange", "magenta", "green", "blue", "red", "purple", "brown")

_LEVELS = " ▁▂▃▄▅▆▇█"
_MARKS = "*o+x#%=~"  # these tell lines apart where colour cannot


class Series(NamedTuple):
    name: str  # for the legend; empty for none
    history: History
    style: str = ""


def sparkline(history: History, width: int, low: float | None = None) -> str:
    """The whole past in up to `width` characters, scaled from `low` or its least to its most."""
    values = history.sampled(min(width, history.count))
    axis = _spanning(values if low is None else [low, *values])
    return "".join(_LEVELS[1 + axis.place(value, 8)] for value in values)


def hills(canvas: Canvas, heights: Sequence[float], style: str = "") -> None:
    """A filled curve such as a density: one height a column, from 0 to 1 for the whole canvas."""
    eighths = [Axis(0, 1).place(height, canvas.height * 8 + 1) for height in heights]
    for row in range(canvas.height):
        text = "".join(_LEVELS[min(max(level - 8 * row, 0), 8)] for level in eighths)
        canvas.put(len(text) - len(text.lstrip()), canvas.height - 1 - row, text.strip(), style)


def line_chart(
    canvas: Canvas,
    series: Sequence[Series],
    title: str = "",
    include: Sequence[float] = (0,),
    least_steps: int = 10,
) -> None:
    """Lines against the step, under a title and a legend. It needs 20 columns and 5 rows or so.

    The vertical axis spans the data and the values in `include`. The first series is on top.
    """
    marked = not canvas.colour and len(series) > 1
    marks = [_MARKS[index % len(_MARKS)] if marked else "" for index in range(len(series))]
    legend: list[Span] = [(f"{title}  ", "bold")] if title else []
    for each, mark in zip(series, marks, strict=True):
        if each.name:
            legend.append((f"{mark or '━'}\N{NO-BREAK SPACE}{each.name}  ", each.style))
    heading = wrapped(canvas.width, *legend)[: max(1, canvas.height // 3)] if legend else []
    for y, line in enumerate(heading):
        canvas.line(0, y, *line)

    body = canvas.region(0, len(heading))
    rows = body.height - 1
    extremes = [
        pick((*each.history.points, each.history.last))
        for each in series
        if each.history.count
        for pick in (min, max)
    ]
    upward, labels = _ruled(_spanning([*include, *extremes]), rows)
    margin = max(4, *map(len, labels.values()))
    for level in range(rows):
        edge = f"{labels[level]}┤" if level in labels else "│"
        body.put_right(margin + 1, rows - 1 - level, edge, "dim")

    plot = body.region(margin + 1, 0, height=rows)
    along = Axis(0, max([least_steps, *(each.history.count - 1 for each in series)]))
    along.label(body.region(margin + 1, rows), 0, whole=True)
    for each, mark in reversed(list(zip(series, marks, strict=True))):
        values = each.history.sampled(along.place(each.history.count - 1, plot.width) + 1)
        _trace(plot, [rows - 1 - upward.place(value, rows) for value in values], mark, each.style)


def _ruled(data: Axis, rows: int) -> tuple[Axis, dict[int, str]]:
    """The tightest axis on which round values fall on evenly spaced rows, and their labels."""
    least = (data.high - data.low) / max(rows - 1, 1)  # what one row must be worth
    if rows < 4 or not 1e-300 < least < 1e300:
        return data, {rows - 1: f"{data.high:.3g}", 0: f"{data.low:.3g}"}
    power = 10.0 ** math.floor(math.log10(least))
    worth, apart = min(
        (power * step / apart, apart)
        for step in (1, 2, 5, 10, 20)
        for apart in range(1 if rows < 5 else 2, min(rows // 2, 5) + 1)
        if power * step / apart >= least * (1 - 1e-9)
    )
    first = round(data.low / worth)
    labels = {row: brief((first + row) * worth) for row in range(-first % apart, rows, apart)}
    return Axis(first * worth, (first + rows - 1) * worth), labels


def _trace(plot: Canvas, ys: Sequence[int], mark: str, style: str) -> None:
    """Join one point a column, writing each level stretch in one piece."""
    start = 0
    for x, y in enumerate(ys):
        before = ys[max(x - 1, 0)]
        if y != before:
            plot.put(start, before, (mark or "─") * (x - start), style)
            plot.put(x, before, mark or ("╯" if y < before else "╮"), style)
            for between in range(min(y, before) + 1, max(y, before)):
                plot.put(x, between, mark or "│", style)
            plot.put(x, y, mark or ("╭" if y < before else "╰"), style)
            start = x + 1
    if ys:
        plot.put(start, ys[-1], (mark or "─") * (len(ys) - start), style)


def _spanning(values: Sequence[float]) -> Axis:
    finite = [value for value in values if math.isfinite(value)] or [0.0]
    low, high = min(finite), max(finite)
    return Axis(low, high if high > low else low + 1)
