"""A frame's figures under plain names, for a lesson to quote. docs/lesson-files.md lists them."""

from collections.abc import Iterator, Sequence

from bayesian_agent.modes.restaurant.model.inference import Model, Posterior
from bayesian_agent.modes.restaurant.model.town import WORDS
from bayesian_agent.modes.restaurant.report.findings import NO_CHOICE, odds, percent, verdict
from bayesian_agent.modes.restaurant.screen.frames import Setup, Snapshot
from bayesian_agent.modes.restaurant.screen.story import worth
from bayesian_agent.modes.restaurant.screen.terms import answered
from bayesian_agent.text import listed
from bayesian_agent.ui.show import fact_name

Facts = Iterator[tuple[str, str]]


def facts_of(setup: Setup, prior: Posterior, snapshots: Sequence[Snapshot]) -> dict[str, str]:
    """Side by side, each name begins with its walker's, as in `naive_temptation`."""
    model, facts = setup.model, {}
    for each in snapshots:
        lead = f"{each.who}_" * (len(snapshots) > 1)
        # A user's own names come first, so that none of them can replace one of ours.
        for name, text in (
            *_traits(model, prior, each.belief),
            *_walk(setup, each),
            *_explanations(model, each),
            *_intention(each),
        ):
            facts[lead + fact_name(name)] = text
    return facts | {"hypotheses": f"{model.prior.size:,}"}


def _walk(setup: Setup, snapshot: Snapshot) -> Facts:
    town = setup.model.town
    for place in town.uncertain:
        yield f"expects_{place}_open", percent(setup.expects_open(snapshot, place))
    yield "day", str(snapshot.walk)
    yield "step", str(snapshot.state.elapsed)
    yield "choices", str(snapshot.choices.total())
    yield "shut", listed(snapshot.closed) or "nothing"
    if snapshot.trail:
        yield "move", WORDS.get(snapshot.trail[-1][1], "nowhere")
        yield "predicted", percent(snapshot.predicted)
    if place := town.destination(snapshot.state) or "":
        yield "lunch", place


def _explanations(model: Model, snapshot: Snapshot) -> Facts:
    chances = model.explanations(snapshot.belief)
    yield "verdict", verdict(chances) if snapshot.choices else NO_CHOICE
    if snapshot.choices:
        yield from ((why, percent(chance)) for why, chance in chances.items())
        first, second, *_ = sorted(chances, key=chances.__getitem__, reverse=True)
        yield from [("favoured", first), ("runner_up", second)]
        yield "odds", odds(chances[first], chances[second])
    if snapshot.choices.total() > 1:
        for why, chance in model.explanations(snapshot.before).items():
            yield f"{why}_before", percent(chance)


def _intention(snapshot: Snapshot) -> Facts:
    if snapshot.intention:
        yield "plan", snapshot.intention.heading_for or "no lunch"
        for move, (utility, chance) in snapshot.intention.options.items():
            yield f"worth_{WORDS.get(move, 'wait')}", worth(utility)
            yield f"chance_{WORDS.get(move, 'wait')}", percent(chance)
        if snapshot.trail:
            yield "plan_before", snapshot.was_heading_for or "no lunch"


def _traits(model: Model, prior: Posterior, posterior: Posterior) -> Facts:
    for name, values in model.variables.items():
        now = posterior.marginals[name]
        yield f"likeliest_{name}", answered(model, name, values[now.argmax()])
        yield f"likeliest_{name}_chance", percent(now.max())
        claims = {
            "planner": {planner: [value == planner for value in values] for planner in values},
            "discount": {"impatient": [value != 0 for value in values]},
        }.get(name, {name: list(values)} if isinstance(values[0], bool) else {})
        for claim, holds in claims.items():
            yield claim, percent(now[holds].sum())
            yield f"{claim}_prior", percent(prior.marginals[name][holds].sum())
