"""A figure for each experiment. Markers are simulated, with 95% intervals, and lines are exact."""

from typing import Any

from matplotlib.axes import Axes
from matplotlib.figure import FigureBase

from bayesian_agent.modes.doors.report.figures.curves import curves
from bayesian_agent.modes.doors.report.figures.marks import (
    LABELS,
    MOST_MARKERS,
    column,
    errors,
    line,
    series_of,
)
from bayesian_agent.modes.doors.report.rows import Chapter
from bayesian_agent.modes.doors.report.tables import held, runs_played
from bayesian_agent.study import plots
from bayesian_agent.study.tables import Row
from bayesian_agent.text import spelled

_REWARDS = ("other_reward", "safe_reward")


def draw(chapter: Chapter, figure: FigureBase) -> None:
    study, kind = chapter.study, chapter.request.rows
    note = "markers: simulated, with 95% intervals; lines: exact"
    if chapter.is_scripted and any(row["p_left"] is not None for row in chapter.story):
        note = "the belief after each hint"
        _story(chapter, figure)
    elif kind == "per-step":
        curves(chapter, figure, chapter.per_step, ["step", *study.varied], ["success_rate"])
    elif study.varied:
        scores = ["success_rate"]
        if any(row.get("brier") is not None for row in chapter.summary) and study.name != "custom":
            scores.append("brier")
        elif set(_REWARDS) & set(study.varied) or study.conditions[0].safe_reward is not None:
            scores.append("mean_reward")
        curves(chapter, figure, chapter.summary, study.varied, scores)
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


def _by_agent(chapter: Chapter, axes: Axes, score: str) -> None:
    agents = series_of(chapter)
    for y, (row, series) in enumerate(zip(chapter.summary, agents.values(), strict=False)):
        exact = column([row], f"exact_{score}")[0]
        axes.plot([exact, exact], [y - 0.3, y + 0.3], color="0.2", linewidth=1.5)
        style: dict[str, Any] = {
            "color": plots.colour(series),
            "marker": plots.marker(series),
            "capsize": 4,
        }
        axes.errorbar(column([row], score), [y], xerr=errors([row], score), markersize=9, **style)
    axes.set_yticks(range(len(agents)), list(map(plots.plain, agents)))
    axes.locator_params("x", nbins=4)
    axes.set(xlabel=LABELS[score], ylim=(len(agents) - 0.5, -0.5))


def _reliability(chapter: Chapter, figure: FigureBase) -> None:
    diagram, briers = figure.subplots(1, 2, width_ratios=(2, 1))
    diagram.axline((0.5, 0.5), slope=1, color="0.85", linewidth=8, zorder=1)
    for name, series in series_of(chapter).items():
        bins = [row for row in chapter.reliability if row["agent"] == name]
        diagram.plot(
            column(bins, "exact_confidence"), column(bins, "exact_accuracy"), **line(series)
        )
        bins = [row | {"runs": row["count"]} for row in bins if row["count"]]
        said, right = column(bins, "confidence"), column(bins, "accuracy")
        plots.points(diagram, said, right, errors(bins, "accuracy"), name, series, linewidth=1.2)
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
        beliefs = [0.5, *column(rows, "p_left")]
        mark = plots.marker(series) * (len(rows) <= MOST_MARKERS)
        axes.plot(beliefs, **line(series), marker=mark, label=plots.plain(label))
    scripts = {settings.hints or "" for settings in chapter.study.conditions}
    if len(scripts) == 1 and len(script := scripts.pop()) <= MOST_MARKERS:
        axes.set_xticks(range(len(script) + 1), ["prior", *script])
    axes.axhline(0.5, color="0.6", linewidth=1)
    axes.set(xlabel="hint", ylabel="probability that the prize is on the left", ylim=(-0.03, 1.03))
    plots.legend(figure, axes)
