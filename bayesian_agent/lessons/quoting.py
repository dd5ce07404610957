"""Putting a run's numbers into a lesson's text. `{name}` is looked up, and never evaluated."""

import re
from collections.abc import Mapping
from contextlib import suppress

from bayesian_agent.errors import UserError, match_name

_PLACEHOLDER = re.compile(r"\{\{|\}\}|\{([^{}]*)\}|[{}]")
_MOST_LISTED = 120


def filled(text: str, facts: Mapping[str, str]) -> str:
    def replacement(found: re.Match[str]) -> str:
        if found[0] in ("{{", "}}"):
            return found[0][0]
        if found[1] is None:
            raise UserError(f"a {found[0]} has no partner. Write {found[0] * 2} to show one.")
        with suppress(UserError):
            return facts[match_name(found[1], facts, "fact")]
        known = [f"{{{name}}} is {value}" for name, value in facts.items()][:_MOST_LISTED]
        raise UserError(f"unknown fact {found[0][:80]}. Here {'; '.join(known) or 'there is none'}")

    return _PLACEHOLDER.sub(replacement, text)
