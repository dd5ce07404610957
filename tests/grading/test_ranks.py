import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from scipy.stats import ttest_rel

from bayesian_agent.study.grading.ranks import clearly_ahead, shared_ranks

WOBBLE = np.tile([1.0, -1.0], 8)  # its mean has a 95% interval of ± 0.55


def ranks(*scores):
    return shared_ranks(clearly_ahead(np.array(scores)))


def test_shared_luck_cancels():
    luck = 1000 * WOBBLE
    assert ranks(luck + 1, luck + 1, luck) == [1, 1, 3]


def test_a_lead_must_clear_its_interval():
    assert ranks(WOBBLE + 0.56, 0 * WOBBLE) == [1, 2]
    assert ranks(WOBBLE + 0.54, 0 * WOBBLE) == [1, 1]


def test_a_chain_of_close_students_shares_a_rank():
    scores = np.array([0.4 + 0 * WOBBLE, 0.2 + WOBBLE, 0 * WOBBLE, 0 * WOBBLE - 5])
    assert ranks(*scores) == [1, 1, 1, 4]
    assert clearly_ahead(scores).sum(axis=0).tolist() == [0, 0, 1, 3]


def test_the_same_lead_in_every_run_counts_only_from_six_runs():
    assert ranks([1.0] * 5, [-1.0] * 5) == [1, 1]
    assert ranks([1.0] * 6, [-1.0] * 6) == [1, 2]


def test_one_run_separates_nobody():
    assert ranks([9.0], [0.0]) == [1, 1]


@given(arrays(float, 5, elements=st.floats(0, 6)), st.integers(0, 1000))
def test_ranks_differ_only_where_a_paired_t_test_does(skills, seed):
    scores = skills[:, None] + np.random.default_rng(seed).normal(size=(5, 12))
    scores = scores[np.argsort(-scores.mean(axis=1))]
    above, below = np.triu_indices(5, 1)
    clear = ttest_rel(scores[above], scores[below], axis=1).pvalue < 0.05
    assert (clearly_ahead(scores)[above, below] == clear).all()
    places = np.array(ranks(*scores))
    assert clear[places[above] != places[below]].all()
