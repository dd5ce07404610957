"""What kind of learner is this? Weigh a grid of hypotheses about a player by their choices.

A mode gives a `ChoiceModel`: the hypotheses, and how probable each makes what a player did.
"""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from hashlib import sha256
from typing import Any, NamedTuple, NoReturn

import numpy as np

from bayesian_agent.arrays import Floats, Ints
from bayesian_agent.beliefs.categorical import Categorical
from bayesian_agent.errors import UserError

LARGEST_NUMBER = 1e9  # in a column, so that no sum or square can overflow
LAPSES = (0.001, 0.02, 0.1, 0.3)  # how often a player may take any option at random


class Column(NamedTuple):
    """A column that a mode reads from a table of choices."""

    names: tuple[str, ...]  # its own, and then what else it is called
    is_number: bool = False
    may_be_empty: bool = False


@dataclass(frozen=True)
class Choices:
    """One player's choices in one game, in order. Every list has an entry for each."""

    source: str  # with a number from `lines`, it says where one is written: "a.csv, line"
    lines: list[int]
    columns: dict[str, list[Any]]
    counted: list[bool]  # false for one that the player saw, but did not make

    def __len__(self) -> int:
        return len(self.lines)

    def refuse(self, index: int, cause: str) -> NoReturn:
        raise UserError(f"{self.source} {self.lines[index]}: {cause}")


class Verdict(NamedTuple):
    kinds: dict[str, float]  # the probability of each
    means: dict[str, float | None]  # each parameter's, among the hypotheses that have it
    log_evidence: float


@dataclass(frozen=True)
class Hypotheses:
    """Every array has an entry for each hypothesis."""

    kinds: Mapping[str, str]  # each kind of player, and what it does
    kind: Ints  # its place among `kinds`
    parameters: Mapping[str, Floats]  # nan where a kind has no such parameter
    log_prior: Floats

    @classmethod
    def evenly(
        cls, kinds: Mapping[str, str], kind: Ints, parameters: Mapping[str, Floats]
    ) -> "Hypotheses":
        """The kinds are equally probable, and so are the hypotheses within each."""
        return cls(kinds, kind, parameters, -np.log(len(kinds) * np.bincount(kind)[kind]))

    @cached_property
    def digest(self) -> bytes:
        """Games whose hypotheses have the same digest are evidence on the same question."""
        arrays = np.array([self.kind, self.log_prior, *self.parameters.values()])
        return sha256(repr(list(self.parameters)).encode() + arrays.tobytes()).digest()

    def verdict(self, log_likelihood: Floats) -> Verdict:
        posterior = Categorical(self.log_prior).update(log_likelihood)
        shares = np.bincount(self.kind, posterior.probabilities, len(self.kinds))
        return Verdict(
            dict(zip(self.kinds, (shares / shares.sum()).tolist(), strict=True)),
            {name: _mean(values, posterior) for name, values in self.parameters.items()},
            float(posterior.log_evidence),
        )

    @property
    def prior(self) -> Verdict:
        return self.verdict(np.zeros(len(self.kind)))


def _mean(values: Floats, belief: Categorical) -> float | None:
    has_it = ~np.isnan(values) & np.isfinite(belief.log_weight)
    if not has_it.any():
        return None
    return float((Categorical(belief.log_weight[has_it]).probabilities * values[has_it]).sum())


class ChoiceModel(ABC):
    """How the players of one game might choose."""

    hypotheses: Hypotheses
    game: str  # what it takes the game to be, as in "2 foods"
    cost = 1.0  # the work for one choice, where one between two foods is 1

    @abstractmethod
    def log_likelihoods(self, players: Sequence[Choices]) -> list[Floats]:
        """For each player, log P(their counted choices | hypothesis)."""

    @abstractmethod
    def log_guess(self, choices: Choices) -> float:
        """The same for a player who takes any option at random."""

    def doubts(self, players: Sequence[Choices]) -> list[str]:
        """A sentence for each sign that these choices come from some other game."""
        return []


def with_lapses(chance: Floats, options: int) -> Floats:
    """With each rate of lapse: from (models, choices) to (models * lapses, choices)."""
    lapse = np.array(LAPSES)[:, None]
    return ((1 - lapse) * chance[:, None] + lapse / options).reshape(-1, chance.shape[-1])
