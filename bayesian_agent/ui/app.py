"""The screen without a terminal: keys and time go in, and pictures come out."""

import traceback
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from time import perf_counter

from bayesian_agent.errors import UserError
from bayesian_agent.ui import keys
from bayesian_agent.ui.canvas import Canvas
from bayesian_agent.ui.margins import bottom_line, top_line
from bayesian_agent.ui.show import LEAST_HEIGHT, LEAST_WIDTH
from bayesian_agent.ui.stage import Notice, Stage
from bayesian_agent.ui.widgets import paragraph

_PATIENCE = 0.1  # seconds spent on waiting keys, after which repeats of one are dropped
_NOTICE_SECONDS = 4


class App:
    """With `forgiving`, a fault in a mode is reported and the lesson goes on. Tests do without."""

    def __init__(self, stage: Stage, forgiving: bool = False) -> None:
        self.stage = stage
        self._forgiving = forgiving
        self._has_room = True
        self._notice_age = 0.0

    def press(self, *names: str) -> None:
        """Handle the keys that were waiting, in order."""
        stage, deadline = self.stage, perf_counter() + _PATIENCE
        for name, previous in zip(names, (None, *names), strict=False):
            is_typing = stage.panel is not None and name != "enter"
            is_backlog = name == previous and perf_counter() > deadline and not is_typing
            if stage.closed or is_backlog:
                continue
            stage.notice, self._notice_age = None, 0
            with self._explained():
                if not self._has_room:  # nothing may change unseen
                    stage.closed = name == "q"
                elif stage.panel:
                    stage.panel.press(name)
                else:
                    keys.press(stage, name)
                    stage.player.work()

    def let_pass(self, seconds: float) -> None:
        stage = self.stage
        if self._is_watched():
            self._notice_age += seconds
            if stage.notice and not stage.notice.is_error and self._notice_age > _NOTICE_SECONDS:
                stage.notice = None
            with self._explained():
                stage.player.let_pass(seconds)
                stage.player.work()

    def wait(self) -> float | None:
        """Seconds until the picture changes by itself, or None if it will not."""
        return self.stage.player.wait() if self._is_watched() else None

    def draw(self, canvas: Canvas) -> None:
        stage, player = self.stage, self.stage.player
        self._has_room = canvas.width >= LEAST_WIDTH and canvas.height >= LEAST_HEIGHT + 2
        if not self._has_room:
            paragraph(canvas, *_plea_for_room(canvas))
            return
        body = canvas.region(0, 1, height=canvas.height - 2)
        with self._explained():
            player.show.view(player.frame.state, body, stage.truth, player.by_hand)
        if stage.panel:
            body.fade()
            stage.panel.draw(body)
        top_line(canvas, stage)
        bottom_line(canvas, stage)

    def _is_watched(self) -> bool:
        return self._has_room and not self.stage.panel

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except UserError as error:
            self.stage.notice = Notice(str(error), is_error=True)
        except Exception as error:
            if not self._forgiving:
                raise
            traceback.print_exc()
            self.stage.player.go_to(self.stage.player.at)
            self.stage.notice = Notice(
                f"This is a fault in the program: {error!r}. You can carry on with another step, "
                "seed or mode. The details are printed when you quit.",
                is_error=True,
            )


def _plea_for_room(canvas: Canvas) -> Sequence[tuple[str, str]]:
    return [
        (f"More room, please: {LEAST_WIDTH}x{LEAST_HEIGHT + 2} is needed. ", "bold"),
        (f"This window is {canvas.width}x{canvas.height}. Enlarge it or use a smaller font. ", ""),
        ("The run will wait; q quits.", ""),
    ]
