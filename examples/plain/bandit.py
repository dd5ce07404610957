"""Thompson sampling in plain Python: read this first. Run it with `python bandit.py`.

Twelve foods are on the table, and nobody knows what they are worth. At each step, draw one
plausible worth for each food from your belief about it, and eat the food whose draw is highest.
This is `--world buffet --agent thompson`, and the tests hold the two to the same regret.
"""

import math
import random

MEANS = (3, 2, 1, 0.5, -1, 1.5, 0, 2.5, -2, -0.5, -1.5, 0.5)  # the truth
SDS = (1, 1, 1, 1.5, 2, 2, 1.5, 1.5, 1, 1.5, 1, 2)  # how much one meal varies


def buffet_once(rng: random.Random, steps: int = 1000) -> float:
    """One run. Returns its regret: what the chosen foods' means fell short of the best."""
    foods = range(len(MEANS))
    mean, variance = [0.0 for _ in foods], [10.0 for _ in foods]  # the prior
    regret = 0.0
    for _ in range(steps):
        # Sample, then take the best.
        drawn = [rng.gauss(mean[food], math.sqrt(variance[food])) for food in foods]
        food = drawn.index(max(drawn))

        # Eat.
        meal = rng.gauss(MEANS[food], SDS[food])
        regret += max(MEANS) - MEANS[food]

        # Bayes' rule: move toward the meal, further the less sure the belief was.
        gain = variance[food] / (variance[food] + SDS[food] ** 2)
        mean[food] += gain * (meal - mean[food])
        variance[food] *= 1 - gain
    return regret


if __name__ == "__main__":
    regrets = [buffet_once(random.Random(seed)) for seed in range(50)]
    print(f"Mean regret over {len(regrets)} runs: {sum(regrets) / len(regrets):.1f}")
