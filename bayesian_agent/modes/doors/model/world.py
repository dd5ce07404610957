"""The game: a prize behind one of two doors, and noisy hints about which."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

import numpy as np

from bayesian_agent.arrays import Bools, Floats, Ints
from bayesian_agent.draws import Draws
from bayesian_agent.modes.doors.model.inference import Model
from bayesian_agent.modes.doors.settings import LEFT, LETTERS, DoorsSettings


@dataclass(slots=True)
class Hint:
    number: int  # from 1
    said: Ints  # LEFT or RIGHT, for each run
    asks: bool = False  # whether the agents must now name a door
    first_sensor: int | Ints = 0  # a secret when the order is hidden: only bayesian_told looks


class Doors:
    """Gives hints, and asks for a door after those numbered in `asks`. The last ends the game.

    Agents never hear how an answer did, so the answer after hint 5 of a long game is the very
    one that a game of 5 hints would get. One game thus serves for every shorter one.
    """

    def __init__(self, settings: DoorsSettings, asks: Collection[int], draws: Draws) -> None:
        self.model = Model.true(settings)
        self.asks = frozenset(asks)
        self.length = max(asks)
        self.given = 0
        self.on_right: Bools = draws.uniform("prize") < 0.5
        self.first_sensor = draws.below(settings.starts, "first") if settings.starts > 1 else 0
        self.qualities = np.array(settings.qualities)

    @property
    def finished(self) -> bool:
        return self.given == self.length

    def observe(self, draws: Draws) -> Hint:
        said = self._next_hint(draws)
        self.given += 1
        return Hint(self.given, said, self.given in self.asks, self.first_sensor)

    def act(self, decisions: Sequence[object], draws: Draws) -> Ints:
        """Where the prize is now. No door that is named can change that."""
        return self.on_right.view(np.int8)

    def _next_hint(self, draws: Draws) -> Ints:
        if self.given and self.model.p_switch:
            self.on_right = self.on_right ^ (draws.uniform("switch") < self.model.p_switch)
        quality = self.qualities[(self.first_sensor + self.given) % len(self.qualities)]
        lies = draws.uniform("hint") >= quality
        return (self.on_right ^ lies).astype(np.intp)


class ScriptedDoors(Doors):
    """Gives the user's own hints, and puts the prize where such hints would find it."""

    def __init__(self, settings: DoorsSettings, asks: Collection[int], draws: Draws) -> None:
        super().__init__(settings, asks, draws)
        self.script = follow_script(settings)
        self.luck = draws.uniform("prize")

    def _next_hint(self, draws: Draws) -> Ints:
        said, chances = self.script[self.given]
        self.on_right = self.luck >= chances[LEFT]
        return said.repeat(len(draws))


def follow_script(settings: DoorsSettings) -> list[tuple[Ints, Floats]]:
    """Each of the user's hints as one run, with the true chance of each side after it."""
    model = Model.true(settings)
    belief = model.prior(1)
    script: list[tuple[Ints, Floats]] = []
    for turn, letter in enumerate(settings.hints or ""):
        said = np.array([LETTERS.index(letter)])
        belief = model.update(model.predict(belief), said, turn)
        script.append((said, model.sides(belief).probabilities))
    return script


def make_world(settings: DoorsSettings, asks: Collection[int], draws: Draws) -> Doors:
    return (ScriptedDoors if settings.hints else Doors)(settings, asks, draws)
