"""How fast the restaurant is. Run it with `uv run benchmarks/restaurant.py`."""

import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path

import bayesian_agent as ba

LARGE = str(Path(__file__).with_name("large.toml"))
# Forty values of the discount, where the file has four.
TEN_TIMES = ("--set", "discount={from=0, to=3, count=40}")

# A fresh parent for each command, so that the peak memory of its children is that command's alone.
_TIMER = """
import resource, subprocess, sys, time
start = time.perf_counter()
subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL)
peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss
print(time.perf_counter() - start, peak * (1 if sys.platform == "darwin" else 1024) / 1e6)
"""


def best_seconds(work: Callable[[], object], repeats: int) -> float:
    """The least processor time of several tries, after one that does the imports."""
    times = []
    for _ in range(repeats + 1):
        start = time.process_time()
        work()
        times.append(time.process_time() - start)
    return min(times[1:])


def command(*options: str, repeats: int = 3) -> tuple[float, float]:
    """The wall-clock seconds and peak megabytes of a whole command, start-up included."""
    program = [sys.executable, "-m", "bayesian_agent", "--mode", "restaurant", "--batch", *options]
    tries = []
    for _ in range(repeats):
        seconds, megabytes = subprocess.check_output(
            [sys.executable, "-c", _TIMER, *program]
        ).split()
        tries.append((float(seconds), float(megabytes)))
    return min(tries)


def measure() -> list[tuple[str, float, str]]:
    large = command("--scenario", LARGE)
    larger = command("--scenario", LARGE, *TEN_TIMES, repeats=1)
    walks = 200_000
    walking = best_seconds(lambda: ba.restaurant("naive", alpha=1, runs=walks), 2)
    recovery = best_seconds(lambda: ba.restaurant(scenario="joint-naive", rows="recovery"), 3)
    return [
        ("the ten analyses", best_seconds(lambda: ba.restaurant(scenario="all"), 20), "s"),
        ("one analysis", best_seconds(ba.restaurant, 20), "s"),
        ("2 million hypotheses", best_seconds(lambda: ba.restaurant(scenario=LARGE), 1), "s"),
        ("recovery from 1,000 walks", recovery, "s"),
        ("simulated walks", walks / walking, "walks/s"),
        ("the default command", command()[0], "s"),
        ("the ten analyses, whole command", command("--scenario", "all")[0], "s"),
        ("2 million hypotheses, whole command", large[0], "s"),
        ("2 million hypotheses, peak memory", large[1], "MB"),
        ("21 million hypotheses, whole command", larger[0], "s"),
        ("21 million hypotheses, peak memory", larger[1], "MB"),
    ]


if __name__ == "__main__":
    for what, value, unit in measure():
        print(f"{what:<40}{value:>14,.4f} {unit}")
