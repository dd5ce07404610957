"""A frame's figures by name, for a lesson to quote. docs/lesson-files.md lists them."""

from bayesian_agent.modes.doors.screen.calibration import games_in, overall
from bayesian_agent.modes.doors.screen.frames import AgentState, DoorsFrame
from bayesian_agent.modes.doors.screen.looks import Setup, Shown, amount, mean, percent, rate, share
from bayesian_agent.modes.doors.screen.scoreboard import Entry, entries
from bayesian_agent.modes.doors.screen.what_if import beliefs_from
from bayesian_agent.modes.doors.settings import LEFT, RIGHT, SIDES
from bayesian_agent.ui.show import fact_name

_WHAT_IF = (10, 50, 90)


def facts_of(frame: DoorsFrame, setup: Setup) -> dict[str, str]:
    """A figure that does not exist yet, such as the door before one is opened, is left out."""
    settings, focus = setup.settings, setup.focus or 0
    facts = {
        "agent": setup.names[focus],
        "prize": SIDES[frame.prize],
        "signals": str(settings.signals),
        "p_correct": percent(settings.qualities[0]),
        "p_switch": percent(settings.p_switch),
        "prior_left": percent(settings.prior_left),
        "hints_heard": str(len(frame.said)),
        "lefts": str(frame.said.count(LEFT)),
        "rights": str(frame.said.count(RIGHT)),
    }
    if settings.hint_cost is not None:
        facts["hint_cost"] = f"{settings.hint_cost:g}"
    if frame.said:
        facts["hint"] = SIDES[frame.said[-1]]
    if rule := setup.bayesians.get(focus):
        said = frame.heard_by(frame.agents[focus])
        for prior in _WHAT_IF:
            belief = beliefs_from(prior / 100, rule, said, frame.first_sensor)[-1]
            facts[f"p_left_from_{prior}"] = share(belief, LEFT)

    players = {}
    if frame.grades:
        facts["games"] = f"{games_in(frame):,}"
        for name, grades in zip(setup.names, frame.grades, strict=True):
            if grades is not None:
                players[name] = dict(zip(("sure", "correct"), overall(grades), strict=True))
    else:
        for entry in entries(Shown(setup, frame, truth=False, by_hand=False)):
            players[entry.name] = _of_agent(entry.agent) | _of_score(entry)
    for name, own in players.items():
        facts |= {fact_name(name, key): value for key, value in own.items()}
    return facts | players.get(setup.names[focus], {})


def _of_agent(agent: AgentState) -> dict[str, str]:
    facts = {}
    for side, name in enumerate(SIDES):
        if agent.belief:
            facts[f"p_{name}"] = share(agent.belief, side)
        if working := agent.working:
            likelihood = working.likelihood[side]
            facts[f"last_{name}"] = share(working.before, side)
            facts[f"before_{name}"] = share(working.predicted, side)
            facts[f"likelihood_{name}"] = share((likelihood, 1 - likelihood), 0)
    if agent.worth:
        worths = agent.worth._asdict().items()
        facts |= {f"worth_{name}": mean(worth) for name, worth in worths if worth is not None}
    if result := agent.result:
        facts |= {"door": SIDES[result.door], "bought": str(result.hints)}
        facts["earned"] = amount(result.reward)
    return facts


def _of_score(entry: Entry) -> dict[str, str]:
    score, exact = entry.score, entry.exact
    facts = {"games": str(score.games), "won": str(score.successes), "total": amount(score.reward)}
    if score.games:
        facts["win_rate"] = rate(score.successes / score.games)
        facts["mean_reward"] = mean(score.reward / score.games)
        facts["mean_hints"] = f"{score.hints / score.games:.2f}"
    if exact.success_rate is not None:
        facts["exact_win_rate"] = rate(exact.success_rate)
        facts["exact_mean_reward"] = mean(exact.mean_reward)
        facts["exact_mean_hints"] = f"{exact.mean_hints:.2f}"
    return facts
