"""Weighing every player's choices, in chunks."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import reduce
from typing import NamedTuple

import numpy as np

from bayesian_agent.errors import UserError, check_memory
from bayesian_agent.observer import Choices, Verdict
from bayesian_agent.study.observing.games import PlayedGame
from bayesian_agent.study.observing.sources import Sitting
from bayesian_agent.study.workers import Job, Workers

MOST_PLAYERS = 20_000
MOST_COST = 2 * 10**7  # in choices between two foods
_COST_AT_ONCE = 50_000


class Observed(NamedTuple):
    player: str
    choices: int
    verdict: Verdict
    log_guess: float  # the log probability of the same choices, made at random


def by_game(sittings: Sequence[Sitting]) -> dict[PlayedGame, list[Sitting]]:
    games = defaultdict(list)
    for sitting in sittings:
        games[sitting.game].append(sitting)
    return games


def weigh(sittings: Sequence[Sitting], workers: Workers) -> list[Observed]:
    """A player's games are independent given the player, so their log likelihoods add."""
    _refuse_too_much(sittings)
    games = by_game(sittings)
    jobs = [
        Job(game.model.log_likelihoods, list(_chunks(theirs))) for game, theirs in games.items()
    ]
    log_likelihoods = {
        id(sitting): log_likelihood
        for theirs, answers in zip(games.values(), workers.gather(jobs), strict=True)
        for sitting, log_likelihood in zip(theirs, answers, strict=True)
    }
    questions = defaultdict(list)
    for sitting in sittings:
        questions[sitting.player, sitting.game.model.hypotheses.digest].append(sitting)
    # Games with different hypotheses, such as two towns, cannot be added up.
    rows_of = Counter(player for player, _ in questions)
    players = []
    for (player, _), own in questions.items():
        game, counts = own[0].game, [sum(each.choices.counted) for each in own]
        log_likelihood = reduce(np.add, (log_likelihoods[id(each)] for each in own))
        guesses = (each.game.model.log_guess(each.choices) for each in own)
        name = player if rows_of[player] == 1 else f"{player} ({game.preset})"
        verdict = game.model.hypotheses.verdict(log_likelihood)
        players.append(Observed(name, sum(counts), verdict, sum(guesses)))
    return players


def _refuse_too_much(sittings: Sequence[Sitting]) -> None:
    if (players := len({each.player for each in sittings})) > MOST_PLAYERS:
        raise UserError(f"there are {players:,} players, and the limit is {MOST_PLAYERS:,}")
    cost = sum(len(each.choices) * each.game.model.cost for each in sittings)
    if cost > MOST_COST:
        choices = sum(len(each.choices) for each in sittings)
        raise UserError(
            f"there are {choices:,} choices, and in this game the limit is "
            f"{int(choices * MOST_COST / cost):,}. Split them by player."
        )
    numbers = sum(len(each.game.model.hypotheses.kind) for each in sittings)
    check_memory(8 * numbers, f"{players:,} players", "Split them, or use a smaller prior.")


def _chunks(sittings: Sequence[Sitting]) -> Iterator[list[Choices]]:
    chunk: list[Choices] = []
    cost = 0.0
    for sitting in sittings:
        if cost >= _COST_AT_ONCE:
            yield chunk
            chunk, cost = [], 0.0
        chunk.append(sitting.choices)
        cost += len(sitting.choices) * sitting.game.model.cost
    yield chunk
