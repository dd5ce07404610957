"""Grading a class of 30, a third of whose agents are broken."""

import os
import time
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

import bayesian_agent as ba
from benchmarks.timing import Figure

SOUND = {
    "forage": """
class Agent:
    def choose(self, foods, energy, rng):
        best = max(foods, key=lambda food: food.mean + {number} / 8 * food.sd)
        return best if best.mean + {number} / 8 * best.sd > 0 else None
""",
    "doors": """
class Agent:
    def choose(self, hints, rng):
        recent = hints[-1 - {number} % 10 :]
        return "left" if 2 * recent.count("left") > len(recent) else "right"
""",
}
IN_CHOOSE = "class Agent:\n    def choose(self, *seen):\n        "
BROKEN = [
    "class Agent\n",
    "print('to do')\n",
    "name = input()\n" + IN_CHOOSE + "pass",
    "import no_such_module\n" + IN_CHOOSE + "pass",
    IN_CHOOSE + "1 / 0",
    IN_CHOOSE + "return 7",
    IN_CHOOSE + "return self.choose()",
    IN_CHOOSE + "raise SystemExit",
    IN_CHOOSE + "import os; os._exit(0)",
    IN_CHOOSE + "import os; os.abort()",
]


def measure() -> Iterator[Figure]:
    for mode, sound in SOUND.items():
        with TemporaryDirectory() as folder:
            for number, source in enumerate([sound.format(number=n) for n in range(20)] + BROKEN):
                Path(folder, f"s{number:02}.py").write_text(source)
            start, before = time.perf_counter(), sum(os.times()[:4])
            rows = getattr(ba, mode)(grade=folder, runs=200, jobs=2).rows
            what = f"{mode}: 30 students, 200 runs, two at a time"
            yield what, time.perf_counter() - start, "s"
            yield f"{what}, processor time", sum(os.times()[:4]) - before, "s"
        statuses = [row["status"] for row in rows if row["status"] != "benchmark"]
        assert (len(statuses), statuses.count("ok")) == (30, 20)
