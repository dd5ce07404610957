"""The doors."""

from collections.abc import Iterator
from functools import partial

import bayesian_agent as ba
from benchmarks.timing import Figure, command, cpu_seconds

CLASSIC = "e01,e02,e03,e04,e05"
STUDENT = "examples/doors_agent.py:Recent"
BATCH = ("--mode", "doors", "--batch")


def measure() -> Iterator[Figure]:
    for what, repeats, arguments in [
        ("e01 to e05, 10,000 runs", 10, {"experiment": CLASSIC}),
        ("e01 to e05, one run", 5, {"experiment": CLASSIC, "run": 0}),
        ("every experiment, 10,000 runs", 5, {}),
        ("10,000 hints, 1,000 runs", 1, {"experiment": "custom", "signals": 10_000, "runs": 1000}),
        ("a student's agent, 10,000 runs", 2, {"agents": STUDENT, "experiment": "custom"}),
    ]:
        yield what, cpu_seconds(partial(ba.doors, **arguments), repeats), "s"
    yield "command: the default batch", command(*BATCH)[0], "s"
    seconds, megabytes = command(*BATCH, "--runs", "1000000", repeats=1)
    yield "command: a million runs", seconds, "s"
    yield "command: a million runs, peak memory", megabytes, "MB"
