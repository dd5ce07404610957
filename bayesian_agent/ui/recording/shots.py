"""Working the screen with no terminal: pressing keys, and taking a canvas at each frame."""

import re
from typing import NamedTuple

from bayesian_agent.errors import UserError, match_name
from bayesian_agent.ui.app import App
from bayesian_agent.ui.canvas import Canvas
from bayesian_agent.ui.keystrokes import NAMED_KEYS
from bayesian_agent.ui.session import Session

MOST_FRAMES = 10_000  # how far a run is followed, since some never end

_MOST_PRESSES = 1000
_WORD = re.compile(r"@(?P<frame>[0-9]{1,9})|(?:(?P<count>[0-9]{1,9})\*)?(?P<key>.+)")


class Shot(NamedTuple):
    canvas: Canvas
    seconds: float  # how long it stays


def script(text: str) -> list[str | int]:
    """Keys and frame numbers, from words such as `c @40 z 3*down`."""
    steps: list[str | int] = []
    for word in filter(None, map(_WORD.fullmatch, text.split())):
        if word["frame"]:
            if int(word["frame"]) > MOST_FRAMES:
                raise UserError(f"--keys {word[0]}: the limit is frame {MOST_FRAMES:,}")
            steps.append(int(word["frame"]))
            continue
        key, count = word["key"], int(word["count"] or 1)
        if len(key) > 1:
            key = match_name(key, ("space", *NAMED_KEYS), "key", "--keys")
        if len(steps) + count > _MOST_PRESSES:
            raise UserError(f"--keys: the limit is {_MOST_PRESSES:,} presses")
        steps += [" " if key == "space" else key] * count
    return steps


class Recorder:
    """The run starts paused at its first frame."""

    def __init__(self, session: Session, width: int, height: int, unicode: bool = True) -> None:
        self.session, self._app = session, App(session)
        self._size, self._unicode = (width, height), unicode
        session.player.go_to(0)

    def follow(self, steps: list[str | int]) -> None:
        for step in steps:
            if isinstance(step, int):
                self.session.player.go_to(step)
            else:
                self._app.press(step)
            self._arrive()

    def canvas(self) -> Canvas:
        canvas = Canvas(*self._size, unicode=self._unicode)
        self._app.draw(canvas)
        return canvas

    def _arrive(self) -> None:
        player = self.session.player
        player.goal = min(player.goal, MOST_FRAMES)
        while player.seeking:
            player.work()
