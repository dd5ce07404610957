"""Probabilities as bars, and the explanations among them."""

from bayesian_agent.modes.restaurant.model.inference import Model
from bayesian_agent.modes.restaurant.report.findings import percent
from bayesian_agent.modes.restaurant.screen.frames import Snapshot
from bayesian_agent.modes.restaurant.screen.terms import MEANINGS
from bayesian_agent.ui.canvas import Canvas

_NAME_WIDTH = 11
NOTICEABLE = 0.02  # a bar that has just grown by this much lights up


def draw_chance(canvas: Canvas, chance: float | None, style: str, text: str = "") -> None:
    """A bar as tall as the canvas, with its percentage after it. None is not yet known."""
    length = canvas.width - 5 - bool(text)
    for y in range(canvas.height):
        canvas.put(0, y, ("░" if canvas.unicode else ".") * length, "dim")
        canvas.put(0, y, "█" * round((chance or 0) * length), style)
    text = text or ("?" if chance is None else percent(chance))
    canvas.put_right(canvas.width, 0, text, "bold")


def risen(model: Model, snapshot: Snapshot) -> dict[str, float]:
    """How much the last move added to each explanation. Before any choice, they had nothing."""
    now, before = model.explanations(snapshot.belief), model.explanations(snapshot.before)
    if snapshot.choices.total() < 2:
        return dict.fromkeys(now, 0.0)
    return {why: now[why] - before[why] for why in now}


def draw_explanations(canvas: Canvas, model: Model, snapshot: Snapshot) -> None:
    """As large as there is room for: from one row each, to thick bars with their meanings."""
    chances, growth = model.explanations(snapshot.belief), risen(model, snapshot)
    pitch = max(1, min((canvas.height + 1) // len(chances), 6))
    for number, (why, chance) in enumerate(chances.items()):
        area = canvas.region(0, number * pitch)
        area.put(0, 0, why.capitalize(), "bold")
        if pitch > 1 and area.width >= max(map(len, MEANINGS.values())):
            area.put(0, 1, MEANINGS[why])
        beneath = area.region(0, 2, height=pitch - 3)
        style = "bold yellow" if growth[why] >= NOTICEABLE else "cyan"
        known = chance if snapshot.choices else None
        draw_chance(beneath if pitch > 3 else area.region(_NAME_WIDTH, 0, height=1), known, style)
