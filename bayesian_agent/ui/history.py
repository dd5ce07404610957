"""A quantity over time, small enough to go in every frame however long the run."""

from dataclasses import dataclass

_MOST_POINTS = 256


@dataclass(frozen=True, slots=True)
class History:
    """Start with `History()`, and at each step write `energy = energy.then(value)`."""

    points: tuple[float, ...] = ()  # the values at steps 0, stride, 2 * stride, ...
    stride: int = 1
    count: int = 0  # how many values there have been
    last: float = 0.0

    def then(self, value: float) -> "History":
        """This history with one more value. When it is full, every other point is let go."""
        points, stride, value = self.points, self.stride, float(value)
        if len(points) == _MOST_POINTS:
            points, stride = points[::2], stride * 2
        if self.count % stride == 0:
            points += (value,)
        return History(points, stride, self.count + 1, value)

    def known(self) -> tuple[list[int], list[float]]:
        """The steps whose values are kept, and those values."""
        steps = range(0, len(self.points) * self.stride, self.stride)
        return [*steps, self.count - 1], [*self.points, self.last]
