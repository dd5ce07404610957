"""Loading a student's class, and making an agent of it for each run."""

import inspect
import os
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import lru_cache
from threading import Lock
from traceback import walk_stack
from types import CodeType, ModuleType
from typing import Any

import numpy as np

from bayesian_agent.errors import UserError, match_name, read_text
from bayesian_agent.students.watchdog import Watched

_LOADING = Lock()


@lru_cache(maxsize=16)
def _compiled(source: str, path: str) -> CodeType:
    return compile(source, path, "exec", dont_inherit=True)


@dataclass(frozen=True)
class Student:
    """A student's class. One from a file carries its source, so that any worker can run it."""

    name: str
    path: str
    source: str = ""
    given: type | None = None

    @classmethod
    def load(cls, agent: str | type, arguments: Sequence[str]) -> "Student":
        """From `FILE.py:Class`, or the class itself, whose `choose` must take `arguments`."""
        _check_not_loading()
        if isinstance(agent, type):
            code = getattr(getattr(agent, "choose", None), "__code__", None)
            student = cls(agent.__name__, code.co_filename if code else "your agent", given=agent)
        else:
            path, colon, name = agent.rpartition(":")
            is_path = "/" in name or "\\" in name or name.lower().endswith(".py")  # after C:
            if not colon or not name or is_path:
                raise UserError(f"--agent {agent}: name the class too, as in my_agent.py:MyAgent")
            source = read_text(path)
            with cls(name, path).blamed():
                defined = vars(cls(name, path, source)._module())
            classes = [key for key, value in defined.items() if isinstance(value, type)]
            if not classes:
                raise UserError(f"{path} defines no class. An agent is a class with `choose`.")
            exact = name if name in classes else match_name(name, classes, "class", path)
            student = cls(exact, path, source)
        with student.blamed():
            choose = getattr(student._class()(), "choose", None)
        wanted = f"choose(self, {', '.join(arguments)})"
        if not callable(choose):
            raise UserError(f"{student.path}: class {student.name} needs a method {wanted}")
        try:
            inspect.signature(choose).bind(*arguments)
        except TypeError:
            raise UserError(f"{student._where(choose)}: in this mode it must be {wanted}") from None
        return student

    def start(self, seed: int, runs: Iterable[int]) -> list[tuple[Any, np.random.Generator]]:
        """A new agent and its own generator for each run.

        The file is run afresh each time, so that a global or a class attribute cannot carry what
        one run learned into another and make results depend on how runs are shared out.
        """
        with self.blamed():
            return [(self._class()(), np.random.default_rng([seed, run])) for run in runs]

    def blamed(self) -> Watched:
        """Wrap calls into the student's code, so that one that fails or hangs names its line."""
        return Watched(self.path)

    def wrong_return(self, agent: Any, returned: object, expected: str) -> UserError:
        return UserError(
            f"{self._where(agent.choose)}: {self.name}.choose returned {repr(returned)[:60]}. "
            f"It must return {expected}."
        )

    def _where(self, method: Any) -> str:
        code = getattr(inspect.unwrap(method), "__code__", None)
        return f"{code.co_filename}, line {code.co_firstlineno}" if code else self.path

    def _class(self) -> Any:
        return self.given or getattr(self._module(), self.name)

    def _module(self) -> ModuleType:
        module = ModuleType("student_agent")
        module.__file__ = self.path
        with _LOADING, _neighbours_of(self.path):
            sys.modules[module.__name__] = module  # dataclasses look their module up
            exec(_compiled(self.source, self.path), vars(module))
        return module


def _check_not_loading() -> None:
    """A file that runs its own agent as it is read would be read again, without end."""
    for frame, line in walk_stack(sys._getframe()):
        if frame.f_back and frame.f_back.f_code is Student._module.__code__:
            raise UserError(
                f"{frame.f_code.co_filename}, line {line}: this runs an agent while the file is "
                'being read as one. Put it under `if __name__ == "__main__":`.'
            )


@contextmanager
def _neighbours_of(path: str) -> Iterator[None]:
    """Let a file import those beside it, and then forget them: two students may both have a
    `helper.py`."""
    folder, before = os.path.dirname(os.path.abspath(path)), len(sys.modules)
    search_path = sys.path.copy()  # the file may add to it too
    sys.path.append(folder)
    try:
        yield
    finally:
        sys.path[:] = search_path
        for name in list(sys.modules)[before:] if len(sys.modules) > before else ():
            own = os.path.join(folder, name.partition(".")[0])
            if str(getattr(sys.modules[name], "__file__", "")).startswith(
                (f"{own}.", own + os.sep)
            ):
                del sys.modules[name]
