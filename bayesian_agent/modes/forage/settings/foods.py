"""The table of foods."""

from collections.abc import Mapping
from typing import Annotated, Any

from pydantic import BaseModel, Field, model_serializer, model_validator

from bayesian_agent.errors import match_name
from bayesian_agent.settings import Amount, Size
from bayesian_agent.text import spelled

MOST_KINDS = 256
PRIOR_KEYS = ("prior_mean", "prior_variance", "prior_successes", "prior_failures")

Positive = Annotated[float, Field(ge=1e-6, le=1e6)]
Variance = Annotated[float, Field(ge=1e-100, le=1e100)]


class Food(BaseModel, frozen=True, allow_inf_nan=False, defer_build=True):
    """A kind of food. A colour and a shape in its name say how it is drawn."""

    name: str = Field(min_length=1, max_length=40)
    mean: Amount
    sd: Size = 1.0
    # What the agent first believes of this food, where that differs from the setting of that name.
    prior_mean: Amount | None = None
    prior_variance: Variance | None = None
    prior_successes: Positive | None = None
    prior_failures: Positive | None = None

    @model_validator(mode="before")
    @classmethod
    def _read_as_typed(cls, entry: Any) -> Any:
        """A dictionary, or `name:mean:sd` as on the command line, with any `:prior_mean=2`."""
        prior = {}
        if isinstance(entry, str):
            while "=" in (last := entry.rpartition(":"))[2] and last[0]:
                entry, (key, value) = last[0], last[2].split("=", 1)
                prior[match_name(key.strip(), PRIOR_KEYS, "prior")] = value.strip()
            entry = [part.strip() for part in entry.rsplit(":", 2)]
        if isinstance(entry, list | tuple):
            if len(entry) not in (2, 3):
                raise ValueError("a food is a name, a mean and an sd, as in red circle:3:1")
            return dict(zip(cls.model_fields, entry, strict=False)) | prior
        if isinstance(entry, dict):
            return {match_name(str(key), cls.model_fields, "key"): entry[key] for key in entry}
        return entry

    @model_serializer
    def _without_blanks(self) -> dict[str, Any]:
        return {"name": self.name, "mean": self.mean, "sd": self.sd, **self.own_prior}

    @property
    def own_prior(self) -> dict[str, float]:
        return {key: value for key in PRIOR_KEYS if (value := getattr(self, key)) is not None}

    def __str__(self) -> str:
        prior = "".join(f":{key}={spelled(value)}" for key, value in self.own_prior.items())
        return f"{self.name}:{spelled(self.mean)}:{spelled(self.sd)}{prior}"


def listed_foods(table: Any) -> Any:
    """A dictionary as a list. It maps a name to a mean, to (mean, sd), or to a table of keys."""
    if not isinstance(table, Mapping):
        return table
    return [
        {**value, "name": name}
        if isinstance(value, Mapping)
        else (name, *(value if isinstance(value, list | tuple) else [value]))
        for name, value in table.items()
    ]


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
