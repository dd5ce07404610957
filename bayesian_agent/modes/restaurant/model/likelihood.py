"""The likelihood: how probable each hypothesis makes a move, and how it accounts for it."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from bayesian_agent.arrays import Bools, Floats
from bayesian_agent.modes.restaurant.model.planner import OnProgress, Traits, plan
from bayesian_agent.modes.restaurant.model.prior import Block
from bayesian_agent.modes.restaurant.model.town import Closed, State, Town, Turn
from bayesian_agent.selectors import log_softmax

# How a hypothesis accounts for a move. For a whole walk, the furthest along this list counts.
#   taste:       it was the walker's best move, and would be if it knew all and did not discount
#   temptation:  it would be its best move if it knew what was open, but only with discounting
#   ignorance:   it was its best move, but only because it did not know what was open
#   noise:       the walker had a better move, by its own reckoning, or picks blindly
EXPLANATIONS = ("taste", "temptation", "ignorance", "noise")
TASTE, TEMPTATION, IGNORANCE, NOISE = np.arange(4, dtype=np.int8)

TIE = 1e-9  # utilities or log probabilities this close are equal

Fork = tuple[Closed, State]  # a state with a choice, on a day when those places are shut
Observation = tuple[Closed, State, str]  # and the move that was made there
Counts = Mapping[Observation, float]  # how many times each was seen


def on_a_day(closed: Closed, turns: Mapping[Turn, float]) -> Counts:
    return {(closed, *turn): count for turn, count in turns.items()}


@dataclass(frozen=True)
class Likelihood:
    """For each move at some forks, arrays over a block of hypotheses.

    A move with no alternative has probability 1 for everyone, and so it is left out.
    """

    log_probability: Mapping[Turn, Floats]  # the same on any day: a walker acts on what it has seen
    explanation: Mapping[Observation, Any]

    @classmethod
    def at(
        cls, forks: Collection[Fork], town: Town, block: Block, progress: OnProgress = None
    ) -> "Likelihood":
        traits = block.traits
        own = _utilities({state for _, state in forks}, town, traits, progress)
        log_probability: dict[Turn, Floats] = {}
        for state, utility in own.items():
            turns = [(state, move) for move in town.moves(state)]
            log_probability |= zip(turns, log_softmax(utility, traits.alpha), strict=True)

        explanation: dict[Observation, Any] = {}
        for closed in {closed for closed, _ in forks}:
            known = town.on_a_day(closed).fully_known
            states = {state: _knowing_all(state) for day, state in forks if day == closed}
            there = set(states.values())
            informed = _utilities(there, known, traits) if town.uncertain else own
            patient = (
                _utilities(there, known, block.patient) if np.any(traits.discount) else informed
            )
            for state, same in states.items():
                why = np.maximum(
                    NOISE * ~(_is_best(own[state]) & (traits.alpha > 0)),
                    TEMPTATION * ~_is_best(patient[same]),
                )
                if town.uncertain:
                    why = np.maximum(why, IGNORANCE * ~_is_best(informed[same]))
                seen = [(closed, state, move) for move in town.moves(state)]
                explanation |= zip(seen, why, strict=True)
        return cls(log_probability, explanation)


def _knowing_all(state: State) -> State:
    """The same moment and spot in a fully known town, where there are no sights to remember."""
    return State(state.elapsed, state.spot._replace(seen=()))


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
