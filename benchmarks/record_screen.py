"""Record the real program, through a pseudo-terminal, as the animation that opens the README.

uv run python -m benchmarks.record_screen [FILE.gif]
"""

import sys
import time
from collections.abc import Iterator
from functools import cache
from pathlib import Path

import matplotlib
from PIL import Image, ImageColor, ImageDraw, ImageFont
from pyte.screens import Char

from tests.ui.terminal_driver import Driver, main

ROOT = Path(__file__).parents[1]
COLUMNS, ROWS = 110, 34
CELL_WIDTH, CELL_HEIGHT, MARGIN = 9, 18, 10
PAPER, INK = (16, 18, 24), (226, 228, 232)

# Keys to press, how many pictures to take after them, and the seconds between pictures.
SCRIPT = [
    (["home"], 1, 1.0),
    (["space"], 32, 0.125),
    (["+", "+", "+"], 15, 0.3),
    (["space", "t"], 1, 2.5),
    (["t", "c", "space"], 11, 0.45),
    (["space"], 1, 2.5),
]
Cells = list[list[Char]]


@cache
def font(bold: bool) -> ImageFont.FreeTypeFont:
    name = f"DejaVuSansMono{'-Bold' if bold else ''}.ttf"
    return ImageFont.truetype(Path(matplotlib.get_data_path(), "fonts", "ttf", name), 15)


@cache
def tile(cell: Char) -> Image.Image:
    ink, paper = INK if cell.fg == "default" else ImageColor.getrgb(f"#{cell.fg}"), PAPER
    if cell.italics:  # which is how the driver records dim
        ink = tuple((light + dark) // 2 for light, dark in zip(ink, paper, strict=True))
    if cell.reverse:
        ink, paper = paper, ink
    image = Image.new("RGB", (CELL_WIDTH, CELL_HEIGHT), paper)
    pen = ImageDraw.Draw(image)
    pen.text((0, 0), cell.data, ink, font(cell.bold))
    if cell.underscore:
        pen.line((0, CELL_HEIGHT - 2, CELL_WIDTH, CELL_HEIGHT - 2), ink)
    return image


def picture_of(cells: Cells) -> Image.Image:
    size = (COLUMNS * CELL_WIDTH + 2 * MARGIN, ROWS * CELL_HEIGHT + 2 * MARGIN)
    image = Image.new("RGB", size, PAPER)
    for y, row in enumerate(cells):
        for x, cell in enumerate(row):
            image.paste(tile(cell), (MARGIN + x * CELL_WIDTH, MARGIN + y * CELL_HEIGHT))
    return image


def watch() -> Iterator[Cells]:
    with Driver(main("--mode", "forage", "--seed", 7), COLUMNS, ROWS) as terminal:
        terminal.wait_for("seed")
        for keys, count, seconds in SCRIPT:
            terminal.press(*keys)
            for _ in range(count):
                due = time.monotonic() + seconds
                while terminal.read(0.005) or time.monotonic() < due:  # until between two frames
                    pass
                buffer = terminal.screen.buffer
                yield [[buffer[y][x] for x in range(COLUMNS)] for y in range(ROWS)]


def record(path: Path) -> None:
    pictures = [picture_of(cells) for cells in list(watch())]

    # With one palette for all, each picture is stored as its difference from the one before.
    samples = pictures[:: len(pictures) // 8]
    width, height = pictures[0].size
    sheet = Image.new("RGB", (width, height * len(samples)))
    for index, picture in enumerate(samples):
        sheet.paste(picture, (0, height * index))
    palette = sheet.quantize(47, Image.Quantize.MAXCOVERAGE)
    first, *rest = (each.quantize(palette=palette, dither=Image.Dither.NONE) for each in pictures)
    durations = [seconds * 1000 for _, count, seconds in SCRIPT for _ in range(count)]
    first.save(path, save_all=True, append_images=rest, duration=durations, loop=0, optimize=True)
    print(f"{path}: {len(pictures)} pictures, {path.stat().st_size / 1000:.0f} KB")


if __name__ == "__main__":
    record(Path(sys.argv[1]) if sys.argv[1:] else ROOT / "docs" / "screen.gif")
