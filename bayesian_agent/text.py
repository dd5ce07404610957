"""Users' text: how names match, and how it is made safe to show."""

import unicodedata
from collections.abc import Sequence


def canonical(name: str) -> str:
    """The form in which names are compared: letter case is ignored, and `-` equals `_`."""
    return name.strip().casefold().replace("-", "_")


def printable(text: str) -> str:
    """Spell out control characters, so that a name cannot move the cursor or break a line."""
    if text.isprintable():
        return text
    return "".join(
        ascii(character)[1:-1] if unicodedata.category(character)[0] == "C" else character
        for character in text
    )


def spelled(value: object) -> str:
    """A setting's value as one would type it after `--set name=`."""
    if value is None or isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, float):
        return repr(value).removesuffix(".0")
    if isinstance(value, list | tuple):
        return ",".join(map(spelled, value))
    return str(value)


def listed(names: Sequence[str], joiner: str = "and") -> str:
    """`a, b and c`."""
    return f"{', '.join(names[:-1])} {joiner} {names[-1]}" if len(names) > 1 else "".join(names)


def counted(count: int, noun: str) -> str:
    """`1 run`, `2,000 runs`."""
    return f"{count:,} {noun}{'s' * (count != 1)}"
