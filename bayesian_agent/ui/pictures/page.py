"""A recording as one HTML file that fetches nothing. `page.html` is the player."""

import gzip
import json
from base64 import b64encode
from collections.abc import Sequence
from html import escape
from importlib.resources import files
from string import Template
from typing import Any

from bayesian_agent.text import printable
from bayesian_agent.ui.pictures import svg
from bayesian_agent.ui.pictures.look import HEIGHT
from bayesian_agent.ui.pictures.screenshot import Screenshot
from bayesian_agent.ui.slides import Card


def html(screenshots: Sequence[Screenshot], title: str) -> bytes:
    rows: dict[str, int] = {}  # each different row's SVG, and its number
    frames = []
    for screenshot in screenshots:
        canvas = screenshot.canvas
        if screenshot.slide:  # without the line of keys, which do nothing here
            canvas = canvas.region(0, 0, height=canvas.height - 1)
        numbers = [rows.setdefault(svg.row(canvas, y), len(rows)) for y in range(canvas.height)]
        frames.append({"rows": numbers, "seconds": screenshot.seconds} | _words(screenshot))
    data = {"svg": svg.opening(canvas), "rowHeight": HEIGHT, "rows": list(rows), "frames": frames}
    packed = b64encode(gzip.compress(json.dumps(data).encode(), 6, mtime=0)).decode()
    template = Template(files(__package__).joinpath("page.html").read_text("utf-8"))
    return template.substitute(title=escape(printable(title)), recording=packed).encode()


def _words(screenshot: Screenshot) -> dict[str, Any]:
    """A lesson's words are the page's own text, so that a phone can wrap them."""
    if not (slide := screenshot.slide):
        return {}
    if isinstance(slide.shows, Card):
        return {"card": True, "question": slide.shows.title, "answer": slide.shows.text}
    words = {"scene": slide.scene, "question": slide.question, "answer": slide.answer}
    return words | {"passing": screenshot.is_passing}
