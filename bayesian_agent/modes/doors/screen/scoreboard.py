"""The bottom of the screen: what each agent thinks and picks, its score so far, and its regret."""

from collections.abc import Iterator
from typing import NamedTuple

from bayesian_agent.modes.doors.report.measure import Exact
from bayesian_agent.modes.doors.screen.frames import AgentState, Score
from bayesian_agent.modes.doors.screen.look import SIDE_COLOURS, Shown, belief_bar, chance
from bayesian_agent.modes.doors.settings import SIDES
from bayesian_agent.ui.canvas import Canvas
from bayesian_agent.ui.charts import SERIES_COLOURS, Series, line_chart
from bayesian_agent.ui.glyphs import shortened

_NAMES = 18
# Each column of figures, and how far from the right edge it ends.
_FIGURES = {"won": 30, "rate": 23, "exact": 16, "reward": 8, "exact ": 0}
_PICKS = 47


class Entry(NamedTuple):
    name: str
    style: str
    agent: AgentState
    score: Score
    exact: Exact


def row_count(shown: Shown) -> int:
    return 1 + len(list(_entries(shown)))


def draw_scoreboard(canvas: Canvas, shown: Shown) -> None:
    picks = canvas.width - _PICKS
    canvas.put(0, 0, " " * canvas.width, "underline")
    for x, heading in ((0, "agent"), (_NAMES, "P(left)"), (picks, "opens")):
        canvas.put(x, 0, heading, "bold underline")
    for heading, end in _FIGURES.items():
        canvas.put_right(canvas.width - end, 0, heading.strip(), "bold underline")

    entries = list(_entries(shown))
    if len(entries) >= canvas.height:
        hidden = len(entries) - canvas.height + 2
        entries = entries[:-hidden]
        canvas.put(
            0, canvas.height - 1, f"and {hidden} more: enlarge the window to see them", "dim"
        )
    for y, (name, style, agent, score, exact) in enumerate(entries, 1):
        canvas.put(0, y, shortened(name, _NAMES - 1), style)
        if agent.belief and not shown.hides_beliefs:
            canvas.put(_NAMES, y, chance(*agent.belief))
            belief_bar(canvas, _NAMES + 6, y, picks - _NAMES - 7, agent.belief)
        elif agent.votes and any(agent.votes) and not shown.hides_beliefs:
            canvas.put(_NAMES, y, "{:.0f} L, {:.0f} R".format(*agent.votes), "dim")
        elif score.taken_back:
            canvas.put(_NAMES, y, f"{score.taken_back} taken back", "yellow")
        if agent.door is not None:
            canvas.put(picks, y, SIDES[agent.door], f"bold {SIDE_COLOURS[agent.door]}")
            if shown.frame.phase == "reveal":
                won = shown.setup.settings.successes[shown.frame.prize, agent.door]
                canvas.put(picks + 6, y, *(("✓", "bold green") if won else ("✗", "bold red")))
        figures = (
            (f"{score.successes}/{score.games}", ""),
            (_rate(score.successes / score.games if score.games else None), "bold"),
            (_rate(exact.success_rate), ""),
            (_mean(score.reward / score.games if score.games else None), "bold"),
            (_mean(exact.mean_reward), ""),
        )
        for figure, end in zip(figures, _FIGURES.values(), strict=True):
            canvas.put_right(canvas.width - end, y, *figure)


def draw_regret(canvas: Canvas, shown: Shown) -> None:
    # The scoreboard's names are the legend, unless there is no colour to match them by.
    series = [
        Series("" if canvas.colour else entry.name, entry.score.regret, entry.style)
        for entry in _entries(shown)
    ]
    series.sort(key=lambda each: each.history.last)  # where lines meet, the leader is on top
    line_chart(canvas, series, "regret: reward lost so far, by game", least_steps=canvas.width // 5)


def _entries(shown: Shown) -> Iterator[Entry]:
    frame, setup = shown.frame, shown.setup
    if shown.by_hand or frame.your_score or frame.vote is not None:
        yield Entry(
            "you", "bold", AgentState(door=frame.vote), frame.your_score or Score(), Exact()
        )
    agents = zip(setup.names, frame.agents, frame.scores, setup.exact, strict=True)
    colours = [colour for colour in SERIES_COLOURS if colour not in SIDE_COLOURS] + [*SIDE_COLOURS]
    for at, (name, agent, score, exact) in enumerate(agents):
        style = colours[at % len(colours)] + " bold" * (at == setup.focus)
        yield Entry(name, style, agent, score, exact)


def _rate(rate: float | None) -> str:
    return "-" if rate is None else f"{rate:.1%}"


def _mean(reward: float | None) -> str:
    if reward is None:
        return "-"
    return f"{reward:+z.3f}" if abs(reward) < 99 else f"{reward:+.0f}"
