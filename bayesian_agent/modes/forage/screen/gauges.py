"""How a forager is doing: its energy and its hunger."""

import math
from typing import NamedTuple

from bayesian_agent.modes.forage.screen.frames import ForageFrame, Snapshot
from bayesian_agent.modes.forage.settings import ForageSettings
from bayesian_agent.ui.canvas import Canvas
from bayesian_agent.ui.widgets import bar

_LOW, _STARVING = 60, 30  # steps that it can last without a meal


class Hunger(NamedTuple):
    colour: str  # empty while it is in no danger
    warning: str


def hunger(settings: ForageSettings, snapshot: Snapshot) -> Hunger:
    if not snapshot.alive:
        return Hunger("red", "")
    if not (settings.mortal and settings.step_cost):
        return Hunger("", "")
    steps = snapshot.me.energy / settings.step_cost
    if steps > _LOW:
        return Hunger("", "")
    colour = "orange" if steps > _STARVING else "red"
    return Hunger(colour, f"dies in {math.ceil(steps - 1e-9)}")


def energy_gauge(canvas: Canvas, settings: ForageSettings, snapshot: Snapshot) -> None:
    """Half full at the energy that it starts with, and never quite full."""
    energy, (colour, warning) = snapshot.me.energy, hunger(settings, snapshot)
    name = "@'s energy " if settings.seats > 1 else "energy "
    canvas.clear()
    x = canvas.line(0, 0, name, (f"{energy:z.1f} ", f"bold {colour}"))
    if settings.mortal:
        x = max(x, len(name) + 5)
        level = bar(energy / (energy + settings.energy), canvas.width - x).rstrip()
        end = canvas.put(x, 0, level, colour or "green")
        if warning:
            canvas.put(
                min(end, canvas.width - len(warning) - 1), 0, f" {warning}", f"bold {colour}"
            )


def oracle_plays_on(frame: ForageFrame) -> bool:
    """Whether regret is counted beyond the death of everyone on screen."""
    anyone = any(each.alive or each.others for each in frame.snapshots)
    return "regret" in frame.histories and not anyone


ORACLE_NOTE = "The all-knowing oracle plays on, so regret counts to the run's last step."
