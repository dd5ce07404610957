"""A figure that has yet to be drawn."""

from collections.abc import Callable, Sequence
from functools import partial
from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from matplotlib.figure import FigureBase

Drawing = Callable[["FigureBase"], None]  # it draws one figure on what it is handed


def drawn_by(module: str, *arguments: Any) -> Drawing:
    """That module's `draw(*arguments, figure)`. It is imported only if a figure is wanted, since
    matplotlib is slow to load."""
    return partial(_draw, module, arguments)


def _draw(module: str, arguments: Sequence[Any], figure: "FigureBase") -> None:
    import_module(module).draw(*arguments, figure)
