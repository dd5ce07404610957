"""Thompson in plain Python, one run at a time: a speed to beat, and a check on the rules.

It shares no code with the package.
"""

import math
import random

MEANS = (3, 2, 1, 0.5, -1, 1.5, 0, 2.5, -2, -0.5, -1.5, 0.5)
SDS = (1, 1, 1, 1.5, 2, 2, 1.5, 1.5, 1, 1.5, 1, 2)


class Beliefs:
    def __init__(self, mean: float = 0, variance: float = 10) -> None:
        self.precision = [1 / variance] * len(MEANS)
        self.weighted = [mean / variance] * len(MEANS)

    def draw(self, kind: int, rng: random.Random) -> float:
        precision = self.precision[kind]
        return rng.gauss(self.weighted[kind] / precision, 1 / math.sqrt(precision))

    def taste(self, kind: int, rng: random.Random) -> float:
        meal = rng.gauss(MEANS[kind], SDS[kind])
        self.precision[kind] += 1 / SDS[kind] ** 2
        self.weighted[kind] += meal / SDS[kind] ** 2
        return meal


def buffet_once(rng: random.Random, steps: int = 1000) -> float:
    beliefs, kinds = Beliefs(), range(len(MEANS))
    return sum(
        beliefs.taste(max(kinds, key=lambda kind: beliefs.draw(kind, rng)), rng)
        for _ in range(steps)
    )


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
    """The final energy."""
    beliefs, energy = Beliefs(prior_mean, prior_variance), 10.0
    cells = [(x, y) for x in range(width) for y in range(height)]
    foods = {cell: rng.randrange(len(MEANS)) for cell in rng.sample(cells, max_foods)}
    x, y, target = width // 2, height // 2, None
    for _ in range(steps):
        if target is None:
            seen = {at: far for at in foods if (far := abs(at[0] - x) + abs(at[1] - y)) <= sight}
            drawn = {kind: beliefs.draw(kind, rng) for kind in {foods[at] for at in seen}}
            offers = [(drawn[foods[at]] - step_cost * seen[at], rng.random(), at) for at in seen]
            if offers and max(offers)[0] >= 0:
                target = max(offers)[2]
        if target is None:
            beside = ((x - 1, y), (x + 1, y), (x, y - 1), (x, y + 1))
            x, y = rng.choice([(a, b) for a, b in beside if 0 <= a < width and 0 <= b < height])
        elif x != target[0]:
            x += 1 if target[0] > x else -1
        elif y != target[1]:
            y += 1 if target[1] > y else -1
        if (x, y) == target:
            energy += beliefs.taste(foods.pop(target), rng)
        energy -= step_cost
        if starvation and energy <= 1e-9:
            return 0.0
        foods = {at: kind for at, kind in foods.items() if rng.random() >= spoil_rate}
        if target not in foods:
            target = None
        if len(foods) < max_foods and rng.random() < spawn_rate:
            while (cell := rng.choice(cells)) in foods:
                pass
            foods[cell] = rng.randrange(len(MEANS))
    return energy
