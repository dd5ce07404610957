"""The live screen: the batch's runs 0, 1, 2 and so on, played one after another."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

from bayesian_agent.errors import UserError
from bayesian_agent.modes.doors.model.agents import AGENTS
from bayesian_agent.modes.doors.model.game import Game
from bayesian_agent.modes.doors.plan import Study, chosen_experiments, plan, why_unused
from bayesian_agent.modes.doors.presets import ALL, EXPERIMENTS, SPECIAL_SETTINGS
from bayesian_agent.modes.doors.report import scores
from bayesian_agent.modes.doors.report.measure import expect
from bayesian_agent.modes.doors.screen import view
from bayesian_agent.modes.doors.screen.frames import Scene, scenes
from bayesian_agent.modes.doors.screen.look import Moment, Programme
from bayesian_agent.modes.doors.settings import SIDES, DoorsSettings
from bayesian_agent.request import Request
from bayesian_agent.selectors import SelectorSettings
from bayesian_agent.ui.canvas import Canvas
from bayesian_agent.ui.show import About, Frame, Move, Show

_OPENING = "e03"  # the one experiment with both halves of the filter on show
# Exact values are left out where a key would have to wait for them.
_EXACT_BUDGET, _MOST_EXACT_SIGNALS = 2**14, 200
_IDEA = (
    "A prize is behind one of two doors, and noisy hints say which. A Bayesian keeps a probability "
    "for each door. Between hints it predicts, since the prize may have moved. On a hint it "
    "updates: multiply by how likely that hint would be, then divide by the total. It opens the "
    "door with the higher expected reward. Does that beat counting? Watch the scores approach "
    "their exact long-run values."
)


class DoorsShow(Show[Scene]):
    def __init__(self, request: Request, study: Study) -> None:
        settings = _featured(request, study)
        usual = study.experiment.agents
        # One agent is watched at work among the usual ones. Several stand side by side.
        is_comparison = len(request.agents) > 1
        agents = {**({} if is_comparison else {name: name for name in usual}), **study.agents}
        focus = None if is_comparison else list(agents).index(study.baseline)

        self.game = Game(settings, agents, (settings.signals,))
        self.seed, self.runs = request.seed, request.run_numbers(settings.runs)
        is_short = settings.signals <= _MOST_EXACT_SIGNALS
        expected = [
            expect(self.game, agent, budget=_EXACT_BUDGET) if is_short else []
            for agent in agents.values()
        ]
        exact = [scores.exact(each[0].chances if each else None, settings) for each in expected]
        self.programme = Programme(study.experiment.title, settings, list(agents), exact, focus)
        changed = DoorsSettings.named(request.changes)
        described = sorted(
            settings.described(), key=lambda row: row[0] in SelectorSettings.model_fields
        )
        self.about = About(
            showing=list(agents) if is_comparison else [study.baseline],
            agents=list(dict.fromkeys([*usual, *AGENTS])),
            rivals=usual,
            preset=study.name,
            preset_kind="experiment",
            presets={name: each.title for name, each in EXPERIMENTS.items()},
            settings=[
                (name, value, meaning)
                for name, value, meaning in described
                if name in changed or not why_unused(name, study, live=True)
            ],
            idea=_IDEA,
            speed=1,
            arrows="←→ vote  space next game",
        )

    def frames(self, moves: Mapping[int, Move]) -> Iterator[Frame[Scene]]:
        made = 0

        def vote() -> int | None:
            return SIDES.index(moves[made]) if moves.get(made) in SIDES else None

        for scene in scenes(self.game, self.seed, self.runs, self.programme.focus or 0, vote):
            is_reveal = scene.phase == "reveal"
            ending = self._ending() if is_reveal and scene.run == self.runs[-1] else ""
            yield Frame(scene, _label(scene, len(self.runs) > 1), is_reveal, ending)
            made += 1

    def view(self, state: Scene, canvas: Canvas, truth: bool, by_hand: bool) -> None:
        view.draw(canvas, Moment(self.programme, state, truth, by_hand))

    def awaits_move(self, state: Scene) -> bool:
        """For the vote, and again with the doors open, so that the class can take it in."""
        is_last = state.phase == "update" and state.heard[-1].number == self.game.settings.signals
        return is_last or state.phase == "reveal"

    def refusal(self, state: Scene, move: Move) -> str:
        if state.phase == "reveal":
            return "" if move == "stay" else "Space starts the next game."
        return "" if move in SIDES else "Vote with ← or →."

    def _ending(self) -> str:
        if len(self.runs) == 1:
            return f"Run {self.runs[0]} is over."
        return f"All {len(self.runs):,} runs are played."


def open_show(request: Request) -> DoorsShow:
    names = chosen_experiments(request)
    if names == list(ALL):
        is_special = set(SPECIAL_SETTINGS) & set(DoorsSettings.named(request.changes))
        request = replace(request, preset="custom" if is_special else _OPENING)
    elif len(names) > 1:
        raise UserError("the screen shows one experiment at a time. Name one, or add --batch.")
    (study,) = plan(request, live=True)
    return DoorsShow(request, study)


def _featured(request: Request, study: Study) -> DoorsSettings:
    """The one condition to show, out of the experiment's sweep."""
    swept, conditions = study.experiment.swept, study.conditions
    if len(conditions) == 1 or not swept:
        return conditions[0]
    if swept in DoorsSettings.named(request.changes):
        raise UserError(f"the screen shows one value of '{swept}' at a time")
    featured = (each for each in conditions if getattr(each, swept) == study.experiment.featured)
    return next(featured, conditions[0])


def _label(scene: Scene, names_run: bool) -> str:
    step = {"hide": "start", "update": f"hint {scene.heard[-1].number if scene.heard else 0}"}
    return f"run {scene.run} " * names_run + step.get(scene.phase, scene.phase).ljust(8)
