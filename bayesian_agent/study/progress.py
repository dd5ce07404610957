"""A progress bar with the time left: on stderr, on a terminal, and only for work over a second."""

import os
import sys
import time
from contextvars import ContextVar
from typing import TYPE_CHECKING, Self

if TYPE_CHECKING:
    import rich.progress

_current: ContextVar["Progress | None"] = ContextVar("progress", default=None)


def advance(share: float) -> None:
    """Report, from inside a long task, what share of it is done. In a worker it does nothing."""
    if progress := _current.get():
        progress.show(share)


class Progress:
    def __init__(self, tasks: int) -> None:
        self.tasks = tasks
        self.finished = 0
        self.owner = os.getpid()  # a forked worker inherits this object, and must not draw
        self.next_draw = time.monotonic() + 1
        self.bar: rich.progress.Progress | None = None

    def __enter__(self) -> Self:
        _current.set(self if sys.stderr.isatty() else None)
        return self

    def __exit__(self, *_: object) -> None:
        _current.set(None)
        if self.bar:
            self.bar.stop()

    def finish_task(self) -> None:
        self.finished += 1
        advance(0)

    def show(self, share: float) -> None:
        if time.monotonic() < self.next_draw or os.getpid() != self.owner:
            return
        self.next_draw = time.monotonic() + 0.1
        if not self.bar:
            from rich.console import Console
            from rich.progress import Progress as Bar

            self.bar = Bar(
                console=Console(stderr=True),
                auto_refresh=False,
                transient=True,
                redirect_stdout=False,
            )
            self.bar.add_task("Working", total=self.tasks, completed=int(self.finished))
            self.bar.start()
        self.bar.update(self.bar.task_ids[0], completed=self.finished + share, refresh=True)
