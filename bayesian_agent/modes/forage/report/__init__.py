"""The forager in batch."""

from functools import partial

from bayesian_agent.modes.forage.report import findings, rows
from bayesian_agent.modes.forage.report.figures import figures_of
from bayesian_agent.modes.forage.report.measure import Measurements
from bayesian_agent.modes.forage.report.tables import tables
from bayesian_agent.modes.forage.settings import ForageSettings
from bayesian_agent.study.mode import Study
from bayesian_agent.study.result import Report
from bayesian_agent.study.tables import Row


def report(study: Study[ForageSettings]) -> Report:
    measurements, first = Measurements(study), study.conditions[0]
    measured = list(zip(study.conditions, measurements.results, strict=True))

    def by_condition(kind: str) -> list[list[Row]]:
        make = rows.KINDS[kind]
        return [
            [row for agent in each.agents for row in make(agent, each.settings, tallies)]
            for each, tallies in measured
        ]

    summaries = by_condition("summary")
    pairs = [list(rows.comparisons(each.agents, tallies)) for each, tallies in measured]
    summary = results = study.labelled(summaries)
    if study.request.rows != "summary":
        results = study.labelled(by_condition(study.request.rows))
    figure = findings.headline([each.settings for each in study.conditions], summary)
    swept = list(summary[0])[: len(first.swept)]
    if swept:
        sentences = list(findings.about_sweep(summary, swept, figure))
    else:
        sentences = [
            " ".join(findings.about_agents(summary, pairs[0], figure, first.agents)),
            " ".join(findings.about_the_oracle(summary, first.settings)),
        ]
    sentences += findings.about_absentees(first.agents, results, study.request.rows)
    leads = study.labelled(map(partial(findings.leads, figure), summaries, pairs))
    shown = results
    if study.request.rows == "summary":  # people get it best first; programs, as they asked
        shown = study.labelled(findings.ranked(each, figure) for each in summaries)
    return Report(
        results,
        partial(tables, measurements, shown, leads, figure),
        list(filter(None, sentences)),
        figures_of(measurements, summary, swept, figure),
        {"comparisons": study.labelled(pairs)},
    )
