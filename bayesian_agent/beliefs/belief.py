"""What every belief offers."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Any, Protocol, Self

import numpy as np

from bayesian_agent.arrays import Floats
from bayesian_agent.draws import Draws


class Belief(Protocol):
    """An array of uncertain numbers. This is all that a selector sees."""

    @property
    def mean(self) -> Floats: ...

    @property
    def sd(self) -> Floats: ...

    def draw(self, draws: Draws) -> Floats:
        """One plausible value of each number. `draws` has the belief's shape."""
        ...

    def interval(self, level: float = 0.95) -> tuple[Floats, Floats]:
        """The central interval that holds each number with probability `level`."""
        ...


class Conjugate(ABC):
    """A family whose posterior is in the family again. Subclasses are dataclasses of arrays."""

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

    @abstractmethod
    def update(self, observed: Floats, weight: float | Floats = 1.0) -> Self:
        """The posterior after one observation, counted `weight` times (a fraction will do)."""

    def interval(self, level: float = 0.95) -> tuple[Floats, Floats]:
        return self.quantile((1 - level) / 2), self.quantile((1 + level) / 2)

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
