"""The forager on the screen: one run of the same simulations that a batch uses."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import count

from bayesian_agent.errors import UserError
from bayesian_agent.modes.forage.model.comparison import Comparison
from bayesian_agent.modes.forage.model.hand import Hand
from bayesian_agent.modes.forage.model.simulation import Simulation, is_planner
from bayesian_agent.modes.forage.model.terrain import MOVES, terrain_of
from bayesian_agent.modes.forage.screen.frames import YOU, ForageFrame, Recorder, Snapshot
from bayesian_agent.modes.forage.screen.view import View
from bayesian_agent.modes.forage.settings import ForageSettings
from bayesian_agent.study.mode import Study
from bayesian_agent.text import counted
from bayesian_agent.ui.canvas import Canvas
from bayesian_agent.ui.history import History
from bayesian_agent.ui.show import About, Frame, Move, Show

_IDEA = (
    "The forager does not know what each food is worth. It holds a belief about each kind, drawn "
    "as a 95% interval, and every meal narrows one. Tasting an unknown food may poison it; never "
    "tasting may starve it. Regret is the energy that it is behind an oracle who knows the truth."
)


# Once every forager on screen has starved, its oracle plays on at this many steps a frame.
_FAST_FORWARD = 25


class ForageShow(Show[ForageFrame]):
    def __init__(
        self, study: Study[ForageSettings], crowd: Sequence[str], with_you: bool = False
    ) -> None:
        [self.condition] = study.conditions
        self.study, self.crowd, self.with_you = study, crowd, with_you
        self.settings = settings = self.condition.settings
        names = [YOU] * with_you + list(self.condition.agents)
        self._view = View(settings, names)
        self.about = About.of(
            study,
            showing=names,
            agents=[a for a in study.mode.agents if not (settings.must_eat and is_planner(a))],
            rivals=crowd if settings.mixed else ["thompson", "ucb", "greedy"],
            idea=_IDEA,
            speed=8,
            arrows="arrows walk, and eat what you step on"
            if settings.grid
            else "↑↓ point, enter eats",
        )

    def frames(self, moves: Mapping[int, Move]) -> Iterator[Frame[ForageFrame]]:
        condition = self.condition
        comparison = Comparison(self.settings, condition.agents, condition.seed, condition.runs[:1])
        names = list(condition.agents)
        by_simulation = {each.simulation: name for name, each in comparison.entrants.items()}
        recorders = [
            Recorder(simulation, names if self.settings.mixed else [name])
            for simulation, name in by_simulation.items()
        ]
        hand = None
        if self.with_you:
            twin = recorders[0]
            hand = Hand(comparison.add_twin(YOU, twin.names[twin.simulation.foragers.strategy[0]]))
            recorders.insert(0, Recorder(hand.simulation, twin.names, is_yours=True))
        watchers: dict[Simulation, Recorder] = {
            recorder.simulation: recorder for recorder in recorders
        }

        histories = self._extended({}, comparison)
        snapshots = [recorder.snapshot() for recorder in recorders]
        tick, cursor, event = 0, 0, False
        for number in count(1):
            ending = self._ending(snapshots, histories) if comparison.finished else ""
            yield Frame(ForageFrame(snapshots, histories, cursor), f"step {tick}", event, ending)
            if ending:
                return
            move = moves.get(number) if hand and snapshots[0].alive else None
            event = False
            if not self.settings.grid and move not in (None, "stay"):
                cursor += 1 if move in ("down", "right") else -1
                cursor %= len(self.settings.kinds)
                continue
            if hand:
                hand.send_to(None if move is None else self._cell_after(snapshots[0], move, cursor))
            all_starved = all(simulation.world.finished for simulation in watchers)
            for _ in range(_FAST_FORWARD if all_starved else 1):
                if comparison.finished:
                    break
                tick += 1
                for simulation in comparison.simulations.values():
                    if (step := next(simulation.steps, None)) and simulation in watchers:
                        by_hand = bool(hand and simulation is hand.simulation and move)
                        event |= watchers[simulation].note(step, by_hand)
                histories = self._extended(histories, comparison)
            snapshots = [recorder.snapshot() for recorder in recorders]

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

    def for_hand(self) -> "ForageShow":
        if self.settings.breeding:
            raise UserError("Foragers here are born and die, so there is no one of them to play.")
        return self if self.with_you else ForageShow(self.study, self.crowd, with_you=True)

    def awaits_move(self, state: ForageFrame) -> bool:
        return state.snapshots[0].alive

    def refusal(self, state: ForageFrame, move: Move) -> str:
        blocked = self._cell_after(state.snapshots[0], move, state.cursor) < 0
        return "There is no way through there." if blocked else ""
