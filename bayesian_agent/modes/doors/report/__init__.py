"""The batch: measure the chosen experiments, and report rows, tables, findings and figures."""

from bayesian_agent.modes.doors.presets import EXPERIMENTS
from bayesian_agent.modes.doors.report.findings import finding
from bayesian_agent.modes.doors.report.measure import measure
from bayesian_agent.modes.doors.report.rows import ExperimentResult
from bayesian_agent.modes.doors.report.tables import tables
from bayesian_agent.modes.doors.settings import DoorsSettings
from bayesian_agent.study.drawing import drawn_by
from bayesian_agent.study.mode import Study
from bayesian_agent.study.result import Report
from bayesian_agent.text import canonical


def report(study: Study[DoorsSettings]) -> Report:
    kind = study.request.rows
    calibrates = any(EXPERIMENTS[name].calibrates for name in study.records)
    conditions, measured = study.by_preset(study.conditions), study.by_preset(measure(study))
    results = [
        ExperimentResult(
            name,
            conditions[name],
            measured[name],
            study.request,
            calibrates or kind == "reliability",
        )
        for name in conditions
    ]
    extras = {"experiments": [{"experiment": name, **own} for name, own in study.records.items()]}
    if calibrates and kind == "summary":
        extras["reliability"] = [row for result in results for row in result.reliability]
    if results[-1].is_scripted and kind == "summary":
        extras["beliefs"] = results[-1].story
    return Report(
        rows=[row for result in results for row in getattr(result, canonical(kind))],
        tables=lambda: [table for result in results for table in tables(result)],
        findings=list(filter(None, map(finding, results))),
        figures={
            result.experiment.figure: drawn_by(f"{__package__}.figures", result)
            for result in results
        },
        extras=extras,
    )
