"""Time the doors mode: `uv run benchmarks/doors.py`. Times are the best of a few, in CPU time."""

import os
import subprocess
import sys
import time
import timeit
from collections.abc import Callable
from itertools import islice
from pathlib import Path

import bayesian_agent as ba
from bayesian_agent.modes.doors.show import open_show
from bayesian_agent.request import Request
from bayesian_agent.ui.canvas import Canvas

ROOT = Path(__file__).parents[1]
CLASSIC = "e01,e02,e03,e04,e05"


def _seconds(work: Callable[[], object], repeats: int) -> float:
    return min(timeit.repeat(work, timer=time.process_time, number=1, repeat=repeats))


def _command(*options: str) -> tuple[float, float]:
    """A whole command's CPU seconds and peak megabytes, start-up included."""
    command = [sys.executable, str(ROOT / "main.py"), "--mode", "doors", "--batch", *options]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as process:
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise RuntimeError(f"{command} failed")
    bytes_a_unit = 1 if sys.platform == "darwin" else 1024
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss * bytes_a_unit / 1e6


def _screen() -> list[tuple[str, float, str]]:
    request = Request("doors")
    show = open_show(request)
    *_, frame = islice(show.frames({}), 5000)
    opening = _seconds(lambda: next(open_show(request).frames({})), 5)
    stepping = _seconds(lambda: sum(1 for _ in islice(show.frames({}), 1000)), 3)
    drawing = _seconds(lambda: show.view(frame.state, Canvas(200, 48), True, False), 20)
    return [
        ("opening the screen's first frame", opening * 1000, "ms"),
        ("stepping the screen", 1000 / stepping, "frames/s"),
        ("drawing a frame at 200x50", drawing * 1000, "ms"),
    ]


def measure() -> list[tuple[str, float, str]]:
    student = f"{ROOT / 'examples' / 'doors_agent.py'}:Recent"
    calls: dict[str, tuple[Callable[[], object], int]] = {
        "e01 to e05, 10,000 runs": (lambda: ba.doors(experiment=CLASSIC), 10),
        "e01 to e05, one run": (lambda: ba.doors(experiment=CLASSIC, run=0), 5),
        "every experiment, 10,000 runs": (ba.doors, 5),
        "10,000 hints, 1,000 runs": (
            lambda: ba.doors(experiment="custom", signals=10_000, runs=1000),
            1,
        ),
        "a student's agent, 10,000 runs": (lambda: ba.doors(student, experiment="custom"), 2),
    }
    million_seconds, million_megabytes = _command("--runs", "1000000")
    return [
        *((what, _seconds(work, repeats), "s") for what, (work, repeats) in calls.items()),
        ("the default command", min(_command()[0] for _ in range(3)), "s"),
        ("the default command, a million runs", million_seconds, "s"),
        ("the default command, a million runs: peak memory", million_megabytes, "MB"),
        *_screen(),
    ]


if __name__ == "__main__":
    for what, value, unit in measure():
        print(f"{what:52}{value:10,.3f} {unit}")
