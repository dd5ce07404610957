"""--observe, on the choices of simulated players."""

from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

import bayesian_agent as ba
from benchmarks.timing import Figure, cost

ROUNDS = 20  # of ten choices each


def measure() -> Iterator[Figure]:
    with TemporaryDirectory() as folder:
        path = Path(folder, "class.csv")
        for players, arms in [(100, 2), (1000, 2), (100, 3), (1000, 3), (20, 10)]:
            runs = players * ROUNDS
            rows = ba.forage("thompson", world="pair", arms=arms, runs=runs, rows="choices").rows
            lines = (f"{r['run'] // ROUNDS},{r['run']},{r['choice']},{r['reward']}" for r in rows)
            path.write_text("\n".join(["player,round,choice,reward", *lines]))
            what = f"{players:,} players of 200 choices, {arms} foods"
            yield from cost(what, "--observe", str(path), "--set", f"arms={arms}")
