"""The screen that every mode shares. `show.py` says what a mode must give it.

A key goes from `terminal` through `app` to the table in `keys`, and changes the `session`. That
has a `playback` for each mode, which moves along a `timeline` of frames. `app` has the mode draw
the current frame on a `canvas`, and `terminal` paints that.
"""

import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from time import perf_counter

from bayesian_agent.errors import Stopped, UserError
from bayesian_agent.request import Request
from bayesian_agent.ui.app import App
from bayesian_agent.ui.capture import captured_output
from bayesian_agent.ui.interrupter import Interrupter
from bayesian_agent.ui.session import OpenShow, Session
from bayesian_agent.ui.slides import Slide


def run_screen(
    requests: Mapping[str, Request],
    mode: str,
    open_show: OpenShow,
    ascii_only: bool,
    slides: Sequence[Slide] = (),
) -> tuple[Request, list[Path]]:
    """Run until the user quits. Returns what was on screen, and the files that keep plays."""
    try:
        from bayesian_agent.ui.terminal import opened

        lacking = "" if os.isatty(0) and os.isatty(1) else "a terminal, not a pipe or a file"
    except ImportError:
        lacking = "curses (on Windows, the windows-curses package)"
    if lacking:
        Session(requests, mode, open_show)  # bad input is the first thing to report
        instead = "--record FILE.html to get a page" if slides else "--batch to print results"
        raise UserError(f"the live screen needs {lacking}. Add {instead} instead.")

    with captured_output(), opened(ascii_only) as terminal, Interrupter(terminal) as interrupter:
        session = Session(requests, mode, open_show)
        app, then = App(session, forgiving=True, slides=slides), perf_counter()
        try:
            while not (session.closed or interrupter.quit):
                interrupter.canvas = canvas = terminal.blank_canvas()
                app.draw(canvas)
                terminal.paint(canvas)
                wait = app.wait()
                app.press(*(interrupter.take_keys() or terminal.keys(wait)))
                now = perf_counter()
                app.let_pass(0 if wait is None else now - then)  # time spent paused is not owed
                then = now
        except Stopped:  # the window was closed, so no command can be printed
            session.rescue()
            raise
    while app.picture_saver.busy:
        app.picture_saver.finished(wait=True)
    return session.shown, session.play_saver.files
