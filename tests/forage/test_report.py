import statistics

import pytest
from scipy import stats

import bayesian_agent as ba

SHORT = {"runs": 20, "steps": 30}


@pytest.mark.parametrize("rows", ["summary", "per-run", "per-step", "beliefs"])
@pytest.mark.parametrize("order", [1, -1])
def test_a_sweep_over_unlike_worlds_shows_every_field(rows, order):
    worlds = ["meadow", "evolution", "day-night", "regions", "buffet"][::order]
    result = ba.forage("ucb", sweep={"world": worlds}, rows=rows, runs=2, steps=5)
    assert ("region" if rows == "beliefs" else "population") in result.to_table().splitlines()[1]
    assert "final energy" in result.findings[0]
    assert result.plot().axes


@pytest.mark.parametrize(
    ("name", "values", "others"),
    [
        ("energy", [5, 50], {"rows": "per-step"}),
        ("regret", [True, False], {}),
        ("context", ["time", "hunger"], {"rows": "beliefs", "world": "day-night"}),
    ],
)
def test_a_swept_value_survives_a_result_of_the_same_name(name, values, others):
    rows = ba.forage("ucb", sweep={name: values}, **SHORT, **others).rows
    assert [rows[0][f"swept_{name}"], rows[-1][f"swept_{name}"]] == values
    assert rows[0][name] != values[0]


@pytest.mark.parametrize("world", ["tribe", "crowd"])
def test_a_beliefs_interval_counts_runs_and_not_foragers(world):
    def first_food(**which):
        return ba.forage("ucb", world=world, rows="beliefs", steps=30, **which).rows[0]

    alone = [first_food(run=run) for run in range(8)]
    half = stats.t.ppf(0.975, 7) * statistics.stdev(row["mean"] for row in alone) / 8**0.5
    assert first_food(runs=8)["mean_ci"] == pytest.approx(half)
    assert alone[0]["mean_ci"] is None


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        ({"agents": "greedy,ucb", "runs": 200, "steps": 200}, "than ucb, with final energy"),
        ({"agents": "greedy,ucb", "runs": 200, "steps": 200}, "It beats greedy"),
        ({"agents": "greedy,ucb", "max_foods": 0}, "is level with"),
        ({"run": 0}, "one run cannot tell skill from luck"),
        ({"agents": "ucb", "sweep": {"sight": [5, 6]}}, "without a clear gap"),
        ({"agents": "ucb", "sweep": {"sight": [0, 9]}, "runs": 200}, "best at sight=9"),
        ({"world": "crowd", "foragers": 1, "runs": 3}, "no rows for greedy and random"),
    ],
)
def test_findings_follow_the_figures(arguments, expected):
    assert expected in " ".join(ba.forage(**SHORT | arguments).findings)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"agent": "ucb"}, "Did you mean 'agents'"),
        ({"agents": [object()]}, "a name or a class"),
        ({"sweep": [("sight", [1])]}, "sweep is a dictionary"),
        ({"sweep": {"sight": 3}}, "needs a list"),
        ({"sweep": {"sight": [1], "Sight": [2]}}, "swept twice"),
        ({"executor": 3}, "Executor"),
        ({"seed": 1.5}, "whole number"),
    ],
)
def test_a_wrong_argument_from_python(arguments, cause):
    with pytest.raises(ba.UserError, match=cause):
        ba.forage(**arguments)
