"""What an agent scores in the long run, without sampling.

Play the agent's own rule on every possible string of hints, and weigh each by its probability.
Strings double with each hint, but those that leave the same memory have the same future, so they
merge: for an agent that counts, 2**50 strings are only 51 memories.
"""

from collections.abc import Callable, Iterator, Sequence
from functools import reduce
from itertools import pairwise
from operator import add
from typing import NamedTuple

import numpy as np

from bayesian_agent.arrays import Floats
from bayesian_agent.modes.doors.model.agents import Memory, Rule
from bayesian_agent.modes.doors.model.inference import Model
from bayesian_agent.modes.doors.model.world import Hint, follow_script
from bayesian_agent.modes.doors.settings import LEFT, RIGHT, DoorsSettings

BUDGET = 2**20  # the most memories at once: every string of 20 hints

_EITHER = np.array([LEFT, RIGHT])
_WORTH_MERGING = 256  # below this many memories, merging costs more time than it saves
_WORK_A_BUDGET = 32  # the most memories over all the hints together, in budgets
_BLOCK = 2**15
_SAME_DIGITS = 9
_NEGLIGIBLE = 1e-20  # all that the budget lets us drop come to less than 1e-12


class Possibilities(NamedTuple):
    """Everything that an agent might remember, a column each."""

    memory: Memory
    joint: Floats  # P(the prize is on this side, and this is the memory): (sides, memories)


def expectations(
    rule: Rule,
    settings: DoorsSettings,
    asks: Sequence[int],
    measure: Callable[[int, Possibilities], Floats],
    budget: int = BUDGET,
) -> list[Floats]:
    """`measure`, a sum over possibilities, after each ask. The list ends where it gets costly."""
    if settings.hints:
        return list(map(measure, asks, _scripted(rule, settings, asks)))

    def summed(ask: int, possible: Possibilities) -> Floats:
        """A block at a time, since measuring takes much more room than remembering."""
        blocks = (slice(at, at + _BLOCK) for at in range(0, possible.joint.shape[1], _BLOCK))
        parts = (Possibilities(*(each[:, block] for each in possible)) for block in blocks)
        return reduce(add, (measure(ask, part) for part in parts))

    truth = Model.true(settings)
    by_start = [
        list(map(summed, asks, _enumerated(rule, truth, asks, first_sensor, budget)))
        for first_sensor in range(truth.starts)
    ]
    return [reduce(add, each) / truth.starts for each in zip(*by_start, strict=False)]


def _enumerated(
    rule: Rule, truth: Model, asks: Sequence[int], first_sensor: int, budget: int
) -> Iterator[Possibilities]:
    memory, joint = rule.start(1), np.full((2, 1), 0.5)
    work = 0
    for heard, ask in pairwise([0, *asks]):
        for number in range(heard + 1, ask + 1):
            if joint.shape[1] > _WORTH_MERGING:
                memory, joint = _merged(memory, joint)
            size = memory.size * truth.starts  # columns after this hint, over every start
            work += size
            if size > budget or work > _WORK_A_BUDGET * budget:
                return
            if number > 1:
                memory = rule.wait(memory)
                joint = (1 - truth.p_switch) * joint + truth.p_switch * joint[::-1]
            # Each memory goes on in two ways: hearing left, and hearing right.
            hint = Hint(number, _EITHER.repeat(joint.shape[1]), first_sensor=first_sensor)
            memory = rule.hear(np.concatenate([memory, memory], axis=1), hint)
            likelihood = truth.likelihoods[(first_sensor + number - 1) % len(truth.qualities)]
            joint = (likelihood[:, :, None] * joint[:, None]).reshape(2, -1)
        yield Possibilities(memory, joint)


def _merged(memory: Memory, joint: Floats) -> Possibilities:
    """Add up the chances of equal memories, and drop those with next to none."""
    keys = memory.round(_SAME_DIGITS)
    order = np.lexsort(keys)
    keys = keys.take(order, axis=1)
    firsts = np.flatnonzero(np.append(True, (keys[:, 1:] != keys[:, :-1]).any(axis=0)))
    joint = np.add.reduceat(joint.take(order, axis=1), firsts, axis=1)
    kept = np.flatnonzero(joint.sum(axis=0) > _NEGLIGIBLE)
    return Possibilities(memory.take(order[firsts[kept]], axis=1), joint.take(kept, axis=1))


def _scripted(rule: Rule, settings: DoorsSettings, asks: Sequence[int]) -> Iterator[Possibilities]:
    """The user's own hints leave only one possibility."""
    memory, asked = rule.start(1), set(asks)
    for number, (said, chances) in enumerate(follow_script(settings), 1):
        memory = rule.hear(rule.wait(memory) if number > 1 else memory, Hint(number, said))
        if number in asked:
            yield Possibilities(memory, chances)
