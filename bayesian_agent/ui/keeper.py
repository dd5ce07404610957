"""Keeping plays. Each has a file of its own, which is brought up to date after every move."""

import os
import re
from itertools import chain, count
from pathlib import Path
from weakref import WeakKeyDictionary

from bayesian_agent.errors import UserError
from bayesian_agent.played import Played
from bayesian_agent.study.files import check_outputs, write_whole
from bayesian_agent.study.play_files import play_as_json
from bayesian_agent.ui.player import Player


class Keeper:
    def __init__(self, save_as: str | None, name: str | None) -> None:
        """With `save_as`, every play is kept: the first there, and later ones beside it."""
        self.name = name
        self.files: list[Path] = []
        self._save_as = None if save_as is None else _checked(save_as)
        self._kept: WeakKeyDictionary[Player, tuple[Path, Played]] = WeakKeyDictionary()

    def keep(self, player: Player) -> Path:
        played, study = player.played, player.show.about.study
        if study is None or player.show.question(player.frame.state) is None:
            raise UserError("This mode cannot keep a play.")
        if not (played.by_hand or player in self._kept):
            raise UserError("There is no move to keep yet.")
        path = self._kept[player][0] if player in self._kept else self._new_path(player)
        write_whole({path: play_as_json(study, played, self.name).encode()})
        if player not in self._kept:
            self.files.append(path)
        self._kept[player] = path, played
        return path

    def update(self, player: Player) -> None:
        """Write whatever has changed in a play that is being kept."""
        if player in self._kept:
            if player.played != self._kept[player][1]:
                self.keep(player)
        elif self._save_as:
            self.rescue(player)

    def rescue(self, player: Player) -> None:
        """Keep a play whose moves are in no file."""
        played, opened = player.played, player.opened_with
        if played.by_hand and (self._save_as or played != opened):
            self.keep(player)

    def _new_path(self, player: Player) -> Path:
        stem = re.sub(r"\W+", "-", self.name or "").strip("-")[:40] or "play"
        first = self._save_as or Path(f"{stem}-{player.request.mode}.json")
        names = chain([first], (first.with_stem(f"{first.stem}-{number}") for number in count(2)))
        return next(name for name in names if not os.path.lexists(name))


def _checked(typed: str) -> Path:
    path = Path(os.path.expanduser(typed))
    if path.suffix.lower() != ".json":
        raise UserError(f"--save {typed}: end it in .json")
    if os.path.lexists(path):
        raise UserError(
            f"--save {typed}: it exists, and a play never replaces a file. To carry one on, open "
            "it with --config and --save it under a new name. --observe counts each choice once."
        )
    check_outputs([path])
    return path
