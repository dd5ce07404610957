"""The screen that every mode shares. `show.py` says what a mode must give it.

A key goes from `terminal` through `app` to the table in `keys`, and changes the `session`. That
has a `player` for each mode, which moves along a `timeline` of frames. `app` has the mode draw the
current frame on a `canvas`, and `terminal` paints that.
"""

import os
from collections.abc import Mapping
from time import perf_counter

from bayesian_agent.errors import UserError
from bayesian_agent.request import Request
from bayesian_agent.ui.app import App
from bayesian_agent.ui.capture import captured_output
from bayesian_agent.ui.session import OpenShow, Session

_USE_BATCH = "Add --batch to print results instead."


def run_screen(
    requests: Mapping[str, Request], mode: str, open_show: OpenShow, ascii_only: bool
) -> tuple[Request, bool]:
    """Run until the user quits. Returns what was on screen, and whether it had moves by hand."""
    session = Session(requests, mode, open_show)  # first, so that bad input is reported in any case
    if not (os.isatty(0) and os.isatty(1)):
        raise UserError(f"the live screen needs a terminal, not a pipe or a file. {_USE_BATCH}")
    try:
        from bayesian_agent.ui.terminal import opened
    except ImportError:
        raise UserError(
            f"the live screen needs curses (on Windows, the windows-curses package). {_USE_BATCH}"
        ) from None

    app = App(session, forgiving=True)
    with captured_output(), opened(ascii_only) as terminal:
        then = perf_counter()
        while not session.closed:
            canvas = terminal.blank_canvas()
            app.draw(canvas)
            terminal.paint(canvas)
            wait = app.wait()
            keys = terminal.keys(wait)
            app.press(*keys)
            now = perf_counter()
            app.let_pass(0 if wait is None else now - then)  # time spent paused is not owed
            then = now
    return session.request, bool(session.player.timeline.moves)
