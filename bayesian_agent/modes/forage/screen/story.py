"""The answer to "why did it do that?", in words, from the reasons that the step recorded."""

from bayesian_agent.modes.forage.model.messages import Option
from bayesian_agent.modes.forage.screen.frames import YOU, Snapshot
from bayesian_agent.modes.forage.screen.looks import Look, signed
from bayesian_agent.selectors import selector_named
from bayesian_agent.text import counted
from bayesian_agent.ui.canvas import Span


def decision(
    snapshot: Snapshot, looks: list[Look], agent: str, grid: bool, digits: int
) -> list[Span]:
    reason = snapshot.reason
    if not snapshot.alive:
        return [(f"Starved at step {snapshot.tick}.", "bold")]
    if reason is None:
        if not snapshot.tick:
            return ["Nothing tasted yet: every food has the same prior."]
        return ["Your move." if snapshot.me.agent == YOU else "Now following this forager."]

    selector = selector_named(agent)
    verb = selector.verb if selector else "knows"

    def appraised(option: Option) -> list[Span]:
        words = f": {verb} {signed(option.score, digits)}"
        if grid:
            words += f", {counted(option.distance, 'step')} away"
        if option.worth != option.score:
            words += f", worth {signed(option.worth, digits)}"
        return [looks[option.kind].named, words + "."]

    chosen, others = reason.chosen, reason.others
    if reason.planned:
        if not chosen:
            return ["Knows of no food worth a walk, so it heads for ground not seen lately."]
        stops: list[Span] = []
        for option in (chosen, *others):
            stops += [", then " if stops else "Route: ", looks[option.kind].named]
            stops.append(f" {signed(option.worth, digits)}")
        return [*stops, ". Each is its mean plus hope, faded by the chance that it has spoiled."]
    if not chosen:
        if not others:
            return ["No food in sight, so it wanders."]
        if reason.own_rule:
            return [f"Its own rule passed up the {len(others)} in sight."]
        if len(others) == 1:
            return ["Passed up ", *appraised(others[0])]
        return [f"Passed up all {len(others)} in sight. The best was ", *appraised(others[0])]

    ate = snapshot.bite is not None and snapshot.bite.tick == snapshot.tick
    opening = "Went for " if ate else "Going for "
    if reason.explored or reason.own_rule:
        how = "at random" if reason.explored else "by its own rule"
        return [opening, looks[chosen.kind].named, f", picked {how} from {len(others) + 1}."]
    spans = [opening, *appraised(chosen)]
    if others:
        rival = others[0]
        another = "another " * (rival.kind == chosen.kind)
        spans += [
            f" Next best {another}",
            looks[rival.kind].named,
            f", {signed(rival.worth, digits)}.",
        ]
    if snapshot.decided_at < snapshot.tick:
        spans.append((f" (Decided at step {snapshot.decided_at}.)", "dim"))
    return spans


def last_meal(snapshot: Snapshot, looks: list[Look], digits: int) -> list[Span]:
    if not (bite := snapshot.bite):
        return [("No meal yet.", "dim")]
    before, after = (
        f"{signed(mean, digits)} ± {signed(sd, digits)[1:]}"
        for mean, sd in (bite.before, bite.after)
    )
    fresh = "bold" if bite.tick == snapshot.tick else ""
    return [
        ("Ate " if fresh else "Last meal ", fresh),
        looks[bite.kind].named,
        (f" {signed(bite.energy, digits)}: belief {before} → {after}", fresh),
        (" (sd)", "dim"),
    ]
