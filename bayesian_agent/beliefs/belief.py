"""What every belief offers."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Any, ClassVar, Protocol, Self

import numpy as np

from bayesian_agent.arrays import Floats
from bayesian_agent.draws import Draws
from bayesian_agent.errors import UserError


def tails(level: float) -> tuple[float, float]:
    """The probabilities at the two ends of a central interval."""
    if not 0 < level < 1:
        raise UserError(f"an interval's level lies between 0 and 1, as in 0.95, not {level!r}")
    return (1 - level) / 2, (1 + level) / 2


class Belief(Protocol):
    """An array of uncertain numbers. This is all that a selector sees."""

    @property
    def mean(self) -> Floats: ...

    @property
    def sd(self) -> Floats: ...

    def draw(self, draws: Draws) -> Floats:
        """One plausible value of each number."""
        ...

    def quantile(self, probability: float | Floats) -> Floats:
        """The value below which each number lies with this probability."""
        ...

    def interval(self, level: float = 0.95) -> tuple[Floats, Floats]:
        """The central interval that holds each number with probability `level`."""
        ...


class Conjugate(ABC):
    """A family whose posterior is in the family again. Subclasses are dataclasses of arrays."""

    observable: ClassVar[tuple[float, float]] = (-np.inf, np.inf)

    if TYPE_CHECKING:  # a field in some families, and a property in others

        @property
        def mean(self) -> Floats: ...

    @property
    @abstractmethod
    def sd(self) -> Floats: ...

    @abstractmethod
    def draw(self, draws: Draws) -> Floats: ...

    @abstractmethod
    def quantile(self, probability: float | Floats) -> Floats:
        """The value below which the number lies with this probability."""

    def update(self, observed: Any, weight: Any = 1.0) -> Self:
        """The posterior after one observation, counted `weight` times (a fraction will do)."""
        low, high = self.observable
        if not np.all(np.isfinite(observed) & (low <= observed) & (observed <= high)):
            span = "a finite number" if low == -np.inf else f"from {low:g} to {high:g}"
            raise UserError(f"{type(self).__name__} observes {span}, not {observed!r}")
        if not np.all(np.isfinite(weight) & (weight >= 0)):
            raise UserError(f"an observation's weight is 0 or more, not {weight!r}")
        return self.posterior(observed, weight)

    def posterior(self, observed: Floats, weight: float | Floats = 1.0) -> Self:
        """`update` without its checks: the family's own formula. Every family defines one."""
        if type(self).update is Conjugate.update:
            raise NotImplementedError
        return self.update(observed, weight)

    def interval(self, level: float = 0.95) -> tuple[Floats, Floats]:
        low, high = tails(level)
        return self.quantile(low), self.quantile(high)

    def forget(self, prior: Self, share: float | Floats) -> Self:
        """Lose this share of the evidence. Right for families whose parameters add it up."""
        return self.map(lambda now, first: now + share * (first - now), prior)

    @property
    def parameters(self) -> Iterable[Floats]:
        return vars(self).values()

    def map(self, function: Callable[..., Any], *others: Self) -> Self:
        """The belief made by applying `function` to each parameter, alongside those of `others`."""
        return type(self)(*map(function, self.parameters, *[each.parameters for each in others]))

    def __getitem__(self, which: Any) -> Self:
        return self.map(lambda parameter: np.asarray(parameter)[which])
