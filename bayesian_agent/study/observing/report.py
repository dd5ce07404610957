"""A row for each player, and what can and cannot be said of the class."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from statistics import fmean

from bayesian_agent.observer import Verdict
from bayesian_agent.study.drawing import drawn_by
from bayesian_agent.study.observing.games import PlayedGame
from bayesian_agent.study.observing.measure import Observed, by_game, weigh
from bayesian_agent.study.observing.sources import Sources
from bayesian_agent.study.result import Result
from bayesian_agent.study.tables import Row, Table, fields_of
from bayesian_agent.study.workers import Workers
from bayesian_agent.text import counted, listed

CLEAR = 0.75  # a kind that is at least this probable is called the player's
_TIE = 0.005  # kinds closer than this print alike, and neither is called the most probable


def observed(sources: Sources, workers: Workers) -> Result:
    players, games = weigh(sources.sittings, workers), by_game(sources.sittings)
    first = next(iter(games))
    kinds = first.model.hypotheses.kinds
    rows = [_row(each) for each in players]
    summary = [_kind_row(kind, about, players) for kind, about in kinds.items()]
    doubts = [
        doubt
        for game, sittings in games.items()
        for doubt in game.model.doubts([each.choices for each in sittings])
    ]
    findings = [
        *_findings(players, summary),
        *_guessers(players),
        _assumed(list(games)),
        *doubts,
        *sources.notes,
    ]
    return Result(
        rows,
        partial(_tables, rows, summary),
        list(dict.fromkeys(findings)),
        {"learners": drawn_by(f"{__package__}.figures", rows, summary)},
        {"kinds": summary},
        request=sources.request,
        settings=first.settings if len(games) == 1 else {"games": [g.settings for g in games]},
    )


def reading(verdict: Verdict) -> str:
    """One player's result in words."""
    ranked = sorted(verdict.kinds, key=lambda kind: -verdict.kinds[kind])
    if verdict.kinds[ranked[0]] >= CLEAR:
        return f"Most probably {ranked[0]} ({verdict.kinds[ranked[0]]:.2f})."
    return f"The choices cannot tell {ranked[0]} from {ranked[1]}."


def _row(one: Observed) -> Row:
    kinds, means, log_evidence = one.verdict
    lead = {"player": one.player, "choices": one.choices}
    return {**lead, **kinds, **means, "log_evidence": log_evidence}


def _kind_row(kind: str, about: str, players: Sequence[Observed]) -> Row:
    beliefs = [each.verdict.kinds for each in players]
    return {
        "kind": kind,
        "mean_probability": fmean(belief[kind] for belief in beliefs),
        "most_probable_for": sum(_leader(belief) == kind for belief in beliefs),
        "clear_for": sum(belief[kind] >= CLEAR for belief in beliefs),
        "what it does": about,
    }


def _leader(belief: Mapping[str, float]) -> str | None:
    first, second = sorted(belief, key=lambda kind: -belief[kind])[:2]
    return first if belief[first] - belief[second] > _TIE else None


def _findings(players: Sequence[Observed], summary: Sequence[Row]) -> Iterator[str]:
    if len(players) == 1:
        [only] = players
        yield f"{only.player}, after {counted(only.choices, 'choice')}: {reading(only.verdict)}"
        return
    most = max(row["most_probable_for"] for row in summary)
    for row in summary:
        if row["most_probable_for"] == most > 0:
            yield (
                f"{row['kind'].capitalize()} is the most probable kind for {most:,} of the "
                f"{len(players):,} players. Its mean probability over all of them is "
                f"{row['mean_probability']:.2f}."
            )
    beliefs = [each.verdict.kinds for each in players]
    unclear = [belief for belief in beliefs if max(belief.values()) < CLEAR]
    if unclear:
        pairs = Counter(tuple(sorted(sorted(each, key=each.__getitem__)[-2:])) for each in unclear)
        [(pair, count)] = pairs.most_common(1)
        usual = f" For {count:,} of those, the two most probable are {listed(pair)}." * (count > 1)
        who = counted(len(unclear), "player")
        yield f"The choices cannot tell for {who}: no kind reaches {CLEAR}.{usual}"


def _guessers(players: Sequence[Observed]) -> Iterator[str]:
    if names := [each.player for each in players if each.verdict.log_evidence < each.log_guess - 1]:
        who = listed(names) if len(names) <= 5 else counted(len(names), "player")
        yield f"Blind guessing explains the choices of {who} better than these kinds together do."


def _assumed(games: Sequence[PlayedGame]) -> str:
    named = list(dict.fromkeys(f"{game.preset} ({game.model.game})" for game in games))
    more = [counted(len(named) - 3, "other")] if named[3:] else []
    sentence = f"The game is taken to be {listed([*named[:3], *more])}."
    priors = [game.model.hypotheses.prior.kinds for game in games]
    if never := [kind for kind in priors[0] if any(prior[kind] == 0 for prior in priors)]:
        whose = "In some of them the prior" if games[1:] else "Its prior"
        sentence += f" {whose} rules out {listed(never)}, whatever the choices."
    return f"{sentence} The kinds are weighed only against each other: all may fit badly."


def _tables(rows: Sequence[Row], summary: Sequence[Row]) -> list[Table]:
    return [
        Table.of("What kind of learner is each player?", rows, dict.fromkeys(fields_of(rows), 2)),
        Table.of(f"The class (clear is {CLEAR} or more)", summary, {"mean_probability": 2}),
    ]
