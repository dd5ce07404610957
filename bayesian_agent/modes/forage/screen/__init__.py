"""The forager on the screen: one run of the same lanes that a batch uses."""

from collections.abc import Iterator, Mapping
from itertools import count

from bayesian_agent.errors import UserError
from bayesian_agent.modes.forage.conditions import (
    agents_of,
    conditions_of,
    idle_settings,
    unswept_settings,
    world_of,
)
from bayesian_agent.modes.forage.model.comparison import Lineup
from bayesian_agent.modes.forage.model.hand import Hand
from bayesian_agent.modes.forage.model.simulation import AGENTS, Lane, is_planner
from bayesian_agent.modes.forage.model.terrain import MOVES, terrain_of
from bayesian_agent.modes.forage.presets import WORLDS
from bayesian_agent.modes.forage.screen.frames import YOU, Moment, Recorder, Scene
from bayesian_agent.modes.forage.screen.view import View
from bayesian_agent.request import Request
from bayesian_agent.selectors import SELECTORS
from bayesian_agent.text import counted
from bayesian_agent.ui.canvas import Canvas
from bayesian_agent.ui.history import History
from bayesian_agent.ui.show import About, Frame, Move, Show

_IDEA = (
    "The forager does not know what each food is worth. It holds a belief about each kind, drawn "
    "as a 95% interval, and every meal narrows one. Tasting an unknown food may poison it; never "
    "tasting may starve it. Regret is the energy that it is behind an oracle who knows the truth."
)


def open_show(request: Request) -> "ForageShow":
    return ForageShow(request)


class ForageShow(Show[Moment]):
    def __init__(self, request: Request, with_you: bool = False) -> None:
        self.request, self.with_you = request, with_you
        usual = list(SELECTORS) if unswept_settings(request).mixed else ["thompson"]
        self.agents = agents_of(request, usual)
        [condition] = conditions_of(request, list(self.agents.values()))
        self.settings = settings = condition.settings
        names = [YOU] * with_you + list(self.agents)
        self._view = View(settings, names)

        typed = [
            str(agent) for agent in request.agents if str(agent) not in AGENTS and ":" in str(agent)
        ]
        built_in = [name for name in AGENTS if not (settings.must_eat and is_planner(name))]
        hidden = {"runs", *idle_settings(settings)}
        self.about = About(
            showing=names,
            agents=[*typed, *built_in],
            rivals=list(SELECTORS) if settings.mixed else ["thompson", "ucb", "greedy"],
            preset=world_of(request),
            preset_kind="world",
            presets={name: world.about for name, world in WORLDS.items()},
            settings=[setting for setting in settings.described() if setting[0] not in hidden],
            idea=_IDEA,
            speed=8,
            arrows="arrows walk, and eat what you step on"
            if settings.grid
            else "↑↓ point, enter eats",
        )

    def frames(self, moves: Mapping[int, Move]) -> Iterator[Frame[Moment]]:
        run = self.request.run or 0
        lineup = Lineup(self.settings, self.agents, self.request.seed, range(run, run + 1))
        names = list(self.agents)
        by_lane = {lane: name for name, (lane, _) in lineup.seats.items()}
        recorders = [
            Recorder(lane, names if self.settings.mixed else [name])
            for lane, name in by_lane.items()
        ]
        hand = None
        if self.with_you:
            twin = recorders[0]
            hand = Hand(lineup.add_twin(YOU, twin.names[twin.lane.foragers.strategy[0]]))
            recorders.insert(0, Recorder(hand.lane, twin.names, is_yours=True))
        watchers: dict[Lane, Recorder] = {recorder.lane: recorder for recorder in recorders}

        histories: dict[str, dict[str, History]] = {}
        tick = cursor = 0
        event, stepped = False, True
        for number in count(1):
            if stepped:
                histories = self._extended(histories, lineup)
                scenes = [recorder.scene() for recorder in recorders]
            over = all(lane.world.finished for lane in watchers)
            ending = self._ending(scenes) if over else ""
            yield Frame(Moment(scenes, histories, cursor), f"step {tick}", event, ending)
            if over:
                return

            move = moves.get(number) if hand and scenes[0].alive else None
            event, stepped = False, self.settings.grid or move in (None, "stay")
            if not stepped:
                cursor = (cursor + (1 if move in ("down", "right") else -1)) % len(scenes[0].counts)
                continue
            if hand:
                hand.send_to(None if move is None else self._cell_after(scenes[0], move, cursor))
            tick += 1
            for lane in lineup.lanes.values():
                if (step := next(lane.steps, None)) and lane in watchers:
                    event |= watchers[lane].note(step, bool(hand and lane is hand.lane and move))

    def _extended(
        self, histories: dict[str, dict[str, History]], lineup: Lineup
    ) -> dict[str, dict[str, History]]:
        longer: dict[str, dict[str, History]] = {}
        for name in self.about.showing:
            standing = lineup.standing(name) if lineup.score(name).took_part[0] else {}
            for figure, values in standing.items():
                if figure != "survival":
                    past = histories[figure][name] if histories else History()
                    longer.setdefault(figure, {})[name] = past.then(values[0])
        return longer

    def _ending(self, scenes: list[Scene]) -> str:
        if len(scenes) == 1 and self.settings.seats > 1:
            left = len(scenes[0].others) + scenes[0].alive
            return f"The run is over, with {counted(left, 'forager')} alive."
        fates = [
            f"{scene.me.agent} {f'{scene.me.energy:.1f}' if scene.alive else 'starved'}"
            for scene in scenes
        ]
        return f"Final energy: {', '.join(fates)}."

    def _cell_after(self, scene: Scene, move: Move, cursor: int) -> int:
        """Where a move leads: -1 for a wall or the edge."""
        if not self.settings.grid:
            return cursor
        if move == "stay":
            return scene.me.cell
        return int(terrain_of(self.settings).beside[list(MOVES).index(move), scene.me.cell])

    def view(self, state: Moment, canvas: Canvas, truth: bool, by_hand: bool) -> None:
        self._view.draw(canvas, state, truth, by_hand)

    def for_hand(self) -> "ForageShow":
        if self.settings.breeding:
            raise UserError("Foragers here are born and die, so there is no one of them to play.")
        return self if self.with_you else ForageShow(self.request, with_you=True)

    def awaits_move(self, state: Moment) -> bool:
        return state.scenes[0].alive

    def refusal(self, state: Moment, move: Move) -> str:
        blocked = self._cell_after(state.scenes[0], move, state.cursor) < 0
        return "There is no way through there." if blocked else ""
