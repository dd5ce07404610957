"""The restaurant."""

from collections.abc import Iterator
from functools import partial

import bayesian_agent as ba
from benchmarks.timing import Figure, command, cpu_seconds

LARGE = "benchmarks/large.toml"
TEN_TIMES = ("--set", "discount={from=0, to=3, count=40}")  # where the file has four values
BATCH = ("--mode", "restaurant", "--batch")


def measure() -> Iterator[Figure]:
    for what, repeats, arguments in [
        ("the ten analyses", 20, {"scenario": "all"}),
        ("one analysis", 20, {}),
        ("2 million hypotheses", 2, {"scenario": LARGE}),
        ("recovery from 1,000 walks", 3, {"scenario": "joint-naive", "rows": "recovery"}),
        ("200,000 simulated walks", 2, {"agents": "naive", "alpha": 1, "runs": 200_000}),
    ]:
        yield what, cpu_seconds(partial(ba.restaurant, **arguments), repeats), "s"
    yield "command: the default batch", command(*BATCH)[0], "s"
    for what, options in [("2 million hypotheses", ()), ("21 million hypotheses", TEN_TIMES)]:
        seconds, megabytes = command(*BATCH, "--scenario", LARGE, *options, repeats=2)
        yield f"command: {what}", seconds, "s"
        yield f"command: {what}, peak memory", megabytes, "MB"
