"""From text to terminal cells: display widths, and plain stand-ins for the drawing characters."""

import unicodedata
from functools import lru_cache

from rich.cells import get_character_cell_size

from bayesian_agent.text import printable

# One character for one, so that a layout is the same with and without Unicode.
_STAND_INS = {
    "-": "─╌┄–—−▔",
    "|": "│║┃▏▕",
    ":": "┊┆╎░",
    "+": "┌┐└┘├┤┬┴┼╭╮╰╯╔╗╚╝┏┓┗┛✚▒",
    "=": "━═▄▅▬≡",
    "#": "█▉▊▋▌▐▇▆▓■▪▮",
    "_": "▁▂",
    ".": "·∙…⋯▃▎▍",
    "o": "●•°",
    "O": "○◯◉◎",
    "^": "▲△▴↑",
    "v": "▼▽▾↓",
    "<": "←◂◀◄‹≤",
    ">": "→▸▶►›≥⇒",
    "*": "★☆✦◆◇♦☀",
    "x": "×✗✘✕†",
    "y": "✓✔",
    "~": "≈∝±",
    "/": "÷╱",
    "'": "‘’′",
    '"': "“”▀",
    "0": "□",
    "2": "²",
    "a": "α",
    "b": "β",
    "e": "ε",
    "m": "μ",
    "s": "σ",
}
_PLAIN = {fancy: plain for plain, fancies in _STAND_INS.items() for fancy in fancies}

BRAILLE = "".join(map(chr, range(0x2800, 0x2900)))  # indexed by pattern: one bit for each dot
_BRAILLE_ROWS = (0x09, 0x12, 0x24, 0xC0)  # the bits of each row of dots, from the top
_ONE_COLUMN = frozenset(map(chr, range(32, 127))).union(_PLAIN, BRAILLE)


@lru_cache(maxsize=4096)
def cells(text: str, unicode: bool = True) -> tuple[str, ...]:
    """One string a column. A wide character is followed by "", and an accent joins its letter."""
    if unicode and _ONE_COLUMN.issuperset(text):
        return tuple(text)
    if not unicode:
        text = text.replace(" ± ", "+/-").replace(" → ", "-> ")
    columns: list[str] = []
    for character in printable(text):
        width = get_character_cell_size(character)
        if width and unicode:
            columns += [character, ""][:width]
        elif width:
            columns += _plain(character) * width
        elif columns and unicode:
            columns[-1 if columns[-1] else -2] += character
    return tuple(columns)


def width_of(text: str) -> int:
    return len(cells(text))


def unbroken(text: str) -> str:
    """With spaces at which no line will be wrapped."""
    return text.replace(" ", "\N{NO-BREAK SPACE}")


def shortened(text: str, width: int) -> str:
    """The text if it fits, or else its start and an ellipsis."""
    columns = cells(text)
    if len(columns) <= width:
        return text
    if width < 1:
        return ""
    halves_a_character = columns[width - 1] == ""
    return "".join(columns[: width - 1 - halves_a_character]) + "…"


def _plain(character: str) -> str:
    if character in BRAILLE:
        return _plain_dots(BRAILLE.index(character))
    unaccented = unicodedata.normalize("NFKD", character)[0]
    return _PLAIN.get(character, unaccented if unaccented.isascii() else "?")


def _plain_dots(pattern: int) -> str:
    """A character whose ink is at the height of the dots."""
    rows = [row for row, bits in enumerate(_BRAILLE_ROWS) if pattern & bits]
    if len(rows) > 2:
        return "#" if pattern.bit_count() > 5 else "|"
    return "'-._"[sum(rows) // len(rows)] if rows else " "
