"""The forager on the screen: one run of the same simulations that a batch uses."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import count
from typing import Any, get_args

from bayesian_agent.errors import UserError
from bayesian_agent.modes.forage.model.agent.strategies import is_planner
from bayesian_agent.modes.forage.model.by_hand import ByHand
from bayesian_agent.modes.forage.model.comparison import Comparison
from bayesian_agent.modes.forage.model.simulation import Simulation
from bayesian_agent.modes.forage.model.world.terrain import MOVES, terrain_of
from bayesian_agent.modes.forage.screen.close_up import CloseUp
from bayesian_agent.modes.forage.screen.facts import facts_of
from bayesian_agent.modes.forage.screen.frames import YOU, Follower, ForageFrame, Snapshot
from bayesian_agent.modes.forage.screen.game_view import final_score
from bayesian_agent.modes.forage.screen.rounds import ROUNDS, Match, is_short_game
from bayesian_agent.modes.forage.screen.view import View
from bayesian_agent.modes.forage.settings import ForageSettings
from bayesian_agent.study.mode import Study
from bayesian_agent.text import counted
from bayesian_agent.ui.canvas import Canvas
from bayesian_agent.ui.history import History
from bayesian_agent.ui.show import About, Frame, Move, Question, Show, TakenBack, Zoom

_IDEA = (
    "The forager does not know what each food is worth. Its belief about each kind is drawn as a "
    "bar, which it is 95% sure holds the truth, and meals narrow it. Tasting an unknown food may "
    "poison it; never tasting may starve it. Regret is the energy that it is behind an oracle who "
    "knows the truth. Press z to see Bayes' rule at work on one meal."
)
_BANDIT_IDEA = (
    "Each option pays a hidden average, give or take some luck, and only the one that is picked "
    "is seen. Picking what looks best earns now; trying another may find a better one. A bar is "
    "a belief, 95% sure to hold that average. Regret is what is lost, on average, by not always "
    "picking the best. Press z to see Bayes' rule at work on one pick."
)
_RIVALS = ("thompson", "ucb", "greedy")

# Once every forager on screen has starved, its oracle plays on at this many steps a frame.
_FAST_FORWARD = 25


class ForageShow(Show[ForageFrame]):
    def __init__(
        self, study: Study[ForageSettings], crowd: Sequence[str], with_you: bool = False
    ) -> None:
        [self.condition] = study.conditions
        self.study, self.crowd, self.with_you = study, crowd, with_you
        self.settings = settings = self.condition.settings
        self.in_rounds = with_you and is_short_game(settings)
        self.agents = dict(self.condition.agents)
        if self.in_rounds:
            self.agents |= {rival: rival for rival in _RIVALS}
        names = [YOU] * with_you + list(self.agents)
        self._view = View(settings, names)
        self._one_key = not settings.grid and len(settings.kinds) == 2
        pointing = "←→ choose an arm" if self._one_key else "↑↓ point, enter picks"
        self.about = About.of(
            study,
            showing=names,
            agents=[a for a in study.mode.agents if not (settings.must_eat and is_planner(a))],
            rivals=crowd if settings.mixed else _RIVALS,
            idea=_IDEA if settings.grid else _BANDIT_IDEA,
            speed=1 if is_short_game(settings) else 8,
            arrows="arrows walk and eat" if settings.grid else pointing,
        )

    def frames(self, moves: Mapping[int, Move]) -> Iterator[Frame[ForageFrame]]:
        upcoming = map(moves.get, count(1))  # lazy, so that each is read only when it is due
        first = self.condition.runs[0]
        if not self.in_rounds:
            yield from self._run(first, upcoming, None)
            return
        game = Match()
        for number in range(ROUNDS):
            # Not the first run, in which the player may just have watched the agent.
            for frame in self._run(first + 1 + number, upcoming, replace(game, round=number)):
                game = frame.state.game or game
                ending = final_score(game) if len(game.scores) == ROUNDS else ""
                yield replace(frame, label=f"round {number + 1}", ending=ending)
            next(upcoming)  # the key that starts the next round

    def _run(
        self, run: int, upcoming: Iterator[Move | None], game: Match | None
    ) -> Iterator[Frame[ForageFrame]]:
        settings = self.settings
        comparison = Comparison(settings, self.agents, self.condition.seed, range(run, run + 1))
        by_simulation = {each.simulation: name for name, each in comparison.entrants.items()}
        followers = [
            Follower(simulation, list(self.agents) if settings.mixed else [name])
            for simulation, name in by_simulation.items()
        ]
        hand = None
        if self.with_you:
            twin = followers[0]
            hand = ByHand(
                comparison.add_twin(YOU, twin.names[twin.simulation.foragers.strategy[0]])
            )
            followers.insert(0, Follower(hand.simulation, twin.names, is_yours=True))
        follower_of: dict[Simulation, Follower] = {
            follower.simulation: follower for follower in followers
        }

        histories = self._extended({}, comparison)
        snapshots = [follower.snapshot() for follower in followers]
        tick, cursor, event = 0, 0, False
        while True:
            ending = self._ending(snapshots, histories) if comparison.finished else ""
            if game and ending:
                gains = {each.me.agent: each.me.energy - settings.energy for each in snapshots}
                game = replace(game, scores=(*game.scores, gains))
            yield Frame(
                ForageFrame(snapshots, histories, cursor, game), f"step {tick}", event, ending
            )
            if ending:
                return
            move, event = next(upcoming), False
            if not (hand and snapshots[0].alive):
                move = None
            if self._one_key and move in ("left", "right"):
                cursor = int(move == "right")
            elif not settings.grid and move not in (None, "stay"):
                cursor += 1 if move in ("down", "right") else -1
                cursor %= len(settings.kinds)
                continue
            if hand:
                hand.send_to(None if move is None else self._cell_after(snapshots[0], move, cursor))
            all_starved = all(simulation.world.finished for simulation in follower_of)
            for _ in range(_FAST_FORWARD if all_starved else 1):
                if comparison.finished:
                    break
                tick += 1
                for simulation in comparison.simulations.values():
                    if (step := next(simulation.steps, None)) and simulation in follower_of:
                        by_hand = bool(hand and simulation is hand.simulation and move)
                        event |= follower_of[simulation].note(step, by_hand)
                histories = self._extended(histories, comparison)
            snapshots = [follower.snapshot() for follower in followers]
            if game and (bite := snapshots[0].bite):
                game = game.after(bite.kind, bite.energy, bool(move), isinstance(move, TakenBack))

    def _extended(
        self, histories: dict[str, dict[str, History]], comparison: Comparison
    ) -> dict[str, dict[str, History]]:
        longer: dict[str, dict[str, History]] = {}
        for name in self.about.showing:
            standing = comparison.standing(name) if comparison.score(name).took_part[0] else {}
            for figure, values in standing.items():
                if figure != "survival":
                    past = histories[figure][name] if histories else History()
                    longer.setdefault(figure, {})[name] = past.then(values[0])
        return longer

    def _ending(self, snapshots: list[Snapshot], histories: dict[str, dict[str, History]]) -> str:
        if self.settings.breeding:
            left = sum(len(each.others) + each.alive for each in snapshots)
            return f"The run is over, with {counted(left, 'forager')} alive."
        fates = [
            f"{name} {energy.last:.1f}"
            if energy.last or not self.settings.mortal
            else f"{name} starved"
            for name, energy in histories["energy"].items()
        ]
        return f"Final {'mean ' * (self.settings.seats > 1)}energy: {', '.join(fates)}."

    def _cell_after(self, snapshot: Snapshot, move: Move, cursor: int) -> int:
        """Where a move leads: -1 for a wall or the edge."""
        if not self.settings.grid:
            return cursor
        if move == "stay":
            return snapshot.me.cell
        return int(terrain_of(self.settings).beside[list(MOVES).index(move), snapshot.me.cell])

    def view(self, state: ForageFrame, canvas: Canvas, truth: bool, by_hand: bool) -> None:
        self._view.draw(canvas, state, truth, by_hand)

    def close_up(self, state: ForageFrame, canvas: Canvas, zoom: Zoom) -> None:
        CloseUp(self.settings, state.snapshots[0], self._view.looks(canvas), zoom).draw(canvas)

    def facts(self, state: ForageFrame) -> dict[str, str]:
        return facts_of(state, self.settings)

    def for_hand(self) -> "ForageShow":
        if self.settings.breeding:
            raise UserError("Foragers here are born and die, so there is no one of them to play.")
        return self if self.with_you else ForageShow(self.study, self.crowd, with_you=True)

    def awaits_move(self, state: ForageFrame) -> bool:
        return state.snapshots[0].alive

    def question(self, state: ForageFrame) -> Question | None:
        """A choice is a direction on the grid, and without one a food's number."""
        if not self.with_you:
            return None
        moment = (state.game.round + 1 if state.game else 1, state.snapshots[0].tick + 1)
        if state.game and state.game.round_is_over:
            return Question(moment)
        if self.settings.grid:
            allowed = [move for move in get_args(Move) if not self.refusal(state, move)]
            return Question(moment, {move: move for move in allowed})
        foods: dict[Move, str] = {"left": "1", "right": "2"} if self._one_key else {}
        return Question(moment, foods | {"stay": str(state.cursor + 1)}, onward="down")

    def seen(self, asked: Question, choice: str | None, after: ForageFrame) -> dict[str, Any]:
        bite = after.snapshots[0].bite
        if self.settings.grid or bite is None:
            return {}
        return {"choice": self.settings.kinds[bite.kind].name, "reward": bite.energy}

    def refusal(self, state: ForageFrame, move: Move) -> str:
        if state.game and state.game.round_is_over:
            return "" if move == "stay" else "This round is over. Press space."
        blocked = self._cell_after(state.snapshots[0], move, state.cursor) < 0
        return "There is no way through there." if blocked else ""
