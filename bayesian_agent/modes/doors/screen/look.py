"""What the parts of the view share: the facts that never change, and how sides and numbers look."""

from collections.abc import Sequence
from dataclasses import dataclass

from bayesian_agent.modes.doors.report.measure import Exact
from bayesian_agent.modes.doors.screen.frames import DoorsFrame, Pair
from bayesian_agent.modes.doors.settings import LEFT, RIGHT, DoorsSettings
from bayesian_agent.ui.canvas import Canvas

SIDE_COLOURS = ("cyan", "orange")


@dataclass(frozen=True)
class Setup:
    title: str
    settings: DoorsSettings
    names: Sequence[str]
    exact: Sequence[Exact]
    focus: int | None  # the agent whose working is shown; None when they stand side by side


@dataclass(frozen=True)
class Shown:
    """Everything that the view draws from."""

    setup: Setup
    frame: DoorsFrame
    truth: bool
    by_hand: bool

    @property
    def has_picked(self) -> bool:
        return self.frame.phase in ("pick", "reveal")

    @property
    def hides_beliefs(self) -> bool:
        """A class that could see the answer would only copy it."""
        return self.by_hand and not self.has_picked

    @property
    def shows_prize(self) -> bool:
        """The prize for typed-in hints is placed only once they have all been heard."""
        is_placed = self.has_picked or not self.setup.settings.hints
        return self.frame.phase == "reveal" or (self.truth and is_placed)


def chance(probability: float, other: float = 1.0) -> str:
    """Five characters or so. It is 0 or 1 only when it really is, which `other` helps to tell."""
    if probability == 0 or other == 0:
        return f"{probability:g}"
    if probability < 0.0005:
        return f"{probability:.0e}"
    return ">.999" if probability >= 0.9995 else f"{probability:.3f}"


def percent(probability: float) -> str:
    return f"{probability * 100:.4g}%"


def amount(reward: float) -> str:
    return f"{reward:+z.4g}"


def belief_bar(canvas: Canvas, x: int, y: int, width: int, belief: Pair) -> None:
    """A bar shared between the two sides, which differ in texture as well as in colour."""
    left = round(belief[LEFT] * width)
    canvas.line(x, y, ("█" * left, SIDE_COLOURS[LEFT]), ("░" * (width - left), SIDE_COLOURS[RIGHT]))
