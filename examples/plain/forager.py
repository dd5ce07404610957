"""The forager in plain Python, one run at a time. Run it with `python forager.py`.

It is `bandit.py` with legs: food must be seen and walked to, walking costs energy, and a forager
with none left starves. This is `--agent thompson`, and the tests hold the two to the same energy.
"""

import math
import random

MEANS = (3, 2, 1, 0.5, -1, 1.5, 0, 2.5, -2, -0.5, -1.5, 0.5)  # the truth
SDS = (1, 1, 1, 1.5, 2, 2, 1.5, 1.5, 1, 1.5, 1, 2)  # how much one meal varies


def forage_once(
    rng: random.Random,
    steps: int = 1000,
    width: int = 30,
    height: int = 15,
    sight: int = 5,
    max_foods: int = 36,
    spawn_rate: float = 0.5,
    spoil_rate: float = 0.01,
    step_cost: float = 0.1,
    prior_mean: float = 0,
    prior_variance: float = 10,
    starvation: bool = True,
) -> float:
    """One run. Returns the final energy."""
    mean, variance = [prior_mean] * len(MEANS), [prior_variance] * len(MEANS)
    cells = [(x, y) for x in range(width) for y in range(height)]
    foods = {cell: rng.randrange(len(MEANS)) for cell in rng.sample(cells, max_foods)}
    x, y, energy, target = width // 2, height // 2, 10.0, None
    for _ in range(steps):
        if target is None:
            # See: each food within sight, and how far off it is.
            seen = {at: far for at in foods if (far := abs(at[0] - x) + abs(at[1] - y)) <= sight}

            # Decide: draw a worth for each kind, charge for the walk, and take the best, if any
            # pays. The random number settles ties.
            kinds = {foods[at] for at in seen}
            drawn = {kind: rng.gauss(mean[kind], math.sqrt(variance[kind])) for kind in kinds}
            offers = [(drawn[foods[at]] - step_cost * seen[at], rng.random(), at) for at in seen]
            if offers and max(offers)[0] >= 0:
                target = max(offers)[2]

        # Move: toward the target, or at random without one.
        if target is None:
            beside = ((x - 1, y), (x + 1, y), (x, y - 1), (x, y + 1))
            x, y = rng.choice([(a, b) for a, b in beside if 0 <= a < width and 0 <= b < height])
        elif x != target[0]:
            x += 1 if target[0] > x else -1
        elif y != target[1]:
            y += 1 if target[1] > y else -1

        # Eat, and learn by Bayes' rule.
        if (x, y) == target:
            kind = foods.pop(target)
            meal = rng.gauss(MEANS[kind], SDS[kind])
            energy += meal
            gain = variance[kind] / (variance[kind] + SDS[kind] ** 2)
            mean[kind] += gain * (meal - mean[kind])
            variance[kind] *= 1 - gain

        # Pay.
        energy -= step_cost
        if starvation and energy <= 1e-9:
            return 0.0

        # Food spoils, and grows.
        foods = {at: kind for at, kind in foods.items() if rng.random() >= spoil_rate}
        if target not in foods:
            target = None
        if len(foods) < max_foods and rng.random() < spawn_rate:
            while (cell := rng.choice(cells)) in foods:
                pass
            foods[cell] = rng.randrange(len(MEANS))
    return energy


if __name__ == "__main__":
    energies = [forage_once(random.Random(seed)) for seed in range(50)]
    print(f"Mean final energy over {len(energies)} runs: {sum(energies) / len(energies):.1f}")
