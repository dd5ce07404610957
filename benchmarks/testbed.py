"""What the standard agents cost beside Thompson, and a drawn world beside a fixed one."""

from collections.abc import Iterator
from typing import Any

import bayesian_agent as ba
from benchmarks.timing import Figure, cpu_seconds

AGENTS = ("softmax", "ucb1", "bayes_ucb", "gittins")
_ON_THE_GRID = {"regret": False, "starvation": False}
SETUPS: dict[str, dict[str, Any]] = {
    "testbed": {"world": "testbed"},
    "testbed, normal-gamma": {"world": "testbed", "belief": "normal-gamma"},
    "coin-testbed": {"world": "coin-testbed"},
    # No two runs then hold the same belief, so none can share its index.
    "coin-testbed, forgetting": {"world": "coin-testbed", "forgetting": 0.01},
    "coins": {"world": "coins"},
    **{world: {"world": world, **_ON_THE_GRID} for world in ("meadow", "toxic", "berries")},
}
# Each with as many foods as the fixed world has.
DRAWN = {"buffet": {"arms": 12}, "coins": {"arms": 3}, "meadow": {"arms": 12}}


def seconds(agent: str, repeats: int, **settings: Any) -> float:
    return cpu_seconds(lambda: ba.forage(agent, **settings), repeats)


def measure() -> Iterator[Figure]:
    ba.forage(AGENTS, world="coins", runs=2, steps=2)  # so that importing SciPy is not timed
    for name, settings in SETUPS.items():
        thompson = seconds("thompson", 2, **settings)
        for agent in AGENTS:
            yield (
                f"{agent} against thompson in {name}",
                seconds(agent, 1, **settings) / thompson,
                "times",
            )
    for world, drawn in DRAWN.items():
        same = SETUPS.get(world, {"world": world})
        fixed = seconds("thompson", 3, **same)
        for truth, own in (("shuffled", {}), ("drawn", drawn)):
            ratio = seconds("thompson", 3, truth=truth, **same, **own) / fixed
            yield f"{truth} against fixed in {world}", ratio, "times"
