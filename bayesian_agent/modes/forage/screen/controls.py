"""What the arrow keys do by hand: walk on the grid, and point at a plate in the buffet."""

from abc import ABC, abstractmethod
from typing import Any, get_args

from bayesian_agent.arrays import NOTHING
from bayesian_agent.modes.forage.model.world.terrain import terrain_of
from bayesian_agent.modes.forage.screen.frames import ForageFrame, Snapshot
from bayesian_agent.modes.forage.settings import ForageSettings
from bayesian_agent.played import Moment
from bayesian_agent.ui.show import Move, Question


class Controls(ABC):
    arrows: str  # as the bottom line puts it

    def __init__(self, settings: ForageSettings) -> None:
        self.settings = settings

    def pointing(self, cursor: int, move: Move | None) -> tuple[int, bool]:
        """The cursor after a move, and whether that is all that the move does."""
        return cursor, False

    @abstractmethod
    def cell_after(self, snapshot: Snapshot, move: Move, cursor: int) -> int:
        """Where a move leads: NOTHING for a wall or the edge."""

    @abstractmethod
    def question(self, moment: Moment, frame: ForageFrame) -> Question: ...

    def seen(self, after: Snapshot) -> dict[str, Any]:
        return {}


class Walking(Controls):
    arrows = "arrows walk and eat"

    def cell_after(self, snapshot: Snapshot, move: Move, cursor: int) -> int:
        return terrain_of(self.settings).after(snapshot.me.cell, move)

    def question(self, moment: Moment, frame: ForageFrame) -> Question:
        """A choice is a direction."""
        ends = {move: self.cell_after(frame.snapshots[0], move, 0) for move in get_args(Move)}
        return Question(moment, {move: move for move, end in ends.items() if end != NOTHING})


class Pointing(Controls):
    def __init__(self, settings: ForageSettings) -> None:
        super().__init__(settings)
        is_pair = len(settings.kinds) == 2
        self.arrows = "←→ choose an arm" if is_pair else "↑↓ point, enter picks"
        self._one_key: dict[Move, str] = {"left": "1", "right": "2"} if is_pair else {}

    def pointing(self, cursor: int, move: Move | None) -> tuple[int, bool]:
        if move in self._one_key:
            return int(move == "right"), False
        if move in (None, "stay"):
            return cursor, False
        return (cursor + (1 if move in ("down", "right") else -1)) % len(self.settings.kinds), True

    def cell_after(self, snapshot: Snapshot, move: Move, cursor: int) -> int:
        return cursor

    def question(self, moment: Moment, frame: ForageFrame) -> Question:
        """A choice is a food's number."""
        return Question(moment, self._one_key | {"stay": str(frame.cursor + 1)}, onward="down")

    def seen(self, after: Snapshot) -> dict[str, Any]:
        if not (bite := after.bite):
            return {}
        return {"choice": self.settings.kinds[bite.kind].name, "reward": bite.energy}
