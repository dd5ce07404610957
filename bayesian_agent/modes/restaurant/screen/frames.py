"""What the screen shows of one walker after each move."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import reduce

from bayesian_agent.modes.restaurant.model.inference import Model, Observer, Posterior, pooled
from bayesian_agent.modes.restaurant.model.likelihood import Likelihood
from bayesian_agent.modes.restaurant.model.prior import Block
from bayesian_agent.modes.restaurant.model.town import Spot, State, Turn
from bayesian_agent.modes.restaurant.model.walkers import Policy


@dataclass(frozen=True)
class Intention:
    """A walker's own reasons, which the observer never sees."""

    route: Sequence[Turn]
    heading_for: str | None
    options: Mapping[str, tuple[float, float]]  # each move's expected utility and probability

    @classmethod
    def at(cls, state: State, policy: Policy) -> "Intention":
        route, end = policy.intended(state)
        chances = policy.chances(state)
        options = {move: (worth, chances[move]) for move, worth in policy.utilities(state).items()}
        return cls(route, policy.town.destination(end), options)


@dataclass(frozen=True)
class Snapshot:
    who: str
    state: State
    before: Posterior  # the observer's belief before the last move
    belief: Posterior
    walk: int = 1
    trail: Sequence[Turn] = ()
    saw_a_choice: bool = False
    intention: Intention | None = None
    was_heading_for: str | None = None

    @property
    def spot(self) -> Spot:
        return self.state.spot

    @property
    def predicted(self) -> float:
        """The probability that the observer gave the last move: the ratio of the evidences."""
        return math.exp(min(self.belief.log_evidence - self.before.log_evidence, 0))

    @property
    def changed_plan(self) -> bool:
        now = self.intention
        return bool(now and now.route and self.trail and now.heading_for != self.was_heading_for)


RestaurantFrame = tuple[Snapshot, ...]  # one for each walker on screen


class Recorder:
    """Follows one walker, and updates the posterior after each move."""

    def __init__(
        self,
        who: str,
        model: Model,
        likelihoods: Sequence[tuple[Block, Likelihood]],
        policy: Policy | None = None,
    ) -> None:
        self.town, self.policy = model.town, policy
        self.observers = [Observer(model, block, each) for block, each in likelihoods]
        prior, start = self._belief(), self.town.first
        self.now = Snapshot(who, start, prior, prior, intention=self._intention(start))

    def see(self, move: str) -> Snapshot:
        last = self.now
        for observer in self.observers:
            observer.see({(last.state, move): 1})
        state = self.town.after(last.state, move)
        self.now = replace(
            last,
            state=state,
            before=last.belief,
            belief=self._belief(),
            trail=(*last.trail, (last.state, move)),
            saw_a_choice=last.saw_a_choice or len(self.town.moves(last.state)) > 1,
            intention=self._intention(state),
            was_heading_for=last.intention.heading_for if last.intention else None,
        )
        return self.now

    def next_day(self) -> Snapshot:
        """The same walker sets out again, and the observer keeps what it has learned."""
        last = self.now
        self.now = replace(
            last, state=self.town.first, before=last.belief, walk=last.walk + 1, trail=()
        )
        return self.now

    def _belief(self) -> Posterior:
        return reduce(pooled, (observer.posterior() for observer in self.observers))

    def _intention(self, state: State) -> Intention | None:
        return Intention.at(state, self.policy) if self.policy else None
