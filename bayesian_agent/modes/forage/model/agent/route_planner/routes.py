"""The planner's arithmetic: the best few foods, and the best order to visit them in."""

from dataclasses import dataclass

import numpy as np

from bayesian_agent.arrays import NOTHING, Floats, Ints
from bayesian_agent.ties import is_highest


def best_few(appeal: Floats, body: Ints, bodies: int, count: int) -> Ints:
    """Each body's `count` entries of highest positive appeal: (count, bodies), NOTHING to fill."""
    few = np.full((count, bodies), NOTHING)
    left = (appeal > 0).nonzero()[0]
    for rank in few:
        owner = body.take(left)
        won = is_highest(appeal.take(left), owner, bodies)
        rank[owner[won]] = left[won]
        left = left[~won]
    return few


@dataclass(frozen=True)
class Routes:
    """Every route through up to three of a body's foods. Each step walked discounts what follows.

    worth(a, b, c) = value[a] + discount[a, b] * (value[b] + discount[b, c] * value[c])
    """

    third: Floats  # [a, b, c, body]: what c adds, seen from b
    second: Floats  # [a, b, body]: what b and the best c add, seen from a
    worth: Floats  # [a, body]: the best route that starts at a

    @classmethod
    def through(cls, value: Floats, discount: Floats) -> "Routes":
        """`value` is (foods, bodies), and `discount` is (foods, foods, bodies)."""
        differ = 1 - np.eye(len(value), dtype=value.dtype)
        discount = discount * differ[:, :, None]
        third = (discount * value)[None] * differ[:, None, :, None]
        second = discount * (value + third.max(axis=2))
        return cls(third, second, value + second.max(axis=1))

    def starting_at(self, a: int, body: int) -> list[int]:
        b = int(self.second[a, :, body].argmax())
        c = int(self.third[a, b, :, body].argmax())
        stops = 1 + (self.second[a, b, body] > 0) * (1 + (self.third[a, b, c, body] > 0))
        return [a, b, c][:stops]
