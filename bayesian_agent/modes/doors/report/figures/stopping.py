"""The picture of optimal stopping: two thresholds on the belief, and runs walking to them."""

from dataclasses import replace

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from bayesian_agent.modes.doors.model.agents import Stopping
from bayesian_agent.modes.doors.model.game import Game
from bayesian_agent.modes.doors.model.stopping import thresholds
from bayesian_agent.modes.doors.report.rows import ExperimentResult
from bayesian_agent.modes.doors.settings import LEFT, DoorsSettings
from bayesian_agent.study import plots
from bayesian_agent.study.mode import Condition

_MOST_RUNS = 30
_SPREAD = 0.012  # runs that hear the same hints would hide one another


def walker_in(result: ExperimentResult) -> tuple[Game, Condition[DoorsSettings]] | None:
    """The game of the one agent to draw, at the featured cost if that was tried."""
    featured = result.experiment.featured
    for condition, measured in sorted(
        zip(result.conditions, result.measured, strict=True),
        key=lambda each: each[0].settings.hint_cost != featured,
    ):
        game = measured.trial.game
        for name in (result.baseline, *game.players):
            if isinstance(game.players[name], Stopping):
                return replace(game, players={name: game.players[name]}), condition
    return None


def draw_walks(axes: Axes, game: Game, condition: Condition[DoorsSettings]) -> None:
    [(name, rule)], runs = game.players.items(), condition.runs[:_MOST_RUNS]
    assert isinstance(rule, Stopping)
    turns = list(game.play(condition.seed, runs))
    beliefs = np.array([rule.belief(turn.decision[0].after)[LEFT] for turn in turns])
    [opening] = turns[-1].lesson
    won = game.settings.successes[opening.prize, opening.door]
    shifts = _SPREAD * (np.arange(len(runs)) - (len(runs) - 1) / 2)
    for run, last in enumerate(np.broadcast_to(opening.hints, len(runs))):
        x, y = np.arange(last + 1) + shifts[run], beliefs[: last + 1, run]
        colour, mark = (plots.colour(0), "o") if won[run] else (plots.colour(1), "X")
        axes.plot(x, y, color=colour, linewidth=1, alpha=0.5)
        axes.plot(x[-1], y[-1], color=colour, marker=mark, markersize=7)
    if rule.problem.has_thresholds:
        low, high = thresholds(rule.problem).T
        axes.fill_between(range(len(low)), low, high, color="0.92", zorder=0)
        axes.plot(low, "k", high, "k", linewidth=1.5)
    between = "listens between the black lines; " * rule.problem.has_thresholds
    axes.set_title(
        f"{name} at hint_cost={game.settings.hint_cost:g} {between}"
        f"{len(runs)} runs, ✕ where it opened the worse door",
        fontsize="small",
    )
    axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    axes.set(xlabel="hints heard", ylabel="P(left)", ylim=(-0.04, 1.04))
    axes.set_xlim(-0.4, game.settings.signals + 0.4)
