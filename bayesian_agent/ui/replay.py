"""Making the moves of a play again, with whatever keys and frames the screen has today."""

import math
from collections import deque
from typing import cast

from bayesian_agent.errors import UserError
from bayesian_agent.played import Answer, Played
from bayesian_agent.ui.show import Move, Question, TakenBack
from bayesian_agent.ui.timeline import Timeline

MOST_FRAMES = 100_000
_MOST_POINTING = 1000  # moves of a cursor, in search of one choice


def replay(timeline: Timeline, played: Played) -> int:
    """Run a new timeline to where the play stopped, and return that frame's number."""
    pending, pointing = deque(played.by_hand), 0
    while not timeline.over:
        if question := timeline.question:
            if not pending and question.moment >= played.stopped:
                break
            if not question.choices:
                timeline.moves[timeline.made] = question.onward
            elif pending and question.moment >= pending[0].moment:
                move = _move_for(pending[0], question)
                if question.moment > pending[0].moment or pointing > _MOST_POINTING:
                    break
                if move:
                    pending.popleft()
                elif question.onward in question.choices:
                    break
                pointing = 0 if move else pointing + 1
                timeline.moves[timeline.made] = move or question.onward
        if timeline.made == MOST_FRAMES:
            raise UserError(f"this play passes the limit of {MOST_FRAMES:,} frames")
        timeline.work_toward(timeline.made)
    if pending:
        (round_number, step), choice = pending[0].moment, pending[0].choice or ""
        cause = timeline.failure or "The play does not fit this game."
        raise UserError(
            f"'{choice[:40]}' cannot be played at round {round_number}, step {step}. {cause}"
        )
    _check_seen(played, timeline)
    return timeline.made - 1


def _check_seen(played: Played, timeline: Timeline) -> None:
    """Otherwise the screen and --observe would tell of two different games."""
    again = {answer.moment: answer.seen for answer in timeline.answers.values()}
    for answer in played.answers:
        for name, was in answer.seen.items():
            now = again.get(answer.moment, {}).get(name)
            # Normal draws are single precision, which processors may round differently.
            are_numbers = isinstance(was, int | float) and isinstance(now, float)
            if not (
                math.isclose(was, now or 0, rel_tol=1e-4, abs_tol=1e-3)
                if are_numbers
                else was == now
            ):
                raise UserError(
                    f"at round {answer.moment[0]}, step {answer.moment[1]}, the play has {name} "
                    f"{was!r:.40}, where its seed and settings give {now!r:.40}"
                )


def _move_for(answer: Answer, question: Question) -> Move | None:
    for move, choice in question.choices.items():
        if choice == answer.choice:
            return cast(Move, TakenBack(move)) if answer.taken_back else move
    return None
