"""Games as a string of frames. Each holds plain numbers, read from the engine's own steps."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from typing import Literal, NamedTuple

from bayesian_agent.arrays import Floats
from bayesian_agent.modes.doors.model.agents import Bayesian, Memory, Rule
from bayesian_agent.modes.doors.model.game import Game, Thought, Turn
from bayesian_agent.modes.doors.model.student import StudentRule
from bayesian_agent.modes.doors.model.world import Hint
from bayesian_agent.modes.doors.settings import LEFT, RIGHT, SIDES, DoorsSettings
from bayesian_agent.ui.history import History
from bayesian_agent.ui.show import Move, TakenBack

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


class AgentState(NamedTuple):
    belief: Pair | None = None
    votes: Pair | None = None  # for the agents that count hints instead
    door: int | None = None
    scores: Pair | None = None
    verb: str = ""  # how its selector came by those scores, as in "drew"
    tied: bool = False
    explored: bool = False


@dataclass(frozen=True)
class Score:
    games: int = 0
    successes: int = 0
    reward: float = 0.0
    regret: History = field(default_factory=lambda: History().then(0))
    taken_back: int = 0  # votes cast after the prize had been seen

    def after(
        self, settings: DoorsSettings, prize: int, door: int, taken_back: bool = False
    ) -> "Score":
        pays = settings.payoffs[prize].tolist()
        return Score(
            self.games + 1,
            self.successes + int(settings.successes[prize, door]),
            self.reward + pays[door],
            self.regret.then(self.regret.last + max(pays) - pays[door]),
            self.taken_back + taken_back,
        )


@dataclass(frozen=True)
class DoorsFrame:
    run: int
    phase: Phase
    prize: int
    agents: tuple[AgentState, ...]
    scores: tuple[Score, ...]
    heard: tuple[Heard, ...] = ()  # the latest ones
    working: Working | None = None
    vote: int | None = None
    taken_back: bool = False
    your_score: Score | None = None  # from the first vote on


def frames_of(
    game: Game, seed: int, runs: range, focus: int, move: Callable[[], Move | None]
) -> Iterator[DoorsFrame]:
    """Every frame of these runs. `move` gives the vote, just after each game's last hint."""
    frame = DoorsFrame(runs[0], "hide", LEFT, (), (Score(),) * len(game.players))
    for run in runs:
        for turn in game.play(seed, range(run, run + 1)):
            thoughts, prize = turn.decision, int(turn.outcome[0])
            working = _working(thoughts[focus], turn.observation)
            agents = tuple(_state(thought.rule, thought.predicted) for thought in thoughts)
            if turn.tick == 1:
                frame = DoorsFrame(
                    run, "hide", prize, agents, frame.scores, your_score=frame.your_score
                )
                yield replace(frame, working=working)
            elif game.settings.p_switch or (working and working.p_switch):
                yield replace(frame, phase="predict", prize=prize, agents=agents, working=working)
            agents = tuple(_state(thought.rule, thought.after) for thought in thoughts)
            heard = (*frame.heard[-_MOST_HINTS_KEPT:], _heard(game.settings, turn, agents[focus]))
            frame = replace(
                frame, phase="update", prize=prize, agents=agents, heard=heard, working=working
            )
            yield frame
        picked = tuple(map(_picked, agents, thoughts))
        frame = replace(frame, phase="pick", agents=picked)
        if (vote := move()) in SIDES:
            frame = replace(frame, vote=SIDES.index(vote), taken_back=isinstance(vote, TakenBack))
        yield frame
        frame = _revealed(frame, game.settings)
        yield frame


def _revealed(frame: DoorsFrame, settings: DoorsSettings) -> DoorsFrame:
    scores, yours = frame.scores, frame.your_score
    if frame.vote is not None:
        if yours is None:  # a fair race starts level
            scores, yours = (Score(),) * len(scores), Score()
        yours = yours.after(settings, frame.prize, frame.vote, frame.taken_back)
    scores = tuple(
        score.after(settings, frame.prize, agent.door)
        for score, agent in zip(scores, frame.agents, strict=True)
        if agent.door is not None
    )
    return replace(frame, phase="reveal", scores=scores, your_score=yours)


def _heard(settings: DoorsSettings, turn: Turn, agent: AgentState) -> Heard:
    hint = turn.observation
    first = hint.first_sensor if isinstance(hint.first_sensor, int) else int(hint.first_sensor[0])
    quality = settings.qualities[(first + hint.number - 1) % len(settings.qualities)]
    return Heard(hint.number, int(hint.said[0]), quality, int(turn.outcome[0]), agent.belief)


def _state(rule: Rule, memory: Memory) -> AgentState:
    if (belief := rule.belief(memory)) is not None:
        return AgentState(belief=_pair(belief))
    return AgentState() if isinstance(rule, StudentRule) else AgentState(votes=_pair(memory))


def _picked(agent: AgentState, thought: Thought) -> AgentState:
    assert thought.pick, "the last hint always asks for a door"
    door, scores, explored = thought.pick.door, thought.pick.scores, thought.pick.explored
    pair = None if scores is None else _pair(scores)
    return agent._replace(
        door=int(door[0]),
        scores=pair,
        verb=thought.rule.selector.verb if isinstance(thought.rule, Bayesian) else "",
        tied=pair is not None and abs(pair[LEFT] - pair[RIGHT]) <= thought.rule.tolerance,
        explored=explored is not None and bool(explored[0]),
    )


def _working(thought: Thought, hint: Hint) -> Working | None:
    rule = thought.rule
    if not isinstance(rule, Bayesian):
        return None
    likelihood = rule.model.side_likelihood(
        rule.posterior(thought.predicted), hint.said, rule.turn(hint)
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
