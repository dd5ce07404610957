"""Sharing work out in chunks: here, among local processes, or through any Executor."""

import multiprocessing
import signal
import sys
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import BrokenExecutor, Executor, Future, ProcessPoolExecutor, wait
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from numbers import Integral
from typing import TypeVar

from bayesian_agent.errors import UserError, WorkerDied
from bayesian_agent.study.progress import Progress, advance

Task = TypeVar("Task")
Answer = TypeVar("Answer")

MOST_JOBS = 256


@dataclass(frozen=True)
class Workers:
    jobs: int = 1
    executor: Executor | None = None
    chunk_size: int | None = None  # overrides each mode's own; results never depend on it

    def __post_init__(self) -> None:
        if not isinstance(self.jobs, Integral) or not 1 <= self.jobs <= MOST_JOBS:
            raise UserError(f"jobs must be from 1 to {MOST_JOBS}, not {self.jobs!r}")
        if self.executor is not None and not isinstance(self.executor, Executor):
            raise UserError(f"executor must be a concurrent.futures.Executor: {self.executor!r}")
        if self.executor and self.jobs > 1:
            raise UserError("give jobs or an executor, not both")
        if self.chunk_size is not None and self.chunk_size < 1:
            raise UserError(f"chunk_size must be 1 or more, not {self.chunk_size!r}")

    def chunks(self, runs: range, most: int) -> list[range]:
        """Split runs into pieces of at most `most`, an equal number of them for each job."""
        rounds = -(-len(runs) // (max(most, 1) * self.jobs))
        size = self.chunk_size or -(-len(runs) // (rounds * self.jobs))
        return [runs[start : start + size] for start in range(0, len(runs), size)]

    def map(self, work: Callable[[Task], Answer], tasks: Sequence[Task]) -> Iterator[Answer]:
        """Each task's answer, in order. `work` is a top-level function, so that it can be sent."""
        with ExitStack() as stack:
            progress = stack.enter_context(Progress(len(tasks)))
            executor = self.executor
            if self.jobs > 1 and len(tasks) > 1:
                executor = stack.enter_context(_processes(min(self.jobs, len(tasks))))
            # Enough to keep every worker busy, without holding every answer in memory.
            ahead = 2 * MOST_JOBS if self.executor else 4 * self.jobs
            for answer in _sent(executor, work, tasks, ahead) if executor else map(work, tasks):
                progress.finish_task()
                yield answer


def _sent(
    executor: Executor, work: Callable[[Task], Answer], tasks: Sequence[Task], ahead: int
) -> Iterator[Answer]:
    pending: deque[Future[Answer]] = deque()
    try:
        for number in range(len(tasks)):
            for task in tasks[number + len(pending) : number + ahead]:
                pending.append(executor.submit(work, task))
            while not wait([pending[0]], timeout=0.25).done and not pending[0].cancelled():
                advance(0)
            yield pending.popleft().result()
    except Exception as error:
        # KilledWorker is Dask's word for it.
        if not isinstance(error, BrokenExecutor) and type(error).__name__ != "KilledWorker":
            raise
        raise WorkerDied(
            "a worker process died before it finished (killed, or out of memory), "
            "so there is no result. Try fewer --jobs."
        ) from error
    finally:
        for future in pending:
            future.cancel()


@contextmanager
def _processes(count: int) -> Iterator[Executor]:
    """A pool that stops at once on Ctrl-C or an error, instead of finishing its tasks."""
    others = set(multiprocessing.active_children())
    pool = ProcessPoolExecutor(count, initializer=_prepare_worker)
    try:
        yield pool
    finally:
        for process in set(multiprocessing.active_children()) - others:
            process.kill()
        pool.shutdown(cancel_futures=True)


def _prepare_worker() -> None:
    """Leave Ctrl-C to the parent, and keep anything printed out of its results."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    sys.stdout = sys.stderr
