"""The likelihood: how probable each hypothesis makes a move, and how it accounts for it."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from bayesian_agent.arrays import Bools, Floats
from bayesian_agent.modes.restaurant.model.planner import OnProgress, Traits, plan
from bayesian_agent.modes.restaurant.model.prior import Block
from bayesian_agent.modes.restaurant.model.town import State, Town, Turn
from bayesian_agent.selectors import log_softmax

# How a hypothesis accounts for a move. For a whole walk, the furthest along this list counts.
#   taste:       it was the walker's best move, and would be without discounting too
#   temptation:  it was the walker's best move, but only because of discounting
#   noise:       the walker had a better move, by its own reckoning, or picks blindly
EXPLANATIONS = ("taste", "temptation", "noise")
TASTE, TEMPTATION, NOISE = range(3)

TIE = 1e-9  # utilities or log probabilities this close are equal

# What was seen: how many times each turn was taken.
Counts = Mapping[Turn, float]


@dataclass(frozen=True)
class Likelihood:
    """For each turn at some forks, arrays over a block of hypotheses.

    A move with no alternative has probability 1 for everyone, and so it is left out.
    """

    log_probability: Mapping[Turn, Floats]
    explanation: Mapping[Turn, Any]

    @classmethod
    def at(
        cls, forks: Collection[State], town: Town, block: Block, progress: OnProgress = None
    ) -> "Likelihood":
        traits = block.traits
        utilities = _utilities(forks, town, traits, progress)
        patient = _utilities(forks, town, block.patient) if np.any(traits.discount) else utilities
        log_probability: dict[Turn, Floats] = {}
        explanation: dict[Turn, Any] = {}
        for state, utility in utilities.items():
            turns = [(state, move) for move in town.moves(state)]
            log_probability |= zip(turns, log_softmax(utility, traits.alpha), strict=True)
            meant = _is_best(utility) & (traits.alpha > 0)
            why = np.maximum(
                np.int8(NOISE) * ~meant, np.int8(TEMPTATION) * ~_is_best(patient[state])
            )
            explanation |= zip(turns, why, strict=True)
        return cls(log_probability, explanation)


def _utilities(
    forks: Collection[State], town: Town, traits: Traits, progress: OnProgress = None
) -> dict[State, Floats]:
    """What each move is worth to the walker who stands at the fork, which is at delay 0."""
    utilities = {}
    for state, utility, _ in plan(town, traits) if forks else ():
        if state in forks:
            utilities[state] = utility[:, 0].copy()
        if progress:
            progress(1 - state.elapsed / town.total_time)
    return utilities


def _is_best(utility: Floats) -> Bools:
    return utility >= utility.max(axis=0) - TIE
