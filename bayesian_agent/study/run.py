"""What can be done with a study: run it, or list what it could have been."""

from hashlib import sha256

from bayesian_agent.study.mode import S, Study
from bayesian_agent.study.result import Result, check_row_count
from bayesian_agent.study.tables import Table
from bayesian_agent.text import spelled

_LONGEST_VALUE = 40


def run(study: Study[S]) -> Result:
    mode, request = study.mode, study.request
    if request.grade:
        from bayesian_agent.study.grading.report import grade

        return grade(study)
    check_row_count(sum(mode.row_count(condition, request) for condition in study.conditions))
    report = mode.report(study)
    return Result(**vars(report), request=request, settings=study.settings, digests=digests(study))


def digests(study: Study[S]) -> dict[str, str]:
    """The SHA-256 of each student's file, whatever its line ends."""
    students = [each for each in study.conditions[0].agents.values() if not isinstance(each, str)]
    return {each.path: sha256(each.source.encode()).hexdigest() for each in students if each.source}


def listing(study: Study[S]) -> list[Table]:
    """The tables of --list."""
    mode, first = study.mode, study.conditions[0]
    settings, title = first.settings.described(), f"Settings in {first.preset.name}"
    if len(study.records) > 1 and all(name in study.settings for name, _, _ in settings):
        title = "Settings"
        settings = [(name, spelled(study.settings.get(name, v)), why) for name, v, why in settings]
    return [
        Table("Agents", ("agent", "what it does"), list(mode.agents.items())),
        Table(
            f"{mode.preset_kind.capitalize()}s",
            (mode.preset_kind, "what it is"),
            [(name, preset.about) for name, preset in mode.presets.items()],
        ),
        Table(
            title,
            ("setting", "value", "meaning"),
            [
                (name, value if len(value) <= _LONGEST_VALUE else f"{value[:30]}...", meaning)
                for name, value, meaning in settings
            ],
        ),
        *mode.listing(study),
    ]
