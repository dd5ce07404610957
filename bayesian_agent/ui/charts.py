"""Charts: a filled curve, bars, lines over time, and curves on any axis."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from bayesian_agent.ui.canvas import Canvas, Span
from bayesian_agent.ui.glyphs import shortened, unbroken, width_of
from bayesian_agent.ui.history import History
from bayesian_agent.ui.plot import Curve, Plot
from bayesian_agent.ui.widgets import Axis, bar, brief, wrapped

# For agents side by side: these stay apart on eight colours, as far as eight allow.
SERIES_COLOURS = ("cyan", "orange", "magenta", "green", "blue", "red", "purple", "brown")

_LEVELS = " ▁▂▃▄▅▆▇█"
_LEAST_ROWS, _LEAST_COLUMNS = 3, 10  # in which lines can be read
_LEAST_STEPS = 10
# Between an axis's labels, times a power of ten. A short axis has no rows to waste on round ones.
_ROUND_STEPS, _CLOSE_STEPS = (1, 2, 2.5, 5, 10, 20, 25, 50), (1, 2, 3, 4, 5, 10, 15, 20)


class Series(NamedTuple):
    name: str  # written at the line's end; empty for none
    history: History
    style: str = ""


def area_chart(canvas: Canvas, heights: Sequence[float], style: str = "") -> None:
    """A filled curve such as a density: one height a column, from 0 to 1 for the whole canvas."""
    shares = np.fmin(np.fmax(np.asarray(heights, float), 0), 1)
    eighths = (shares * canvas.height * 8).round().astype(int)
    levels = (eighths - 8 * np.arange(canvas.height)[:, None]).clip(0, 8)
    for row, line in enumerate(levels.tolist()):
        text = "".join([_LEVELS[level] for level in line])
        canvas.put(len(text) - len(text.lstrip()), canvas.height - 1 - row, text.strip(), style)


def bar_chart(canvas: Canvas, series: Sequence[Series], digits: int = 0) -> None:
    """Each latest value, largest first, with a bar if it is above 0. More columns if need be."""
    if not (series and canvas.height):
        return
    ranked = sorted(series, key=lambda each: -each.history.last)
    values = [f"{each.history.last:z.{digits}f}" for each in ranked]
    most = max(ranked[0].history.last, 0) or 1
    columns = canvas.columns(math.ceil(len(ranked) / canvas.height), gap=2)
    figures = max(map(len, values)) + 1
    names = min(max(width_of(each.name) for each in ranked), columns[0].width - figures)
    for index, (each, value) in enumerate(zip(ranked, values, strict=True)):
        column, y = columns[index // canvas.height], index % canvas.height
        column.put(0, y, shortened(each.name, names), each.style)
        column.put_right(names + figures, y, value, "bold")
        length = bar(each.history.last / most, column.width - names - figures - 1)
        column.put(names + figures + 1, y, length, each.style)


def line_chart(
    canvas: Canvas,
    series: Sequence[Series],
    title: str = "",
    digits: int = 0,
) -> None:
    """Lines against the step, each ending in its name and value. Bars, where lines cannot fit."""
    canvas.put(0, 0, shortened(title, canvas.width), "bold")
    body = canvas.region(0, 1 if title else 0)
    series = [each for each in series if each.history.count]
    values = [f"{each.history.last:z.{digits}f}" for each in series]
    figures = max([3, *map(len, values)])
    names = min(max([0, *(width_of(each.name) for each in series)]), body.width // 3)
    margin = names + figures + 2 + (not canvas.colour)
    if body.height - 1 < max(len(series), _LEAST_ROWS) or body.width - margin < _LEAST_COLUMNS + 5:
        bar_chart(body, series, digits)
        return

    roomy = body.height > 2 * len(series) + 2
    curves = [
        Curve("", *each.history.known(), each.style, "thick" if roomy else "line")
        for each in series
    ]
    last_step = max([0, *(each.history.count - 1 for each in series)])
    steps = Axis(0, max(_LEAST_STEPS, last_step))
    area = body.region(0, 0, body.width - margin)
    plot = curve_plot(area, curves, steps, _from_zero(curves), whole=True)
    labels = body.region(area.width - plot.canvas.width + plot.column(last_step) + 1, 0)
    ends = [each.history.last for each in series]
    rows = spread([plot.row(end) for end in ends], ends, plot.canvas.height)
    for each, value, mark, y in zip(series, values, plot.marks(curves), rows, strict=True):
        name = f" {shortened(each.name, names)}" if each.name else ""
        labels.line(0, y, (f"{mark}{name} ", each.style), (value, f"bold {each.style}"))


def curve_plot(
    canvas: Canvas,
    curves: Sequence[Curve],
    across: Axis,
    upward: Axis,
    title: str = "",
    whole: bool = False,
    ceiling: float = math.inf,
) -> Plot:
    """Curves on any axes, under a title and a legend. Returns the Plot, to put marks on.

    `whole` keeps the horizontal axis to whole numbers. No label is above `ceiling`, such as 100 for
    a percentage.
    """
    legend: list[Span] = [(f"{title}  ", "bold")] if title else []
    for curve, mark in zip(curves, Plot(canvas, across, upward).marks(curves), strict=True):
        if curve.name:
            key = mark or ("╌" if curve.kind == "dashed" else "━")
            legend.append((unbroken(f"{key} {curve.name}") + "  ", curve.style))
    heading = wrapped(canvas.width, *legend)[: max(1, canvas.height // 3)] if legend else []
    for y, line in enumerate(heading):
        canvas.line(0, y, *line)

    body = canvas.region(0, len(heading))
    rows = body.height - 1
    centres, labels = _ruled(upward, rows, ceiling)
    margin = max(3, *map(len, labels.values())) + 1
    for level in range(rows):
        edge = f"{labels[level]}┤" if level in labels else "│"
        body.put_right(margin, rows - 1 - level, edge, "dim")
    # A label is for the middle of its row, and the outer dots lie 3/8 of a row from there.
    overhang = (centres.high - centres.low) / max(rows - 1, 1) * 3 / 8
    upward = Axis(centres.low - overhang, centres.high + overhang)
    across.label(body.region(margin, rows), 0, whole=whole)
    plot = Plot(body.region(margin, 0, height=rows), across, upward)
    plot.draw(curves)
    return plot


def spread(wanted: Sequence[int], values: Sequence[float], count: int) -> list[int]:
    """A row of its own for each label, near the one wanted, with larger values higher up."""
    order = sorted(range(len(wanted)), key=lambda index: (wanted[index], -values[index]))
    rows, above = [0] * len(wanted), -1
    for place, index in enumerate(order):
        above = rows[index] = min(max(wanted[index], above + 1), count - len(order) + place)
    return rows


def _ruled(data: Axis, rows: int, ceiling: float) -> tuple[Axis, dict[int, str]]:
    """The tightest axis on which round values fall on evenly spaced rows, and their labels."""
    least = (data.high - data.low) / max(rows - 1, 1)  # what one row must be worth
    if rows < 3 or not 1e-300 < least < 1e300:
        return data, {rows - 1: f"{data.high:.3g}", 0: f"{data.low:.3g}"}
    power = 10.0 ** math.floor(math.log10(least))
    worth, apart = min(
        (power * step / apart, apart)
        for step in (_ROUND_STEPS if rows >= 10 else _CLOSE_STEPS)
        for apart in range(1 if rows < 5 else 2, max(min(rows // 2, 5), 1) + 1)
        if power * step / apart >= least * (1 - 1e-9)
    )
    first = round(data.low / worth)
    values = {row: (first + row) * worth for row in range(-first % apart, rows, apart)}
    labels = {row: brief(value) for row, value in values.items() if round(value, 9) <= ceiling}
    return Axis(first * worth, (first + rows - 1) * worth), labels


def _from_zero(curves: Sequence[Curve]) -> Axis:
    values = np.concatenate([[0], *(curve.points()[1] for curve in curves)])
    low, high = float(values.min()), float(values.max())
    return Axis(low, high if high > low else low + 1)
