"""Loading a student's agent, and making a new one for each run."""

import inspect
import os
import sys
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache
from itertools import takewhile
from threading import Lock
from traceback import walk_stack
from types import CodeType, ModuleType
from typing import Any

import numpy as np

from bayesian_agent.errors import UserError, match_name
from bayesian_agent.reading import read_text
from bayesian_agent.selectors import Selector
from bayesian_agent.students.given import GivenAgent, parameters_of
from bayesian_agent.students.watchdog import Watched
from bayesian_agent.text import listed
from bayesian_agent.wording import worded

_LOADING = Lock()


@lru_cache(maxsize=16)
def _compiled(source: str, path: str) -> CodeType:
    return compile(source, path, "exec", dont_inherit=True)


@dataclass(frozen=True)
class Student:
    """A student's agent. One from a file carries its source, so that any worker can run it."""

    name: str
    path: str
    source: str = ""
    given: GivenAgent | None = None
    asks_for: tuple[str, ...] = ()  # the optional arguments that its `choose` names
    is_selector: bool = False  # it scores all runs at once, as the built-in selectors do
    parameters: Mapping[str, str] = field(default_factory=dict, compare=False)
    module: str = field(default="", compare=False)  # that of a given agent's class

    @classmethod
    def load(cls, agent: object, arguments: Sequence[str]) -> "Student":
        """From `FILE.py:Class`, a class, an instance or a factory.

        Its `choose` must take `arguments`. Those after a "*" it may take, by name.
        """
        _check_not_loading()
        student = cls._from_file(agent) if isinstance(agent, str) else cls._from_object(agent)
        with student.blamed():
            sample = student.fresh()
        kind = type(sample)
        is_selector = isinstance(sample, Selector)
        if student.given:
            student = replace(
                student,
                name=kind.__name__,
                path=_file_of(getattr(sample, "score" if is_selector else "choose", None)),
                parameters=parameters_of(sample),
                module=kind.__module__,
            )
        if is_selector:
            return replace(student, is_selector=True)
        return replace(student, asks_for=student._optional_arguments(sample, arguments))

    @classmethod
    def _from_object(cls, agent: object) -> "Student":
        given = agent if isinstance(agent, GivenAgent) else GivenAgent.of(agent)
        code = getattr(given.original, "func", given.original)  # within a partial
        return cls(given.name, _file_of(getattr(code, "choose", code)), given=given)

    @classmethod
    def _from_file(cls, agent: str) -> "Student":
        path, colon, name = agent.rpartition(":")
        is_path = "/" in name or "\\" in name or name.lower().endswith(".py")  # after C:
        if not colon or not name or is_path:
            raise UserError(
                worded("--agent") + f" {agent}: name the class too, as in my_agent.py:MyAgent"
            )
        source = read_text(path)
        with cls(name, path).blamed():
            defined = vars(cls(name, path, source)._module())
        classes = [key for key, value in defined.items() if isinstance(value, type)]
        if not classes:
            raise UserError(f"{path} defines no class. An agent is a class with `choose`.")
        exact = name if name in classes else match_name(name, classes, "class", path)
        return cls(exact, path, source)

    def _optional_arguments(self, sample: Any, arguments: Sequence[str]) -> tuple[str, ...]:
        """Those that its `choose` names, or an error if it could not be called."""
        required = list(takewhile(lambda name: name != "*", arguments))
        optional = arguments[len(required) + 1 :]
        wanted = f"choose(self, {', '.join(required)})"
        if isinstance(sample, type):
            raise UserError(f"a factory must return an instance, as in {sample.__name__}()")
        if not callable(choose := getattr(sample, "choose", None)):
            raise UserError(f"{self.path}: class {self.name} needs a method {wanted}")
        signature = inspect.signature(choose)
        try:
            taken = signature.bind_partial(*required).arguments
            named = [name for name in optional if name in signature.parameters.keys() - taken]
            signature.bind(*required, **dict.fromkeys(named))
        except TypeError:
            more = f", to which it may add {listed(optional)}" if optional else ""
            raise UserError(
                f"{self._where(choose)}: in this mode it must be {wanted}{more}"
            ) from None
        return tuple(named)

    def fresh(self) -> Any:
        """A new agent.

        A file is run afresh each time, so that a global or a class attribute cannot carry what
        one run learned into another and make results depend on how runs are shared out.
        """
        return self.given.fresh() if self.given else getattr(self._module(), self.name)()

    def start(self, seed: int, runs: Iterable[int]) -> list[tuple[Any, "np.random.Generator"]]:
        """A new agent and its own generator for each run."""
        with self.blamed():
            return [(self.fresh(), np.random.default_rng([seed, run])) for run in runs]

    def blamed(self) -> Watched:
        """Wrap calls into the student's code, so that one that fails or hangs names its line."""
        return Watched(self.path)

    def wrong_return(
        self, agent: Any, returned: object, expected: str, method: str = "choose"
    ) -> UserError:
        return UserError(
            f"{self._where(getattr(agent, method))}: {self.name}.{method} returned "
            f"{repr(returned)[:60]}. It must return {expected}."
        )

    def _where(self, method: Any) -> str:
        code = getattr(inspect.unwrap(method), "__code__", None)
        return f"{code.co_filename}, line {code.co_firstlineno}" if code else self.path

    def _module(self) -> ModuleType:
        module = ModuleType("student_agent")
        module.__file__ = self.path
        folder = os.path.dirname(os.path.abspath(self.path))
        with _LOADING:
            sys.modules[module.__name__] = module  # dataclasses look their module up
            search_path, imported = sys.path.copy(), len(sys.modules)
            sys.path.append(folder)  # so that it can import the files beside it
            try:
                exec(_compiled(self.source, self.path), vars(module))
            finally:
                sys.path[:] = search_path
                if len(sys.modules) > imported:
                    _forget(list(sys.modules)[imported:], folder)
        return module


def _file_of(function: object) -> str:
    code = getattr(function, "__code__", None)
    return code.co_filename if code else "your agent"


def _check_not_loading() -> None:
    """A file that runs its own agent as it is read would be read again, without end."""
    for frame, line in walk_stack(sys._getframe()):
        if frame.f_back and frame.f_back.f_code is Student._module.__code__:
            raise UserError(
                f"{frame.f_code.co_filename}, line {line}: this runs an agent while the file is "
                'being read as one. Put it under `if __name__ == "__main__":`.'
            )


def _forget(modules: list[str], folder: str) -> None:
    """Those that came from this folder: two students may both have a `helper.py`."""
    for name in modules:
        own = os.path.join(folder, name.partition(".")[0])
        if str(getattr(sys.modules[name], "__file__", "")).startswith((f"{own}.", own + os.sep)):
            del sys.modules[name]
