"""Batch work: analyse observed walks, simulate walkers, or do one and then the other."""

from bayesian_agent.modes.restaurant import settings
from bayesian_agent.modes.restaurant.agents import AGENTS, with_walker
from bayesian_agent.modes.restaurant.conditions import check_whole, prepare
from bayesian_agent.modes.restaurant.presets import titles
from bayesian_agent.modes.restaurant.report.observed import report_inference
from bayesian_agent.modes.restaurant.report.recovery import report_recovery
from bayesian_agent.modes.restaurant.report.walks import report_walks
from bayesian_agent.request import Request
from bayesian_agent.study.result import Result
from bayesian_agent.study.tables import Table
from bayesian_agent.study.workers import Workers


def run(request: Request, workers: Workers) -> Result:
    study = prepare(request)
    if request.rows == "recovery":
        return report_recovery(study, workers)
    return report_walks(study, workers) if study.agents else report_inference(study, workers)


def listing(request: Request) -> list[Table]:
    study = prepare(request)
    first = study.conditions[0]
    if not study.agents:
        check_whole(first.entries)
    described = settings.described(
        with_walker(first.entries), "walker" if study.agents else "prior"
    )
    scenarios = [*titles().items(), ("all", "The first ten"), ("FILE.toml", "A town of your own")]
    return [
        Table("Agents", ["name", "description"], list(AGENTS.items())),
        Table("Scenarios", ["name", "description"], scenarios),
        Table(f"Settings of {first.name}", ["name", "value", "description"], described),
    ]
