"""How every benchmark takes its times."""

import subprocess
import sys
import time
import timeit
from collections.abc import Callable

Figure = tuple[str, float, str]  # what, value, unit

# A small parent for each command, because a child's peak memory starts at its parent's.
_TIMER = """
import resource, subprocess, sys, time
start = time.perf_counter()
subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL)
peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss
print(time.perf_counter() - start, peak * (1 if sys.platform == "darwin" else 1024) / 1e6)
"""


def cpu_seconds(work: Callable[[], object], repeats: int) -> float:
    """The least processor time of several tries."""
    return min(timeit.repeat(work, timer=time.process_time, number=1, repeat=repeats))


def command(*options: str, repeats: int = 3) -> tuple[float, float]:
    """The least wall-clock seconds of a command, start-up included, and its peak megabytes."""
    timed = [sys.executable, "-c", _TIMER, sys.executable, "-m", "bayesian_agent", *options]
    tries = [subprocess.check_output(timed).split() for _ in range(repeats)]
    return min((float(seconds), float(megabytes)) for seconds, megabytes in tries)
