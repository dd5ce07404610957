"""The restaurant's screen: the town, the observer's bars, and a few lines on what just happened."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from bayesian_agent.modes.restaurant.agents import KnownWalker
from bayesian_agent.modes.restaurant.model.inference import Model
from bayesian_agent.modes.restaurant.model.town import STAND_STILL, WORDS, Town
from bayesian_agent.modes.restaurant.report.findings import brief, percent, verdict
from bayesian_agent.modes.restaurant.screen.beliefs import Bars, draw_bars, draw_beliefs
from bayesian_agent.modes.restaurant.screen.frames import Snapshot
from bayesian_agent.modes.restaurant.screen.town import ARROWS, colour_of, draw_town, fit
from bayesian_agent.ui.canvas import Canvas, Span
from bayesian_agent.ui.glyphs import shortened
from bayesian_agent.ui.widgets import paragraph

_STORY_ROWS = 4
_BARS_WIDTH = 55  # the least for three panels abreast
_SIDE_WIDTH = 23  # the least that the legend and the moves need


@dataclass(frozen=True)
class RestaurantView:
    """What stays the same from frame to frame."""

    title: str
    model: Model
    start: Snapshot
    walkers: Mapping[str, KnownWalker]

    def bars(self, snapshot: Snapshot, truth: bool) -> Bars:
        walker = self.walkers.get(snapshot.who) if truth else None
        answers = walker.answers(self.model) if walker else {}
        return Bars(self.model, self.start.belief, snapshot, answers)


def draw(
    canvas: Canvas, view: RestaurantView, snapshots: Sequence[Snapshot], truth: bool, by_hand: bool
) -> None:
    canvas = canvas.region(1, 0, canvas.width - 2)
    if len(snapshots) > 1:
        _side_by_side(canvas, view, snapshots, truth)
        return
    (snapshot,), town = snapshots, view.model.town
    main = canvas.region(0, 0, height=canvas.height - _STORY_ROWS)
    legend = _legend(town, view.walkers.get(snapshot.who) if truth else None)
    below = min(len(legend), 4) + 4 * bool(snapshot.intention)
    width, height = fit(
        town, min(main.width * 2 // 5, main.width - _BARS_WIDTH), main.height - below
    )
    draw_town(main.region(0, 0, width, height), town, snapshot)
    side = main.region(0, height, max(width, _SIDE_WIDTH))
    used = _draw_options(side, snapshot)
    for y, spans in enumerate(legend, used + (used + len(legend) < side.height)):
        side.line(0, y, *spans)

    right = main.region(side.width + 1, 0)
    right.put(0, 0, shortened(view.title, right.width), "bold")
    right.line(
        0,
        1,
        ("█", "cyan"),
        (" posterior  ", "dim"),
        "│",
        (" prior  ", "dim"),
        *_truth_key(view, snapshot, truth),
    )
    draw_beliefs(right.region(0, 2), view.bars(snapshot, truth))

    story = canvas.region(0, main.height)
    lines = [_plan(town, snapshot), _last_move(view, snapshot, by_hand)]
    if not town.moves(snapshot.state) and snapshot.saw_a_choice:
        lines[0] = [(verdict(snapshot.belief.explanations), "bold")]
    if by_hand and not town.moves(snapshot.state):
        lines[1].append((" Any arrow starts another walk.", "cyan"))
    for spans in filter(None, lines):
        story = story.region(0, paragraph(story, *spans))


def _side_by_side(
    canvas: Canvas, view: RestaurantView, snapshots: Sequence[Snapshot], truth: bool
) -> None:
    town = view.model.town
    main = canvas.region(0, 0, height=canvas.height - 1)
    for column, snapshot in zip(main.columns(len(snapshots), 2), snapshots, strict=True):
        column.put(0, 0, snapshot.who, "bold")
        width, height = fit(town, column.width, column.height - (10 if main.height < 36 else 14))
        draw_town(column.region(0, 1, width, height), town, snapshot)
        below = column.region(0, height + 1)
        paragraph(below.region(0, 0, height=2), *_plan(town, snapshot, briefly=True))
        _draw_options(below.region(0, 2), snapshot)
        below.put(0, 6, "the observer thinks:", "dim")
        bars = view.bars(snapshot, truth)
        headlines, explanations = list(bars.headlines().values()), bars.explanations("by ")
        if below.height - 7 < 5:
            explanations = [max(explanations, key=lambda each: each.posterior or 0)]
        shown = headlines[: max(0, below.height - 7 - len(explanations))] + explanations
        draw_bars(below.region(0, 7), shown)
    x = 0
    for spans in _legend(town, view.walkers[snapshots[0].who] if truth else None):
        x = canvas.line(x, main.height, *spans, "  ")


def _legend(town: Town, walker: KnownWalker | None) -> list[list[Span]]:
    lines: list[list[Span]] = []
    for letter, place in town.legend:
        lines.append(
            [
                (letter, f"bold {colour_of(town, place)}"),
                f" {shortened(place, 12 if walker else 20)}",
            ]
        )
        if walker:
            lines[-1].append((f" {','.join(map(brief, walker.traits.meals[place]))}", "green"))
    return lines


def _truth_key(view: RestaurantView, snapshot: Snapshot, truth: bool) -> list[Span]:
    if not truth:
        return []
    if snapshot.who not in view.walkers:
        return [("this walker's truth is unknown", "green")]
    return [("◆", "bold green"), (" truth; places pay now,later", "dim")]


def _draw_options(canvas: Canvas, snapshot: Snapshot) -> int:
    """Each move's expected utility and probability. Returns the rows used."""
    options = snapshot.intention.options if snapshot.intention else {}
    best = max((chance for _, chance in options.values()), default=0)
    for y, (move, (utility, chance)) in enumerate(options.items()):
        style = "bold" if chance == best else ""
        canvas.line(0, y, (ARROWS[move], "cyan"), (f" {WORDS.get(move, 'wait'):<5} EU", style))
        canvas.put_right(
            17, y, f"{utility:+.2f}" if abs(utility) < 100 else f"{utility:+.0f}", style
        )
        canvas.put_right(22, y, percent(chance), style)
    return len(options)


def _plan(town: Town, snapshot: Snapshot, briefly: bool = False) -> list[Span]:
    def named(place: str | None) -> Span:
        return (place or "no lunch", f"bold {colour_of(town, place)}")

    if not snapshot.intention:
        return []
    if not snapshot.intention.route:
        place = town.destination(snapshot.state)
        return ["Lunch at ", named(place), "."] if place else ["Out of time."]
    heading = named(snapshot.intention.heading_for)
    if snapshot.changed_plan:
        return [
            ("Change of plan!", "bold reverse"),
            " Was ",
            named(snapshot.was_heading_for),
            ", now ",
            heading,
            ".",
        ]
    route = "".join(ARROWS[move] for _, move in snapshot.intention.route[:20])
    return ["Plans on ", heading, *(["."] if briefly else [": ", (route, "cyan")])]


def _last_move(view: RestaurantView, snapshot: Snapshot, by_hand: bool) -> list[Span]:
    """What the last move told the observer."""
    if not snapshot.trail and snapshot.walk > 1:
        return [f"Walk {snapshot.walk}, by the same walker. The last posterior is the new prior."]
    if not snapshot.trail:
        count = f"{view.model.prior.size:,}"
        opening = "Walk to lunch, and be found out. " * by_hand
        return [f"{opening}Nothing seen yet: the bars show the prior. Hypotheses: {count}."]
    state, move = snapshot.trail[-1]
    if move == STAND_STILL:
        return ["Stood still in a dead end. It had no choice, so the bars stay."]
    went: list[Span] = [(f"Went {WORDS[move]}", "bold")]
    if len(view.model.town.moves(state)) == 1:
        return [*went, ", the only way. No choice is no evidence, so the bars stay."]
    went.append(f"; the observer gave that {percent(snapshot.predicted)}. ")
    shifts = [
        (after - before, name, value, before, after)
        for name, values in view.model.variables.items()
        for value, before, after in zip(
            values, snapshot.before.marginals[name], snapshot.belief.marginals[name], strict=True
        )
    ]
    if not shifts or max(shift[0] for shift in shifts) < 0.005:
        return [*went, "No bar moves much."]
    _, name, value, before, after = max(shifts, key=lambda shift: shift[0])
    rise = f"{name}={brief(value)}, {percent(before)} → {percent(after)}"
    return [*went, "Biggest rise: ", (rise, "bold yellow"), "."]
