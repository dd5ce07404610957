"""--record: work the screen without a terminal, and write what it shows to a file."""

import os
import re
import sys
from argparse import Namespace
from contextlib import redirect_stdout
from dataclasses import replace
from pathlib import Path

from bayesian_agent.api import open_show
from bayesian_agent.errors import UserError
from bayesian_agent.request import Request
from bayesian_agent.study.files import check_outputs, write_whole
from bayesian_agent.ui.recording import pixels, svg
from bayesian_agent.ui.recording.shots import Recorder, script
from bayesian_agent.ui.session import Session


def record(options: Namespace, request: Request, starts: dict[str, Request]) -> None:
    path = Path(os.path.expanduser(options.record))
    draw = {".png": pixels.png, ".svg": svg.svg}.get(path.suffix.lower())
    if not draw:
        raise UserError(f"--record {path}: end it in .png or .svg")
    size, steps = _size(options.size or "100x30"), script(options.keys or "end")
    requests = {mode: replace(start, seed=request.seed) for mode, start in starts.items()}
    with redirect_stdout(sys.stderr):
        session = Session(requests | {request.mode: request}, request.mode, open_show)
        check_outputs([path])
        recorder = Recorder(session, *size, unicode=not options.ascii)
        recorder.follow(steps)
        write_whole({path: draw(recorder.canvas())})


def _size(text: str) -> tuple[int, int]:
    match = re.fullmatch(r"\s*([0-9]{1,4})\s*[x×]\s*([0-9]{1,4})\s*", text.lower())
    if not match or not (80 <= int(match[1]) <= 240 and 24 <= int(match[2]) <= 80):
        raise UserError(f"--size {text}: expected columns x rows, from 80x24 to 240x80")
    return int(match[1]), int(match[2])
