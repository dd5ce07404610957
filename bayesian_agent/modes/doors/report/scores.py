"""From counts of what happened to the scores in a row: means, intervals and exact values."""

from collections.abc import Sequence

import numpy as np

from bayesian_agent.arrays import Floats, Ints
from bayesian_agent.modes.doors.settings import DoorsSettings
from bayesian_agent.study.statistics import Tally, wilson_ci
from bayesian_agent.study.tables import Row

# The eight things that can happen in a run, in the order in which they are counted.
_PRIZE, _BASELINE_DOOR, _DOOR = np.indices((2, 2, 2)).reshape(3, 8)


def simulated(counts: Ints, settings: DoorsSettings, baseline: str) -> list[list[Row]]:
    """The scores at each ask of each agent, from `Record.counts`."""
    success, reward = settings.successes, settings.payoffs
    tally = _tally(
        counts.reshape(*counts.shape[:2], 8),
        [
            success[_PRIZE, _DOOR],
            reward[_PRIZE, _DOOR],
            reward.max(axis=1)[_PRIZE],  # what an agent that saw the prize would get
            success[_PRIZE, _DOOR] - success[_PRIZE, _BASELINE_DOOR],
            reward[_PRIZE, _DOOR] - reward[_PRIZE, _BASELINE_DOOR],
        ],
    )
    means, cis = tally.mean, tally.ci
    widths = np.full(means.shape, None) if cis is None else cis
    return [
        [_row(tally.count, baseline, *agent) for agent in zip(*ask, strict=True)]
        for ask in zip(means.tolist(), widths.tolist(), strict=True)
    ]


def exact(chances: Floats | None, settings: DoorsSettings) -> Row:
    """The exact scores, from P(prize, door)."""
    if chances is None:
        return {"exact_success_rate": None, "exact_mean_reward": None}
    # Dividing by the total, which is 1 but for rounding, keeps a sure thing at exactly 1.
    return {
        "exact_success_rate": float((chances * settings.successes).sum() / chances.sum()),
        "exact_mean_reward": float((chances * settings.payoffs).sum() / chances.sum()),
    }


def _row(runs: int, baseline: str, means: Sequence[float], cis: Sequence[float | None]) -> Row:
    success, reward, best_reward, success_difference, reward_difference = means
    return {
        "runs": runs,
        "success_rate": success,
        "success_rate_ci": wilson_ci(success, runs),
        "mean_reward": reward,
        "mean_reward_ci": cis[1],
        "performance_retention": reward / best_reward if best_reward > 0 else None,
        "decision_disagreement": 1 - success,
        "baseline": baseline,
        "success_difference": success_difference,
        "success_difference_ci": cis[3],
        "reward_difference": reward_difference,
        "reward_difference_ci": cis[4],
    }


def _tally(counts: Ints, values: Sequence[Floats]) -> Tally:
    """As if each of the eight values had been tallied as often as it was counted."""
    once = Tally.of(np.array(values)[..., None])
    sums, squares = (np.einsum("dve,kae->dkav", each, counts) for each in (once.sums, once.squares))
    return Tally(int(counts[0, 0].sum()), sums, squares)
