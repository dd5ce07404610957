"""Putting a run's numbers into a lesson's text. `{name}` is looked up, and never evaluated."""

import re
from collections.abc import Mapping
from difflib import get_close_matches

from bayesian_agent.errors import UserError
from bayesian_agent.text import canonical

_PLACEHOLDER = re.compile(r"\{\{|\}\}|\{([^{}]*)\}|[{}]")


def filled(text: str, facts: Mapping[str, str]) -> str:
    values = {canonical(name): value for name, value in facts.items()}

    def replacement(found: re.Match[str]) -> str:
        if found[0] in ("{{", "}}"):
            return found[0][0]
        if found[1] is None:
            raise UserError(f"a {found[0]} has no partner. Write {found[0] * 2} to show one.")
        name = canonical(found[1])
        if name in values:
            return values[name]
        if name == "?" or not facts:
            known = "; ".join(f"{{{each}}} is {value}" for each, value in facts.items())
            raise UserError(f"here {known or 'there is no run to quote'}")
        nearest = get_close_matches(name[:80], values, n=1)
        advice = f"Did you mean {{{nearest[0]}}}? " if nearest else ""
        raise UserError(f"unknown fact {found[0][:80]}. {advice}Write {{?}} to list them all.")

    return _PLACEHOLDER.sub(replacement, text)
