"""The `o` key: what kind of learner are you? It is --observe, on the play so far."""

from dataclasses import replace

import numpy as np

from bayesian_agent.arrays import Floats
from bayesian_agent.errors import UserError
from bayesian_agent.observer import Verdict
from bayesian_agent.played import Answer, Played
from bayesian_agent.study.observing.report import reading
from bayesian_agent.study.play_files import choices_in
from bayesian_agent.text import counted
from bayesian_agent.ui.canvas import Canvas
from bayesian_agent.ui.show import About
from bayesian_agent.ui.widgets import bar, box

_NAME_ROOM, _WORD_ROOM, _LONGEST_BAR = 14, 50, 60


class Learner:
    """The belief about one player. Each choice is weighed once, however long the play."""

    def __init__(self, about: About) -> None:
        if about.study is None or about.study.mode.observing is None:
            raise UserError("This mode does not weigh your choices.")
        self._observing = about.study.mode.observing
        self._model = self._observing.model(about.study.conditions[0].settings)
        self._prior = self._model.hypotheses.prior
        self.height = len(self._prior.kinds) + 3
        self._weighed: tuple[Answer, ...] = ()
        self._log_likelihood: Floats = np.zeros(len(self._model.hypotheses.kind))

    def verdict(self, played: Played) -> Verdict:
        answers, known = played.answers, len(self._weighed)
        if answers[:known] != self._weighed:  # an undo
            self._log_likelihood, known = np.zeros_like(self._log_likelihood), 0
        if answers[known:]:
            choices = choices_in(played, self._observing.columns, "this play")
            pairs = zip(choices.counted, choices.lines, strict=True)
            new = replace(choices, counted=[by_hand and line > known for by_hand, line in pairs])
            if any(new.counted):
                self._log_likelihood += self._model.log_likelihoods([new])[0]
        self._weighed = answers
        return self._model.hypotheses.verdict(self._log_likelihood)

    def draw(self, canvas: Canvas, played: Played) -> None:
        """In the canvas's last rows."""
        verdict = self.verdict(played)
        made = sum(bool(answer.seen) for answer in played.by_hand)
        canvas = canvas.region(0, canvas.height - self.height, height=self.height)
        canvas.clear()
        title = f"What kind of learner are you? After {counted(made, 'choice')}"
        inside = box(canvas, title, "cyan")
        for y, (kind, about) in enumerate(self._model.hypotheses.kinds.items()):
            chance = verdict.kinds[kind]
            style = "bold" if made and chance == max(verdict.kinds.values()) else ""
            inside.put(1, y, kind, style)
            figure = f" {chance:4.0%}  "
            bars = bar(chance, min(inside.width - _NAME_ROOM - _WORD_ROOM, _LONGEST_BAR), "·")
            words = about if self._prior.kinds[kind] else "ruled out by the prior"
            inside.line(1 + _NAME_ROOM, y, (bars, "cyan"), (figure, style), words)
        words = reading(verdict) if made else "This is the prior. Each choice moves the bars."
        inside.put(1, inside.height - 1, words, "bold")
