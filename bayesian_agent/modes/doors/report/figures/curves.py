"""The picture of a sweep: each agent's scores against the setting that varies."""

import math
from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import FigureBase
from matplotlib.lines import Line2D
from matplotlib.transforms import offset_copy

from bayesian_agent.modes.doors.report.figures.style import (
    LABELS,
    MOST_MARKERS,
    line_style,
    series_of,
    values_of,
)
from bayesian_agent.modes.doors.report.rows import ExperimentResult, setting
from bayesian_agent.study import plots
from bayesian_agent.study.tables import Row
from bayesian_agent.text import spelled

_MOST_PANELS = 6
_MOST_TICKS = 12


def draw_curves(
    result: ExperimentResult,
    figure: FigureBase,
    rows: Sequence[Row],
    varied: Sequence[str],
    scores: Sequence[str],
) -> None:
    """Scores against the first varied setting, with a panel for each value of the others."""
    across, *others = varied
    if across == "step" and "signals" in others:  # shorter games are the longest one's beginning
        others.remove("signals")
    panels: dict[str, list[Row]] = {}
    for row in rows:
        title = ", ".join(f"{name}={spelled(setting(row, name))[:20]}" for name in others)
        panels.setdefault(title, []).append(row)
    if len(panels) > _MOST_PANELS:
        axes = figure.subplots()
        named = [row | {name: setting(row, name) for name in varied} for row in rows]
        plots.sweep(axes, named, varied, scores[-1], ["agent"])
        return plots.legend(figure, axes)

    wanted = [(title, score) for title in panels for score in (scores[-1:] if others else scores)]
    down = math.ceil(len(wanted) / 3)
    grid = figure.subplots(down, math.ceil(len(wanted) / down), sharey=bool(others), squeeze=False)
    for axes, (title, score) in zip(grid.flat, wanted, strict=False):
        _panel(result, axes, panels[title], across, score, roomy=len(wanted) <= 2)
        axes.set_title(plots.plain(title), fontsize="small")
        if others:
            axes.set_ylabel(LABELS[score] if axes in grid[:, 0] else "")
    for axes in grid.flat[len(wanted) :]:
        axes.remove()
    _legend(result, figure)


def _panel(
    result: ExperimentResult, axes: Axes, rows: Sequence[Row], across: str, score: str, roomy: bool
) -> None:
    values = list({spelled(setting(row, across)): setting(row, across) for row in rows}.values())
    numeric = all(type(value) in (int, float) for value in values)
    values = sorted(values) if numeric else values
    to_scale = numeric and not _crowded(values)
    places = dict(
        zip(map(spelled, values), values if to_scale else range(len(values)), strict=True)
    )
    points = {(row["agent"], places[spelled(setting(row, across))]): row for row in rows}
    agents = series_of(result)
    for name, series in agents.items():
        x = [at for at in places.values() if (name, at) in points]
        own = [points[name, at] for at in x]
        axes.plot(x, values_of(own, f"exact_{score}"), **line_style(series))
        # Markers on the very same spot would hide one another, so those stand side by side.
        by_shift: dict[float, list[float]] = {}
        for at in x[:: math.ceil(len(x) / MOST_MARKERS)]:
            level = [each for each in agents if points[each, at][score] == points[name, at][score]]
            by_shift.setdefault(level.index(name) - (len(level) - 1) / 2, []).append(at)
        size = 8 if roomy and len(x) <= _MOST_TICKS else 5
        for shift, x in by_shift.items():
            marked = [points[name, at] for at in x]
            y, reach = values_of(marked, score), plots.error_bars(marked, score)
            axes.plot(x, y - reach[0], x, y + reach[1], alpha=0)  # shifted markers set no limits
            moved = offset_copy(axes.transData, axes.figure.figure, x=shift * size, units="points")
            style = {"transform": moved, "capsize": 3, "markersize": size, "linewidth": 1.2}
            plots.points(axes, x, y, reach, name, series, **style)
    is_log = to_scale and across != "step" and _spans_decades(values)
    if is_log:
        axes.set_xscale("log")
        axes.minorticks_off()
    if len(values) <= _MOST_TICKS and (roomy or is_log or not to_scale):
        labels = [plots.plain(label[:20]) for label in places]
        axes.set_xticks(
            list(places.values()),
            labels,
            fontsize="small",
            rotation=0 if roomy and across != "hint_cost" else 60,
        )
    if across == "hint_cost" and score == "mean_reward":
        axes.set_yscale("symlog", linthresh=1, linscale=2)  # paying for every hint dwarfs the rest
        axes.yaxis.set_major_formatter("{x:g}")
        axes.autoscale_view()
    axes.margins(x=0.07)
    axes.set(xlabel=LABELS.get(across, across) if roomy else across, ylabel=LABELS[score])


def _crowded(values: Sequence[float]) -> bool:
    """Whether a few values, such as 0, 0.99 and 1, are better spaced evenly than to scale."""
    if not 2 < len(values) <= _MOST_TICKS:
        return False
    gaps = np.diff(np.log(values) if _spans_decades(values) else values)
    return bool(gaps.min() < gaps.sum() / 25)


def _spans_decades(values: Sequence[float]) -> bool:
    return 0 < values[0] <= values[-1] / 20


def _legend(result: ExperimentResult, figure: FigureBase) -> None:
    agents = series_of(result)
    keys = [
        Line2D([], [], **line_style(series), marker=plots.marker(series))
        for series in agents.values()
    ]
    for key, name in zip(keys, agents, strict=True):
        if all(row["exact_success_rate"] is None for row in result.by_agent[name]):
            key.set_linestyle("none")
    labels = list(map(plots.plain, agents))
    figure.legend(keys, labels, loc="outside right center", handlelength=2.5)
