"""The usual jobs of the forager, and the bandits against hand-written NumPy."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import bayesian_agent as ba
from benchmarks import by_hand
from benchmarks.timing import Figure, cpu_seconds

IMMORTAL = {"starvation": False, "regret": False}
BANDITS = (("buffet", 50, 8000), ("buffet", 10_000, 1000), ("coins", 10_000, 1000))
ROUNDS = 3


def _seconds(repeats: int, **settings: Any) -> float:
    return cpu_seconds(lambda: ba.forage(**settings), repeats)


def measure() -> Iterator[Figure]:
    yield "the default batch", _seconds(ROUNDS), "s"
    yield "meadow, one run", _seconds(10, agents="thompson", runs=1, **IMMORTAL), "s"
    yield "meadow, 10,000 runs", _seconds(ROUNDS, agents="thompson", runs=10_000, **IMMORTAL), "s"
    for world, runs, steps in BANDITS:
        job = f"{world}, {runs:,} runs of {steps:,} steps"
        ours = partial(_seconds, 1, world=world, runs=runs, steps=steps)
        theirs = partial(getattr(by_hand, world), runs, steps)
        # In turn, so that a busy moment slows both.
        times = [(ours(agents="thompson"), cpu_seconds(theirs, 1)) for _ in range(ROUNDS)]
        here, there = map(min, zip(*times, strict=True))
        yield f"{job}, five agents", ours(), "s"
        yield f"{job}, thompson", here, "s"
        yield f"{job}, NumPy by hand", there, "s"
        yield f"{job}, speed against that", there / here, "times"
