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
from bayesian_agent.ui.playback import Playback


class PlaySaver:
    def __init__(self, save_as: str | None, name: str | None) -> None:
        """With `save_as`, every play is kept: the first there, and later ones beside it."""
        self.name = name
        self.files: list[Path] = []
        self._save_as = None if save_as is None else _checked(save_as)
        self._kept: WeakKeyDictionary[Playback, tuple[Path, Played]] = WeakKeyDictionary()

    def keep(self, playback: Playback) -> Path:
        played, study = playback.played, playback.show.about.study
        if study is None or playback.show.question(playback.frame.state) is None:
            raise UserError("This mode cannot keep a play.")
        if not (played.by_hand or playback in self._kept):
            raise UserError("There is no move to keep yet.")
        path = self._kept[playback][0] if playback in self._kept else self._new_path(playback)
        write_whole({path: play_as_json(study, played, self.name).encode()})
        if playback not in self._kept:
            self.files.append(path)
        self._kept[playback] = path, played
        return path

    def update(self, playback: Playback) -> None:
        """Write whatever has changed in a play that is being kept."""
        if playback in self._kept:
            if playback.played != self._kept[playback][1]:
                self.keep(playback)
        elif self._save_as:
            self.rescue(playback)

    def rescue(self, playback: Playback) -> None:
        """Keep a play whose moves are in no file."""
        played, opened = playback.played, playback.opened_with
        if played.by_hand and (self._save_as or played != opened):
            self.keep(playback)

    def _new_path(self, playback: Playback) -> Path:
        stem = re.sub(r"\W+", "-", self.name or "").strip("-")[:40] or "play"
        first = self._save_as or Path(f"{stem}-{playback.request.mode}.json")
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
