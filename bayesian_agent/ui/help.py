"""The help: this mode's idea, and the keys that work now."""

from collections.abc import Sequence

from bayesian_agent.ui.canvas import Canvas
from bayesian_agent.ui.session import Session
from bayesian_agent.ui.widgets import dialog, paragraph, wrapped

_WIDTH = 80


class Help:
    def __init__(self, session: Session, keys: Sequence[tuple[str, str]]) -> None:
        self._session, self._keys = session, keys

    def press(self, key: str) -> None:
        self._session.panel = None
        self._session.closed = key == "q"

    def hints(self) -> list[tuple[str, str]]:
        return [("any key", "close the help"), ("q", "quit")]

    def draw(self, canvas: Canvas) -> None:
        idea = self._session.about.idea
        key_rows = (len(self._keys) + 1) // 2
        height = len(wrapped(_WIDTH - 4, idea)) + key_rows + 3
        inside = dialog(canvas, self._session.mode.capitalize(), _WIDTH, height)
        top = inside.height - key_rows
        paragraph(inside.region(0, 0, height=top - 1), idea)
        columns = inside.region(0, top).columns(2, gap=0)
        for index, (label, meaning) in enumerate(self._keys):
            column, y = divmod(index, key_rows)
            columns[column].put_right(9, y, label, "bold cyan")
            columns[column].put(11, y, meaning)
