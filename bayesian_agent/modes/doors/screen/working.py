"""The middle of the screen: one agent's reasoning, in this hint's numbers and in a sentence."""

from bayesian_agent.modes.doors.model.agents import agent_kind
from bayesian_agent.modes.doors.screen.frames import AgentState, Pair, Working
from bayesian_agent.modes.doors.screen.look import SIDE_COLOURS, Shown, amount, belief_bar, chance
from bayesian_agent.modes.doors.settings import LEFT, RIGHT, SIDES
from bayesian_agent.ui.canvas import Canvas
from bayesian_agent.ui.glyphs import shortened

WORKING_ROWS = 6

_ENDS = (48, 55)  # where the left and right columns of numbers end


def draw_working(canvas: Canvas, shown: Shown, focus: int) -> None:
    frame, name = shown.frame, shown.setup.names[focus]
    canvas.put(0, 0, shortened(name, 40), "bold")
    if shown.hides_beliefs:
        canvas.put(0, 2, "Its reasoning is hidden until you have voted.", "dim")
        return
    agent = frame.agents[focus]
    if frame.working or agent.votes:
        for side, end in enumerate(_ENDS):
            canvas.put_right(end, 0, SIDES[side], f"bold {SIDE_COLOURS[side]}")
    if frame.working:
        _draw_bayes(canvas, shown, frame.working)
        return
    kind = agent_kind(name)
    rule = kind.description if kind else "is your own, and sees only the hints"
    canvas.put(0, 1, f"It {rule}.")
    if agent.votes:
        canvas.put(0, 2, "Hints that it counts:")
        for count, end in zip(agent.votes, _ENDS, strict=True):
            canvas.put_right(end, 2, f"{count:.0f}", "bold")


def _draw_bayes(canvas: Canvas, shown: Shown, working: Working) -> None:
    frame = shown.frame
    before, predicted, likelihood = working.before, working.predicted, working.likelihood
    is_first = frame.phase != "predict" and (not frame.heard or frame.heard[-1].number == 1)

    def row(
        y: int, label: str, text: str, pair: Pair, is_now: bool, is_belief: bool = True
    ) -> None:
        style = "bold" if is_now else ""
        canvas.line(0, y, ("▸" if is_now else " ", style), (f"{label:9}", style), text)
        for side, end in enumerate(_ENDS):
            other = pair[1 - side] if is_belief else float(pair[side] != 1)
            canvas.put_right(end, y, chance(pair[side], other), style)
        if is_belief:
            belief_bar(canvas, _ENDS[1] + 2, y, canvas.width - _ENDS[1] - 2, pair)

    row(
        1,
        "prior",
        "a fair coin" if is_first else "after the last hint",
        before,
        frame.phase == "hide",
    )
    if frame.phase == "hide":
        return
    if is_first or not working.p_switch:
        reason = "no time has passed" if is_first else "it believes the prize stays put"
    else:
        left, right = chance(*before), chance(*before[::-1])
        reason = f"{left}×{1 - working.p_switch:.3g} + {right}×{working.p_switch:.3g}"
    row(2, "predict", reason, predicted, frame.phase == "predict")
    if frame.phase == "predict":
        return
    product = (predicted[LEFT] * likelihood[LEFT], predicted[RIGHT] * likelihood[RIGHT])
    row(3, "hint", f"× chance of hearing {SIDES[frame.heard[-1].said]}", likelihood, False, False)
    row(4, "", "= product", product, False, False)
    total = f"÷ their total, {chance(sum(product), sum(product) != 1)}"
    row(
        5,
        "update",
        total if sum(product) else "from the hint alone",
        working.after,
        frame.phase == "update",
    )


def caption(shown: Shown) -> str:
    """What just happened, and why."""
    frame, setup = shown.frame, shown.setup
    if frame.phase == "hide":
        return "A fair coin has hidden the prize."
    if frame.phase == "reveal":
        payoffs = setup.settings.payoffs[frame.prize]
        text = f"The prize was on the {SIDES[frame.prize]}."
        if frame.vote is not None:
            text += f" You earn {amount(payoffs[frame.vote])}."
            if frame.taken_back:
                return f"{text} This vote was taken back."
        elif setup.focus is not None and (door := frame.agents[setup.focus].door) is not None:
            text += f" {setup.names[setup.focus]} earns {amount(payoffs[door])}."
        return text + " Space starts the next game." * shown.by_hand
    if frame.phase == "pick":
        if setup.focus is None:
            return "Each agent names a door."
        return _why(frame.agents[setup.focus])
    working = None if shown.hides_beliefs or setup.focus is None else frame.working
    if frame.phase == "predict":
        if working and 0 < working.p_switch <= 0.5:
            return "The prize may have moved, so the belief slides back toward 50:50."
        return "Time passes, and the prize may move."
    hint = frame.heard[-1]
    says = f"Hint {hint.number} says {SIDES[hint.said]}"
    if shown.by_hand and hint.number == setup.settings.signals:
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


def _why(agent: AgentState) -> str:
    door = agent.door or LEFT
    opens = f"It opens the {SIDES[door]} door"
    if agent.explored:
        return f"{opens}: this time it explores, and a coin decides."
    if agent.tied:
        return f"{opens}: the doors tie, so a coin decides."
    if agent.scores is None:
        return f"{opens}."
    mine, other = agent.scores[door], agent.scores[1 - door]
    if agent.votes:
        return f"{opens}, by {mine:.0f} to {other:.0f}."
    return f"{opens}: it {agent.verb} {mine:+z.3f}, against {other:+z.3f}."
