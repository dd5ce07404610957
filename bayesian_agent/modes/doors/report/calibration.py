"""When an agent says 70%, is it right 70% of the time?"""

import numpy as np

from bayesian_agent.arrays import Floats, Ints
from bayesian_agent.modes.doors.settings import LEFT, RIGHT
from bayesian_agent.study.statistics import Tally, number, wilson_ci
from bayesian_agent.study.tables import Row

# An agent's confidence in the side it favours, to the nearest tenth.
BINS = (0.5, 0.6, 0.7, 0.8, 0.9, 1.0)


def terms(belief: Floats, prize: int | Ints) -> Floats:
    """What each run adds: its squared error, then by bin 1, its confidence, and 1 if right."""
    confidence = belief.max(axis=0)
    right = (belief[RIGHT] > belief[LEFT]) == prize
    nearest = np.floor(10 * confidence + 0.5 + 1e-9) / 10  # 0.95 rounds up, however it was reached
    in_bin = nearest == np.array(BINS)[:, None]
    error = belief[RIGHT] - prize
    return np.vstack([error**2, in_bin, in_bin * confidence, in_bin * right])


def brier(seen: Tally | None, exact: Floats | None) -> Row:
    """The mean squared error of the stated probability: 0 is perfect, and 0.25 is a coin."""
    ci = seen.ci if seen else None
    return {
        "brier": number(seen and seen.mean[0]),
        "brier_ci": None if ci is None else number(ci[0]),
        "exact_brier": None if exact is None else number(exact[0]),
    }


def reliability(seen: Tally, exact: Floats | None) -> list[Row]:
    """A row for each bin that has runs in it, or could have."""
    expected = np.full_like(seen.total, np.nan) if exact is None else exact
    rows = []
    for centre, (runs, said, right), (share, exact_said, exact_right) in zip(
        BINS, _by_bin(seen.total), _by_bin(expected), strict=True
    ):
        if runs or share > 0:
            rows.append(
                {
                    "bin": centre,
                    "count": int(runs),
                    "confidence": said / runs if runs else None,
                    "accuracy": right / runs if runs else None,
                    "accuracy_ci": wilson_ci(right / runs, int(runs)) if runs else None,
                    "exact_share": number(share),
                    "exact_confidence": exact_said / share if share > 0 else None,
                    "exact_accuracy": exact_right / share if share > 0 else None,
                }
            )
    return rows


def _by_bin(sums: Floats) -> list[list[float]]:
    return sums[1:].reshape(3, len(BINS)).T.tolist()
