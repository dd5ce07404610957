"""The class on one slide: each kind's share, and a bar for each player."""

from collections.abc import Sequence

import numpy as np
from matplotlib.figure import FigureBase

from bayesian_agent.study.plots import colour, plain
from bayesian_agent.study.tables import Row
from bayesian_agent.text import counted, cut

_MOST_NAMED, _LONGEST_NAME = 50, 20


def draw(rows: Sequence[Row], summary: Sequence[Row], figure: FigureBase) -> None:
    kinds = [row["kind"] for row in summary]
    colours = [colour(series) for series in range(len(kinds))]
    whole, each = figure.subplots(1, 2, width_ratios=(1, 2.6))
    figure.suptitle(f"What kind of learner are you? {counted(len(rows), 'player')}")

    bars = whole.barh(kinds, [row["mean_probability"] for row in summary], color=colours)
    whole.bar_label(bars, fmt="%.2f", padding=3)
    whole.set(title="The class", xlabel="mean probability", xlim=(0, 1))
    whole.invert_yaxis()
    whole.grid(False)

    chances = np.array([[row[kind] for kind in kinds] for row in rows])
    order = np.lexsort((-chances.max(axis=1), chances.argmax(axis=1)))
    tops, edges = chances[order].cumsum(axis=1).T, np.arange(len(rows) + 1) - 0.5
    for top, bottom, shade in zip(tops, [0, *tops], colours, strict=False):
        each.stairs(top, edges, baseline=bottom, fill=True, color=shade, linewidth=0)
    each.set(title="Each player", ylabel="probability", ylim=(0, 1), xlim=edges[[0, -1]], xticks=[])
    each.grid(False)
    if len(rows) <= _MOST_NAMED:
        each.vlines(edges, 0, 1, color="white", linewidth=1)
        names = [plain(cut(rows[index]["player"], _LONGEST_NAME)) for index in order]
        each.set_xticks(range(len(rows)), names, rotation=90, fontsize=min(14, 400 / len(rows)))
