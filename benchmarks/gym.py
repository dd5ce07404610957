"""The Gymnasium environments, as `gymnasium.make` wraps them: random actions, resets included."""

from collections.abc import Iterator
from typing import Any

import gymnasium
import numpy as np

from benchmarks.timing import Figure, cpu_seconds


def rate(name: str, steps: int = 2000, **settings: Any) -> float:
    env = gymnasium.make(f"bayesian_agent.gym:bayesian_agent/{name}", **settings)
    actions = np.random.default_rng(0).integers(env.action_space.n, size=steps)

    def play() -> None:
        env.reset(seed=0)
        for action in actions:
            _, _, terminated, truncated, _ = env.step(action)
            if terminated or truncated:
                env.reset()

    return steps / cpu_seconds(play, 2)


def measure() -> Iterator[Figure]:
    for world in ("meadow", "maze", "crowd", "testbed"):
        yield f"Forage-v0, {world}", rate("Forage-v0", world=world), "steps/s"
    yield (
        "Forage-v0, testbed with 100 foods",
        rate("Forage-v0", world="testbed", arms=100),
        "steps/s",
    )
    yield "Doors-v0, ten free hints and a door", rate("Doors-v0"), "steps/s"
    yield "Doors-v0, 100 free hints and a door", rate("Doors-v0", 200, signals=100), "steps/s"
    yield "Doors-v0, hint_cost=0.05", rate("Doors-v0", hint_cost=0.05), "steps/s"
