"""Thompson sampling elsewhere: plain Python, and two libraries from the optional `peers` group.

The libraries decide and learn one step at a time, as a bandit must. mabwiser's Thompson sampling
takes only rewards of 0 or 1, so it plays `coins`; bayesianbandits plays `buffet`.
"""

import random
from collections.abc import Iterator
from importlib.util import find_spec

import numpy as np

from benchmarks.by_hand import CHANCES
from benchmarks.timing import Figure, cpu_seconds
from examples.plain.bandit import MEANS, SDS, buffet_once
from examples.plain.forager import forage_once

STEPS = 1000
RNG = random.Random(0)


def mabwiser_coins() -> None:
    from mabwiser.mab import MAB, LearningPolicy

    bandit = MAB(list(range(len(CHANCES))), LearningPolicy.ThompsonSampling())
    bandit.fit([], [])
    for _ in range(STEPS):
        arm = bandit.predict()
        bandit.partial_fit([arm], [int(RNG.random() < CHANCES[arm])])


def bayesianbandits_buffet() -> None:
    from bayesianbandits import Agent, Arm, NormalRegressor, ThompsonSampling

    arms = [Arm(kind, learner=NormalRegressor(0.1, sd**-2)) for kind, sd in enumerate(SDS)]
    agent = Agent(arms, ThompsonSampling(), random_seed=0)
    for _ in range(STEPS):
        [kind] = agent.pull()
        agent.update(np.array([RNG.gauss(MEANS[kind], SDS[kind])]))


def measure() -> Iterator[Figure]:
    plays = {
        "plain Python, meadow": lambda: forage_once(RNG, STEPS, starvation=False),
        "plain Python, buffet": lambda: buffet_once(RNG, STEPS),
    }
    if find_spec("mabwiser"):
        plays["mabwiser, coins"] = mabwiser_coins
    if find_spec("bayesianbandits"):
        plays["bayesianbandits, buffet"] = bayesianbandits_buffet
    for name, play in plays.items():
        yield name, STEPS / cpu_seconds(play, 5), "steps/s"
