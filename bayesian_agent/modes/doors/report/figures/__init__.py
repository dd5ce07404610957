"""A figure for each experiment. Markers are simulated, with 95% intervals, and lines are exact."""

from typing import Any

from matplotlib.axes import Axes
from matplotlib.figure import FigureBase

from bayesian_agent.modes.doors.report.figures.curves import draw_curves
from bayesian_agent.modes.doors.report.figures.stopping import draw_walks, walker_in
from bayesian_agent.modes.doors.report.figures.style import (
    LABELS,
    MOST_MARKERS,
    line_style,
    series_of,
    values_of,
)
from bayesian_agent.modes.doors.report.rows import ExperimentResult
from bayesian_agent.modes.doors.report.tables import held, runs_played
from bayesian_agent.study import plots
from bayesian_agent.study.tables import Row
from bayesian_agent.text import spelled

_REWARDS = ("other_reward", "safe_reward")


def draw(result: ExperimentResult, figure: FigureBase) -> None:
    kind = result.request.rows
    note = "markers: simulated, with 95% intervals; lines: exact"
    if result.is_scripted and any(row["p_left"] is not None for row in result.story):
        note = "the belief after each hint"
        _story(result, figure)
    elif result.name == "pay-per-hint" and kind == "summary" and (walker := walker_in(result)):
        halves = figure.add_gridspec(2, 1)
        above, below = figure.add_subfigure(halves[0]), figure.add_subfigure(halves[1])
        draw_walks(above.subplots(), *walker)
        _scores(result, below)
    elif kind == "per-step":
        draw_curves(result, figure, result.per_step, ["step", *result.varied], ["success_rate"])
    elif result.pays and kind != "reliability":
        _scores(result, figure)
    elif result.varied:
        scores = ["success_rate"]
        if any(row.get("brier") is not None for row in result.summary) and result.name != "custom":
            scores.append("brier")
        elif (
            set(_REWARDS) & set(result.varied)
            or result.conditions[0].settings.safe_reward is not None
        ):
            scores.append("mean_reward")
        draw_curves(result, figure, result.summary, result.varied, scores)
    elif result.reliability and (result.name == "calibration" or kind == "reliability"):
        _reliability(result, figure)
    else:
        for axes, score in zip(
            figure.subplots(1, 2, sharey=True), ("success_rate", "mean_reward"), strict=True
        ):
            _by_agent(result, axes, score)
    details = f"{held(result)}; {runs_played(result)}; {note}".lstrip("; ")
    figure.suptitle(f"{result.experiment.about} ({result.name})", fontweight="bold", fontsize=18)
    figure.supxlabel(plots.plain(details), fontsize=11, color="0.3", wrap=True)


def _scores(result: ExperimentResult, figure: FigureBase) -> None:
    """Where hints cost: what each agent earns, and how many it buys."""
    scores = ("mean_reward", "mean_hints")
    if result.varied:
        return draw_curves(result, figure, result.summary, result.varied, scores[::-1])
    for axes, score in zip(figure.subplots(1, 2, sharey=True), scores, strict=True):
        _by_agent(result, axes, score)


def _by_agent(result: ExperimentResult, axes: Axes, score: str) -> None:
    agents = series_of(result)
    for y, (row, series) in enumerate(zip(result.summary, agents.values(), strict=False)):
        exact = values_of([row], f"exact_{score}")[0]
        axes.plot([exact, exact], [y - 0.3, y + 0.3], color="0.2", linewidth=1.5)
        style: dict[str, Any] = {
            "color": plots.colour(series),
            "marker": plots.marker(series),
            "capsize": 4,
        }
        axes.errorbar(
            values_of([row], score), [y], xerr=plots.error_bars([row], score), markersize=9, **style
        )
    axes.set_yticks(range(len(agents)), list(map(plots.plain, agents)))
    axes.locator_params("x", nbins=4)
    axes.set(xlabel=LABELS[score], ylim=(len(agents) - 0.5, -0.5))


def _reliability(result: ExperimentResult, figure: FigureBase) -> None:
    diagram, briers = figure.subplots(1, 2, width_ratios=(2, 1))
    diagram.axline((0.5, 0.5), slope=1, color="0.85", linewidth=8, zorder=1)
    for name, series in series_of(result).items():
        bins = [row for row in result.reliability if row["agent"] == name]
        diagram.plot(
            values_of(bins, "exact_confidence"),
            values_of(bins, "exact_accuracy"),
            **line_style(series),
        )
        bins = [row for row in bins if row["count"]]
        said, right = values_of(bins, "confidence"), values_of(bins, "accuracy")
        plots.points(
            diagram, said, right, plots.error_bars(bins, "accuracy"), name, series, linewidth=1.2
        )
    diagram.set_title("above the grey band: too modest; below it: too sure", fontsize="small")
    diagram.set(
        xlabel="probability it gave its favoured side", ylabel="how often the prize was there"
    )
    _by_agent(result, briers, "brier")


def _story(result: ExperimentResult, figure: FigureBase) -> None:
    axes = figure.subplots()
    lines: dict[str, list[Row]] = {}
    priors: dict[str, float] = {}
    for row in result.story:
        if row["p_left"] is not None:
            parts = [f"{name}={spelled(row[name])[:20]}" for name in result.varied]
            label = ", ".join([row["agent"], *parts])
            lines.setdefault(label, []).append(row)
            priors[label] = row.get("prior_left", result.conditions[0].settings.prior_left)
    for series, (label, rows) in enumerate(lines.items()):
        beliefs = [priors[label], *values_of(rows, "p_left")]
        mark = plots.marker(series) * (len(rows) <= MOST_MARKERS)
        axes.plot(beliefs, **line_style(series), marker=mark, label=plots.plain(label))
    scripts = {each.settings.hints or "" for each in result.conditions}
    if len(scripts) == 1 and len(script := scripts.pop()) <= MOST_MARKERS:
        axes.set_xticks(range(len(script) + 1), ["prior", *script])
    axes.axhline(0.5, color="0.6", linewidth=1)
    axes.set(xlabel="hint", ylabel="probability that the prize is on the left", ylim=(-0.03, 1.03))
    plots.legend(figure, axes)
