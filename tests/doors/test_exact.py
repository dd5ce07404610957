"""Exact values against a table of them, closed forms, and a plain enumeration in fractions."""

import csv
import math
from fractions import Fraction
from itertools import product
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import bayesian_agent as ba
from bayesian_agent.modes.doors.model.agents import agent_kinds
from bayesian_agent.selectors import SELECTORS, Selector, Softmax

REFERENCE = list(csv.DictReader(Path(__file__).with_name("exact.csv").read_text().splitlines()))


def custom(agents, **settings):
    return ba.doors(agents, experiment="custom", **{"runs": 1, **settings}).rows


def assert_within_sampling_error(row, spread=2):
    """4.5 standard errors: over a few hundred rows, a false alarm is one in a thousand."""
    rate, runs = row["exact_success_rate"], row["runs"]
    assert abs(row["success_rate"] - rate) <= 4.5 * math.sqrt(rate * (1 - rate) / runs) + 1 / runs
    assert abs(row["mean_reward"] - row["exact_mean_reward"]) <= 4.5 * spread / 2 / math.sqrt(runs)


def test_every_reference_row():
    tabled = {row["experiment"] for row in REFERENCE}
    rows = [row for row in ba.doors().rows if row["experiment"] in tabled]
    assert len(rows) == len(REFERENCE)
    for row, expected in zip(rows, REFERENCE, strict=True):
        names = ("experiment", "swept", "agent")
        assert [row[name] for name in names] == [expected[name] for name in names]
        assert row["value"] == float(expected["value"])
        assert row["exact_success_rate"] == pytest.approx(float(expected["success_rate"]), abs=1e-9)
        assert row["exact_mean_reward"] == pytest.approx(float(expected["mean_reward"]), abs=1e-9)
        assert_within_sampling_error(row)


def joint(hints, qualities, switch, starts):
    """P(hints, prize now) for each side, by the forward algorithm in exact fractions."""
    total = [0, 0]
    for start in starts:
        mass = [Fraction(1, 2 * len(starts))] * 2
        for turn, said in enumerate(hints):
            if turn:
                mass = [mass[side] * (1 - switch) + mass[1 - side] * switch for side in (0, 1)]
            quality = qualities[(start + turn) % len(qualities)]
            mass = [mass[side] * (quality if said == side else 1 - quality) for side in (0, 1)]
        total = [total[side] + mass[side] for side in (0, 1)]
    return total


twentieths = st.integers(0, 20).map(lambda count: Fraction(count, 20))


@given(
    signals=st.integers(1, 6),
    qualities=st.lists(twentieths, min_size=1, max_size=3),
    switch=twentieths,
    hidden=st.booleans(),
    safe=st.booleans(),
    reward=st.integers(-8, 8).map(lambda count: Fraction(count, 4)),
)
def test_custom_settings_agree_with_fractions(signals, qualities, switch, hidden, safe, reward):
    hidden = hidden and len(qualities) > 1
    pays = [[reward, -1], [reward, 1]] if safe else [[1, reward], [reward, 1]]
    success = {"bayesian": 0, "frequentist": 0}
    earned = dict(success)
    for hints in product((0, 1), repeat=signals):
        mass = joint(hints, qualities, switch, range(len(qualities)) if hidden else [0])
        worth = [mass[0] * pays[0][door] + mass[1] * pays[1][door] for door in (0, 1)]
        for agent, scores in (("bayesian", worth), ("frequentist", [*map(hints.count, (0, 1))])):
            best = [door for door in (0, 1) if scores[door] == max(scores)]
            for door, side in product(best, (0, 1)):
                success[agent] += mass[side] * (pays[side][door] == max(pays[side])) / len(best)
                earned[agent] += mass[side] * pays[side][door] / len(best)

    settings = {"safe_reward" if safe else "other_reward": float(reward), "hidden_order": hidden}
    settings |= {"p_switch": float(switch)} if signals > 1 else {}
    for row in custom(list(success), signals=signals, sensors=[*map(float, qualities)], **settings):
        assert row["exact_success_rate"] == pytest.approx(success[row["agent"]], abs=1e-12)
        assert row["exact_mean_reward"] == pytest.approx(earned[row["agent"]], abs=1e-12)


@pytest.mark.parametrize(("signals", "quality"), [(101, 0.55), (200, 0.52), (1000, 0.51)])
def test_many_hints_follow_the_binomial(signals, quality):
    from scipy.stats import binom

    majority = (
        binom.sf(signals // 2, signals, quality) + binom.pmf(signals / 2, signals, quality) / 2
    )
    for row in custom(["frequentist", "bayesian"], signals=signals, p_correct=quality):
        assert row["exact_success_rate"] == pytest.approx(majority, abs=1e-11)


def test_exploring_only_costs_on_one_hint():
    rows = custom(["thompson", "ucb", "epsilon"], signals=1, epsilon=0.3)
    expected = [0.8**2 + 0.2**2, 0.8, 0.7 * 0.8 + 0.3 * 0.5]
    assert [row["exact_success_rate"] for row in rows] == pytest.approx(expected)


@pytest.mark.parametrize(
    "settings",
    [
        {"signals": 12, "p_correct": 0.7, "p_switch": 0.07, "other_reward": 0.3},
        {"signals": 7, "p_correct": 0.3, "p_switch": 0.9, "safe_reward": 0.4},
        {"signals": 8, "sensors": [0.9, 0.55, 0.2], "hidden_order": True, "p_switch": 0.1},
        {"hints": "LLRLR", "p_switch": 0.2, "safe_reward": -0.2},
    ],
)
def test_every_agent_simulates_to_its_exact_value(settings):
    for row in custom(list(agent_kinds()), runs=20_000, **settings):
        assert_within_sampling_error(row)


def test_a_registered_selector_is_an_agent_with_the_exact_value_that_it_states(monkeypatch):
    seen = set()

    class Noisy(Selector):
        def score(self, options, draws):
            seen.add((options.step, options.steps_left, *options.count[:, 0]))
            return options.mean + draws.uniform("noise")

    monkeypatch.setitem(SELECTORS, "softmax", lambda _: Softmax(2.0, epsilon=0.2))
    monkeypatch.setitem(SELECTORS, "noisy", lambda _: Noisy())
    (row,) = custom("softmax", signals=1, runs=5000)
    follows = 0.8 / (1 + math.exp(-2 * 1.2)) + 0.2 / 2  # the doors are worth +0.6 and -0.6
    assert row["exact_success_rate"] == pytest.approx(0.8 * follows + 0.2 * (1 - follows))
    assert_within_sampling_error(row)
    (row,) = custom("noisy", signals=3)
    assert row["exact_success_rate"] is row["exact_mean_reward"] is None
    assert seen == {(3, 1, 3, 3)}


def test_exact_values_are_null_where_too_costly():
    counting, bayesian = custom(["frequentist", "bayesian"], signals=60, p_switch=0.02)
    assert counting["exact_success_rate"] is not None
    assert bayesian["exact_success_rate"] is bayesian["exact_mean_reward"] is None


def test_the_true_model_is_calibrated_and_has_the_best_brier_score():
    result = ba.doors(experiment="calibration")
    for row in result.extras["reliability"]:
        if row["agent"] == "bayesian":
            assert row["exact_accuracy"] == pytest.approx(row["exact_confidence"], abs=1e-12)
        assert abs(row["accuracy"] - row["exact_accuracy"]) < 2.3 * row["accuracy_ci"]
    briers = {row["agent"]: row["exact_brier"] for row in result.rows}
    assert min(briers, key=briers.get) == "bayesian"
    assert briers["bayesian_agnostic"] == pytest.approx(0.8 * 0.2**2 + 0.2 * 0.8**2)
    for row in result.rows:
        assert abs(row["brier"] - row["exact_brier"]) < 2.3 * row["brier_ci"]


def test_typed_hints_are_scored_against_the_posterior():
    (row,) = custom("bayesian", hints="LLRL")
    assert row["exact_success_rate"] == pytest.approx(16 / 17)
