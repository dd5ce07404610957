"""The choice models, against plain arithmetic and simulated players."""

import csv
import math
from itertools import product
from statistics import NormalDist, fmean

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.integrate import quad

import bayesian_agent as ba
from bayesian_agent.modes.forage.model.chance_of_highest import chance_of_highest

PLAYERS = {  # hope and spread
    "greedy": (0, 0),
    "ucb": (2, 0),
    "thompson": (0, 1),
    "hybrid": (1, 1),
    "cautious": (-1, 0.5),
}


def write(path, rows):
    with path.open("w", newline="") as file:
        csv.writer(file).writerows(rows)
    return path


def play_pair(rng, hope, spread, arms, rounds):
    """(round, choice, reward) for one player of `pair`, without the package."""
    for number in range(rounds):
        truth, mean, variance = rng.normal(0, 10, arms), np.zeros(arms), np.full(arms, 100.0)
        for _ in range(10):
            width = np.sqrt(spread**2 * variance + 0.3**2)
            choice = np.argmax(mean + hope * np.sqrt(variance) + width * rng.normal(size=arms))
            reward = rng.normal(truth[choice], math.sqrt(10))
            mean[choice] += (reward - mean[choice]) * variance[choice] / (variance[choice] + 10)
            variance[choice] = 1 / (1 / variance[choice] + 1 / 10)
            yield number, choice, reward


def by_quadrature(means, sds):
    first, *others = map(NormalDist, means, sds)
    low, high = first.mean - 8 * first.stdev, first.mean + 8 * first.stdev
    bends = [each.mean + z * each.stdev for each in others for z in (-4, 0, 4)]
    return quad(
        lambda x: first.pdf(x) * math.prod(each.cdf(x) for each in others),
        low,
        high,
        points=[x for x in bends if low < x < high] or None,
        limit=200,
    )[0]


@given(
    st.lists(
        st.tuples(st.floats(-2, 2), st.sampled_from([0.01, 0.03, 0.2, 1.0, 2.2])),
        min_size=2,
        max_size=10,
    )
)
def test_the_integral_whatever_the_widths(normals):
    means, sds = np.array(normals).T
    [chance] = chance_of_highest(means[:, None], sds[:, None])
    assert chance == pytest.approx(by_quadrature(means, sds), abs=1e-4)


@pytest.mark.parametrize("count", [2, 3, 10, 100])
def test_equals_are_equally_likely_to_be_highest(count):
    [chance] = chance_of_highest(np.zeros((count, 1)), np.ones((count, 1)))
    assert chance == pytest.approx(1 / count, rel=1e-3)


@pytest.mark.parametrize(("arms", "tolerance"), [(2, 1e-9), (3, 1e-3)])
def test_a_row_is_bayes_rule_over_the_grid(tmp_path, arms, tolerance):
    rows = [("player", "round", "choice", "reward"), ("Ada", 1, "x", 5.5), ("Ada", 1, "y", -1)]
    [row] = ba.forage(observe=write(tmp_path / "a.csv", rows), arms=arms).rows

    sizes = {"greedy": 20, "ucb": 80, "thompson": 80, "hybrid": 320, "cautious": 200}
    weights, hopes = dict.fromkeys(sizes, 0.0), 0.0
    means, sds = [0, 5, 0][:arms], [10, math.sqrt(100 / 11), 10][:arms]  # y, x, and the untried
    for hope, spread, noise in product(
        (-1, -0.5, 0, 0.25, 0.5, 1, 2), (0, 0.25, 0.5, 1, 2), (0.01, 0.03, 0.1, 0.3, 1)
    ):
        second = by_quadrature(
            [m + hope * s for m, s in zip(means, sds, strict=True)],
            [math.hypot(spread * s, noise * 10) for s in sds],
        )
        kind = ["ucb", "hybrid"] if hope > 0 else ["greedy", "thompson"]
        kind = "cautious" if hope < 0 else kind[spread > 0]
        for lapse in (0.001, 0.02, 0.1, 0.3):
            weight = ((1 - lapse) * second + lapse / arms) / arms / 5 / sizes[kind]
            weights[kind] += weight
            hopes += hope * weight
    evidence = sum(weights.values())
    expected = {kind: weight / evidence for kind, weight in weights.items()}
    expected |= {"hope": hopes / evidence, "log_evidence": math.log(evidence), "choices": 2}
    assert {name: row[name] for name in expected} == pytest.approx(expected, abs=tolerance)


@pytest.mark.parametrize(("arms", "each"), [(2, 12), (4, 2)])
def test_simulated_foragers_are_recovered(tmp_path, arms, each):
    rng = np.random.default_rng(0)
    rows = [
        (f"{kind} {number}", *choice)
        for kind, number in product(PLAYERS, range(each))
        for choice in play_pair(rng, *PLAYERS[kind], arms, rounds=20)
    ]
    path = write(tmp_path / "class.csv", [("subject", "block", "arm", "points"), *rows])
    found = ba.forage(observe=path, arms=arms).rows
    for kind in PLAYERS:
        theirs = [row for row in found if row["player"].startswith(kind)]
        mean = {name: fmean(row[name] for row in theirs) for name in PLAYERS}
        assert max(mean, key=mean.get) == kind
        if kind != "thompson":  # which is hard to tell from a hybrid with little hope
            assert mean[kind] > 0.75


def test_the_packages_own_foragers(tmp_path):
    path = tmp_path / "choices.csv"
    path.write_text(ba.forage("greedy,ucb,random", world="pair", runs=30, rows="choices").to_csv())
    result = ba.forage(observe=path)
    greedy, ucb, _ = result.rows
    assert min(greedy["greedy"], ucb["ucb"]) > 0.95
    assert ucb["hope"] == pytest.approx(2, abs=0.01)
    assert "Blind guessing explains the choices of random better" in " ".join(result.findings)


def test_foods_that_differ_go_by_name(tmp_path):
    path = tmp_path / "choices.csv"
    path.write_text(ba.forage("ucb", world="buffet", runs=2, steps=30, rows="choices").to_csv())
    assert ba.forage(observe=path, world="buffet").rows[0]["ucb"] > 0.95
    path.write_text(path.read_text().replace("red circle", "1"))
    with pytest.raises(ba.UserError, match=r"line \d+: '1' is not a food"):
        ba.forage(observe=path, world="buffet")


def test_the_doors_agents_are_recovered(tmp_path):
    kinds = {
        "frequentist": "counter",
        "bayesian": "tracker",
        "bayesian_agnostic": "last_hint",
        "no_update": "first_hint",
    }
    games = ba.doors(list(kinds), experiment="custom", p_switch=0.1, runs=300, rows="per-run")
    (tmp_path / "doors.csv").write_text(games.to_csv())
    rows = {row["player"]: row for row in ba.doors(observe=tmp_path / "doors.csv").rows}
    for agent, kind in kinds.items():
        assert rows[agent][kind] > 0.75
    assert rows["bayesian"]["switch_rate"] == pytest.approx(0.1, abs=0.03)


def test_one_hint_cannot_tell_the_kinds_apart(tmp_path):
    path = write(tmp_path / "a.csv", [("player", "heard", "door"), ("Ada", "R", "right")])
    result = ba.doors(observe=path)

    def chance(lead):
        grid = product((0.01, 0.03, 0.1, 0.3, 1), (0.001, 0.02, 0.1, 0.3))
        return fmean(
            (1 - lapse) / (1 + math.exp(-lead / noise)) + lapse / 2 for noise, lapse in grid
        )

    evidence = (3 * chance(1) + chance(0.8 - 0.2)) / 4
    assert result.rows[0]["log_evidence"] == pytest.approx(math.log(evidence))
    assert result.rows[0]["counter"] == pytest.approx(chance(1) / 4 / evidence)
    assert "cannot tell" in result.findings[0]


def test_doors_rows_say_which_game_they_are_from(tmp_path):
    games = ba.doors("bayesian", experiment="safe-door", runs=40, rows="per-run")
    (tmp_path / "doors.csv").write_text(games.to_csv())
    [row] = ba.doors(observe=tmp_path / "doors.csv").rows
    assert row["tracker"] > 0.99


def test_walkers_get_the_restaurants_own_posterior(tmp_path):
    walks = ba.restaurant(scenario="joint-naive", rows="per-run", runs=2)
    (tmp_path / "walks.csv").write_text(walks.to_csv())
    rows = ba.restaurant(observe=tmp_path / "walks.csv").rows
    assert [row["player"] for row in rows] == ["naive", "sophisticated", "optimal"]
    for row in rows:
        moves = ",".join(each["moves"] for each in walks.rows if each["agent"] == row["player"])
        alone = ba.restaurant(scenario="joint-naive", moves=moves)
        discounts = {r["value"]: r["posterior"] for r in alone.rows if r["variable"] == "discount"}
        assert row["log_evidence"] == pytest.approx(alone.extras["scenarios"][0]["log_evidence"])
        assert row["optimal"] == pytest.approx(discounts[0])
        assert row["discount"] == pytest.approx(sum(v * p for v, p in discounts.items()))


def test_doors_with_a_price_on_hints(tmp_path):
    games = ba.doors("bayesian", experiment="pay-per-hint", runs=10, rows="per-run")
    (tmp_path / "doors.csv").write_text(games.to_csv())
    [row] = ba.doors(observe=tmp_path / "doors.csv").rows
    assert "" in [game["heard"] for game in games.rows]
    assert row["choices"] == len(games.rows)


@pytest.mark.parametrize("unit", [1e-50, 1e9])
def test_the_integral_is_the_same_in_any_unit(unit):
    means, sds = np.array([0.3, 0, 1, -1e6]), np.array([1, 0.01, 2.2, 1])
    [chance] = chance_of_highest(unit * means[:, None], unit * sds[:, None])
    assert chance == pytest.approx(by_quadrature(means, sds), abs=1e-4)
