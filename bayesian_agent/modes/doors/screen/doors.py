"""The two doors: how likely the agent thinks each, who opens which, and what is behind them."""

from bayesian_agent.modes.doors.screen.frames import Pair
from bayesian_agent.modes.doors.screen.looks import SIDE_COLOURS, Shown, amount, whole
from bayesian_agent.modes.doors.settings import SIDES
from bayesian_agent.text import counted
from bayesian_agent.ui.canvas import Canvas
from bayesian_agent.ui.charts import area_chart
from bayesian_agent.ui.glyphs import shortened
from bayesian_agent.ui.widgets import box, large_number

_STAR = ("  ▲  ", "◂███▸", " ╱ \\ ")


def draw_doors(canvas: Canvas, shown: Shown) -> None:
    frame, watched = shown.frame, shown.watched
    for side, door in enumerate(canvas.columns(2)):
        colour = SIDE_COLOURS[side]
        inside = box(door, SIDES[side].upper(), colour, f"bold {colour}")
        if frame.phase == "reveal":
            _draw_open(inside, shown, side)
        elif watched and watched.belief and not shown.hides_beliefs:
            _draw_belief(inside, watched.belief, side)
        else:
            for y in range(inside.height):
                inside.put(0, y, "░" * inside.width, f"dim {colour}")
            inside.put_centred(inside.height // 2 - 1, " ? ", "bold")
        if frame.phase != "reveal" and shown.shows_prize and frame.prize == side:
            inside.put_centred(4, " ★ here ", "bold yellow")
        for y, name in enumerate(reversed(_choosers(shown, side)), 1):
            text = f" {shortened(name, inside.width - 2)} "
            door.put_centred(door.height - y, text, "bold reverse")


def _draw_belief(canvas: Canvas, belief: Pair, side: int) -> None:
    colour = SIDE_COLOURS[side]
    large_number(canvas, 0, whole(belief[side], belief[1 - side]), colour)
    canvas.put_centred(3, "% likely", colour)
    gauge = canvas.region(1, 4, canvas.width - 2)
    area_chart(gauge, [belief[side]] * gauge.width, colour)


def _draw_open(canvas: Canvas, shown: Shown, side: int) -> None:
    prize, middle = shown.frame.prize, (canvas.height + 1) // 2
    if side == prize:
        for y, line in enumerate(_STAR, middle - len(_STAR) - 1):
            canvas.put_centred(y, line, "bold yellow")
        canvas.put_centred(middle - 1, "★ PRIZE ★", "bold yellow reverse")
    else:
        canvas.put_centred(middle - 1, "empty", "dim")
    canvas.put_centred(middle, f"pays {amount(shown.setup.settings.payoffs[prize, side])}")


def _choosers(shown: Shown, side: int) -> list[str]:
    frame, focus = shown.frame, shown.setup.focus
    names = ["you"] if frame.vote and frame.vote.door == side else []
    if focus is None:
        count = [agent.door for agent in frame.agents].count(side)
        return names + [counted(count, "agent")] * bool(count)
    return names + [shown.setup.names[focus]] * (frame.agents[focus].door == side)
