"""Several agents at the same doors, hearing the same hints, on the shared engine."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Self

from bayesian_agent.arrays import Ints
from bayesian_agent.draws import Draws
from bayesian_agent.engine import Step, simulate
from bayesian_agent.modes.doors.model.agents import Memory, Pick, Rule, agent_kinds, with_selector
from bayesian_agent.modes.doors.model.student import StudentRule
from bayesian_agent.modes.doors.model.world import Hint, make_world
from bayesian_agent.modes.doors.settings import DoorsSettings
from bayesian_agent.students import Student


@dataclass(slots=True)
class Thought:
    """What one hint did to one agent's memory, and the door it named if it was asked."""

    rule: Rule
    before: Memory
    predicted: Memory
    after: Memory
    pick: Pick | None


# The hint, each agent's thought, and where the prize is.
Turn = Step[Hint, list[Thought], Ints, None]


class Agents:
    def __init__(self, rules: Sequence[Rule], runs: int) -> None:
        self.rules = rules
        self.memories = [rule.start(runs) for rule in rules]

    def decide(self, hint: Hint, draws: Draws) -> list[Thought]:
        thoughts = []
        for rule, before in zip(self.rules, self.memories, strict=True):
            predicted = rule.wait(before) if hint.number > 1 else before
            after = rule.hear(predicted, hint)
            # Sharing draws means sharing the coin for ties: agents that think alike pick alike.
            pick = rule.pick(after, hint.number, draws) if hint.asks else None
            thoughts.append(Thought(rule, before, predicted, after, pick))
        self.memories = [thought.after for thought in thoughts]
        return thoughts

    def learn(self, prize: Ints) -> None:
        """Nothing: the next game hides the prize anew, so this one's says nothing about it."""


@dataclass(frozen=True)
class Game:
    """`settings.signals` hints, with a door asked for after each hint numbered in `asks`."""

    settings: DoorsSettings
    players: Mapping[str, Rule | Student]
    asks: tuple[int, ...]

    @classmethod
    def of(
        cls, settings: DoorsSettings, agents: Mapping[str, str | Student], asks: Sequence[int] = ()
    ) -> Self:
        players = {name: _player(agent, settings) for name, agent in agents.items()}
        return cls(settings, players, tuple(asks or [settings.signals]))

    def play(self, seed: int, runs: range) -> Iterator[Turn]:
        rules = [
            player if isinstance(player, Rule) else StudentRule(player, self.settings, seed, runs)
            for player in self.players.values()
        ]
        draws = _draws(seed, runs)
        return simulate(
            make_world(self.settings, self.asks, draws), Agents(rules, len(runs)), draws
        )


def _player(agent: str | Student, settings: DoorsSettings) -> Rule | Student:
    if isinstance(agent, str):
        return agent_kinds(also=[agent])[agent].build(settings)
    return with_selector(agent.fresh(), settings) if agent.is_selector else agent


# A report plays many games on the same runs, one after another.
_draws = lru_cache(maxsize=1)(Draws.for_runs)
