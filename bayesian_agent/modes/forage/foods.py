"""The table of foods."""

from typing import Any

from pydantic import BaseModel, Field, model_validator

from bayesian_agent.errors import match_name
from bayesian_agent.settings import Amount, Size
from bayesian_agent.text import spelled

MOST_KINDS = 256


class Food(BaseModel, frozen=True, allow_inf_nan=False, defer_build=True):
    """A kind of food. A colour and a shape in its name say how it is drawn."""

    name: str = Field(min_length=1, max_length=40)
    mean: Amount
    sd: Size = 1.0

    @model_validator(mode="before")
    @classmethod
    def _read_as_typed(cls, entry: Any) -> Any:
        """A dictionary, or `name:mean:sd` as on the command line."""
        if isinstance(entry, str):
            entry = [part.strip() for part in entry.rsplit(":", 2)]
        if isinstance(entry, list | tuple):
            if len(entry) not in (2, 3):
                raise ValueError("a food is a name, a mean and an sd, as in red circle:3:1")
            return dict(zip(cls.model_fields, entry, strict=False))
        if isinstance(entry, dict):
            return {match_name(str(key), cls.model_fields, "key"): entry[key] for key in entry}
        return entry

    def __str__(self) -> str:
        return f"{self.name}:{spelled(self.mean)}:{spelled(self.sd)}"


FOODS = (
    "red circle:3:1",
    "green circle:2:1",
    "yellow circle:1:1",
    "blue circle:0.5:1.5",
    "red square:-1:2",
    "green square:1.5:2",
    "yellow square:0:1.5",
    "blue square:2.5:1.5",
    "red triangle:-2:1",
    "green triangle:-0.5:1.5",
    "yellow triangle:-1.5:1",
    "blue triangle:0.5:2",
)
