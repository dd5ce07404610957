"""A lesson as the screen sees it: one slide for each press of Page Down."""

from dataclasses import dataclass

from bayesian_agent.ui.canvas import Canvas
from bayesian_agent.ui.figure import Figure
from bayesian_agent.ui.glyphs import width_of
from bayesian_agent.ui.playback import Playback
from bayesian_agent.ui.show import LEAST_WIDTH, Zoom
from bayesian_agent.ui.widgets import paragraph, wrapped

# A view needs all but two rows of the smallest screen, so there a slide's words take the place
# of the top and bottom lines. They never cover the view.
CAPTION_ROWS = 2
CARD_WIDTH, CARD_ROWS = 66, 16

_QUESTION, _ANSWER = "reverse", "reverse cyan"
_LONGEST_COUNT = " 99/99"


@dataclass(frozen=True)
class FrameView:
    """One frame of a run, and how it is viewed."""

    playback: Playback  # which has been there already, so that going there again is immediate
    at: int
    truth: bool = False
    zoom: Zoom | None = None
    by_hand: bool = False
    learner: bool = False  # whether the bars of the `o` key are shown


@dataclass(frozen=True)
class Card:
    """A screen of words alone."""

    title: str
    text: str

    def draw(self, canvas: Canvas) -> None:
        rows = len(wrapped(CARD_WIDTH, self.text)) + 3
        left, top = (canvas.width - CARD_WIDTH) // 2, (canvas.height - rows) // 2
        canvas.put(left, top, self.title, "bold cyan")
        canvas.put(left, top + 1, "─" * CARD_WIDTH, "cyan")
        paragraph(canvas.region(left, top + 3, CARD_WIDTH), self.text)


@dataclass(frozen=True)
class Slide:
    shows: FrameView | Figure | Card
    scene: int = 0  # counted from 1; a card has none
    question: str = ""
    answer: str = ""  # empty until it is revealed

    def draw_caption(self, canvas: Canvas, corner: list[str]) -> None:
        """The question and any answer. Where both do not fit, the answer replaces the question."""
        texts = [(self.question, _QUESTION)] + [(self.answer, _ANSWER)] * bool(self.answer)
        texts = texts[-(canvas.height // CAPTION_ROWS) :]
        for index, (text, style) in enumerate(texts):
            band = canvas.region(0, index * CAPTION_ROWS, height=CAPTION_ROWS)
            for y in range(CAPTION_ROWS):
                band.put(0, y, " " * band.width, style)
            inside = band.region(1, 0, band.width - 2)
            paragraph(inside, (text, f"bold {style}"))
        last_row = inside.text().split("\n")[-1]
        # The start of the corner's text gives way to the words.
        while corner and width_of(f"{last_row} {'  '.join(corner)}") > inside.width:
            corner = corner[1:]
        inside.put_right(inside.width, CAPTION_ROWS - 1, "  ".join(corner), style)


def fits_caption(text: str) -> bool:
    return len(wrapped(LEAST_WIDTH - 2, text, _LONGEST_COUNT)) <= CAPTION_ROWS


def fits_card(text: str) -> bool:
    return len(wrapped(CARD_WIDTH, text)) <= CARD_ROWS
