"""Comparing two agents, condition by condition, and saying so.

Every comparison is read from the rows: from exact values where there are any, and otherwise from
the paired interval.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

from bayesian_agent.modes.doors.report.rows import ExperimentResult, setting
from bayesian_agent.study.statistics import margin_of_luck, runs_to_tell
from bayesian_agent.study.tables import Row
from bayesian_agent.text import listed, spelled

SUCCESS, REWARD = "success", "reward"
# LEVEL is for equal exact values, and SAME_SO_FAR for equal simulated ones.
AHEAD, BEHIND, LEVEL, SAME_SO_FAR, UNCLEAR = range(5)

_VERBS = {SUCCESS: "succeeds", REWARD: "earns"}
_DEGREES = {
    SUCCESS: ("more often", "less often", "exactly as often", "as often"),
    REWARD: ("more", "less", "exactly as much", "as much"),
}
EXACT = {SUCCESS: "exact_success_rate", REWARD: "exact_mean_reward"}
ROUNDING = 1e-12
_MOST_LISTED = 7


class Gap(NamedTuple):
    """One agent against another in one condition."""

    row: Row  # the first agent's
    verdict: int
    size: float = 0
    runs_needed: int | None = None


class Evidence:
    def __init__(self, result: ExperimentResult) -> None:
        self.result, self.varied, self.rows = result, result.varied, result.by_agent
        self.settings = [condition.settings for condition in result.conditions]

    def gaps(self, agent: str, other: str, score: str = SUCCESS) -> list[Gap]:
        """A gap for each condition, if both agents took part."""
        pairs = zip(self.rows.get(agent, ()), self.rows.get(other, ()), strict=False)
        return [_gap(first, second, score) for first, second in pairs]

    def verdicts(self, agent: str, other: str) -> set[int]:
        return {gap.verdict for gap in self.gaps(agent, other)}

    def compared(self, agent: str, other: str, score: str = SUCCESS) -> str:
        """As in: a earns more than b at signals=2 and 5, and exactly as much at signals=1."""
        gaps = self.gaps(agent, other, score)
        clauses: list[str] = []
        for verdict in (AHEAD, BEHIND, LEVEL, SAME_SO_FAR):
            if these := [gap for gap in gaps if gap.verdict == verdict]:
                differs = verdict in (AHEAD, BEHIND)
                whom = "" if clauses else f" {'than' if differs else 'as'} {other}"
                where = self.where([gap.row for gap in these])
                clause = f"{_DEGREES[score][verdict]}{whom}{where}"
                if differs:
                    most = max(abs(gap.size) for gap in these)
                    size = f"{most * 100:.3g} points" if score == SUCCESS else f"{most:.3g}"
                    clause += f" (by {'up to ' * (len(these) > 1)}{size})"
                clauses.append(clause + " (in these runs)" * (verdict == SAME_SO_FAR))
        text = f"{agent} {_VERBS[score]} {', and '.join(clauses)}." if clauses else ""
        if unclear := [gap for gap in gaps if gap.verdict == UNCLEAR]:
            where = self.where([gap.row for gap in unclear])
            text += f" There are too few runs to tell {agent} from {other}{where}"
            needed = max(gap.runs_needed or 0 for gap in unclear)
            text += f": if the gap is real, about {needed:,} would." if needed else "."
        return text.lstrip()

    def where(self, rows: Sequence[Row]) -> str:
        """The conditions that these rows of one agent are from."""
        total = len(self.settings)
        if not self.varied:
            return ""
        if len(rows) == total:
            return f" at every value of {listed(self.varied)} tried"
        if len(self.varied) > 1 or len(rows) > _MOST_LISTED:
            return f" in {len(rows):,} of {total:,} conditions"
        (name,) = self.varied
        return f" at {name}={listed([spelled(setting(row, name)) for row in rows])}"


def _gap(row: Row, other: Row, score: str) -> Gap:
    mine, theirs = row[EXACT[score]], other[EXACT[score]]
    if mine is not None and theirs is not None:
        is_level = abs(mine - theirs) <= ROUNDING * max(1, abs(mine))
        return Gap(row, LEVEL if is_level else AHEAD if mine > theirs else BEHIND, mine - theirs)
    size = row[f"{score}_difference"] - other[f"{score}_difference"]
    # Each is paired with the baseline. Their sum is wide enough for the two against each other.
    margin = sum(each[f"{score}_difference_ci"] or 0 for each in (row, other))
    if margin_of_luck(margin, row["runs"]) == math.inf:
        return Gap(row, UNCLEAR)
    if abs(size) > margin:
        return Gap(row, AHEAD if size > 0 else BEHIND, size)
    if not size:
        return Gap(row, SAME_SO_FAR)
    return Gap(row, UNCLEAR, size, runs_to_tell(size, margin, row["runs"]))
