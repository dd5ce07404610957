"""Frames on file, so that any step back is one read and a long run does not fill the memory."""

import pickle
import weakref
from array import array
from collections import deque
from tempfile import SpooledTemporaryFile
from typing import Any

from bayesian_agent.ui.show import Frame

REEL_BYTES = 64 * 10**6
MOST_REELS = 8
_IN_MEMORY_BYTES = 2 * 10**6


class _Reel:
    def __init__(self, first: int) -> None:
        self.first = first
        self.offsets = array("Q", [0])  # where each frame starts, and then where the last ends
        self.file = SpooledTemporaryFile(_IN_MEMORY_BYTES)  # noqa: SIM115
        weakref.finalize(self, self.file.close)


class Tape:
    """Consecutive frames from number `first` on. When it is full, the oldest reel is let go."""

    def __init__(self, first: int = 0) -> None:
        self._reels = deque([_Reel(first)], MOST_REELS)

    @property
    def kept(self) -> range:
        newest = self._reels[-1]
        return range(self._reels[0].first, newest.first + len(newest.offsets) - 1)

    def __getitem__(self, number: int) -> Frame[Any]:
        reel = next(reel for reel in reversed(self._reels) if reel.first <= number)
        reel.file.seek(reel.offsets[number - reel.first])
        return pickle.load(reel.file)

    def append(self, frame: Frame[Any]) -> None:
        if self._reels[-1].offsets[-1] >= REEL_BYTES:
            self._reels.append(_Reel(self.kept.stop))
        reel = self._reels[-1]
        reel.file.seek(reel.offsets[-1])
        reel.file.write(pickle.dumps(frame, pickle.HIGHEST_PROTOCOL))
        reel.offsets.append(reel.file.tell())

    def cut(self, number: int) -> None:
        """Forget this frame and all that follow it."""
        while self._reels and self._reels[-1].first > number:
            self._reels.pop()
        if not self._reels:
            self._reels.append(_Reel(number))
        del self._reels[-1].offsets[number - self._reels[-1].first + 1 :]
