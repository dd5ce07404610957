"""The running scores: each agent's over every game, and the player's match against them."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple, Self

from bayesian_agent.modes.doors.settings import DoorsSettings
from bayesian_agent.ui.history import History


class GameResult(NamedTuple):
    """How one game went for one player."""

    door: int
    hints: int
    won: bool
    reward: float  # net of what the hints cost
    regret: float

    @classmethod
    def of(cls, settings: DoorsSettings, door: int, prize: int, hints: int) -> Self:
        pays = settings.payoffs[prize].tolist()
        reward = pays[door] - (settings.hint_cost or 0) * hints
        return cls(door, hints, pays[door] == max(pays), reward, max(pays) - reward)


@dataclass(frozen=True)
class Score:
    games: int = 0
    successes: int = 0
    reward: float = 0.0
    hints: int = 0
    regret: History = field(default_factory=lambda: History().then(0))

    def after(self, result: GameResult) -> "Score":
        return Score(
            self.games + 1,
            self.successes + result.won,
            self.reward + result.reward,
            self.hints + result.hints,
            self.regret.then(self.regret.last + result.regret),
        )


class Match(NamedTuple):
    """Only the games in which the player voted, so that everyone has had the same luck."""

    you: Score
    agents: tuple[Score, ...]
    taken_back: int = 0  # votes cast after the prize had been seen

    @classmethod
    def level(cls, agents: int) -> Self:
        return cls(Score(), (Score(),) * agents)

    def after(self, vote: GameResult, results: Sequence[GameResult], taken_back: bool) -> "Match":
        agents = tuple(map(Score.after, self.agents, results))
        return Match(self.you.after(vote), agents, self.taken_back + taken_back)

    @property
    def place(self) -> int:
        return 1 + sum(each.reward > self.you.reward + 1e-9 for each in self.agents)
