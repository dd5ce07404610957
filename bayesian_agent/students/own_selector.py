"""A student's selector, whose mistakes name its file and line."""

import numpy as np

from bayesian_agent.arrays import Floats
from bayesian_agent.draws import Draws
from bayesian_agent.errors import UserError
from bayesian_agent.options import Options
from bayesian_agent.selectors import Selector
from bayesian_agent.students.student import Student


class OwnSelector(Selector):
    def __init__(self, student: Student) -> None:
        with student.blamed():
            self._student, self._own = student, student.fresh()
        promises = ("epsilon", "verb", "separable", "deterministic")
        vars(self).update({name: getattr(self._own, name) for name in promises})

    def score(self, options: Options, draws: Draws) -> Floats:
        with self._student.blamed():
            scores = np.asarray(self._own.score(options, draws), float)
        shape = options.mean.shape
        fits = scores.ndim == len(shape) and all(
            size in (1, wanted) for size, wanted in zip(scores.shape, shape, strict=True)
        )
        if not fits or np.isnan(scores).any():
            raise UserError(
                f"{self._student.path}: {self._student.name}.score must return a number for each "
                f"option, in the shape of options.mean, {shape}. It gave "
                + ("NaN." if fits else f"the shape {scores.shape}.")
            )
        return np.broadcast_to(scores, shape)

    def chances(self, options: Options, tolerance: float = 0) -> Floats | None:
        if self.deterministic:  # so that its scores are checked here too
            return super().chances(options, tolerance)
        with self._student.blamed():
            return self._own.chances(options, tolerance)
