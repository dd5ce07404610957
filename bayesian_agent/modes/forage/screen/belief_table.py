"""Drawing the beliefs: each food's 95% interval on one axis, and its density if there is room."""

import math

import numpy as np

from bayesian_agent.arrays import Floats
from bayesian_agent.modes.forage.model.meals import meals_of
from bayesian_agent.modes.forage.model.truth import usual_size
from bayesian_agent.modes.forage.screen.frames import Snapshot
from bayesian_agent.modes.forage.screen.looks import Look, signed
from bayesian_agent.modes.forage.settings import ForageSettings
from bayesian_agent.ui.canvas import Canvas
from bayesian_agent.ui.charts import hills
from bayesian_agent.ui.glyphs import shortened, width_of
from bayesian_agent.ui.widgets import Axis

_PROBABILITIES = (1 + np.tanh(np.linspace(-3.5, 3.5, 31)[:, None])) / 2  # denser in the tails


class BeliefTable:
    def __init__(self, settings: ForageSettings) -> None:
        meals = meals_of(settings)
        # The axis is symmetric, so that it gives away no more of the truth than its scale.
        reach = math.ceil(usual_size(settings) + settings.drift + settings.relief + 1)
        self.axis = Axis(max(-reach, meals.lowest), min(reach, meals.highest))
        self.digits = 2 if self.axis.high - self.axis.low <= 2 else 1

    @staticmethod
    def pitch(height: int, kinds: int) -> int:
        """Rows to a food."""
        return min(max((height - 1) // kinds, 1), 4)

    def draw(
        self,
        canvas: Canvas,
        snapshot: Snapshot,
        looks: list[Look],
        truth: bool,
        cursor: int | None = None,
    ) -> int:
        """Returns the rows used."""
        pitch = self.pitch(canvas.height, len(looks))
        shown = self._shown(snapshot, canvas.height - 1, cursor)
        name_width = min(max(4, *(width_of(look.label) for look in looks)), canvas.width // 3) + 2
        count_end = name_width + max(4, len(str(snapshot.counts.max())) + 1)
        mean_end = count_end + 6 + self.digits
        bars = canvas.region(mean_end + 1, 0)
        canvas.put(0, 0, "food", "dim")
        canvas.put_right(count_end, 0, "n", "dim")
        canvas.put_right(mean_end, 0, "mean", "dim")
        self.axis.label(bars, 0)

        mean, (low, high) = snapshot.belief.mean, snapshot.belief.interval()
        densities = self._densities(snapshot, bars.width) if pitch > 1 else None
        reason, missed = snapshot.reason, snapshot.missed
        options = [] if not reason or reason.planned else [reason.chosen, *reason.others]
        scores = {option.kind: option.score for option in options if option}
        chosen = reason.chosen.kind if reason and reason.chosen else None
        for row, kind in enumerate(shown, 1):
            y, (glyph, label, style) = row * pitch, looks[kind]
            tasted = "" if snapshot.counts[kind] else "dim"
            marked = "reverse" if kind == (chosen if cursor is None else cursor) else ""
            canvas.put(0, y, f"{glyph} {shortened(label, name_width - 2)}", f"{style} {marked}")
            canvas.put_right(count_end, y, str(snapshot.counts[kind]), tasted)
            canvas.put_right(mean_end, y, signed(mean[kind], self.digits), tasted)
            if densities is not None:
                hills(
                    bars.region(0, y - pitch + 1, height=pitch - 1), densities[kind], f"dim {style}"
                )
            if self.axis.low < 0:
                self.axis.mark(bars, y, 0, "┊", "dim")
            self.axis.interval(bars, y, low[kind], mean[kind], high[kind], f"{style} {tasted}")
            if kind in scores and abs(scores[kind] - mean[kind]) > 1e-9:
                self.axis.mark(bars, y, scores[kind], "×", "bold")
            if truth:
                self.axis.mark(
                    bars, y, snapshot.truth[kind], "◆", "bold" + " reverse" * bool(missed[kind])
                )
        if hidden := len(looks) - len(shown):
            canvas.put(0, len(shown) + 1, f"and {hidden} more", "dim")
        return 1 + len(shown) * pitch + bool(hidden)

    def _shown(self, snapshot: Snapshot, rows: int, cursor: int | None) -> range:
        """All the kinds, or the page that holds the one last eaten."""
        kinds = len(snapshot.counts)
        if kinds <= rows:
            return range(kinds)
        page = max(rows - 1, 1)
        wanted = cursor if cursor is not None else snapshot.bite.kind if snapshot.bite else 0
        first = min(wanted // page * page, kinds - page)
        return range(first, first + page)

    def _densities(self, snapshot: Snapshot, width: int) -> list[list[float]]:
        """Each column's share of the probability, from the quantiles that every family has."""
        half = (self.axis.high - self.axis.low) / max(width - 1, 1) / 2
        edges = np.linspace(self.axis.low - half, self.axis.high + half, width + 1)
        quantiles: Floats = snapshot.belief.quantile(_PROBABILITIES)
        shares = np.diff([np.interp(edges, each, _PROBABILITIES[:, 0]) for each in quantiles.T])
        # The root keeps a flat prior visible beside a sharp posterior.
        return np.sqrt(shares / max(shares.max(initial=0), 1e-12)).tolist()
