"""The filter, and the ways in which a careless one goes wrong."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from scipy.special import logsumexp

import bayesian_agent as ba
from bayesian_agent.beliefs import Categorical
from bayesian_agent.modes.doors.model.agents import agent_kinds


def beliefs(hints, agent="bayesian", **settings):
    result = ba.doors(agent, hints=hints, runs=1, **settings)
    return [row["p_left"] for row in result.extras["beliefs"]]


def test_each_hint_multiplies_the_odds():
    assert beliefs("LLRL") == pytest.approx([4 / 5, 16 / 17, 4 / 5, 16 / 17])


def test_the_prediction_comes_between_hints_and_not_before_the_first():
    predicted = 0.8 * 0.9 + 0.2 * 0.1
    second = predicted * 0.2 / (predicted * 0.2 + (1 - predicted) * 0.8)
    assert beliefs("LR", p_switch=0.1) == pytest.approx([0.8, second])


@pytest.mark.parametrize("agreeing", [28, 1000])
def test_certainty_is_never_so_complete_that_it_cannot_be_undone(agreeing):
    assert beliefs("L" * agreeing + "R" * (agreeing + 1))[-1] == pytest.approx(0.2)


@pytest.mark.parametrize("hints", ["LLRR", "LRRRLL", "R" * 500 + "L" * 500])
@pytest.mark.parametrize("quality", [0.8, 0.61, 0.9999])
def test_balanced_hints_are_a_tie_and_a_fair_coin_breaks_it(hints, quality):
    rows = ba.doors("bayesian", hints=hints, p_correct=quality, runs=400, rows="per-run").rows
    assert sum(row["door"] == "left" for row in rows) == pytest.approx(200, abs=45)


@pytest.mark.parametrize("p_switch", [0, 0.5, 1])
@pytest.mark.parametrize("p_correct", [0, 0.5, 1])
def test_extreme_probabilities_are_legal(p_correct, p_switch):
    result = ba.doors(
        list(agent_kinds()), experiment="custom", p_correct=p_correct, p_switch=p_switch, runs=500
    )
    result.to_json()  # refuses NaN
    (row,) = [row for row in result.rows if row["agent"] == "bayesian"]
    assert row["exact_success_rate"] == (0.5 if p_correct == 0.5 else 1)


def test_an_impossible_hint_starts_the_agent_afresh():
    assert beliefs("LLRL", p_correct=1) == [1, 1, 0, 1]
    (row,) = ba.doors("bayesian_static", experiment="custom", p_correct=1, p_switch=0.3).rows
    assert row["success_rate"] == row["exact_success_rate"] == 1


def test_a_hidden_order_is_inferred():
    # The odd hints agree and the even ones do not, so the good sensor probably started.
    left = 0.95**2 * 0.6 * 0.4 + 0.6**2 * 0.95 * 0.05
    right = 0.05**2 * 0.4 * 0.6 + 0.4**2 * 0.05 * 0.95
    found = beliefs("LLLR", sensors=[0.95, 0.6], hidden_order=True)
    assert found[-1] == pytest.approx(left / (left + right))


@given(
    arrays(float, (3, 4), elements=st.floats(-3000, 0)),
    arrays(float, (3, 3), elements=st.floats(-900, 0) | st.floats(-3, 0) | st.just(-np.inf)),
)
def test_prediction_is_a_sum_over_the_old_hypotheses(log_weight, log_transition):
    moved = Categorical(log_weight).predict(log_transition).log_weight
    expected = logsumexp(log_weight[:, None] + log_transition[:, :, None], axis=0)
    assert moved == pytest.approx(expected, abs=1e-9)
    assert (Categorical(log_weight[:, :1]).predict(log_transition).log_weight == moved[:, :1]).all()
