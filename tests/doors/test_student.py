import math

import pytest

import bayesian_agent as ba


class Weigher:
    def choose(self, hints, rng):
        weights = [math.log(hint.quality / (1 - hint.quality)) for hint in hints]
        left = sum(weight for weight, hint in zip(weights, hints, strict=True) if hint == "left")
        return "left" if left > sum(weights) / 2 else "right"


def test_a_student_can_match_the_bayesian_run_for_run():
    _, row = ba.doors(["bayesian", Weigher], experiment="e04", signals=5, runs=500).rows
    assert row["agent"] == "Weigher"
    assert row["reward_difference"] == row["reward_difference_ci"] == 0
    assert row["exact_success_rate"] is None


def test_a_hidden_order_is_hidden_from_students_too():
    seen = set()

    class Spy:
        def choose(self, hints, rng):
            seen.update(hint.quality for hint in hints)
            return hints[-1]

    ba.doors(Spy, experiment="unknown-sensors", runs=5)
    assert seen == {None}


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ("return 'L'", 'line 2: Mine.choose returned \'L\'. It must return "left" or "right"'),
        ("return hints", "Mine.choose returned ["),
        ("return hints[99]", "mine.py, line 3: IndexError"),
    ],
)
def test_a_mistake_points_at_the_students_line(cli, tmp_path, body, message):
    path = tmp_path / "mine.py"
    path.write_text(f"class Mine:\n    def choose(self, hints, rng):\n        {body}\n")
    ran = cli("--mode", "doors", "--batch", "--agent", f"{path}:Mine")
    assert ran.code == 2
    assert message in ran.err
