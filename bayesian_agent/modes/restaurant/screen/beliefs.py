"""The observer's belief on screen: a bar for each posterior, and a tick where the prior stood."""

import math
from collections.abc import Mapping, Sequence
from itertools import pairwise
from typing import Any, NamedTuple

from bayesian_agent.modes.restaurant.model.inference import Model, Posterior
from bayesian_agent.modes.restaurant.model.likelihood import EXPLANATIONS
from bayesian_agent.modes.restaurant.report.findings import brief, percent
from bayesian_agent.modes.restaurant.screen.frames import Snapshot
from bayesian_agent.ui.canvas import Canvas
from bayesian_agent.ui.glyphs import shortened, width_of
from bayesian_agent.ui.widgets import bar

_LEAST_WIDTH, _LEAST_ROWS = 16, 4  # of a variable's panel, with its heading
_NOTICEABLE = 0.02  # a bar that has just grown by this much lights up


class Bar(NamedTuple):
    label: str
    posterior: float | None  # None while there is nothing to explain
    prior: float | None = None
    growth: float = 0.0
    is_true: bool = False


class Bars(NamedTuple):
    """Turns one snapshot's belief into bars."""

    model: Model
    prior: Posterior
    snapshot: Snapshot
    answers: Mapping[str, Any]  # the truth, if it is to be shown

    def of(self, name: str, label: str, chosen: list[int]) -> Bar:
        beliefs = (self.snapshot.belief, self.prior, self.snapshot.before)
        now, prior, before = (float(each.marginals[name][chosen].sum()) for each in beliefs)
        is_true = any(self.model.variables[name][at] == self.answers.get(name) for at in chosen)
        return Bar(label, now, prior, now - before, is_true)

    def headlines(self) -> dict[str, Bar]:
        """The variables with two values, which need one bar each."""
        bars = {}
        for name, values in self.model.variables.items():
            if name == "planner":
                bars[name] = self.of(name, "naive", [values.index("naive")])
            elif isinstance(values[0], bool):
                bars[name] = self.of(name, name, [1])
        for name, values in self.model.variables.items():
            if len(values) == 2 and name not in bars:
                label = f"{name}={brief(max(values))}"
                bars[name] = self.of(name, label, [values.index(max(values))])
        return bars

    def explanations(self, prefix: str = "") -> list[Bar]:
        chances = self.snapshot.belief.explanations
        return [
            Bar(prefix + why, chance if self.snapshot.saw_a_choice else None)
            for why, chance in zip(EXPLANATIONS, chances, strict=True)
        ]

    def grouped(self, name: str, most: int) -> list[Bar]:
        """A bar for each value, or for each run of values if there are more than `most`."""
        values = self.model.variables[name]
        order = sorted(range(len(values)), key=values.__getitem__)
        count = min(most, len(order))
        ends = [round(number * len(order) / count) for number in range(count + 1)]
        bars = []
        for chosen in (order[start:stop] for start, stop in pairwise(ends)):
            edges = dict.fromkeys([chosen[0], chosen[-1]])
            bars.append(self.of(name, "..".join(brief(values[at]) for at in edges), chosen))
        return bars


def draw_beliefs(canvas: Canvas, bars: Bars) -> None:
    headlines = dict(list(bars.headlines().items())[: canvas.height * 3 // 8])
    top = [*headlines.values(), *bars.explanations("explained by ")]
    pitch = 2 if canvas.height >= 7 * len(top) else 1
    draw_bars(canvas, top, pitch)
    rest = canvas.region(0, len(top) * pitch + (pitch == 1))
    names = [name for name in bars.model.variables if name not in headlines]
    room = (rest.width + 2) // (_LEAST_WIDTH + 2)
    if len(names) > (fitting := room * (rest.height // _LEAST_ROWS)):
        rest = rest.region(0, 0, height=rest.height - 1)
        fitting = room * (rest.height // _LEAST_ROWS)
        hidden = f"{len(names) - fitting} more: enlarge the window, or use --batch"
        canvas.put(0, canvas.height - 1, hidden, "dim")
        names = names[:fitting]
    if not names:
        return
    # As few columns as leave every panel six bars, so that the bars are as long as can be.
    across = min(room, math.ceil(len(names) / max(1, rest.height // 8)))
    height = rest.height // math.ceil(len(names) / across)
    for number, name in enumerate(names):
        in_this_row = min(across, len(names) - number // across * across)
        column = rest.columns(in_this_row, 2)[number % across]
        panel = column.region(0, number // across * height, height=height - (height > 5))
        panel.put(0, 0, shortened(name, panel.width), "bold")
        draw_bars(panel.region(0, 1), bars.grouped(name, panel.height - 1))


def draw_bars(canvas: Canvas, bars: Sequence[Bar], pitch: int = 1) -> None:
    label_width = min(max((width_of(each.label) for each in bars), default=0), canvas.width // 2)
    shows_prior = canvas.width >= 36
    length = canvas.width - label_width - (13 if shows_prior else 5)
    for number, each in enumerate(bars):
        y = number * pitch
        style = "bold yellow" if each.growth >= _NOTICEABLE else "cyan"
        canvas.put_right(label_width, y, shortened(each.label, label_width))
        canvas.put(label_width, y, "◆" * each.is_true, "bold green")
        canvas.put(label_width + 1, y, "·" * length, "dim")
        if each.posterior is None:
            continue
        filled = bar(each.posterior, length).rstrip()
        if not canvas.unicode:  # the stand-in for a sliver would look like the prior's tick
            filled = "█" * round(each.posterior * length)
        canvas.put(label_width + 1, y, filled, style)
        canvas.put_right(canvas.width, y, percent(each.posterior), "bold" * (style != "cyan"))
        if each.prior is not None:
            tick = min(int(each.prior * length), length - 1)
            is_covered = tick < filled.count("█")
            canvas.put(label_width + 1 + tick, y, "│", f"reverse {style}" * is_covered)
            if shows_prior:
                canvas.put_right(canvas.width - 5, y, f"{percent(each.prior)} →", "dim")
