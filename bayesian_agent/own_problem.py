"""A user's own problem as a selector sees it: one run, of which it knows only what it is told."""

from typing import Any

import numpy as np

from bayesian_agent.arrays import Floats
from bayesian_agent.beliefs import Belief, Conjugate
from bayesian_agent.errors import UserError
from bayesian_agent.options import Options

_COUNT = "count=, a list of how often each option has been tried"
_NEEDS = {
    "count": _COUNT,
    "step": _COUNT,
    "earned": "earned=, a list of what each option has paid in all",
    "steps_left": "steps_left=, the choices still to make, this one included",
}


class OwnOptions(Options):
    """What was not told is not guessed: a selector that reads it gets an error."""

    def __init__(self, belief: Belief, count: Any, earned: Any, steps_left: float | None) -> None:
        if isinstance(belief, Conjugate) and len(belief.size) == 1:
            belief = belief.broadcast()[:, None]
        if np.shape(getattr(belief, "mean", 0))[1:] != (1,):
            raise UserError(
                "choose needs one belief with an entry for each option, as in Beta([1, 1], [1, 1])"
            )
        super().__init__(belief)
        del self.step, self.steps_left, self._count
        if count is not None:
            self._count = self._column("count", count, least=0)
            self.step = int(self._count.sum()) + 1
        if earned is not None:
            self._earned = self._column("earned", earned, least=-np.inf)
        if steps_left is not None:
            if not steps_left >= 1:
                raise UserError(f"steps_left includes this choice, so it cannot be {steps_left!r}")
            self.steps_left = steps_left

    @property
    def average(self) -> Floats:
        return self._earned / np.maximum(self.count, 1)

    def _column(self, name: str, values: Any, least: float) -> Floats:
        if np.shape(values) != (len(self.mean),) or not np.all(np.asarray(values) >= least):
            raise UserError(f"{name} needs {len(self.mean)} numbers, one an option, not {values!r}")
        return np.asarray(values)[:, None]

    def __getattr__(self, name: str) -> Any:
        """Python calls this only for an attribute that is missing."""
        if needed := _NEEDS.get(name.lstrip("_")):
            raise UserError(f"this selector needs {needed}")
        raise AttributeError(name)
