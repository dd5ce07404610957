"""The live screen: the batch's runs 0, 1, 2 and so on, played one after another."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import get_args

from bayesian_agent.modes.doors.model.agents import agent_kinds
from bayesian_agent.modes.doors.model.game import Game
from bayesian_agent.modes.doors.report.measure import baseline_of, expect
from bayesian_agent.modes.doors.screen.frames import DoorsFrame, frames_of
from bayesian_agent.modes.doors.screen.look import Setup, Shown
from bayesian_agent.modes.doors.screen.view import draw
from bayesian_agent.modes.doors.settings import LETTERS, SIDES, DoorsSettings
from bayesian_agent.selectors import SelectorSettings
from bayesian_agent.study.mode import Study
from bayesian_agent.ui.canvas import Canvas
from bayesian_agent.ui.show import About, Frame, Move, Question, Show

# Exact values are left out where a key would have to wait for them.
_EXACT_BUDGET, _MOST_EXACT_SIGNALS = 2**14, 200
_IDEA = (
    "A prize is behind one of two doors, and noisy hints say which. A Bayesian keeps a probability "
    "for each door. Between hints it predicts, since the prize may have moved. On a hint it "
    "updates: multiply by how likely that hint would be, then divide by the total. It opens the "
    "door with the higher expected reward. Does that beat counting? Watch the scores approach "
    "their exact long-run values."
)


class DoorsShow(Show[DoorsFrame]):
    def __init__(self, study: Study[DoorsSettings]) -> None:
        [condition] = study.conditions
        settings, usual = condition.settings, condition.preset.agents
        # One agent is watched at work among the usual ones. Several stand side by side.
        is_comparison = len(study.request.agents) > 1
        agents = {**({} if is_comparison else {name: name for name in usual}), **condition.agents}
        watched = baseline_of(condition)
        focus = None if is_comparison else list(agents).index(watched)

        self.game, self.seed, self.runs = Game.of(settings, agents), condition.seed, condition.runs
        budget = _EXACT_BUDGET if settings.signals <= _MOST_EXACT_SIGNALS else 0
        exact = [expect(self.game, name, budget=budget)[settings.signals] for name in agents]
        self.setup = Setup(condition.preset.about, settings, list(agents), exact, focus)
        about = About.of(
            study,
            showing=list(agents) if is_comparison else [watched],
            agents=list(dict.fromkeys([*usual, *agent_kinds()])),
            idea=_IDEA,
            speed=1,
            arrows="←→ vote  space next game",
        )
        own_first = sorted(about.settings, key=lambda row: row[0] in SelectorSettings.model_fields)
        self.about = replace(about, settings=own_first)

    def frames(self, moves: Mapping[int, Move]) -> Iterator[Frame[DoorsFrame]]:
        made = 0

        def move() -> Move | None:
            return moves.get(made)

        for frame in frames_of(self.game, self.seed, self.runs, self.setup.focus or 0, move):
            is_reveal = frame.phase == "reveal"
            ending = self._ending() if is_reveal and frame.run == self.runs[-1] else ""
            yield Frame(frame, _label(frame, len(self.runs) > 1), is_reveal, ending)
            made += 1

    def view(self, state: DoorsFrame, canvas: Canvas, truth: bool, by_hand: bool) -> None:
        draw(canvas, Shown(self.setup, state, truth, by_hand))

    def awaits_move(self, state: DoorsFrame) -> bool:
        """For the vote, and again with the doors open, so that the class can take it in."""
        is_last = state.phase == "update" and state.heard[-1].number == self.game.settings.signals
        return is_last or state.phase == "reveal"

    def question(self, state: DoorsFrame) -> Question:
        """A step is the number of hints heard, and a choice is left, right or listen."""
        number = state.run - self.runs[0] + 1
        if state.phase in ("pick", "reveal"):
            return Question((number, self.game.settings.signals + 1))
        allowed = [move for move in get_args(Move) if not self.refusal(state, move)]
        choices = {move: move if move in SIDES else "listen" for move in allowed}
        return Question((number, state.heard[-1].number if state.heard else 0), choices)

    def seen(self, asked: Question, choice: str | None, after: DoorsFrame) -> dict[str, str]:
        if choice not in SIDES:
            return {}
        # A frame keeps only the latest hints.
        turns = replace(self.game, players={}).play(self.seed, range(after.run, after.run + 1))
        hints = (turn.observation for turn in turns)
        said = (hint.said[0] for hint in hints if 1 <= hint.number <= asked.moment[1])
        return {"heard": "".join(LETTERS[side] for side in said), "door": choice}

    def refusal(self, state: DoorsFrame, move: Move) -> str:
        if state.phase == "reveal":
            return "" if move == "stay" else "Space starts the next game."
        return "" if move in SIDES else "Vote with ← or →."

    def _ending(self) -> str:
        if len(self.runs) == 1:
            return f"Run {self.runs[0]} is over."
        return f"All {len(self.runs):,} runs are played."


def _label(frame: DoorsFrame, names_run: bool) -> str:
    step = {"hide": "start", "update": f"hint {frame.heard[-1].number if frame.heard else 0}"}
    return f"run {frame.run} " * names_run + step.get(frame.phase, frame.phase).ljust(8)
