"""What the figures share: the names on their axes, and each agent's colour and line."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from bayesian_agent.modes.doors.report.rows import ExperimentResult
from bayesian_agent.study import plots
from bayesian_agent.study.tables import Row

LABELS = {
    "success_rate": "success rate",
    "mean_reward": "mean reward",
    "brier": "Brier score (lower is better)",
    "signals": "number of hints",
    "p_correct": "chance that a hint is right (p_correct)",
    "p_switch": "chance that the prize moves (p_switch)",
    "other_reward": "pay without the prize (other_reward)",
    "safe_reward": "pay of the safe door (safe_reward)",
    "step": "hints heard",
    "prior_left": "chance that the prize starts on the left (prior_left)",
    "hint_cost": "price of a hint (hint_cost)",
    "mean_hints": "hints bought",
}
# An agent keeps its colour from one slide to the next, as far as the palette allows.
_SERIES = {"bayesian": 0, "frequentist": 1, "no_update": 2, "random": 7}
MOST_MARKERS = 30


def series_of(result: ExperimentResult) -> dict[str, int]:
    agents = result.agents
    spare = (n for n in range(3, 3 + 2 * len(agents)) if n not in _SERIES.values())
    return {name: _SERIES[name] if name in _SERIES else next(spare) for name in agents}


def line_style(series: int) -> dict[str, Any]:
    """Solid lines lie lowest, so that an equal curve still shows on top of one."""
    dashes = plots.dashes(series)
    return {
        "color": plots.colour(series),
        "linestyle": dashes,
        "zorder": 1.8 if dashes == "-" else 2,
    }


def values_of(rows: Sequence[Row], name: str) -> Any:
    return np.array([row[name] for row in rows], float)
