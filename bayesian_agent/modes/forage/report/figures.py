"""The forager's figures. Each function imports the plotting code itself, which is slow to load."""

import math
from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from bayesian_agent.modes.forage.model.scoring import true_means
from bayesian_agent.modes.forage.model.simulation import Lane
from bayesian_agent.modes.forage.report.study import Study
from bayesian_agent.study.result import Drawing
from bayesian_agent.study.tables import Row
from bayesian_agent.text import spelled

if TYPE_CHECKING:
    from matplotlib.figure import FigureBase

_LABELS = {
    "energy": "mean energy",
    "survival": "share still alive",
    "regret": "regret (energy)",
    "population": "foragers alive",
}
_MOST_PANELS = 20


def figures_of(
    study: Study, summary: list[Row], swept: list[str], headline: str
) -> dict[str, Drawing]:
    every = [condition.settings for condition in study.conditions]
    shown = {
        "energy": any(settings.grid for settings in every),
        "survival": any(settings.grid and settings.starvation for settings in every),
        "regret": any(row["regret"] is not None for row in summary),
        "population": any(settings.breeding for settings in every),
    }
    curves = {name: partial(_curves, study, name) for name, wanted in shown.items() if wanted}
    if not study.request.sweep:
        return {**curves, "beliefs": partial(_narrowing, study)}
    return {
        "sweep": partial(_sweep, study, summary, swept, headline),
        **(curves if study.legible else {}),
    }


def _heading(study: Study, figure: str) -> str:
    return f"{figure.replace('_', ' ').capitalize()} in {study.where}"


def _sweep(
    study: Study, summary: list[Row], swept: list[str], figure: str, sheet: "FigureBase"
) -> None:
    from bayesian_agent.study import plots

    axes = sheet.subplots()
    plots.sweep(axes, summary, swept, figure, ["agent"])
    axes.set_title(f"{_heading(study, figure)}, with 95% intervals")
    plots.legend(sheet, axes)


def _curves(study: Study, figure: str, sheet: "FigureBase") -> None:
    from bayesian_agent.study import plots

    axes = sheet.subplots()
    for condition, measured in zip(study.conditions, study.curves, strict=True):
        for agent in study.agents:
            if tally := measured.section("curve", agent).get(figure):
                mean, ci = tally.mean, tally.ci
                where = [f"{name}={spelled(value)}" for name, value in condition.swept.items()]
                plots.curve(
                    axes,
                    study.curve_steps(condition.settings),
                    mean,
                    None if ci is None else (mean - ci, mean + ci),
                    ", ".join([agent, *where]),
                    series=len(axes.lines),
                )
    title = f"{_heading(study, figure)}, with 95% bands"
    axes.set(xlabel="step", ylabel=_LABELS[figure], title=title)
    if figure == "survival":
        axes.set_ylim(0, 1.02)
    plots.legend(sheet, axes)


def _narrowing(study: Study, sheet: "FigureBase") -> None:
    """One run of the first agent: each food's interval closing in on the truth."""
    from bayesian_agent.study import plots

    settings, request = study.conditions[0].settings, study.request
    names, strategies = list(study.agents), list(study.agents.values())
    strategies = strategies if settings.mixed else strategies[:1]
    # A forager that starves at once would show nothing, so look through a few for a long life.
    tryout = Lane(settings, strategies, request.seed, request.run_numbers(settings.runs)[:8])
    tryout.advance_to(min(settings.steps, 300))
    run = tryout.runs[int(tryout.foragers.lifetime[: len(tryout.runs)].argmax())]
    lane = Lane(settings, strategies, request.seed, range(run, run + 1))
    name, knowledge = names[lane.foragers.strategy[0]], lane.knowledge
    region = knowledge.region_of(lane.nature.terrain.start)
    steps, track = [], []
    for step in (0, *study.curve_steps(settings)):
        lane.advance_to(step)
        belief = knowledge.in_energy(knowledge.table[0, region, :, 0])
        steps.append(lane.foragers.tick)
        track.append(np.stack([belief.mean, *belief.interval(), true_means(lane)[0, region, :, 0]]))
        if not lane.foragers.alive[0]:
            break
    mean, low, high, truth = np.array(track).transpose(1, 2, 0)

    foods = settings.kinds[:_MOST_PANELS]
    across = math.ceil(math.sqrt(len(foods))) if len(foods) > 3 else len(foods)
    panels = sheet.subplots(
        -(-len(foods) // across), across, sharex=True, sharey=True, squeeze=False
    )
    for kind, axes in enumerate(panels.flat):
        if kind >= len(foods):
            axes.set_visible(False)
            continue
        plots.curve(axes, steps, mean[kind], (low[kind], high[kind]), "belief, 95% interval", 0)
        plots.curve(axes, steps, truth[kind], None, "truth", 1)
        axes.set_title(plots.plain(foods[kind].name), fontsize="medium")
        axes.locator_params("x", nbins=3)
    title = f"What {name} believes in run {run}"
    title += (
        " about its first region" * settings.spatial + " in the first context" * settings.contextual
    )
    title += f" (the first {len(foods)} foods)" * (len(foods) < len(settings.kinds))
    sheet.suptitle(f"{plots.plain(title)}\nMean and 95% band, with the truth dashed")
    sheet.supxlabel("step")
    sheet.supylabel("energy of a meal")
