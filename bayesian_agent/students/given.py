"""An agent that is handed over in Python: a class, an instance, or a factory that makes one."""

import pickle
from copy import deepcopy
from dataclasses import dataclass, field, fields, is_dataclass
from functools import cached_property
from numbers import Number
from typing import Any, Self

from bayesian_agent.errors import UserError
from bayesian_agent.text import spelled

_LONGEST_VALUE = 30


@dataclass(unsafe_hash=True)
class GivenAgent:
    """Two are equal only if they are of the very same object, whatever its own `==` says."""

    identity: int
    name: str = field(compare=False)
    pickled: bytes = field(default=b"", compare=False, repr=False)

    @classmethod
    def of(cls, agent: object) -> Self:
        is_instance = not isinstance(agent, type) and hasattr(agent, "choose")
        if not is_instance and not callable(agent):
            raise UserError(
                "an agent is a name, a class with `choose`, an instance of one, or a function "
                f"that returns one, but got {repr(agent)[:60]}"
            )
        given = cls(id(agent), getattr(agent, "__name__", type(agent).__name__).strip("<>"))
        # An instance may be changed later, while the result can still run it to draw a figure.
        given.original = _copy(agent) if is_instance else agent
        return given

    @cached_property
    def original(self) -> Any:
        """Unpickled only when it is run, so that a stored result opens without its class."""
        return pickle.loads(self.pickled)

    def fresh(self) -> Any:
        """An agent that shares nothing with any other run's."""
        agent = self.original
        if isinstance(agent, type):
            return agent()
        # What a factory makes is copied too: `partial(Agent, seen=[])` gives them all one list.
        return _copy(agent if hasattr(agent, "choose") else agent())

    def __reduce__(self) -> tuple[Any, ...]:
        import cloudpickle  # which, unlike pickle, takes a lambda or a notebook's class

        try:
            pickled = self.pickled or cloudpickle.dumps(self.original)
        except Exception as error:
            raise UserError(
                f"the agent {self.name} cannot be pickled, as workers need it to be ({error}). "
                "Use jobs=1, or save it in a file and give it as FILE.py:Class."
            ) from error
        return type(self), (self.identity, self.name, pickled)

    def __str__(self) -> str:
        """As a result records it. No built-in agent or file has such a name."""
        return f"<{self.name}>"


def parameters_of(agent: object) -> dict[str, str]:
    """Its public attributes that are short and plain, which can tell it from others like it."""
    values = dict(getattr(agent, "__dict__", {}))
    if is_dataclass(agent):
        values |= {each.name: getattr(agent, each.name, None) for each in fields(agent)}
    shown = {
        name: spelled(value.item() if hasattr(value, "item") else value)
        for name, value in values.items()
        if not name.startswith("_") and _is_plain(value)
    }
    return {name: text for name, text in shown.items() if len(text) <= _LONGEST_VALUE}


def _is_plain(value: object) -> bool:
    if isinstance(value, list | tuple):
        return all(type(each) in (int, float, str) for each in value)
    return isinstance(value, Number | str | None)


def _copy(agent: Any) -> Any:
    try:
        return deepcopy(agent)
    except Exception as error:
        raise UserError(
            f"each run needs its own copy of {type(agent).__name__}, which cannot be copied "
            f"({error}). Give a class that takes no arguments instead."
        ) from error
