"""What every selector has in common. The selectors themselves are in `selectors.py`."""

from collections.abc import Sequence
from dataclasses import dataclass
from numbers import Real
from typing import ClassVar

import numpy as np

from bayesian_agent.arrays import Floats
from bayesian_agent.beliefs import Belief
from bayesian_agent.choice import argmax, argmax_chances
from bayesian_agent.draws import Draws
from bayesian_agent.errors import UserError
from bayesian_agent.options import Options
from bayesian_agent.own_problem import OwnOptions


@dataclass(frozen=True, kw_only=True)
class Selector:
    """To write one, give it a `score`. It then works in every mode."""

    epsilon: float = 0.0  # the probability of ignoring the scores, and taking any option

    about: ClassVar[str] = "a selector"
    verb: ClassVar[str] = "scored"  # for the screen, as in "drew +3.1"
    setting: ClassVar[str | None] = None  # the one that holds its parameter
    # Two promises that a selector may make about its score. Neither is needed.
    separable: ClassVar[bool] = False  # no option's looks at another's, so a mode may skip some
    deterministic: ClassVar[bool] = False  # it never uses `draws`, so its chances are known
    _limits: ClassVar[dict[str, tuple[int, int]]] = {"epsilon": (0, 1)}  # of each parameter

    def __init_subclass__(cls) -> None:
        """What was promised of a parent's score says nothing of a new one."""
        if "score" in vars(cls):
            for promise in {"separable", "deterministic", "chances"} - vars(cls).keys():
                setattr(cls, promise, vars(Selector)[promise])

    def __post_init__(self) -> None:
        for name, (low, high) in self._limits.items():
            value = getattr(self, name)
            if not (isinstance(value, Real) and low <= float(value) <= high):
                raise UserError(
                    f"{type(self).__name__}: {name}={value!r} should be a number from "
                    f"{low:,} to {high:,}"
                )

    def score(self, options: Options, draws: Draws) -> Floats:
        """What each option is taken to be worth. `draws` has a source for each."""
        raise NotImplementedError

    def choose(
        self,
        belief: Belief,
        rng: "np.random.Generator",
        *,
        count: Sequence[int] | None = None,
        earned: Sequence[float] | None = None,
        steps_left: int | None = None,
    ) -> int:
        """The option to take in a problem of your own. `belief` has an entry for each.

        Some selectors also need each option's tries and total reward, or the choices left.
        """
        options = OwnOptions(belief, count, earned, steps_left)
        draws = Draws.of(rng, (1,))
        scores = self.score(options, draws.each(len(options.mean))) + np.zeros(options.mean.shape)
        if np.isnan(scores).any():
            raise UserError(f"{type(self).__name__} cannot score this belief: {belief}")
        return int(argmax(scores, draws, self.epsilon).option[0])

    def chances(self, options: Options, tolerance: float = 0) -> Floats | None:
        """How often each option has the highest score, or None if that is not known exactly."""
        if not self.deterministic:
            return None
        return argmax_chances(self.score(options, Draws(np.zeros(1, np.uint64))), tolerance)
