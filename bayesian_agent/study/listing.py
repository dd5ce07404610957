"""The tables of --list: what a study could have been."""

from bayesian_agent.study.mode import S, Study
from bayesian_agent.study.tables import Table
from bayesian_agent.text import spelled

_LONGEST_VALUE = 40


def listing(study: Study[S]) -> list[Table]:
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
