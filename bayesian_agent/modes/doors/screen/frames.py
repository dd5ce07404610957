"""Games as a string of scenes. Each holds plain numbers, read from the engine's own steps."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from typing import Literal, NamedTuple

from bayesian_agent.arrays import Floats
from bayesian_agent.beliefs import Categorical
from bayesian_agent.modes.doors.model.agents import Bayesian, Memory, Rule
from bayesian_agent.modes.doors.model.game import Game, Thought, Turn
from bayesian_agent.modes.doors.model.student import StudentRule
from bayesian_agent.modes.doors.model.world import Hint
from bayesian_agent.modes.doors.settings import LEFT, RIGHT, DoorsSettings
from bayesian_agent.ui.history import History

Pair = tuple[float, float]  # left, right
Phase = Literal["hide", "predict", "update", "pick", "reveal"]

_MOST_HINTS_KEPT = 60


class Heard(NamedTuple):
    number: int
    said: int
    quality: float
    prize: int
    belief: Pair | None  # of the agent in focus


class Working(NamedTuple):
    """Bayes' rule in one hint's numbers."""

    p_switch: float
    before: Pair
    predicted: Pair
    likelihood: Pair
    after: Pair


class Mind(NamedTuple):
    belief: Pair | None = None
    votes: Pair | None = None  # for the agents that count hints instead
    door: int | None = None
    scores: Pair | None = None
    tied: bool = False
    explored: bool = False


@dataclass(frozen=True)
class Score:
    games: int = 0
    successes: int = 0
    reward: float = 0.0
    regret: History = field(default_factory=lambda: History().then(0))

    def after(self, settings: DoorsSettings, prize: int, door: int) -> "Score":
        pays = settings.payoffs[prize].tolist()
        return Score(
            self.games + 1,
            self.successes + int(settings.successes[prize, door]),
            self.reward + pays[door],
            self.regret.then(self.regret.last + max(pays) - pays[door]),
        )


@dataclass(frozen=True)
class Scene:
    run: int
    phase: Phase
    prize: int
    minds: tuple[Mind, ...]
    scores: tuple[Score, ...]
    heard: tuple[Heard, ...] = ()  # the latest ones
    working: Working | None = None
    vote: int | None = None
    your_score: Score | None = None  # from the first vote on


def scenes(
    game: Game, seed: int, runs: range, focus: int, vote: Callable[[], int | None]
) -> Iterator[Scene]:
    """Every scene of these runs. `vote` is asked once a game, just after the last hint."""
    scene = Scene(runs[0], "hide", LEFT, (), (Score(),) * len(game.agents))
    for run in runs:
        for turn in game.play(seed, range(run, run + 1)):
            thoughts, prize = turn.decision, int(turn.outcome[0])
            working = _working(thoughts[focus], turn.observation)
            minds = tuple(_mind(thought.rule, thought.predicted) for thought in thoughts)
            if turn.tick == 1:
                scene = Scene(run, "hide", prize, minds, scene.scores, your_score=scene.your_score)
                yield replace(scene, working=working)
            elif game.settings.p_switch or (working and working.p_switch):
                yield replace(scene, phase="predict", prize=prize, minds=minds, working=working)
            minds = tuple(_mind(thought.rule, thought.after) for thought in thoughts)
            heard = (*scene.heard[-_MOST_HINTS_KEPT:], _heard(game.settings, turn, minds[focus]))
            scene = replace(
                scene, phase="update", prize=prize, minds=minds, heard=heard, working=working
            )
            yield scene
        picked = tuple(map(_picked, minds, thoughts))
        scene = replace(scene, phase="pick", minds=picked, vote=vote())
        yield scene
        scene = _revealed(scene, game.settings)
        yield scene


def _revealed(scene: Scene, settings: DoorsSettings) -> Scene:
    scores, yours = scene.scores, scene.your_score
    if scene.vote is not None:
        if yours is None:  # a fair race starts level
            scores, yours = (Score(),) * len(scores), Score()
        yours = yours.after(settings, scene.prize, scene.vote)
    scores = tuple(
        score.after(settings, scene.prize, mind.door)
        for score, mind in zip(scores, scene.minds, strict=True)
        if mind.door is not None
    )
    return replace(scene, phase="reveal", scores=scores, your_score=yours)


def _heard(settings: DoorsSettings, turn: Turn, mind: Mind) -> Heard:
    hint = turn.observation
    first = hint.first_sensor if isinstance(hint.first_sensor, int) else int(hint.first_sensor[0])
    quality = settings.qualities[(first + hint.number - 1) % len(settings.qualities)]
    return Heard(hint.number, int(hint.said[0]), quality, int(turn.outcome[0]), mind.belief)


def _mind(rule: Rule, memory: Memory) -> Mind:
    if (belief := rule.belief(memory)) is not None:
        return Mind(belief=_pair(belief))
    return Mind() if isinstance(rule, StudentRule) else Mind(votes=_pair(memory))


def _picked(mind: Mind, thought: Thought) -> Mind:
    assert thought.pick, "the last hint always asks for a door"
    door, scores, explored = thought.pick.door, thought.pick.scores, thought.pick.explored
    pair = None if scores is None else _pair(scores)
    return mind._replace(
        door=int(door[0]),
        scores=pair,
        tied=pair is not None and abs(pair[LEFT] - pair[RIGHT]) <= thought.rule.tolerance,
        explored=explored is not None and bool(explored[0]),
    )


def _working(thought: Thought, hint: Hint) -> Working | None:
    rule = thought.rule
    if not isinstance(rule, Bayesian):
        return None
    likelihood = rule.model.side_likelihood(
        Categorical(thought.predicted), hint.said, rule.turn(hint)
    )
    return Working(
        rule.model.p_switch,
        before=_pair(rule.belief(thought.before)),
        predicted=_pair(rule.belief(thought.predicted)),
        likelihood=_pair(likelihood),
        after=_pair(rule.belief(thought.after)),
    )


def _pair(column: Floats) -> Pair:
    return float(column[LEFT, 0]), float(column[RIGHT, 0])
