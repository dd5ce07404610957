"""A short bandit game, played by hand round after round. Each round is the seed's next run."""

from dataclasses import dataclass, replace
from typing import NamedTuple

from bayesian_agent.modes.forage.settings import ForageSettings

ROUNDS = 20
_MOST_STEPS = 50


def is_short_game(settings: ForageSettings) -> bool:
    alone = settings.seats == 1 and not settings.mixed
    return alone and not settings.grid and settings.steps <= _MOST_STEPS


class Pull(NamedTuple):
    """One choice made from the player's seat."""

    round: int  # from 0
    kind: int
    reward: float
    by_hand: bool  # or else by the agent, after Esc
    taken_back: bool  # made after going back, and so with hindsight


@dataclass(frozen=True)
class Match:
    round: int = 0
    picks: tuple[Pull, ...] = ()  # of every round so far
    scores: tuple[dict[str, float], ...] = ()  # the rewards of each finished round, by player

    @property
    def round_is_over(self) -> bool:
        return len(self.scores) > self.round

    @property
    def totals(self) -> dict[str, float]:
        """Over the finished rounds, best first."""
        names = self.scores[0] if self.scores else {}
        totals = {name: sum(each[name] for each in self.scores) for name in names}
        return dict(sorted(totals.items(), key=lambda item: -item[1]))

    def after(self, kind: int, reward: float, by_hand: bool, taken_back: bool) -> "Match":
        pick = Pull(self.round, kind, reward, by_hand, taken_back)
        return replace(self, picks=(*self.picks, pick))
