"""A chunk of runs, for every compared agent: the unit of work that a worker is sent."""

from collections import defaultdict
from dataclasses import dataclass, field
from itertools import combinations

import numpy as np

from bayesian_agent.arrays import Bools, Floats
from bayesian_agent.modes.forage.model.comparison import Lineup
from bayesian_agent.modes.forage.model.scoring import learned
from bayesian_agent.modes.forage.model.simulation import Strategy
from bayesian_agent.modes.forage.settings import ForageSettings
from bayesian_agent.study.progress import advance
from bayesian_agent.study.statistics import Curve, Tally

COMPARED = ("final_energy", "survival", "lifetime", "regret", "population")
_STEPS_BETWEEN_REPORTS = 100


@dataclass(frozen=True)
class Trial:
    settings: ForageSettings
    agents: dict[str, Strategy]
    seed: int
    runs: range
    rows: str
    curve_steps: range  # the steps at which to tally the curves


@dataclass
class Measured:
    """Tallies by (section, who, figure), and each agent's own runs if those were asked for."""

    tallies: dict[tuple[str, ...], Tally] = field(default_factory=dict)
    per_run: dict[str, list[dict[str, Floats]]] = field(default_factory=dict)

    def absorb(self, later: "Measured") -> None:
        for key, tally in later.tallies.items():
            self.tallies[key] = self.tallies[key] + tally if key in self.tallies else tally
        for name, chunks in later.per_run.items():
            self.per_run.setdefault(name, []).extend(chunks)

    def section(self, *prefix: str) -> dict[str, Tally]:
        return {
            key[-1]: tally
            for key, tally in self.tallies.items()
            if key[:-1] == prefix and tally.count
        }


def run_trial(trial: Trial) -> Measured:
    lineup = Lineup(trial.settings, trial.agents, trial.seed, trial.runs)
    took_part = {name: lineup.score(name).took_part for name in trial.agents}
    measured = Measured(_play(trial, lineup, took_part))
    finals = {}
    knowledge = {lane: learned(lane) for lane, _ in lineup.seats.values()}
    for name, (lane, _) in lineup.seats.items():
        score, standing = lineup.score(name), lineup.standing(name)
        finals[name] = figures = {
            "final_energy": standing.pop("energy"),
            **standing,
            "lifetime": score.lifetime,
            "meals": score.mean(lane.foragers.meals),
        }
        extra = {
            key: score.total(knowledge[lane][key].sum(axis=(0, 1, 2)))
            for key in ("tasted", "covered")
        }
        if score.breeding:
            extra["optimism"] = score.total(lane.foragers.optimism)
            extra["log_doubt"] = score.total(np.log(lane.foragers.doubt))
        part = took_part[name]
        for figure, values in (figures | extra).items():
            measured.tallies["final", name, figure] = Tally.of(values[part])
        if trial.rows == "per-run":
            columns = {"run": np.array(trial.runs), **figures}
            measured.per_run[name] = [{key: values[part] for key, values in columns.items()}]
        if trial.rows == "beliefs":
            for figure, values in knowledge[lane].items():
                by_run = score.mean(values)[..., score.population > 0]
                measured.tallies["belief", name, figure] = Tally.of(by_run)

    for first, second in combinations(finals, 2):
        both = took_part[first] & took_part[second]
        for figure in filter(finals[first].__contains__, COMPARED):
            difference = finals[first][figure] - finals[second][figure]
            measured.tallies["pair", first, second, figure] = Tally.of(difference[both])
    return measured


def _play(
    trial: Trial, lineup: Lineup, took_part: dict[str, Bools]
) -> dict[tuple[str, ...], Tally]:
    """Run every lane to its end, and tally the curves on the way."""
    steps = trial.settings.steps
    stops = sorted({*trial.curve_steps, *range(0, steps, _STEPS_BETWEEN_REPORTS), steps})
    curves: dict[tuple[str, ...], Curve] = defaultdict(Curve)
    for stop in stops:
        for lane in lineup.lanes.values():
            lane.advance_to(stop)
        advance(stop / steps)
        for name in trial.agents if stop in trial.curve_steps else ():
            for figure, values in lineup.standing(name).items():
                curves["curve", name, figure].append(values[took_part[name]])
    return {key: curve.tally() for key, curve in curves.items()}
