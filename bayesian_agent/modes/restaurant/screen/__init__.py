"""The restaurant on screen: observed walks replayed, walkers side by side, or a walk by hand."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from itertools import chain, count, repeat, zip_longest

from bayesian_agent.errors import UserError
from bayesian_agent.modes.restaurant import settings
from bayesian_agent.modes.restaurant.agents import AGENTS, agent_names, read_truth, with_walker
from bayesian_agent.modes.restaurant.entries import Entries
from bayesian_agent.modes.restaurant.model.inference import Model
from bayesian_agent.modes.restaurant.model.likelihood import Likelihood
from bayesian_agent.modes.restaurant.model.prior import Block
from bayesian_agent.modes.restaurant.model.town import STAND_STILL, WORDS, State
from bayesian_agent.modes.restaurant.model.walkers import one_walk, policy_for
from bayesian_agent.modes.restaurant.presets import titles
from bayesian_agent.modes.restaurant.scenario import read_model, read_observed
from bayesian_agent.modes.restaurant.screen.frames import Moment, Watch
from bayesian_agent.modes.restaurant.screen.view import Scene, draw
from bayesian_agent.request import Request
from bayesian_agent.text import canonical
from bayesian_agent.ui.canvas import Canvas
from bayesian_agent.ui.show import About, Frame, Move, Show

Moments = tuple[Moment, ...]  # one for each walker on screen

# Past these, a key would not be answered at once.
MOST_STATES, MOST_HYPOTHESES, MOST_COST = 2000, 30_000, 10**7

_LETTERS = {word: letter for letter, word in WORDS.items()} | {"stay": STAND_STILL}
_IDEA = (
    "Someone walks to lunch. What do they like, how impatient are they, do they know it, and how "
    "often do they slip? Each combination is a hypothesis, and each move multiplies its "
    "probability by the chance that such a walker would make that move. So only forks are "
    "evidence. A naive walker expects to keep to its plan; a sophisticated one steers clear of "
    "temptation."
)


def open_show(request: Request) -> "Replay":
    return (Walkers if request.agents else Replay)(request, _entries(request))


class Replay(Show[Moments]):
    """The scenario's observed walks, one after another."""

    def __init__(self, request: Request, entries: Entries) -> None:
        self.request, self.entries = request, entries
        self.model = read_model(entries)
        _check_size(self.model, entries["scenario"].text())
        self.agents = agent_names(request.agents)
        self.truths = {name: read_truth(entries, name) for name in self.agents or ["naive"]}
        self.walks = [] if self.agents else read_observed(entries["moves"], self.model.town)
        self.about = About(
            showing=self.showing(),
            agents=["", *AGENTS],
            rivals=list(AGENTS),
            preset=entries["scenario"].text(),
            preset_kind="scenario",
            presets=titles(),
            settings=[each for each in settings.described(entries, "") if each[0] != "runs"],
            idea=_IDEA,
            speed=1,
            arrows="←↑↓→ walk",
        )

    def showing(self) -> Sequence[str]:
        return self.agents or ["observed"]

    def frames(self, moves: Mapping[int, Move]) -> Iterator[Frame[Moments]]:
        walks = [walk for walk in self.walks if walk.turns]
        if not walks:
            yield self.frame([self.scene.start], "No walk has been seen. Press m to make one.")
            return
        total = sum(walk.times for walk in walks)
        watch = Watch("observed", self.model, self.likelihoods)
        for number, walk in enumerate(chain(*(repeat(each, each.times) for each in walks)), 1):
            yield self.frame([watch.now if number == 1 else watch.next_day()])
            for turn in walk.turns:
                moment = watch.see(turn[1])
                is_last = number == total and turn == walk.turns[-1]
                yield self.frame([moment], self.ending(moment) if is_last else "")

    def view(self, state: Moments, canvas: Canvas, truth: bool, by_hand: bool) -> None:
        draw(canvas, self.scene, state, truth, by_hand)

    def for_hand(self) -> "ByHand":
        return ByHand(self.request, self.entries)

    def frame(self, moments: Sequence[Moment], ending: str = "") -> Frame[Moments]:
        step, walk = max(each.state.elapsed for each in moments), moments[0].walk
        current = [each for each in moments if each.state.elapsed == step]
        # `n` stops at a fork, where the class can predict, and at the end of each walk.
        event = any(len(self.model.town.moves(each.state)) != 1 for each in current)
        label = f"walk {walk} step {step}" if walk > 1 else f"step {step}"
        return Frame(tuple(moments), label, event, ending)

    def ending(self, moment: Moment) -> str:
        town = self.model.town
        if place := town.destination(moment.state):
            return f"Lunch at {place}."
        return "The path stops here." if town.moves(moment.state) else "Time ran out on the street."

    @cached_property
    def likelihoods(self) -> list[tuple[Block, Likelihood]]:
        """For every fork in town, so that any move is weighed at once."""
        town = self.model.town
        forks = {state for state in town.states if len(town.moves(state)) > 1}
        return [
            (block, Likelihood.at(forks, town, block)) for block in self.model.blocks(len(forks))
        ]

    @cached_property
    def scene(self) -> Scene:
        start = Watch("observed", self.model, self.likelihoods).now
        return Scene(self.entries["title"].text(), self.model, start, self.truths)


class Walkers(Replay):
    """Simulated walkers, each with an observer of its own."""

    def frames(self, moves: Mapping[int, Move]) -> Iterator[Frame[Moments]]:
        town, request = self.model.town, self.request
        policies = {name: policy_for(town, truth.traits) for name, truth in self.truths.items()}
        watches = [
            Watch(name, self.model, self.likelihoods, each) for name, each in policies.items()
        ]
        paths = [one_walk(each, request.seed, request.run or 0) for each in policies.values()]
        for turns in zip_longest(*paths):
            yield self.frame([watch.now for watch in watches])
            for watch, turn in zip(watches, turns, strict=True):
                if turn:
                    watch.see(turn[1])
        ending = "Every walk is over." if watches[1:] else self.ending(watches[0].now)
        yield self.frame([watch.now for watch in watches], ending)


class ByHand(Replay):
    """The user walks, day after day. Given back control, a walker finishes the walk."""

    def showing(self) -> Sequence[str]:
        return ["you"]

    def frames(self, moves: Mapping[int, Move]) -> Iterator[Frame[Moments]]:
        town = self.model.town
        watch = Watch("you", self.model, self.likelihoods)
        for number in count(1):
            yield self.frame([watch.now])
            state, move = watch.now.state, moves.get(number)
            if town.moves(state):
                watch.see(self._stand_in(state, number) if move is None else _LETTERS[move])
            elif move is None:
                break
            else:
                watch.next_day()
        yield self.frame([watch.now], self.ending(watch.now))

    def for_hand(self) -> "ByHand":
        return self

    def refusal(self, state: Moments, move: Move) -> str:
        town, at = self.model.town, state[0].state
        if not town.moves(at) or _LETTERS[move] in town.moves(at):
            return ""
        if STAND_STILL in town.moves(at):
            return "This is a dead end. Press Space to wait a step."
        return f"Not {'now' if move == 'stay' else move}: {town.objection(at, _LETTERS[move])}."

    def _stand_in(self, state: State, frame: int) -> str:
        policy = policy_for(self.model.town, next(iter(self.truths.values())).traits)
        # Each frame draws from a run of its own, so that the moves are independent.
        return one_walk(policy, self.request.seed, frame, state)[0][1]


def _entries(request: Request) -> Entries:
    """Unlike a batch, the screen has a use for every setting: `a` swaps observed and simulated."""
    entries, *others = settings.starting_points(request)
    if others:
        raise UserError("the screen shows one scenario at a time. Name one, or add --batch.")
    for name, value in request.changes.items():
        change = settings.changed(entries, {name: value}, "prior", "--set")
        is_one_number = all(isinstance(entry.value, int | float) for entry in change.values())
        if request.agents and is_one_number:
            change = settings.changed(entries, {name: value}, "walker", "--set")
        if canonical(name) == "runs":
            raise UserError("runs only works with --batch")
        entries |= change
    return with_walker(entries)


def _check_size(model: Model, name: str) -> None:
    for what, size, most in (
        ("states", sum(map(len, model.town.reachable)), MOST_STATES),
        ("hypotheses", model.prior.size, MOST_HYPOTHESES),
        ("states x delays x hypotheses", model.cost(), MOST_COST),
    ):
        if size > most:
            raise UserError(
                f"{name} has {size:,} {what}, and the screen keeps up with {most:,}. "
                "Use --batch, or lower total_time or the number of values."
            )
