"""The latest frames of a run, so that a step back is immediate and memory stays level."""

import pickle
from collections import deque
from typing import Any

from bayesian_agent.ui.show import Frame

MOST_BYTES = 64 * 10**6


class FrameCache:
    """Consecutive frames from number `first` on. When it is full, the oldest are let go."""

    def __init__(self, first: int = 0) -> None:
        self._first = first
        self._frames: deque[bytes] = deque()  # pickled, so that later steps cannot change them
        self._bytes = 0

    @property
    def kept(self) -> range:
        return range(self._first, self._first + len(self._frames))

    def __getitem__(self, number: int) -> Frame[Any]:
        return pickle.loads(self._frames[number - self._first])

    def append(self, frame: Frame[Any]) -> None:
        self._frames.append(pickle.dumps(frame, pickle.HIGHEST_PROTOCOL))
        self._bytes += len(self._frames[-1])
        while self._bytes > MOST_BYTES and len(self._frames) > 1:
            self._bytes -= len(self._frames.popleft())
            self._first += 1

    def cut(self, number: int) -> None:
        """Forget this frame and all that follow it."""
        while self._frames and self.kept.stop > number:
            self._bytes -= len(self._frames.pop())
        self._first = min(self._first, number)
