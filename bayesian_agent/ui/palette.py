"""Which of a terminal's colours stands for each of ours."""

from typing import NamedTuple

OWN = -1  # the terminal's own text colour, which suits its background


class Shades(NamedTuple):
    of_256: int  # light enough for a projector on black, and dark enough to show on white
    of_8: int


PALETTE = {
    "red": Shades(203, 1),
    "green": Shades(34, 2),
    "yellow": Shades(136, 3),
    "blue": Shades(69, 4),
    "magenta": Shades(201, 5),
    "cyan": Shades(37, 6),
    "white": Shades(OWN, OWN),  # true white would vanish on a light background
    "orange": Shades(202, 3),
    "purple": Shades(135, 5),
    "pink": Shades(205, 5),
    "brown": Shades(137, 3),
    "grey": Shades(245, OWN),
}
