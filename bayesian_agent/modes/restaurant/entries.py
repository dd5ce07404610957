"""A value that a user gave, with where they gave it, and the checks that all such values share."""

import reprlib
from collections.abc import Collection, Mapping
from typing import Any, NamedTuple, NoReturn

from bayesian_agent.errors import UserError, match_name
from bayesian_agent.text import canonical, spelled

LARGEST = 10**6  # of any number, so that no sum or product of them can overflow
_LONGEST_NAME = 60


class Entry(NamedTuple):
    value: Any
    where: str  # as in "town.toml: prior.alpha" or "--set alpha"

    def refuse(self, cause: str) -> NoReturn:
        raise UserError(f"{self.where}: {cause}")

    def expected(self, what: str) -> NoReturn:
        is_plain = isinstance(self.value, bool | float)
        self.refuse(f"expected {what}, not {(spelled if is_plain else reprlib.repr)(self.value)}")

    def number(self, low: float = -LARGEST) -> float:
        if type(self.value) not in (int, float) or not low <= self.value <= LARGEST:
            self.expected(f"a number from {low:,} to {LARGEST:,}")
        return float(self.value) + 0.0  # adding 0 turns -0.0 into 0.0

    def whole(self, low: int, high: int) -> int:
        if type(self.value) not in (int, float) or not low <= self.value <= high or self.value % 1:
            self.expected(f"a whole number from {low:,} to {high:,}")
        return int(self.value)

    def flag(self) -> bool:
        if not isinstance(self.value, bool):
            self.expected("true or false")
        return self.value

    def text(self) -> str:
        if not isinstance(self.value, str):
            self.expected("text in quotes")
        return self.value

    def name(self) -> str:
        if not 0 < len(self.text().strip()) <= _LONGEST_NAME:
            self.expected(f"a name of 1 to {_LONGEST_NAME} characters")
        return self.text().strip()

    def choice(self, known: Collection[str], what: str) -> str:
        return (
            self.value if self.text() in known else match_name(self.value, known, what, self.where)
        )

    def items(self) -> list["Entry"]:
        if not isinstance(self.value, list | tuple):
            self.expected("a list")
        numbered = enumerate(self.value, 1)
        return [Entry(item, f"{self.where}[{number}]") for number, item in numbered]

    def pair(self, example: str) -> list["Entry"]:
        if not isinstance(self.value, list | tuple) or len(self.value) != 2:
            self.expected(f"a pair, as in {example}")
        return self.items()

    def table(
        self, required: Collection[str] = (), optional: Collection[str] = (), what: str = "key"
    ) -> dict[str, "Entry"]:
        """The entries of a table, under the known spellings of their keys."""
        known = [*required, *optional]
        entries = {}
        for typed, entry in self.members():
            key = Entry(typed, self.where.removesuffix(": ")).choice(known, what)
            if key in entries:
                entry.refuse(f"'{key}' is given twice, in different spellings")
            entries[key] = entry
        for key in required:
            if key not in entries:
                raise UserError(f"{self.where.removesuffix(': ')}: {what} '{key}' is missing")
        return entries

    def members(self) -> list[tuple[str, "Entry"]]:
        """The entries of a table whose keys are the user's to choose."""
        if not isinstance(self.value, Mapping):
            self.expected("a table")
        prefix = self.where if self.where.endswith(": ") else f"{self.where}."
        return [(key, Entry(item, f"{prefix}{str(key)[:80]}")) for key, item in self.value.items()]

    def has(self, key: str) -> bool:
        """Whether this is a table with that key, however it is spelt."""
        return isinstance(self.value, Mapping) and key in map(canonical, map(str, self.value))


# A scenario before it is checked: each setting by its full name, such as "prior.Veg.now".
Entries = dict[str, Entry]
