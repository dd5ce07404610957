"""Drive a real program in a real pseudo-terminal, and read its screen through pyte.

with Driver(main("--mode", "doors")) as terminal:
    terminal.wait_for("seed")
    terminal.press("space", "right", "q")
    assert terminal.finish() == 0
"""

import os
import select
import signal
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import pyte
import pytest

if HAS_TERMINALS := sys.platform != "win32":
    import termios

ROOT = Path(__file__).parents[2]
PATIENCE = 60  # seconds before a wait is called a failure
KEYS = {
    "space": " ",
    "enter": "\r",
    "tab": "\t",
    "escape": "\x1b",
    "backspace": "\x7f",
    "up": "\x1bOA",
    "down": "\x1bOB",
    "right": "\x1bOC",
    "left": "\x1bOD",
    "home": "\x1bOH",
    "end": "\x1bOF",
    "ctrl-c": "\x03",
    "ctrl-z": "\x1a",
}
_UNSET = ("NO_COLOR", "LINES", "COLUMNS", "ESCDELAY")


def main(*arguments):
    return [sys.executable, str(ROOT / "main.py"), *map(str, arguments)]


class Screen(pyte.Screen):
    """pyte, with the parts of xterm that ncurses uses and it lacks. Dim is kept as italics."""

    last = " "

    def draw(self, data):
        self.last = data[-1]
        super().draw(data)

    def repeat(self, count=1, **_):
        self.draw(self.last * count)

    def scroll_up(self, count=1, **_):
        self._from_top_margin(self.delete_lines, count)

    def scroll_down(self, count=1, **_):
        self._from_top_margin(self.insert_lines, count)

    def _from_top_margin(self, change, count):
        x, y = self.cursor.x, self.cursor.y
        self.cursor.y = self.margins.top if self.margins else 0
        change(count)
        self.cursor.x, self.cursor.y = x, y

    def select_graphic_rendition(self, *codes, **_):
        if 38 not in codes:
            codes = [3 if code == 2 else code for code in codes]
        super().select_graphic_rendition(*codes)


class Stream(pyte.ByteStream):
    csi = pyte.ByteStream.csi | {"b": "repeat", "S": "scroll_up", "T": "scroll_down"}
    events = pyte.ByteStream.events | {"repeat", "scroll_up", "scroll_down"}


class Driver:
    """Keywords in capitals set environment variables, and None unsets one."""

    def __init__(self, command, width=80, height=24, cwd=ROOT, **variables):
        if not HAS_TERMINALS:
            pytest.skip("Windows has no pseudo-terminals")
        self.screen = Screen(width, height)
        self.output = b""
        self._stream = Stream(self.screen)
        self.master, self._slave = os.openpty()
        termios.tcsetwinsize(self.master, (height, width))
        self._modes_before = termios.tcgetattr(self._slave)
        environment = {
            **os.environ,
            **dict.fromkeys(_UNSET),
            "TERM": "xterm-256color",
            "LC_ALL": "en_US.UTF-8" if sys.platform == "darwin" else "C.UTF-8",
            **variables,
        }
        self.process = subprocess.Popen(
            command,
            cwd=cwd,
            env={name: value for name, value in environment.items() if value is not None},
            pass_fds=[self._slave],
            preexec_fn=self._log_in,
        )

    def _log_in(self):
        os.login_tty(self._slave)
        # Tests that run in the background or under nohup would pass on that these are ignored.
        for number in (signal.SIGINT, signal.SIGQUIT, signal.SIGHUP, signal.SIGTSTP):
            signal.signal(number, signal.SIG_DFL)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        if self.process.poll() is None:
            os.killpg(self.process.pid, signal.SIGKILL)
        self.process.wait()
        for descriptor in (self.master, self._slave):
            with suppress(OSError):
                os.close(descriptor)

    @property
    def lines(self):
        rows = (self.screen.buffer[y] for y in range(self.screen.lines))
        return ["".join(row[x].data for x in range(self.screen.columns)).rstrip() for row in rows]

    @property
    def text(self):
        return "\n".join(self.lines)

    @property
    def restored(self):
        """Whether the terminal echoes, shows its cursor and is on its usual screen again."""
        return (
            termios.tcgetattr(self._slave) == self._modes_before
            and not self.screen.cursor.hidden
            and self.output.rfind(b"\x1b[?1049h") <= self.output.rfind(b"\x1b[?1049l")
        )

    @property
    def farewell(self):
        """What was printed after the screen closed."""
        return self.output.rpartition(b"\x1b[?1049l")[2].decode().replace("\r", "")

    def press(self, *keys):
        """Keys by name; anything else is typed as it stands."""
        os.write(self.master, "".join(KEYS.get(key, key) for key in keys).encode())

    def resize(self, width, height):
        self.screen.resize(height, width)
        termios.tcsetwinsize(self.master, (height, width))

    def read(self, wait=0.02):
        """Take in what the program has written. Returns whether there was anything."""
        if not select.select([self.master], [], [], wait)[0]:
            return False
        data = os.read(self.master, 1 << 16)
        self.output += data
        self._stream.feed(data)
        return bool(data)  # on macOS the terminal is at end-of-file once the program has ended

    def wait_until(self, condition, what="the condition"):
        deadline = time.monotonic() + PATIENCE
        while not condition():
            was_over = self.process.poll() is not None
            if (not self.read() and was_over and not condition()) or time.monotonic() > deadline:
                raise AssertionError(f"Gave up waiting for {what}. The screen:\n{self.text}")

    def wait_for(self, *texts):
        self.wait_until(lambda: all(text in self.text for text in texts), repr(texts))

    def settled(self):
        """The whole of a paused screen. A busy machine may halt it half drawn, so look twice."""
        before, now = None, self._redrawn()
        while now != before:
            before, now = now, self._redrawn()
        return now

    def _redrawn(self):
        """The help opens and closes, which shows that every earlier key has been handled."""
        self.press("?")
        self.wait_for("close the help")
        self.press("x")
        self.wait_until(lambda: "close the help" not in self.text, "the help to close")
        while self.read(0.05):
            pass
        return self.text

    def finish(self):
        """Wait for the program to end, and return its exit code."""
        self.wait_until(lambda: self.process.poll() is not None, "the program to end")
        while self.read(0):
            pass
        return self.process.returncode
