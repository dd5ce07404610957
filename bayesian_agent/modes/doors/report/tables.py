"""The tables for people. Each title says what its experiment holds fixed."""

from collections.abc import Iterator, Sequence

from bayesian_agent.modes.doors.plan import Study, why_unused
from bayesian_agent.modes.doors.report.rows import Chapter, setting
from bayesian_agent.study.tables import Row, Table, cell
from bayesian_agent.text import counted, spelled

_HELD = ("hints", "signals", "p_correct", "sensors", "p_switch", "other_reward", "safe_reward")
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


def tables(chapter: Chapter) -> Iterator[Table]:
    study, kind = chapter.study, chapter.request.rows
    title = f"{study.name}: {study.experiment.title} ({held(study)}; {runs_played(chapter)})"
    if kind == "per-run":
        yield _table(title, study, chapter.per_run, _RUN)
    elif kind == "per-step":
        story = _STORY if chapter.has_one_story else ()
        yield _table(title, study, chapter.per_step, [*_STEP, *story, *_SCORES])
    elif kind == "reliability":
        yield _table(title, study, chapter.reliability, _BINS)
    else:
        versus = [(f"reward - {study.baseline}", "reward_difference", 3)] * (len(study.agents) > 1)
        yield _table(title, study, chapter.summary, [*_SCORES, *versus])
        if graded := [row for row in chapter.summary if row.get("brier") is not None]:
            title = f"{study.name}: error of the stated probability (0 is perfect, 0.25 a coin)"
            yield _table(title, study, graded, _BRIER)
        if chapter.is_scripted:
            if believed := [row for row in chapter.story if row["p_left"] is not None]:
                title = f"{study.name}: the belief after each hint"
                yield _table(title, study, believed, [*_STEP, *_STORY])
        elif graded and not study.extra:
            title = f"{study.name}: what each agent said, and how often it was right"
            yield _table(title, study, chapter.reliability, _BINS)


def held(study: Study) -> str:
    """The settings that are fixed and matter, as one would type them."""
    first = study.conditions[0]
    return ", ".join(
        f"{name}={_short(getattr(first, name))}"
        for name in _HELD
        if name not in study.varied
        and getattr(first, name) is not None
        and not why_unused(name, study)
    )


def runs_played(chapter: Chapter) -> str:
    if chapter.request.run is not None:
        return f"run {chapter.request.run}"
    counts = sorted({settings.runs for settings in chapter.study.conditions})
    if len(counts) > 1:
        return f"{counts[0]:,} to {counts[-1]:,} runs"
    return counted(counts[0], "run")


def _table(title: str, study: Study, rows: Sequence[Row], shown: Columns) -> Table:
    varied, columns = study.varied, [*_AGENT, *shown]
    cells = [
        [_short(setting(row, name)) for name in varied]
        + [_cell(row, field, digits) for _, field, digits in columns]
        for row in rows
    ]
    return Table(title, [*varied, *(heading for heading, _, _ in columns)], cells)


def _cell(row: Row, field: str, digits: int | None) -> str:
    if field == "reward_difference" and row["agent"] == row["baseline"]:
        return ""
    return cell(row[field], digits, row.get(f"{field}_ci"))


def _short(value: object) -> str:
    text = spelled(value)
    return text if len(text) <= _LONGEST_VALUE else f"{text[: _LONGEST_VALUE - 3]}..."
