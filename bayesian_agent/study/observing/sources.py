"""Who played what: from a table of choices, a saved play, or a folder of them."""

import os
import unicodedata
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from bayesian_agent.errors import UserError
from bayesian_agent.observer import Choices, Column
from bayesian_agent.played import Played
from bayesian_agent.reading import read_json
from bayesian_agent.request import Request
from bayesian_agent.study.mode import Mode, Observing
from bayesian_agent.study.observing.games import PlayedGame, PlayedGames
from bayesian_agent.study.observing.spreadsheets import (
    LARGEST_FILE,
    MOST_ROWS,
    ORDER,
    check_order,
    read_spreadsheet,
)
from bayesian_agent.study.play_files import Play, choices_in, is_play, read_play
from bayesian_agent.text import counted, listed, some
from bayesian_agent.wording import worded

MOST_FILES = 10_000
_PLAYER = Column(("player", "agent", "subject", "participant"))
_TABLES, _PLAYS = (".csv", ".tsv"), (".json",)


class Sitting(NamedTuple):
    player: str
    game: PlayedGame
    choices: Choices


@dataclass
class Sources:
    """All that was read for one request."""

    mode: Mode[Any]
    observing: Observing[Any]
    request: Request
    _games: PlayedGames
    sittings: list[Sitting] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)  # on what was left out, or put together
    _names: dict[str, str] = field(default_factory=dict)
    _files: dict[str, set[str]] = field(default_factory=lambda: defaultdict(set))
    _choices: int = 0

    @classmethod
    def read(cls, mode: Mode[Any], request: Request) -> "Sources":
        if mode.observing is None:
            raise UserError(worded(f"--observe is not for {request.mode}"))
        _refuse_pointless(request)
        sources = cls(mode, mode.observing, request, PlayedGames(mode, mode.observing, request))
        root = Path(os.path.expanduser(request.observe or ""))
        plays = {}
        for path in sources._files_in(root):
            if path.suffix.lower() in _PLAYS:
                document = read_json(path, LARGEST_FILE)
                if is_play(document):
                    plays[path] = read_play(document, str(path))
                else:
                    sources._note("Left out, as it is not a saved play", [str(path)])
            else:
                sources._add_table(path)
        for path, play in sources._counted_once(sources._of_this_mode(plays)).items():
            unnamed = (
                path.relative_to(root).with_suffix("").as_posix() if path != root else path.stem
            )
            sources._add_play(play.request.player or unnamed, play)
        if not sources.sittings:
            raise UserError(" ".join([f"{root} holds no choices to observe.", *sources.notes]))
        twice = [name for name, files in sources._files.items() if len(files) > 1]
        sources._note("Named in several files, and counted as one player", twice)
        return sources

    def _files_in(self, root: Path) -> list[Path]:
        if not os.path.isdir(root):
            return [root]
        files: list[Path] = []
        for folder, folders, names in os.walk(root):
            folders[:] = [name for name in folders if not name.startswith((".", "__MACOSX"))]
            files += [Path(folder, name) for name in names if not name.startswith((".", "~$"))]
            if len(files) > MOST_FILES:
                raise UserError(f"{root} passes the limit of {MOST_FILES:,} files")
        known = {path for path in files if path.suffix.lower() in _TABLES + _PLAYS}
        self._note("Left out, as neither CSV nor a play", sorted(map(str, set(files) - known)))
        return sorted(known)

    def _add_table(self, path: Path) -> None:
        mode, observing = self.mode, self.observing
        # This program's own rows say which game each is from, beginning with its preset.
        swept = ["swept", "value", *observing.swept] if observing.swept else []
        optional = [mode.preset_kind, *swept, *ORDER]
        sheet = read_spreadsheet(path, [_PLAYER, *observing.columns], optional)
        about_game = [name for name in (mode.preset_kind, *swept) if name in sheet.columns]
        if mode.preset_kind not in about_game:
            about_game = []
        games: dict[tuple[str, ...], PlayedGame] = {}
        groups: dict[tuple[str, PlayedGame], list[int]] = defaultdict(list)
        for row, typed in enumerate(sheet.columns["player"]):
            told = tuple(sheet.columns[name][row] for name in about_game)
            if told not in games:
                games[told] = self._games.of_row(
                    dict(zip(about_game, told, strict=True)), sheet, row
                )
            groups[self._name(typed), games[told]].append(row)
        names = [column.names[0] for column in observing.columns]
        for (player, game), rows in groups.items():
            check_order(sheet, rows)
            columns = {name: [sheet.columns[name][row] for row in rows] for name in names}
            lines = [sheet.lines[row] for row in rows]
            self._add(player, game, Choices(f"{path}, line", lines, columns, [True] * len(rows)))

    def _of_this_mode(self, plays: Mapping[Path, Play]) -> dict[Path, Play]:
        own = {path: play for path, play in plays.items() if play.request.mode == self.request.mode}
        others = [path for path in plays if path not in own]
        if others and not (own or self.sittings):
            mode = plays[others[0]].request.mode
            cure = worded(f"Add --mode {mode}.", in_python=f"Call {mode}() instead.")
            raise UserError(f"{others[0]} is a play of {mode}. {cure}")
        self._note("Left out, as plays of another mode", list(map(str, others)))
        return own

    def _counted_once(self, plays: Mapping[Path, Play]) -> dict[Path, Play]:
        """A play that was carried on and saved again shares its first choices with another."""
        longer: dict[str, list[Played]] = defaultdict(list)
        kept = {}
        for path in sorted(plays, key=lambda path: -len(plays[path].played.answers)):
            asked, played = plays[path].request, plays[path].played
            who = self._name(asked.player) if asked.player else path.parent
            same_game = longer[repr((who, asked.seed, asked.run, asked.config))]
            shared = max((played.shared_with(other) for other in same_game), default=0)
            same_game.append(played)
            if not 0 < shared == len(played.answers):
                seen = (answer._replace(choice=None) for answer in played.answers[:shared])
                kept[path] = Play(asked, Played((*seen, *played.answers[shared:])))
        repeated = [str(path) for path in plays if path not in kept]
        self._note("Left out, as another file holds the same play", repeated)
        return dict(sorted(kept.items()))

    def _add_play(self, player: str, play: Play) -> None:
        source, game = play.request.config_source, self._games.of_play(play.request)
        choices = choices_in(play.played, self.observing.columns, source)
        if not any(choices.counted):
            self._note("Left out, as it has no choice to weigh", [source])
            return
        if again := sum(answer.taken_back for answer in play.played.answers):
            self.notes.append(f"{player} made {counted(again, 'choice')} again after an undo.")
        self._add(self._name(player), game, choices)

    def _add(self, player: str, game: PlayedGame, choices: Choices) -> None:
        self._choices += len(choices)
        if self._choices > MOST_ROWS:
            raise UserError(f"{self.request.observe} passes the limit of {MOST_ROWS:,} choices")
        self._files[player].add(choices.source)
        self.sittings.append(Sitting(player, game, choices))

    def _name(self, typed: str) -> str:
        """A player's name as it was first spelled, whatever its letter case and spacing."""
        if typed not in self._names:
            plain = " ".join(unicodedata.normalize("NFC", typed).split())
            self._names[typed] = self._names.setdefault(plain.casefold(), plain)
        return self._names[typed]

    def _note(self, what: str, names: Sequence[str]) -> None:
        if names:
            self.notes.append(f"{what}: {some(names, 5)}.")


def check_not_observed(output: Path, observed: str) -> None:
    """A table of results among the choices would be read as more of them the next time."""
    folder = Path(os.path.realpath(os.path.expanduser(observed)))
    if output.suffix.lower() in _TABLES and folder in Path(os.path.realpath(output)).parents:
        raise UserError(
            f"cannot write {output}: the next {worded('--observe')} of {observed} would take it "
            "for choices. Write it outside that folder."
        )


def _refuse_pointless(request: Request) -> None:
    if not request.observe:
        raise UserError(worded("--observe needs a path: a CSV file, a saved play or a folder"))
    given = {
        worded("--agent"): request.agents,
        worded("--run"): request.run is not None,
        worded("--sweep"): request.sweep,
        worded(f"--{request.rows}"): request.rows != "summary",
        f"--config {request.config_source}": request.replay,
    }
    if pointless := [option for option, is_given in given.items() if is_given]:
        raise UserError(worded("--observe does not go with ") + listed(pointless, "or"))
