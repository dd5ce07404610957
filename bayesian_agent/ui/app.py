"""The screen without a terminal: keys and time go in, and pictures come out."""

import traceback
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from time import perf_counter

from bayesian_agent.errors import UserError
from bayesian_agent.ui import keys
from bayesian_agent.ui.canvas import Canvas
from bayesian_agent.ui.session import Notice, Session
from bayesian_agent.ui.show import LEAST_HEIGHT, LEAST_WIDTH
from bayesian_agent.ui.status_bars import bottom_line, top_line
from bayesian_agent.ui.widgets import paragraph

_PATIENCE = 0.1  # seconds spent on waiting keys, after which repeats of one are dropped
_NOTICE_SECONDS = 4


class App:
    """With `forgiving`, a fault in a mode is reported and the lesson goes on. Tests do without."""

    def __init__(self, session: Session, forgiving: bool = False) -> None:
        self.session = session
        self._forgiving = forgiving
        self._has_room = True
        self._notice_age = 0.0

    def press(self, *names: str) -> None:
        """Handle the keys that were waiting, in order."""
        session, deadline = self.session, perf_counter() + _PATIENCE
        for name, previous in zip(names, (None, *names), strict=False):
            is_typing = session.panel is not None and name != "enter"
            is_backlog = name == previous and perf_counter() > deadline and not is_typing
            if session.closed or is_backlog:
                continue
            session.notice, self._notice_age = None, 0
            with self._explained():
                if not self._has_room:  # nothing may change unseen
                    session.closed = name == "q"
                elif session.panel:
                    session.panel.press(name)
                else:
                    keys.press(session, name)
                    session.player.work()

    def let_pass(self, seconds: float) -> None:
        session = self.session
        if self._is_watched():
            self._notice_age += seconds
            if (
                session.notice
                and not session.notice.is_error
                and self._notice_age > _NOTICE_SECONDS
            ):
                session.notice = None
            with self._explained():
                session.player.let_pass(seconds)
                session.player.work()

    def wait(self) -> float | None:
        """Seconds until the picture changes by itself, or None if it will not."""
        return self.session.player.wait() if self._is_watched() else None

    def draw(self, canvas: Canvas) -> None:
        session, player = self.session, self.session.player
        self._has_room = canvas.width >= LEAST_WIDTH and canvas.height >= LEAST_HEIGHT + 2
        if not self._has_room:
            paragraph(canvas, *_plea_for_room(canvas))
            return
        body = canvas.region(0, 1, height=canvas.height - 2)
        with self._explained():
            if session.zoom:
                zoom = replace(session.zoom, truth=session.truth)
                player.show.close_up(player.frame.state, body, zoom)
            else:
                player.show.view(player.frame.state, body, session.truth, player.by_hand)
        if session.panel:
            body.fade()
            session.panel.draw(body)
        top_line(canvas, session)
        bottom_line(canvas, session)

    def _is_watched(self) -> bool:
        return self._has_room and not self.session.panel

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except UserError as error:
            self.session.notice = Notice(str(error), is_error=True)
        except Exception as error:
            if not self._forgiving:
                raise
            traceback.print_exc()
            self.session.player.go_to(self.session.player.at)
            self.session.notice = Notice(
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
