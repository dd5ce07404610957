"""How a table of beliefs lies in memory. `Knowledge` says what it means."""

from dataclasses import dataclass

import numpy as np

from bayesian_agent.arrays import Floats, Ints
from bayesian_agent.beliefs import Conjugate, Normal


@dataclass(frozen=True)
class _NormalWithSd(Normal):
    kept_sd: Floats

    @property
    def sd(self) -> Floats:
        return self.kept_sd


class BeliefStore:
    """A table of (contexts, regions, kinds, learners), kept flat for looking up.

    A food's regions lie side by side, because one meal changes them all.
    """

    def __init__(self, prior: Conjugate, shape: tuple[int, int, int, int]) -> None:
        self.shape = shape
        self.replace(prior.map(lambda parameter: np.broadcast_to(parameter, shape).copy()))
        self._noise_of_kind: Floats | None = None
        if isinstance(table := self.table, Normal):
            first = table.noise_variance[0, 0, :, :1]
            if (table.noise_variance == first).all():
                self._noise_of_kind = first.flatten()

    @property
    def table(self) -> Conjugate:
        return self._flat.map(self.as_table)

    def as_table(self, flat: np.ndarray) -> np.ndarray:
        contexts, regions, kinds, learners = self.shape
        return flat.reshape(contexts, kinds, learners, regions).transpose(0, 3, 1, 2)

    def replace(self, table: Conjugate) -> None:
        self._flat = table.map(lambda parameter: parameter.transpose(0, 2, 3, 1).ravel())
        self._with_sd: _NormalWithSd | None = None

    def everything(self) -> Conjugate:
        """All of them, flat. A meal changes only one sd, so the others are kept, for next time."""
        if not self._with_sd and isinstance(self._flat, Normal):
            self._with_sd = _NormalWithSd(**vars(self._flat), kept_sd=self._flat.sd)
        return self._with_sd or self._flat

    def take(self, index: Ints, kind: Ints) -> Conjugate:
        """Reading a large table is slow, so a noise that depends only on the kind is not read."""
        flat = self._flat
        if self._noise_of_kind is None or not isinstance(flat, Normal):
            return flat.map(lambda parameter: parameter.take(index))
        noise = self._noise_of_kind.take(kind)
        if noise.shape != index.shape:
            noise = np.full(index.shape, noise)
        return Normal(flat.mean.take(index), flat.variance.take(index), noise)

    def put(self, index: Ints, before: Conjugate, after: Conjugate) -> None:
        """Write back the parameters that have changed."""
        for parameter, old, new in zip(
            self._flat.parameters, before.parameters, after.parameters, strict=True
        ):
            if new is not old:
                parameter[index] = new
        if self._with_sd:
            self._with_sd.kept_sd[index] = after.sd
