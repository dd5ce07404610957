"""The modes. Each is a folder with `report.py` for batch work and `show.py` for the screen.

    report.run(request, workers) -> Result
    report.listing(request) -> list[Table]
    show.open_show(request) -> Show

They are imported only when used, so that no mode slows the start of another.
"""

from importlib import import_module
from types import ModuleType
from typing import NamedTuple


class Mode(NamedTuple):
    preset: str  # what it calls a named bundle of settings; this is also the option's name
    rows: tuple[str, ...]  # the kinds of row it offers besides the summary, each an option
    shortcuts: tuple[str, ...]  # the settings that have an option of their own


MODES = {
    "forage": Mode("world", ("per-run", "per-step", "beliefs"), ("runs", "steps", "belief")),
    "doors": Mode("experiment", ("per-run", "per-step", "reliability"), ("runs",)),
    "restaurant": Mode("scenario", ("per-run", "per-step", "recovery"), ("runs", "moves")),
}


def load(mode: str, part: str) -> ModuleType:
    return import_module(f"{__name__}.{mode}.{part}")
