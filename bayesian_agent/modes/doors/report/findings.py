"""What the results show, in words.

Every comparison is read from the rows: from exact values where there are any, and otherwise from
the paired interval. A moral is drawn only where the comparisons bear it out.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import NamedTuple

from bayesian_agent.modes.doors.report.rows import Chapter, setting
from bayesian_agent.study.tables import Row
from bayesian_agent.text import listed, spelled

SUCCESS, REWARD = "success", "reward"
AHEAD, BEHIND, LEVEL, UNCLEAR = range(4)

_VERBS = {SUCCESS: "succeeds", REWARD: "earns"}
_DEGREES = {
    SUCCESS: ("more often", "less often", "exactly as often", "about as often"),
    REWARD: ("more", "less", "exactly as much", "about as much"),
}
_EXACT = {SUCCESS: "exact_success_rate", REWARD: "exact_mean_reward"}
_ROUNDING = 1e-12
_MOST_LISTED = 7


class Gap(NamedTuple):
    """One agent against another in one condition."""

    row: Row  # the first agent's
    verdict: int
    size: float


class Evidence:
    def __init__(self, chapter: Chapter) -> None:
        self.chapter, self.study = chapter, chapter.study
        self.varied = self.study.varied
        count = len(self.study.agents)
        self.rows = {name: chapter.summary[at::count] for at, name in enumerate(self.study.agents)}

    def gaps(self, agent: str, other: str, score: str = SUCCESS) -> list[Gap]:
        """A gap for each condition, or none at all if the two cannot be compared in some."""
        if agent not in self.rows or other not in self.rows:
            return []
        pairs = zip(self.rows[agent], self.rows[other], strict=True)
        gaps = [_gap(first, second, score) for first, second in pairs]
        return list(filter(None, gaps)) if all(gaps) else []

    def verdicts(self, agent: str, other: str) -> set[int]:
        return {gap.verdict for gap in self.gaps(agent, other)}

    def compared(self, agent: str, other: str, score: str = SUCCESS) -> str:
        """As in: a earns more than b at signals=2 and 5, and exactly as much at signals=1."""
        gaps = self.gaps(agent, other, score)
        clauses: list[str] = []
        for verdict in (AHEAD, BEHIND, LEVEL, UNCLEAR):
            if these := [gap for gap in gaps if gap.verdict == verdict]:
                differs = verdict in (AHEAD, BEHIND)
                whom = "" if clauses else f" {'than' if differs else 'as'} {other}"
                clause = f"{_DEGREES[score][verdict]}{whom}{self.where(these)}"
                if differs:
                    most = max(abs(gap.size) for gap in these)
                    size = f"{most * 100:.3g} points" if score == SUCCESS else f"{most:.3g}"
                    clause += f" (by {'up to ' * (len(these) > 1)}{size})"
                clauses.append(clause)
        return f"{agent} {_VERBS[score]} {', and '.join(clauses)}." if clauses else ""

    def where(self, gaps: Sequence[Gap]) -> str:
        total = len(self.study.conditions)
        if not self.varied:
            return ""
        if len(gaps) == total:
            return f" at every value of {listed(self.varied)} tried"
        if len(self.varied) > 1 or len(gaps) > _MOST_LISTED:
            return f" in {len(gaps):,} of {total:,} conditions"
        (name,) = self.varied
        return f" at {name}={listed([spelled(setting(gap.row, name)) for gap in gaps])}"


def _gap(row: Row, other: Row, score: str) -> Gap | None:
    if row[_EXACT[score]] is not None and other[_EXACT[score]] is not None:
        size = row[_EXACT[score]] - other[_EXACT[score]]
        margin, otherwise = _ROUNDING * max(1, abs(row[_EXACT[score]])), LEVEL
    elif row["baseline"] in (row["agent"], other["agent"]) and row["runs"] > 1:
        size = row[f"{score}_difference"] - other[f"{score}_difference"]
        margin, otherwise = row[f"{score}_difference_ci"] + other[f"{score}_difference_ci"], UNCLEAR
    else:
        return None
    return Gap(row, AHEAD if size > margin else BEHIND if size < -margin else otherwise, size)


def _one_hint(evidence: Evidence) -> Iterator[str]:
    informed = [name for name in evidence.rows if name != "random"]
    alike = [name for name in informed if evidence.verdicts(name, "bayesian") == {LEVEL}]
    if len(alike) > 1 and all(settings.signals == 1 for settings in evidence.study.conditions):
        rate = evidence.rows["bayesian"][0]["exact_success_rate"]
        often = "equally often" if evidence.varied else f"{rate:.1%} of the time"
        yield f"One hint leaves nothing to weigh: {listed(alike)} all succeed {often}."
    else:
        yield evidence.compared("bayesian", "frequentist")


def _more_hints(evidence: Evidence) -> Iterator[str]:
    if evidence.verdicts("bayesian", "frequentist") == {LEVEL}:
        yield "Here Bayes is counting: it does not pull ahead as the hints add up."
    yield evidence.compared("bayesian", "frequentist")
    yield evidence.compared("bayesian", "no_update")


def _moving_prize(evidence: Evidence) -> Iterator[str]:
    if AHEAD in evidence.verdicts("bayesian", "frequentist"):
        yield "The right model beats counting."
    yield evidence.compared("bayesian", "frequentist")
    yield evidence.compared("bayesian_static", "frequentist")
    level = [g for g in evidence.gaps("bayesian", "bayesian_agnostic") if g.verdict == LEVEL]
    if level:
        yield (
            f"The right model does no better than bayesian_agnostic{evidence.where(level)}, "
            "and that agent heeds only the last hint."
        )


def _two_sensors(evidence: Evidence) -> Iterator[str]:
    if AHEAD in evidence.verdicts("bayesian", "frequentist"):
        yield "Knowing how good each sensor is helps."
    yield evidence.compared("bayesian", "frequentist")
    trusting = ("bayesian_high", "bayesian_low", "bayesian_average")
    if alike := [name for name in trusting if evidence.verdicts(name, "frequentist") == {LEVEL}]:
        yield f"Trusting all hints alike ({listed(alike)}) scores just what counting does."


def _hidden_order(evidence: Evidence) -> Iterator[str]:
    if evidence.verdicts("bayesian", "frequentist") == {LEVEL}:
        yield "Without being told which sensor is which, Bayes is back to counting."
    yield evidence.compared("bayesian", "frequentist")
    yield evidence.compared("bayesian_told", "bayesian")


def _stakes(evidence: Evidence) -> Iterator[str]:
    rows = evidence.rows.get("bayesian", [])
    sure = [
        Gap(row, LEVEL, 0)
        for row, settings in zip(rows, evidence.study.conditions, strict=False)
        if row["success_rate"] == 1 and settings.successes.all(axis=0).any()
    ]
    if sure:
        yield (
            f"Doubt about the prize is not doubt about the decision{evidence.where(sure)}: "
            "one door is never the worse, and bayesian is never wrong, however unsure it is."
        )
    rewards = evidence.gaps("bayesian", "frequentist", REWARD)
    successes = evidence.gaps("bayesian", "frequentist")
    yield evidence.compared("bayesian", "frequentist", REWARD)
    pairs = zip(rewards, successes, strict=True)
    if traded := [a for a, b in pairs if (a.verdict, b.verdict) == (AHEAD, BEHIND)]:
        yield (
            f"Yet it picks the better door less often{evidence.where(traded)}: "
            "it maximises reward, not being right."
        )


def _calibration(evidence: Evidence) -> Iterator[str]:
    if len(evidence.study.conditions) > 1 or evidence.chapter.is_scripted:
        yield evidence.compared("bayesian", "frequentist", REWARD)
        return
    claims = []
    for name in evidence.rows:
        bins = [row for row in evidence.chapter.reliability if row["agent"] == name]
        if known := [row for row in bins if row["exact_accuracy"] is not None]:
            worst = max(known, key=lambda row: abs(row["exact_confidence"] - row["exact_accuracy"]))
            said, right = worst["exact_confidence"], worst["exact_accuracy"]
            claims.append(
                f"{name} is right exactly as often as it says"
                if abs(said - right) < 1e-9
                else f"when {name} says {said:.1%} it is right {right:.1%} of the time"
            )
    if claims:
        yield f"Where each claim is furthest off: {'; '.join(claims)}."
    briers = {name: rows[0]["exact_brier"] for name, rows in evidence.rows.items()}
    if len(graded := {name: value for name, value in briers.items() if value is not None}) > 1:
        least = min(graded.values())
        best = [name for name, value in graded.items() if value < least + 1e-9]
        yield f"The lowest Brier score, {least:.4f}, goes to {listed(best)}."
    yield evidence.compared("bayesian", "frequentist", REWARD)


_READERS: Mapping[str, Callable[[Evidence], Iterator[str]]] = {
    "e01": _one_hint,
    "e02": _more_hints,
    "e03": _moving_prize,
    "e04": _two_sensors,
    "e05": _stakes,
    "safe-door": _stakes,
    "unknown-sensors": _hidden_order,
    "calibration": _calibration,
    "custom": _calibration,
}


def finding(chapter: Chapter) -> str:
    """A paragraph on this experiment, or nothing if its rows support no claim."""
    evidence, study = Evidence(chapter), chapter.study
    sentences = list(filter(None, _READERS[study.name](evidence)))
    # Agents that the user brought in, or all of them if the usual story could not be told.
    guests = [name for name in study.agents if not sentences or name not in study.experiment.agents]
    sentences += [
        evidence.compared(name, study.baseline, REWARD) for name in guests if name != study.baseline
    ]
    text = " ".join(filter(None, sentences))
    return text and f"{study.name}: {text}"
