"""A figure for each experiment. Markers are simulated, with 95% intervals, and lines are exact."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import FigureBase
from matplotlib.lines import Line2D
from matplotlib.transforms import offset_copy

from bayesian_agent.batch import plots
from bayesian_agent.batch.statistics import wilson
from bayesian_agent.batch.tables import Row
from bayesian_agent.modes.doors.rows import Chapter, setting
from bayesian_agent.modes.doors.tables import held, runs_played
from bayesian_agent.text import spelled

_LABELS = {
    "success_rate": "success rate",
    "mean_reward": "mean reward",
    "brier": "Brier score (lower is better)",
    "signals": "number of hints",
    "p_correct": "chance that a hint is right (p_correct)",
    "p_switch": "chance that the prize moves (p_switch)",
    "other_reward": "pay without the prize (other_reward)",
    "safe_reward": "pay of the safe door (safe_reward)",
    "step": "hints heard",
}
# An agent keeps its colour from one slide to the next, as far as the palette allows.
_SERIES = {"bayesian": 0, "frequentist": 1, "no_update": 2, "random": 7}
_REWARDS = ("other_reward", "safe_reward")
_MOST_PANELS = 6
_MOST_MARKERS = 30
_MOST_TICKS = 12


def draw(chapter: Chapter, figure: FigureBase) -> None:
    study, kind = chapter.study, chapter.request.rows
    note = "markers: simulated, with 95% intervals; lines: exact"
    if chapter.is_scripted and any(row["p_left"] is not None for row in chapter.story):
        note = "the belief after each hint"
        _story(chapter, figure)
    elif kind == "per-step":
        _curves(chapter, figure, chapter.per_step, ["step", *study.varied], ["success_rate"])
    elif study.varied:
        scores = ["success_rate"]
        if any(row.get("brier") is not None for row in chapter.summary) and study.name != "custom":
            scores.append("brier")
        elif set(_REWARDS) & set(study.varied) or study.conditions[0].safe_reward is not None:
            scores.append("mean_reward")
        _curves(chapter, figure, chapter.summary, study.varied, scores)
    elif chapter.reliability and (study.name == "calibration" or kind == "reliability"):
        _reliability(chapter, figure)
    else:
        for axes, score in zip(
            figure.subplots(1, 2, sharey=True), ("success_rate", "mean_reward"), strict=True
        ):
            _by_agent(chapter, axes, score)
    details = f"{held(study)}; {runs_played(chapter)}; {note}".lstrip("; ")
    figure.suptitle(f"{study.experiment.title} ({study.name})", fontweight="bold", fontsize=18)
    figure.supxlabel(plots.plain(details), fontsize=11, color="0.3", wrap=True)


def _series(chapter: Chapter) -> dict[str, int]:
    agents = chapter.study.agents
    spare = (n for n in range(3, 3 + 2 * len(agents)) if n not in _SERIES.values())
    return {name: _SERIES[name] if name in _SERIES else next(spare) for name in agents}


def _curves(
    chapter: Chapter,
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
        _panel(chapter, axes, panels[title], across, score)
        axes.set_title(plots.plain(title), fontsize="small")
        if others:
            axes.set_xlabel(across)
            axes.set_ylabel(_LABELS[score] if axes in grid[:, 0] else "")
    for axes in grid.flat[len(wanted) :]:
        axes.remove()
    _legend(chapter, figure)


def _panel(chapter: Chapter, axes: Axes, rows: Sequence[Row], across: str, score: str) -> None:
    values = list({spelled(setting(row, across)): setting(row, across) for row in rows}.values())
    numeric = all(type(value) in (int, float) for value in values)
    values = sorted(values) if numeric else values
    to_scale = numeric and not _crowded(values)
    places = dict(
        zip(map(spelled, values), values if to_scale else range(len(values)), strict=True)
    )
    agents = _series(chapter)
    for order, (name, series) in enumerate(agents.items()):
        own = {places[spelled(setting(row, across))]: row for row in rows if row["agent"] == name}
        x = sorted(own)
        # Equal agents would hide one another, so markers stand a few points apart.
        shift = 7 * (order - (len(agents) - 1) / 2)
        exact = _column([own[at] for at in x], f"exact_{score}")
        axes.plot(x, exact, **_line(series), marker="_" if len(x) == 1 else "")
        x = x[:: math.ceil(len(x) / _MOST_MARKERS)]
        marked = [own[at] for at in x]
        y, errors = _column(marked, score), _errors(marked, score)
        axes.plot(x, y - errors[0], x, y + errors[1], alpha=0)  # shifted markers set no limits
        beside = offset_copy(axes.transData, axes.figure.figure, x=shift, units="points")
        plots.points(
            axes,
            x,
            y,
            errors,
            name,
            series,
            transform=beside,
            capsize=3,
            markersize=8,
            linewidth=1.2,
        )
    if to_scale and across != "step" and _spans_decades(values):
        axes.set_xscale("log")
        axes.minorticks_off()
    if len(values) <= _MOST_TICKS:
        labels = [plots.plain(label[:20]) for label in places]
        axes.set_xticks(list(places.values()), labels, fontsize="small")
    axes.margins(x=0.07)
    axes.set(xlabel=_LABELS.get(across, across), ylabel=_LABELS[score])


def _crowded(values: Sequence[float]) -> bool:
    """Whether a few values, such as 0, 0.99 and 1, are better spaced evenly than to scale."""
    if not 2 < len(values) <= _MOST_TICKS:
        return False
    gaps = np.diff(np.log(values) if _spans_decades(values) else values)
    return bool(gaps.min() < gaps.sum() / 25)


def _spans_decades(values: Sequence[float]) -> bool:
    return 0 < values[0] <= values[-1] / 20


def _by_agent(chapter: Chapter, axes: Axes, score: str) -> None:
    agents = _series(chapter)
    for y, (row, series) in enumerate(zip(chapter.summary, agents.values(), strict=False)):
        exact = _column([row], f"exact_{score}")[0]
        axes.plot([exact, exact], [y - 0.3, y + 0.3], color="0.2", linewidth=1.5)
        marker = plots.MARKERS[series % len(plots.MARKERS)]
        style: dict[str, Any] = {"color": plots.colour(series), "marker": marker, "capsize": 4}
        axes.errorbar(_column([row], score), [y], xerr=_errors([row], score), markersize=9, **style)
    axes.set_yticks(range(len(agents)), list(map(plots.plain, agents)))
    axes.locator_params("x", nbins=4)
    axes.set(xlabel=_LABELS[score], ylim=(len(agents) - 0.5, -0.5))


def _reliability(chapter: Chapter, figure: FigureBase) -> None:
    diagram, briers = figure.subplots(1, 2, width_ratios=(2, 1))
    diagram.axline((0.5, 0.5), slope=1, color="0.85", linewidth=8, zorder=1)
    for name, series in _series(chapter).items():
        bins = [row for row in chapter.reliability if row["agent"] == name]
        diagram.plot(
            _column(bins, "exact_confidence"), _column(bins, "exact_accuracy"), **_line(series)
        )
        bins = [row | {"runs": row["count"]} for row in bins if row["count"]]
        said, right = _column(bins, "confidence"), _column(bins, "accuracy")
        plots.points(diagram, said, right, _errors(bins, "accuracy"), name, series, linewidth=1.2)
    diagram.set_title("above the grey band: too modest; below it: too sure", fontsize="small")
    diagram.set(
        xlabel="probability it gave its favoured side", ylabel="how often the prize was there"
    )
    _by_agent(chapter, briers, "brier")


def _story(chapter: Chapter, figure: FigureBase) -> None:
    axes = figure.subplots()
    lines: dict[str, list[Row]] = {}
    for row in chapter.story:
        if row["p_left"] is not None:
            parts = [f"{name}={spelled(row[name])[:20]}" for name in chapter.study.varied]
            lines.setdefault(", ".join([row["agent"], *parts]), []).append(row)
    for series, (label, rows) in enumerate(lines.items()):
        beliefs = [0.5, *_column(rows, "p_left")]
        marker = plots.MARKERS[series % len(plots.MARKERS)] * (len(rows) <= _MOST_MARKERS)
        axes.plot(beliefs, **_line(series), marker=marker, label=plots.plain(label))
    scripts = {settings.hints or "" for settings in chapter.study.conditions}
    if len(scripts) == 1 and len(script := scripts.pop()) <= _MOST_MARKERS:
        axes.set_xticks(range(len(script) + 1), ["prior", *script])
    axes.axhline(0.5, color="0.6", linewidth=1)
    axes.set(xlabel="hint", ylabel="probability that the prize is on the left", ylim=(-0.03, 1.03))
    plots.legend(figure, axes)


def _legend(chapter: Chapter, figure: FigureBase) -> None:
    agents = _series(chapter)
    markers = [plots.MARKERS[series % len(plots.MARKERS)] for series in agents.values()]
    keys = [
        Line2D([], [], **_line(series), marker=marker)
        for series, marker in zip(agents.values(), markers, strict=True)
    ]
    figure.legend(
        keys, list(map(plots.plain, agents)), loc="outside right center", handlelength=2.5
    )


def _line(series: int) -> dict[str, Any]:
    """Solid lines lie lowest, so that an equal curve still shows on top of one."""
    dashes = plots.DASHES[series % len(plots.DASHES)]
    return {
        "color": plots.colour(series),
        "linestyle": dashes,
        "zorder": 1.8 if dashes == "-" else 2,
    }


def _column(rows: Sequence[Row], name: str) -> Any:
    return np.array([row[name] for row in rows], float)


def _errors(rows: Sequence[Row], score: str) -> Any:
    """How far the interval reaches below and above. Wilson's is lopsided near 0 and 1."""
    if score not in ("success_rate", "accuracy"):
        return np.nan_to_num([_column(rows, f"{score}_ci")] * 2)
    rate = _column(rows, score)
    low, high = wilson(rate, _column(rows, "runs"))
    return np.maximum([rate - low, high - rate], 0)
