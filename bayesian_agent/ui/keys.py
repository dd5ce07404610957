"""The one table of keys. It decides what a key does, and fills the bottom line and the help."""

from collections.abc import Callable
from typing import Literal, NamedTuple, cast

from bayesian_agent.ui.help import Help
from bayesian_agent.ui.menus import PresetMenu, SettingsMenu
from bayesian_agent.ui.player import END
from bayesian_agent.ui.show import Move
from bayesian_agent.ui.stage import Notice, Stage


class Key(NamedTuple):
    names: tuple[str, ...]  # as the terminal reports them
    label: str  # as the user sees them
    hint: str  # for the bottom line; empty to leave it to the help
    help: str
    action: Callable[[Stage, str], None]  # given the name of the key that was pressed
    when: Literal["always", "watching", "by hand"] = "always"


def _pause(stage: Stage, _: str) -> None:
    stage.player.toggle_pause()


def _step(stage: Stage, key: str) -> None:
    stage.player.go_to(stage.player.at + (1 if key == "right" else -1))


def _jump(stage: Stage, key: str) -> None:
    stage.player.go_to(0 if key == "home" else END, stop_at_event=key == "n")


def _speed(stage: Stage, key: str) -> None:
    stage.player.change_speed(faster=key in "+=")


def _restart(stage: Stage, key: str) -> None:
    if key == "R":
        stage.new_seed()
    else:
        stage.change()


def _truth(stage: Stage, _: str) -> None:
    stage.truth = not stage.truth


def _move(stage: Stage, key: str) -> None:
    move = "stay" if key in (" ", "enter") else cast(Move, key)
    if refusal := stage.player.move(move):
        stage.notice = Notice(refusal)


def _switch(stage: Stage, key: str) -> None:
    turn = {"tab": 1, "backtab": -1}.get(key)
    index = (stage.modes.index(stage.mode) + turn) % len(stage.modes) if turn else int(key) - 1
    if index < len(stage.modes):
        stage.switch_to(stage.modes[index])


def _menu(stage: Stage, key: str) -> None:
    stage.panel = PresetMenu(stage) if key == "w" else SettingsMenu(stage)


def _help(stage: Stage, _: str) -> None:
    stage.panel = Help(stage, [(key.label, _filled(key.help, stage)) for key in active(stage)])


def _quit(stage: Stage, _: str) -> None:
    stage.closed = True


_MOVES = ("left", "right", "up", "down", " ", "enter")
_MODES = (*"123456789", "tab", "backtab")

# Most wanted first: a narrow bottom line shows the first few, and always the last two.
# fmt: off
KEYS = (
    Key(_MOVES, "arrows", "{arrows}", "make a move; space stays", _move, "by hand"),
    Key(("escape",), "esc", "hand back", "let the agent carry on",
        lambda stage, _: stage.player.hand_back(), "by hand"),
    Key(("backspace", "u"), "u", "undo", "take a move back",
        lambda stage, _: stage.player.undo(), "by hand"),
    Key((" ",), "space", "{pause}", "pause or play", _pause, "watching"),
    Key(("left", "right"), "←→", "step", "one step back or forward", _step, "watching"),
    Key(("+", "=", "-", "_"), "+-", "speed", "faster or slower", _speed),
    Key(("a",), "a", "agent", "the next agent, same seed", lambda stage, _: stage.next_agent()),
    Key(("c",), "c", "compare", "side by side, or back",
        lambda stage, _: stage.toggle_compare()),
    Key(("t",), "t", "truth", "show or hide the truth", _truth),
    Key(("m",), "m", "play it", "play it yourself", lambda stage, _: stage.take_over(), "watching"),
    Key(("w",), "w", "{preset}", "choose another {preset}", _menu),
    Key(("s",), "s", "settings", "change a setting", _menu),
    Key(("n",), "n", "next event", "on to the next event", _jump, "watching"),
    Key(("r",), "r", "restart", "restart, same seed", _restart),
    Key(("R",), "R", "new seed", "restart with a new seed", _restart),
    Key(("home", "end"), "home end", "", "the run's start or end", _jump, "watching"),
    Key(_MODES, "1 2 3 tab", "", "switch mode", _switch),
    Key(("?",), "?", "help", "this help", _help),
    Key(("q", "Q"), "q", "quit", "quit; print how to replay", _quit),
)
# fmt: on
_AFTER_THE_END = ("r", "R", "←→", "u", "esc")


def active(stage: Stage) -> list[Key]:
    now = "by hand" if stage.player.by_hand else "watching"
    return [key for key in KEYS if key.when in ("always", now)]


def press(stage: Stage, name: str) -> None:
    for key in active(stage):
        if name in key.names:
            return key.action(stage, name)


def hints(stage: Stage) -> list[tuple[str, str]]:
    """Each key's label and hint, most wanted first. A Show words its own arrows."""
    keys = [key for key in active(stage) if key.hint]
    if stage.player.ended:
        by_label = {key.label: key for key in keys}
        keys = [by_label[label] for label in _AFTER_THE_END if label in by_label] + keys[-2:]
    return [("" if key.names == _MOVES else key.label, _filled(key.hint, stage)) for key in keys]


def _filled(text: str, stage: Stage) -> str:
    pause = "pause" if stage.player.playing else "play"
    return text.format(pause=pause, preset=stage.about.preset_kind, arrows=stage.about.arrows)
