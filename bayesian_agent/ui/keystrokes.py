"""From what a terminal sends to the names of keys, such as "a", "left" and "escape"."""

import re
from collections.abc import Iterable
from itertools import groupby

_CURSES_NAMES = {
    "left": ("KEY_LEFT", "KEY_B1"),  # some Windows terminals report arrows as keypad keys
    "right": ("KEY_RIGHT", "KEY_B3"),
    "up": ("KEY_UP", "KEY_A2"),
    "down": ("KEY_DOWN", "KEY_C2"),
    "home": ("KEY_HOME", "KEY_A1", "KEY_FIND"),
    "end": ("KEY_END", "KEY_C1", "KEY_SELECT"),
    "pageup": ("KEY_PPAGE", "KEY_A3"),
    "pagedown": ("KEY_NPAGE", "KEY_C3"),
    "enter": ("KEY_ENTER", "PADENTER"),
    "backspace": ("KEY_BACKSPACE",),
    "backtab": ("KEY_BTAB",),
    "+": ("PADPLUS",),
    "-": ("PADMINUS",),
    "*": ("PADSTAR",),
    "/": ("PADSLASH",),
}
# What terminals send when TERM does not describe them truly, so that curses passes it on raw.
_SEQUENCES = {
    "left": ("\x1b[D", "\x1bOD"),
    "right": ("\x1b[C", "\x1bOC"),
    "up": ("\x1b[A", "\x1bOA"),
    "down": ("\x1b[B", "\x1bOB"),
    "home": ("\x1b[H", "\x1bOH", "\x1b[1~", "\x1b[7~"),
    "end": ("\x1b[F", "\x1bOF", "\x1b[4~", "\x1b[8~"),
    "pageup": ("\x1b[5~",),
    "pagedown": ("\x1b[6~",),
    "backtab": ("\x1b[Z",),
    "escape": ("\x1b",),
    "enter": ("\n", "\r", "\x1bOM"),
    "tab": ("\t",),
    "backspace": ("\x7f", "\b"),
    "erase": ("\x15",),  # Ctrl-U
    "repaint": ("\f",),  # Ctrl-L
}
NAMED_KEYS = tuple(name for name in _SEQUENCES if name != "repaint")
# curses puts the numeric keypad in a mode where * is ESC O j, + is ESC O k, and so on.
KEYPAD = {f"\x1bO{chr(ord(key) + 64)}": key for key in "*+,-./0123456789"} | {"\x1bOX": "="}
_NAMES = KEYPAD | {
    sent: name for table in (_CURSES_NAMES, _SEQUENCES) for name in table for sent in table[name]
}
# An unknown sequence is dropped whole: F3 is ESC O R, and must not restart the run.
_STROKE = re.compile(r"\x1b\[\[?[0-?]*[ -/]*[@-~]|\x1bO[0-9]*[@-~]|.", re.DOTALL)


def key_names(received: Iterable[str]) -> list[str]:
    """Each item received is one character, or curses' name for a key that it recognised."""
    strokes: list[str] = []
    for are_characters, group in groupby(received, key=lambda item: len(item) == 1):
        items = list(group)
        strokes += _STROKE.findall("".join(items)) if are_characters else items
    return [
        _NAMES.get(stroke, stroke)
        for stroke in strokes
        if stroke in _NAMES or (len(stroke) == 1 and stroke.isprintable())
    ]
