"""The tables for people. Each title says what its experiment holds fixed."""

from collections.abc import Iterator, Sequence

from bayesian_agent.modes.doors.report.rows import ExperimentResult, setting
from bayesian_agent.study.tables import Row, Table, column
from bayesian_agent.text import counted, cut, spelled

_HELD = (
    *("hints", "signals", "p_correct", "sensors", "p_switch", "prior_left"),
    *("other_reward", "safe_reward", "hint_cost"),
)
_UNREMARKABLE = {"p_switch": 0, "other_reward": -1, "prior_left": 0.5}
_LONGEST_VALUE = 40

# Each column's heading, the field it shows, and its digits.
Columns = Sequence[tuple[str, str, int | None]]

_AGENT: Columns = [("agent", "agent", None)]
_SCORES: Columns = [
    ("success", "success_rate", 3),
    ("exact", "exact_success_rate", 3),
    ("reward", "mean_reward", 3),
    ("exact", "exact_mean_reward", 3),
]
_HINTS: Columns = [("hints", "mean_hints", 2), ("exact", "exact_mean_hints", 2)]
_BRIER: Columns = [("Brier score", "brier", 4), ("exact", "exact_brier", 4)]
_BINS: Columns = [
    ("bin", "bin", 1),
    ("runs", "count", None),
    ("said", "confidence", 3),
    ("was right", "accuracy", 3),
    ("exact", "exact_accuracy", 3),
]
_STORY: Columns = [("hint", "hint", None), ("P(left)", "p_left", 4)]
_STEP: Columns = [("step", "step", None)]
_RUN: Columns = [
    *((name, name, None) for name in ("run", "heard")),
    ("P(left)", "p_left", 4),
    *((name, name, None) for name in ("door", "prize", "success", "reward")),
]


def tables(result: ExperimentResult) -> Iterator[Table]:
    kind = result.request.rows
    title = f"{result.name}: {result.experiment.about} ({held(result)}; {runs_played(result)})"
    if kind == "per-run":
        yield _table(title, result, result.per_run, _RUN)
    elif kind == "per-step":
        story = _STORY if result.has_one_story else ()
        yield _table(title, result, result.per_step, [*_STEP, *story, *_SCORES])
    elif kind == "reliability":
        yield _table(title, result, result.reliability, _BINS)
    else:
        versus = [(f"vs {result.baseline}", "reward_difference", 3)] * (len(result.agents) > 1)
        # The reward takes the shorter form of its interval, so that a row fits 100 columns.
        rows = [row | {"mean_reward_low": None} for row in result.summary]
        yield _table(title, result, rows, [*_SCORES, *versus])
        if result.pays:
            yield _table(f"{result.name}: hints bought in a game", result, rows, _HINTS)
        if graded := [row for row in result.summary if row.get("brier") is not None]:
            title = f"{result.name}: error of the stated probability (0 is perfect, 0.25 a coin)"
            yield _table(title, result, graded, _BRIER)
        if result.is_scripted:
            if believed := [row for row in result.story if row["p_left"] is not None]:
                title = f"{result.name}: the belief after each hint"
                yield _table(title, result, believed, [*_STEP, *_STORY])
        elif graded and not result.conditions[0].swept:
            title = f"{result.name}: what each agent said, and how often it was right"
            yield _table(title, result, result.reliability, _BINS)


def held(result: ExperimentResult) -> str:
    """The settings that are fixed and say something, as one would type them."""
    settings = [condition.settings for condition in result.conditions]
    return ", ".join(
        f"{name}={_short(value)}"
        for name in _HELD
        if name not in result.varied
        and (value := getattr(settings[0], name)) not in (None, _UNREMARKABLE.get(name))
        and not all(name in each.overruled for each in settings)
    )


def runs_played(result: ExperimentResult) -> str:
    if result.request.run is not None:
        return f"run {result.request.run}"
    counts = sorted({len(condition.runs) for condition in result.conditions})
    if len(counts) > 1:
        return f"{counts[0]:,} to {counts[-1]:,} runs"
    return counted(counts[0], "run")


def _table(title: str, result: ExperimentResult, rows: Sequence[Row], shown: Columns) -> Table:
    columns = [[_short(setting(row, name)) for row in rows] for name in result.varied]
    columns += [column(rows, field, digits) for _, field, digits in [*_AGENT, *shown]]
    if shown[-1][1] == "reward_difference":
        is_other = [row["agent"] != row["baseline"] for row in rows]
        columns[-1] = [text * keep for text, keep in zip(columns[-1], is_other, strict=True)]
    header = [*result.varied, *(heading for heading, _, _ in [*_AGENT, *shown])]
    return Table(title, header, list(zip(*columns, strict=True)))


def _short(value: object) -> str:
    return cut(spelled(value), _LONGEST_VALUE, "...")
