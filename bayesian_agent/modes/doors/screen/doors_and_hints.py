"""The top of the screen: the rules, the two doors, and the hints so far."""

from collections.abc import Sequence

from bayesian_agent.modes.doors.screen.frames import Heard
from bayesian_agent.modes.doors.screen.look import SIDE_COLOURS, Shown, amount, percent
from bayesian_agent.modes.doors.settings import LEFT, LETTERS, RIGHT, SIDES
from bayesian_agent.text import counted
from bayesian_agent.ui.canvas import Canvas
from bayesian_agent.ui.charts import hills
from bayesian_agent.ui.glyphs import shortened
from bayesian_agent.ui.widgets import box

_LABELS = 9  # columns for the names of the strip's rows
_WITH_COLUMNS = 10  # the height from which beliefs are drawn under the hints
_STAR = ("  ▲  ", "◂███▸", " ╱ \\ ")


def draw_rules(canvas: Canvas, shown: Shown) -> None:
    settings = shown.setup.settings
    rules = [
        f"the prize moves {percent(settings.p_switch)} of the time"
        if settings.p_switch
        else "the prize stays put"
    ]
    if settings.safe_reward is None:
        rules.append(f"win +1, miss {amount(settings.other_reward)}")
    else:
        rules.append(f"left {amount(settings.safe_reward)}, right +1 or -1")
    x = canvas.put(0, 0, shown.setup.title, "bold") + 2
    canvas.put(x, 0, shortened("; ".join(rules), canvas.width - x))


def draw_doors(canvas: Canvas, shown: Shown) -> None:
    frame, setup = shown.frame, shown.setup
    is_open = frame.phase == "reveal"
    for side, door in enumerate(canvas.columns(2)):
        colour = SIDE_COLOURS[side]
        inside = box(door, SIDES[side].upper(), colour, f"bold {colour}")
        middle = (inside.height - 2) // 2
        has_prize = shown.shows_prize and frame.prize == side
        if not is_open:
            for y in range(inside.height):
                inside.put(0, y, "░" * inside.width, f"dim {colour}")
            inside.put_centred(middle, " ★ here " if has_prize else " ? ", "bold")
        else:
            if has_prize and inside.height >= 9:
                for y, line in enumerate(_STAR, middle - len(_STAR) - 1):
                    inside.put_centred(y, line, "bold yellow")
            inside.put_centred(
                middle, *(("★ PRIZE ★", "bold yellow") if has_prize else ("empty", "dim"))
            )
            inside.put_centred(
                middle + 1, f"pays {amount(setup.settings.payoffs[frame.prize, side])}"
            )
        choosers = ["you"] * (frame.vote == side)
        if setup.focus is not None and frame.agents[setup.focus].door == side:
            choosers.append(setup.names[setup.focus])
        elif setup.focus is None and (count := [m.door for m in frame.agents].count(side)):
            choosers.append(counted(count, "agent"))
        for y, name in enumerate(reversed(choosers), 1):
            text = f" {shortened(name, inside.width - 2)} "
            door.put_centred(door.height - y, text, "bold reverse")


def draw_hints(canvas: Canvas, shown: Shown) -> None:
    """A column for each hint. When they do not all fit, the latest do."""
    frame, settings = shown.frame, shown.setup.settings
    pitch = min(max((canvas.width - _LABELS) // settings.signals, 4), 10)
    room = (canvas.width - _LABELS) // pitch
    heard = frame.heard[-room:]
    first = heard[0].number if heard else 1
    numbers = range(first, min(first + room, settings.signals + 1))
    cells = [canvas.region(_LABELS + at * pitch, 0, pitch) for at in range(len(numbers))]
    believes = shown.setup.focus is not None and not shown.hides_beliefs
    believes = believes and frame.working is not None
    shows_path = shown.shows_prize and not settings.hints
    # A typed-in hint came from no sensor in particular, so there is no truth to show about that.
    shows_quality = settings.starts == 1 or shows_path

    words = SIDES if pitch >= 8 else LETTERS
    labels = ["hint", "says", "quality", "prize" * shows_path, "% left" * believes]
    for y, label in enumerate(labels):
        canvas.put(0, y, label, "dim")
    for number, cell in zip(numbers, cells, strict=True):
        cell.put_centred(0, str(number)[1 - pitch :], "dim")
        cell.put_centred(1, "·", "dim")
    for hint, cell in zip(heard, cells, strict=False):
        is_new = hint is heard[-1] and frame.phase == "update"
        word = words[hint.said]
        cell.put_centred(1, f" {word} ", f"bold {SIDE_COLOURS[hint.said]}{' reverse' * is_new}")
        cell.put_centred(2, f"{_whole(hint.quality, 1 - hint.quality)}%" if shows_quality else "?")
        if shows_path:
            cell.put_centred(3, words[hint.prize], SIDE_COLOURS[hint.prize])
            if hint.prize != hint.said:
                cell.put((pitch + len(word)) // 2, 1, "✗", "bold red")
        if believes and hint.belief:
            cell.put_centred(4, _whole(*hint.belief), "bold")
    has_lie = any(hint.said != hint.prize for hint in heard)
    if shows_path and has_lie and canvas.height < _WITH_COLUMNS:
        canvas.put(_LABELS + 1, 5, "✗ marks a hint that was wrong", "dim")
    if believes and canvas.height >= _WITH_COLUMNS:
        _draw_beliefs(canvas.region(0, 5), heard, pitch)


def _draw_beliefs(canvas: Canvas, heard: Sequence[Heard], pitch: int) -> None:
    """The belief after each hint, as a column under it."""
    canvas = canvas.region(0, 1 - canvas.height % 2)  # an odd height gives 50% a row
    middle = canvas.height // 2
    for y, label in ((0, "100%"), (middle, "50%"), (canvas.height - 1, "0%")):
        canvas.put_right(_LABELS - 2, y, label, "dim")
    canvas.put(_LABELS, middle, "┄" * (canvas.width - _LABELS), "dim")
    for at, hint in enumerate(heard):
        column = canvas.region(_LABELS + at * pitch + 1, 0, pitch - 2)
        for y in range(column.height):
            column.put(0, y, "░" * column.width, SIDE_COLOURS[RIGHT])
        hills(column, [hint.belief[LEFT] if hint.belief else 0] * column.width, SIDE_COLOURS[LEFT])


def _whole(probability: float, other: float) -> str:
    """A percentage that does not round doubt away."""
    if 0 < min(probability, other) <= 0.005:
        return "<1" if probability < 0.5 else ">99"
    return f"{probability * 100:.0f}"
