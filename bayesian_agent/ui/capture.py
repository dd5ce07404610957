"""Keeping what students print off the screen, and giving it to them afterwards."""

import io
import sys
from collections.abc import Iterator
from contextlib import contextmanager

_MOST_CHARACTERS = 20_000


class _Tail(io.TextIOBase):
    text = ""

    def write(self, text: str) -> int:
        self.text = (self.text + text)[-_MOST_CHARACTERS:]
        return len(text)


@contextmanager
def captured_output() -> Iterator[None]:
    """`input()` fails at once here, where it would otherwise wait unseen and take the keys."""
    streams, tail = (sys.stdin, sys.stdout, sys.stderr), _Tail()
    sys.stdin, sys.stdout, sys.stderr = io.StringIO(), tail, tail
    try:
        yield
    finally:
        sys.stdin, sys.stdout, sys.stderr = streams
        if len(tail.text) == _MOST_CHARACTERS:
            print("The last of what was printed while the screen was open:", file=sys.stderr)
            tail.text = tail.text.split("\n", 1)[-1]
        if tail.text:
            print(tail.text.removesuffix("\n"), file=sys.stderr)
