"""The experiments: what each one asks, varies and holds, and who takes part."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

# These change the kind of game, so they reach only the experiments that are about them.
SPECIAL_SETTINGS = ("safe_reward", "sensors", "hidden_order", "hints")


@dataclass(frozen=True)
class Experiment:
    title: str
    figure: str
    agents: tuple[str, ...]
    swept: str | None = None
    values: tuple[float, ...] = ()
    held: Mapping[str, Any] = field(default_factory=dict)
    special: tuple[str, ...] = ()  # which of SPECIAL_SETTINGS it takes
    featured: float | None = None  # the swept value that the screen opens with
    calibrates: bool = False


_CLASSIC = ("no_update", "frequentist", "bayesian")
_WRONG_SPEED = ("bayesian_static", "bayesian_agnostic")
_WRONG_TRUST = ("bayesian_high", "bayesian_low")

EXPERIMENTS = {
    "e01": Experiment(
        "One hint", "e01_single_observation", ("random", *_CLASSIC), "signals", (1,), featured=1
    ),
    "e02": Experiment(
        "More hints",
        "e02_sequential_observations",
        _CLASSIC,
        swept="signals",
        values=(1, 2, 3, 5, 10, 20, 50),
        featured=5,
    ),
    "e03": Experiment(
        "A moving prize",
        "e03_dynamic_world",
        (*_CLASSIC, *_WRONG_SPEED),
        swept="p_switch",
        values=(0, 0.05, 0.1, 0.2, 0.3, 0.5),
        held={"signals": 10},
        featured=0.1,
    ),
    "e04": Experiment(
        "Two sensors",
        "e04_heterogeneous_quality",
        ("frequentist", "bayesian", *_WRONG_TRUST, "bayesian_average"),
        swept="signals",
        values=(1, 2, 5, 10, 20),
        held={"sensors": (0.95, 0.6)},
        special=("sensors",),
        featured=2,
    ),
    "e05": Experiment(
        "How much a mistake matters",
        "e05_state_vs_decision_uncertainty",
        _CLASSIC,
        swept="other_reward",
        values=(1, 0.8, 0.5, 0.2, 0, -0.5, -1),
        held={"signals": 5},
        featured=0.8,
    ),
    "safe-door": Experiment(
        "A safe door and a risky one",
        "safe_door",
        _CLASSIC,
        swept="safe_reward",
        values=(-0.9, -0.5, 0, 0.5, 0.9, 0.99, 1),
        held={"signals": 5},
        special=("safe_reward",),
        featured=0.9,
    ),
    "unknown-sensors": Experiment(
        "Two sensors in a hidden order",
        "unknown_sensors",
        ("frequentist", "bayesian", "bayesian_told"),
        swept="signals",
        values=(1, 2, 5, 10, 20),
        held={"sensors": (0.95, 0.6), "hidden_order": True},
        special=("sensors", "hidden_order"),
        featured=5,
    ),
    "calibration": Experiment(
        "Does 70% mean 70%?",
        "calibration",
        ("bayesian", *_WRONG_SPEED, *_WRONG_TRUST),
        held={"signals": 10, "p_switch": 0.1},
        calibrates=True,
    ),
    "custom": Experiment(
        "Your own settings",
        "custom",
        ("random", *_CLASSIC),
        special=SPECIAL_SETTINGS,
        calibrates=True,
    ),
}

ALL = tuple(name for name in EXPERIMENTS if name != "custom")
