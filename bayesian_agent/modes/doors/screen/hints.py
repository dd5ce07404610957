"""The hints so far, a column each, and under them the belief that they lead to."""

from collections.abc import Sequence

from bayesian_agent.modes.doors.model.agents import Stopping
from bayesian_agent.modes.doors.model.stopping import thresholds
from bayesian_agent.modes.doors.screen.frames import Heard
from bayesian_agent.modes.doors.screen.looks import SIDE_COLOURS, Shown, whole
from bayesian_agent.modes.doors.settings import LEFT, LETTERS, RIGHT, SIDES
from bayesian_agent.ui.canvas import Canvas
from bayesian_agent.ui.plot import Curve, Plot
from bayesian_agent.ui.widgets import Axis, paragraph

_LABELS = 7  # columns for the names of the rows
_MOST_COLUMNS = 40


def draw_hints(canvas: Canvas, shown: Shown) -> Canvas:
    """When they do not all fit, the latest do. Returns the room that is left under them."""
    frame, settings = shown.frame, shown.setup.settings
    pitch, numbers = _columns(canvas, shown)
    heard = [hint for hint in frame.heard if hint.number in numbers[1:]]
    shows_path = shown.shows_prize and not settings.hints
    # A typed-in hint came from no sensor in particular, so there is no truth to show about that.
    shows_quality = settings.starts == 1 or shows_path
    rows = ["hint", "says", *["% true"] * (len(settings.qualities) > 1), "prize" * shows_path]
    for y, label in enumerate(rows):
        canvas.put(0, y, label)

    words = SIDES if pitch >= 8 else LETTERS
    cells = {n: canvas.region(_LABELS + at * pitch, 0, pitch) for at, n in enumerate(numbers)}
    for number in numbers[1:]:
        if len(str(numbers[-1])) < pitch or number % 5 == 0:
            x = _LABELS + numbers.index(number) * pitch + (pitch - len(str(number))) // 2
            canvas.put(x, 0, str(number), "dim")
        cells[number].put_centred(1, "·", "dim")
    for hint in heard:
        cell, is_new = cells[hint.number], hint is heard[-1] and frame.phase == "update"
        word = words[hint.said].center(len(words[hint.said]) + 2 * (pitch > 2))
        cell.put_centred(1, word, f"bold {SIDE_COLOURS[hint.said]}{' reverse' * is_new}")
        if "% true" in rows:
            cell.put_centred(2, whole(hint.quality, 1 - hint.quality) if shows_quality else "?")
        if shows_path:
            cell.put_centred(len(rows) - 1, words[hint.prize], SIDE_COLOURS[hint.prize])
            if hint.prize != hint.said:
                cell.put((pitch + len(words[hint.said])) // 2, 1, "✗", "bold red")
    return canvas.region(0, len(rows))


def draw_belief(canvas: Canvas, shown: Shown, focus: int) -> None:
    """On the columns of the hints. Where hints cost, it walks between two thresholds."""
    setup, agent = shown.setup, shown.frame.agents[focus]
    name, rule = setup.names[focus], setup.bayesians.get(focus)
    if shown.hides_beliefs or not (rule and agent.belief):
        text = f"{name} {setup.gist(focus)}, and holds no probabilities."
        if shown.hides_beliefs:
            text = (
                "The agents hear the same hints. What they think is hidden until you open a door."
            )
            if agent.worth:
                text += f" After each vote you see what {name} expected each choice to pay."
        paragraph(canvas.region(0, 1), text)
        return

    pitch, numbers = _columns(canvas, shown)
    xs, ys = _path(shown.frame.heard, numbers, rule.model.prior_left)
    now = agent.hints + 0.5 * (shown.frame.phase == "predict" and not agent.choice)
    if now > agent.hints:  # between two hints
        xs, ys = [*xs, now], [*ys, agent.belief[LEFT]]
    curves = [Curve("", xs, ys, "bold", "thick")]
    title = f"What {name} believes"
    if isinstance(rule, Stopping) and rule.problem.has_thresholds:
        low, high = thresholds(rule.problem)[numbers.start : numbers.stop].T
        curves.append(Curve("", numbers, high, SIDE_COLOURS[LEFT], "dashed"))
        curves.append(Curve("", numbers, low, SIDE_COLOURS[RIGHT], "dashed"))
        canvas.put(len(title), 0, "; past the dots it opens")
    canvas.put(0, 0, title, "bold")

    body = canvas.region(0, 1)
    area = body.region(_LABELS, 0, len(numbers) * pitch)
    plot = Plot(area, Axis(numbers[0] - 0.5, numbers[-1] + 0.5), Axis(0, 1))
    area.put(0, plot.row(0.5), "┄" * area.width, "dim")
    body.put(0, 0, "left", SIDE_COLOURS[LEFT])
    body.put(0, plot.row(0.5), "unsure")
    body.put(0, body.height - 1, "right", SIDE_COLOURS[RIGHT])
    for curve in reversed(curves):  # one at a time, so that the belief lies on top
        plot.draw([curve])
    if numbers[0] <= agent.hints <= len(shown.frame.said):
        plot.mark(now, agent.belief[LEFT], "●", "bold")


def _columns(canvas: Canvas, shown: Shown) -> tuple[int, range]:
    """Their width, and their hints' numbers. The first is for the belief before the others."""
    settings, width = shown.setup.settings, canvas.width - _LABELS
    pitch = min(max(width // (settings.signals + 1), 2 + (len(settings.qualities) > 1)), 16)
    room = min(width // pitch, _MOST_COLUMNS, settings.signals + 1)
    first = max(len(shown.frame.said) + 1 - room, 0)
    return pitch, range(first, first + room)


def _path(heard: Sequence[Heard], numbers: range, prior: float) -> tuple[list[float], list[float]]:
    beliefs = {0: prior} | {hint.number: hint.belief[LEFT] for hint in heard if hint.belief}
    shown = [number for number in beliefs if number in numbers]
    return [*shown], [beliefs[number] for number in shown]
