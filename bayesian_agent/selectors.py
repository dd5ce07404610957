"""Selectors: from a belief about each option to a choice.

A selector gives each option a score, and the highest is taken:

    scores = selector.score(options, draws)          # (options, runs)
    choice = argmax(scores - costs, draws, selector.epsilon)

`options.py` says what a selector can ask, and `choice.py` takes the highest.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import ClassVar

import numpy as np
from pydantic import Field

from bayesian_agent.arrays import Floats
from bayesian_agent.beliefs import Payoffs
from bayesian_agent.beliefs.categorical import log_total
from bayesian_agent.choice import argmax_chances
from bayesian_agent.draws import Draws
from bayesian_agent.options import Options
from bayesian_agent.settings import Probability, Settings, Size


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

    def __init_subclass__(cls) -> None:
        """What was promised of a parent's score says nothing of a new one."""
        if "score" in vars(cls):
            for promise in {"separable", "deterministic", "chances"} - vars(cls).keys():
                setattr(cls, promise, vars(Selector)[promise])

    def score(self, options: Options, draws: Draws) -> Floats:
        """What each option is taken to be worth. `draws` has a source for each."""
        raise NotImplementedError

    def chances(self, options: Options, tolerance: float = 0) -> Floats | None:
        """How often each option has the highest score, or None if that is not known exactly."""
        if not self.deterministic:
            return None
        return argmax_chances(self.score(options, Draws(np.zeros(1, np.uint64))), tolerance)


@dataclass(frozen=True)
class Thompson(Selector):
    """Act as if one draw from the posterior were the truth."""

    about, verb = "acts on one draw from each belief", "drew"
    separable = True

    def score(self, options: Options, draws: Draws) -> Floats:
        return options.draw(draws)

    def chances(self, options: Options, tolerance: float = 0) -> Floats | None:
        """It takes each option as often as that option is the best."""
        if not isinstance(belief := options.belief, Payoffs):
            return None
        return argmax_chances(belief.values[:, :, 0].T, tolerance) @ belief.probabilities[:, 0]


@dataclass(frozen=True)
class UpperBound(Selector):
    """Act as if each option were as good as it plausibly could be."""

    c: float = 2.0

    about, verb, setting = "acts on the mean plus ucb_c standard deviations", "hoped for", "ucb_c"
    separable = deterministic = True

    def score(self, options: Options, draws: Draws) -> Floats:
        return options.mean + self.c * options.sd


@dataclass(frozen=True)
class Greedy(Selector):
    """Trust the mean."""

    about, verb = "acts on the mean", "expected"
    separable = deterministic = True

    def score(self, options: Options, draws: Draws) -> Floats:
        return options.mean


@dataclass(frozen=True, kw_only=True)
class EpsilonGreedy(Greedy):
    epsilon: float = 0.1

    about, setting = "acts on the mean, but now and then takes any option", "epsilon"


@dataclass(frozen=True, kw_only=True)
class Random(Greedy):
    epsilon: float = 1.0

    about = "takes any option"


@dataclass(frozen=True)
class Softmax(Selector):
    """Take an option with probability proportional to exp(alpha * mean)."""

    alpha: float = 1.0

    separable = True

    def score(self, options: Options, draws: Draws) -> Floats:
        """The largest of these follows the softmax exactly: the Gumbel-max trick."""
        luck = draws.one_for_each(options.mean).uniform("gumbel")
        return self.alpha * options.mean - np.log(-np.log(luck))

    def chances(self, options: Options, tolerance: float = 0) -> Floats:
        return np.exp(log_softmax(options.mean, self.alpha))


def log_softmax(utility: Floats, alpha: float | Floats) -> Floats:
    """The log probability with which `Softmax` takes each option along the first axis."""
    advantage = alpha * (utility - utility.max(axis=0))
    return advantage - log_total(advantage)


class SelectorSettings(Settings):
    ucb_c: Size = Field(2.0, description="how many standard deviations of hope ucb adds")
    epsilon: Probability = Field(0.1, description="how often epsilon picks at random")


SELECTORS: dict[str, Callable[[SelectorSettings], Selector]] = {
    "thompson": lambda settings: Thompson(),
    "ucb": lambda settings: UpperBound(settings.ucb_c),
    "epsilon": lambda settings: EpsilonGreedy(epsilon=settings.epsilon),
    "greedy": lambda settings: Greedy(),
    "random": lambda settings: Random(),
}


def selector_named(name: object, settings: SelectorSettings | None = None) -> Selector | None:
    """The selector that an agent's name stands for, or None if it is another kind of agent."""
    build = SELECTORS.get(name) if isinstance(name, str) else None
    return build(settings or SelectorSettings.model_construct()) if build else None


def registered() -> dict[str, Selector]:
    """Every selector by name, at the default settings."""
    return {name: selector for name in SELECTORS if (selector := selector_named(name))}


def unused_by(agents: Iterable[object]) -> dict[str, str]:
    """The selectors' settings that none of these agents reads, and why."""
    read = {selector.setting for selector in map(selector_named, agents) if selector}
    return {
        selector.setting: f"it is for --agent {name}"
        for name, selector in registered().items()
        if selector.setting and selector.setting not in read
    }
