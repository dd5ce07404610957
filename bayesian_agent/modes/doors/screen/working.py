"""The middle of the screen: one agent's reasoning, in this hint's numbers and in a sentence."""

from bayesian_agent.modes.doors.model.agents import AGENTS
from bayesian_agent.modes.doors.screen.frames import Mind, Pair, Working
from bayesian_agent.modes.doors.screen.look import SIDE_COLOURS, Moment, amount, chance, tug
from bayesian_agent.modes.doors.settings import LEFT, RIGHT, SIDES
from bayesian_agent.ui.canvas import Canvas
from bayesian_agent.ui.glyphs import shortened

ROWS = 6

_ENDS = (48, 55)  # where the left and right columns of numbers end
_SCORED_BY = {"thompson": "its draw pays", "ucb": "mean plus hope is"}


def draw_working(canvas: Canvas, moment: Moment, focus: int) -> None:
    scene, name = moment.scene, moment.programme.agents[focus]
    canvas.put(0, 0, shortened(name, 40), "bold")
    if moment.hides_minds:
        canvas.put(0, 2, "Its reasoning is hidden until you have voted.", "dim")
        return
    mind = scene.minds[focus]
    if scene.working or mind.votes:
        for side, end in enumerate(_ENDS):
            canvas.put_right(end, 0, SIDES[side], f"bold {SIDE_COLOURS[side]}")
    if scene.working:
        _draw_bayes(canvas, moment, scene.working)
        return
    rule = AGENTS[name].description if name in AGENTS else "is your own, and sees only the hints"
    canvas.put(0, 1, f"It {rule}.")
    if mind.votes:
        canvas.put(0, 2, "Hints that it counts:")
        for count, end in zip(mind.votes, _ENDS, strict=True):
            canvas.put_right(end, 2, f"{count:.0f}", "bold")


def _draw_bayes(canvas: Canvas, moment: Moment, working: Working) -> None:
    scene = moment.scene
    before, predicted, likelihood = working.before, working.predicted, working.likelihood
    is_first = scene.phase != "predict" and (not scene.heard or scene.heard[-1].number == 1)

    def row(
        y: int, label: str, text: str, pair: Pair, is_now: bool, is_belief: bool = True
    ) -> None:
        style = "bold" if is_now else ""
        canvas.line(0, y, ("▸" if is_now else " ", style), (f"{label:9}", style), text)
        for side, end in enumerate(_ENDS):
            other = pair[1 - side] if is_belief else float(pair[side] != 1)
            canvas.put_right(end, y, chance(pair[side], other), style)
        if is_belief:
            tug(canvas, _ENDS[1] + 2, y, canvas.width - _ENDS[1] - 2, pair)

    row(
        1,
        "prior",
        "a fair coin" if is_first else "after the last hint",
        before,
        scene.phase == "hide",
    )
    if scene.phase == "hide":
        return
    if is_first or not working.p_switch:
        reason = "no time has passed" if is_first else "it believes the prize stays put"
    else:
        left, right = chance(*before), chance(*before[::-1])
        reason = f"{left}×{1 - working.p_switch:.3g} + {right}×{working.p_switch:.3g}"
    row(2, "predict", reason, predicted, scene.phase == "predict")
    if scene.phase == "predict":
        return
    product = (predicted[LEFT] * likelihood[LEFT], predicted[RIGHT] * likelihood[RIGHT])
    row(3, "hint", f"× chance of hearing {SIDES[scene.heard[-1].said]}", likelihood, False, False)
    row(4, "", "= product", product, False, False)
    total = f"÷ their total, {chance(sum(product), sum(product) != 1)}"
    row(
        5,
        "update",
        total if sum(product) else "from the hint alone",
        working.after,
        scene.phase == "update",
    )


def caption(moment: Moment) -> str:
    """What just happened, and why."""
    scene, programme = moment.scene, moment.programme
    if scene.phase == "hide":
        return "A fair coin has hidden the prize."
    if scene.phase == "reveal":
        payoffs = programme.settings.payoffs[scene.prize]
        text = f"The prize was on the {SIDES[scene.prize]}."
        if scene.vote is not None:
            text += f" You earn {amount(payoffs[scene.vote])}."
        elif (
            programme.focus is not None and (door := scene.minds[programme.focus].door) is not None
        ):
            text += f" {programme.agents[programme.focus]} earns {amount(payoffs[door])}."
        return text + " Space starts the next game." * moment.by_hand
    if scene.phase == "pick":
        if programme.focus is None:
            return "Each agent names a door."
        return _why(programme.agents[programme.focus], scene.minds[programme.focus])
    working = None if moment.hides_minds or programme.focus is None else scene.working
    if scene.phase == "predict":
        if working and 0 < working.p_switch <= 0.5:
            return "The prize may have moved, so the belief slides back toward 50:50."
        return "Time passes, and the prize may move."
    hint = scene.heard[-1]
    says = f"Hint {hint.number} says {SIDES[hint.said]}"
    if moment.by_hand and hint.number == programme.settings.signals:
        return f"{says}, and it is the last. Which door? Vote with ← or →."
    return f"{says}{_weight(working) if working else ''}."


def _weight(working: Working) -> str:
    if not any(a * b for a, b in zip(working.predicted, working.likelihood, strict=True)):
        return ". Its model calls that impossible, so it starts afresh"
    weaker, stronger = sorted(working.likelihood)
    side = SIDES[working.likelihood.index(stronger)]
    if weaker < 1e-300:
        return f", which can only happen if the prize is on the {side}"
    if stronger / weaker < 1 + 1e-9:
        return ", which is equally likely wherever the prize is"
    return f", which is {stronger / weaker:.3g} times as likely if the prize is on the {side}"


def _why(name: str, mind: Mind) -> str:
    door = mind.door or LEFT
    opens = f"It opens the {SIDES[door]} door"
    if mind.explored:
        return f"{opens}: this time it explores, and a coin decides."
    if mind.tied:
        return f"{opens}: the doors tie, so a coin decides."
    if mind.scores is None:
        return f"{opens}."
    mine, other = mind.scores[door], mind.scores[1 - door]
    if mind.votes:
        return f"{opens}, by {mine:.0f} to {other:.0f}."
    basis = _SCORED_BY.get(name, "the expected reward is")
    return f"{opens}: {basis} {mine:+z.3f}, against {other:+z.3f}."
