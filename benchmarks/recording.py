"""Recordings and lessons, as whole commands."""

from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from bayesian_agent.lessons import course
from benchmarks.timing import Figure, command


def measure() -> Iterator[Figure]:
    cases = {"200 forage steps as a GIF": ("run.gif", "--mode", "forage", "--steps", "200")}
    cases |= {f"the {name} lesson as HTML": ("lesson.html", "--lesson", name) for name in course()}
    with TemporaryDirectory() as folder:
        for what, (name, *options) in cases.items():
            path = Path(folder, name)
            yield what, command(*options, "--record", str(path), repeats=1)[0], "s"
            yield f"{what}, size", path.stat().st_size / 1e6, "MB"
