"""How a person might pick a door.

Each kind turns the hints into a lead for the left door, and opens it with probability
1 / (1 + exp(-lead / noise)). A lead of 1 is one hint, or for a tracker being sure of the prize.
"""

import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from itertools import product

import numpy as np

from bayesian_agent.arrays import Floats, Ints
from bayesian_agent.modes.doors.model.inference import Model
from bayesian_agent.modes.doors.settings import (
    LEFT,
    LETTERS,
    MOST_SIGNALS,
    RIGHT,
    SIDES,
    DoorsSettings,
)
from bayesian_agent.observer import LAPSES, ChoiceModel, Choices, Column, Hypotheses, with_lapses
from bayesian_agent.selectors import log_softmax
from bayesian_agent.text import canonical, spelled

COLUMNS = (Column(("heard", "hints"), may_be_empty=True), Column(("door", "choice", "action")))
SETTINGS = (
    *("p_correct", "sensors", "hidden_order", "other_reward", "safe_reward", "prior_left"),
    "hint_cost",
)

SWITCH_RATES = (0, 0.02, 0.05, 0.1, 0.2, 0.3)
NOISES = (0.01, 0.03, 0.1, 0.3, 1)
KINDS = {
    "counter": "follows the majority of the hints",
    "tracker": "uses Bayes' rule, with some switch rate",
    "last_hint": "follows the last hint",
    "first_hint": "follows the first hint",
}

_RULES = [
    (kind, rate) for kind in KINDS for rate in (SWITCH_RATES if kind == "tracker" else [np.nan])
]
_DOORS = {name: side for side in (LEFT, RIGHT) for name in (SIDES[side], LETTERS[side].lower())}
_GAMES_AT_ONCE = 4096


def _hypotheses() -> Hypotheses:
    grid = product(_RULES, NOISES, LAPSES)
    table = [(list(KINDS).index(kind), rate, *rest) for (kind, rate), *rest in grid]
    kind, rate, noise, lapse = np.array(table).T
    parameters = {"switch_rate": rate, "noise": noise, "lapse": lapse}
    return Hypotheses.evenly(KINDS, kind.astype(np.intp), parameters)


class DoorsChoiceModel(ChoiceModel):
    def __init__(self, settings: DoorsSettings) -> None:
        self.settings, self.hypotheses = settings, _hypotheses()
        self.game = f"hints right {spelled(settings.qualities)} of the time"

    def log_likelihoods(self, players: Sequence[Choices]) -> list[Floats]:
        by_length = defaultdict(list)
        for who, choices in enumerate(players):
            for index in np.flatnonzero(choices.counted).tolist():
                hints, door = self._read(choices, index)
                by_length[len(hints)].append((who, hints, door))
        totals = np.zeros((len(players), len(self.hypotheses.kind)))
        for length, games in by_length.items():
            for start in range(0, len(games), _GAMES_AT_ONCE):
                whose, heard, doors = zip(*games[start : start + _GAMES_AT_ONCE], strict=True)
                letters = np.frombuffer("".join(heard).encode(), "S1").reshape(len(heard), length)
                said = np.where(LETTERS[LEFT].encode() == letters.T, LEFT, RIGHT)
                np.add.at(totals, list(whose), np.log(self.chances(said, np.array(doors))).T)
        return list(totals)

    def log_guess(self, choices: Choices) -> float:
        return -sum(choices.counted) * math.log(len(SIDES))

    def chances(self, said: Ints, door: Ints) -> Floats:
        """P(door | hypothesis) as (hypotheses, games), from hints of (hints, games)."""
        leads = np.array([self._lead(kind, rate, said) for kind, rate in _RULES])
        for_door = np.where(door == LEFT, leads, -leads)[:, None] / np.array(NOISES)[:, None]
        chance = np.exp(log_softmax(np.stack([for_door, np.zeros_like(for_door)]), 1.0)[0])
        return with_lapses(chance.reshape(-1, len(door)), 2)

    def _lead(self, kind: str, switch_rate: float, said: Ints) -> Floats:
        if kind != "tracker":
            heeded = {"counter": said, "last_hint": said[-1:], "first_hint": said[:1]}[kind]
            return np.where(heeded == LEFT, 1.0, -1.0).sum(axis=0)
        model = replace(Model.true(self.settings), p_switch=switch_rate)
        belief = model.prior(said.shape[1])
        for turn, hint in enumerate(said):
            belief = model.update(model.predict(belief) if turn else belief, hint, turn)
        gains = self.settings.payoffs[:, LEFT] - self.settings.payoffs[:, RIGHT]
        stake = np.ptp(gains) / 2 or 1.0
        return (model.sides(belief).probabilities * gains[:, None]).sum(axis=0) / stake

    def _read(self, choices: Choices, index: int) -> tuple[str, int]:
        typed, door = choices.columns["heard"][index], choices.columns["door"][index]
        hints = "".join(typed.upper().split())
        if not hints and self.settings.hint_cost is None:
            choices.refuse(index, "the hints heard are missing. Only hint_cost allows none.")
        if hints.strip(LETTERS) or len(hints) > MOST_SIGNALS:
            choices.refuse(
                index, f"'{typed[:40]}' should be up to {MOST_SIGNALS:,} letters L and R"
            )
        if canonical(door) not in _DOORS:
            choices.refuse(index, f"the door '{door[:40]}' should be left or right")
        return hints, _DOORS[canonical(door)]
