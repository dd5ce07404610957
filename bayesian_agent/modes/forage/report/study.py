"""Running every condition of a request, in chunks."""

from dataclasses import dataclass
from functools import cached_property
from itertools import islice

from bayesian_agent.errors import check_memory
from bayesian_agent.modes.forage.conditions import Condition, bytes_a_run, world_of
from bayesian_agent.modes.forage.model.simulation import Strategy, is_planner
from bayesian_agent.modes.forage.report.measure import Measured, Trial, run_trial
from bayesian_agent.modes.forage.settings import ForageSettings
from bayesian_agent.request import Request
from bayesian_agent.study.workers import Workers

_MOST_CURVES, _MOST_CURVE_POINTS = 8, 250
_CHUNK_BYTES = 80 * 10**6
_BYTES_A_TRIAL = 400


@dataclass(frozen=True)
class Study:
    request: Request
    agents: dict[str, Strategy]
    conditions: list[Condition]
    workers: Workers

    @cached_property
    def measured(self) -> list[Measured]:
        """One for each condition."""
        return self._run(self._with_curves)

    @cached_property
    def curves(self) -> list[Measured]:
        """The same with curves. Runs repeat exactly, so a figure asked for late can rerun them."""
        return self.measured if self._with_curves else self._run(True, Workers(self.workers.jobs))

    @property
    def where(self) -> str:
        return "each world" if "world" in self.conditions[0].swept else world_of(self.request)

    @property
    def legible(self) -> bool:
        """Whether a curve for each agent and condition would make a readable figure."""
        return not self.request.sweep or len(self.agents) * len(self.conditions) <= _MOST_CURVES

    @property
    def _with_curves(self) -> bool:
        return self.request.rows == "per-step" or (self.request.plot and self.legible)

    def curve_steps(self, settings: ForageSettings) -> range:
        stride = 1 if self.request.rows == "per-step" else -(-settings.steps // _MOST_CURVE_POINTS)
        return range(settings.steps % stride or stride, settings.steps + 1, stride)

    def _run(self, with_curves: bool, workers: Workers | None = None) -> list[Measured]:
        workers, request = workers or self.workers, self.request
        plans = [
            (
                each.settings,
                request.run_numbers(each.settings.runs),
                self._chunk_size(each.settings),
            )
            for each in self.conditions
        ]
        count = sum(len(runs) // size + 1 for _, runs, size in plans)
        check_memory(count * _BYTES_A_TRIAL, f"{count:,} chunks of work", "Ask for fewer runs.")
        trials = []
        for settings, runs, size in plans:
            steps = self.curve_steps(settings) if with_curves else range(0)
            trials.append(
                [
                    Trial(settings, self.agents, request.seed, chunk, request.rows, steps)
                    for chunk in workers.chunks(runs, size)
                ]
            )
        answers = workers.map(run_trial, [trial for theirs in trials for trial in theirs])
        totals = [Measured() for _ in trials]
        for total, theirs in zip(totals, trials, strict=True):
            for answer in islice(answers, len(theirs)):
                total.absorb(answer)
        next(answers, None)  # lets the pool and the progress bar close
        return totals

    def _chunk_size(self, settings: ForageSettings) -> int:
        """Enough runs to hide Python's overhead, and few enough to stay near the CPU's cache."""
        strategies = self.agents.values()
        plain = all(isinstance(each, str) and not is_planner(each) for each in strategies)
        bodies = 2500 if not plain else 10_000 if settings.grid else 5000
        return max(1, min(bodies // settings.seats, _CHUNK_BYTES // bytes_a_run(settings)))
