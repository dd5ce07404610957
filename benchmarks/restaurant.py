"""The restaurant."""

from collections.abc import Iterator
from functools import partial

import bayesian_agent as ba
from benchmarks.timing import Figure, command, cpu_seconds

IN_DOUBT = ("thought-it-shut", "hoped-for-noodles", "noodles-reopen")
LARGE = "benchmarks/large.toml"
TEN_TIMES = ("--set", "discount={from=0, to=3, count=40}")  # where the file has four values
MILLION_IN_DOUBT = (  # 1,728 x 5 x 5 x 5 x 5 = 1,080,000
    *("--scenario", "noodles-reopen"),
    *("--set", "Donut N.later={from=-20, to=0, count=5}"),
    *("--set", "Veg.later={from=0, to=20, count=5}"),
    *("--set", "Noodle.later={from=-10, to=10, count=5}"),
    *("--set", "time_cost={from=-1, to=0, count=5}"),
)
BATCH = ("--mode", "restaurant", "--batch")


def measure() -> Iterator[Figure]:
    for what, repeats, arguments in [
        ("the ten analyses", 20, {"scenario": "all"}),
        ("one analysis", 20, {}),
        *((name, 10, {"scenario": name}) for name in IN_DOUBT),
        ("a sweep of 300 walkers", 3, {"agents": "naive", "sweep": {"alpha": range(1, 301)}}),
        ("2 million hypotheses", 2, {"scenario": LARGE}),
        ("recovery from 1,000 walks", 3, {"scenario": "joint-naive", "rows": "recovery"}),
        ("200,000 simulated walks", 2, {"agents": "naive", "alpha": 1, "runs": 200_000}),
    ]:
        yield what, cpu_seconds(partial(ba.restaurant, **arguments), repeats), "s"
    yield "too many uncertain places, refused", cpu_seconds(_refusal, 1), "s"
    yield "command: the default batch", command(*BATCH)[0], "s"
    for what, options in [
        ("2 million hypotheses", ("--scenario", LARGE)),
        ("21 million hypotheses", ("--scenario", LARGE, *TEN_TIMES)),
        ("a million hypotheses, two uncertain places", MILLION_IN_DOUBT),
    ]:
        seconds, megabytes = command(*BATCH, *options, repeats=1)
        yield f"command: {what}", seconds, "s"
        yield f"command: {what}, peak memory", megabytes, "MB"


def _refusal() -> None:
    try:
        ba.restaurant(scenario="benchmarks/mall.toml")
    except ba.UserError as error:
        if "the limit is" in str(error):
            return
    raise AssertionError("benchmarks/mall.toml should be refused for its size")
