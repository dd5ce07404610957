import sys

import pytest

import bayesian_agent as ba

SHORT = {"runs": 6, "steps": 40}


@pytest.fixture
def agent(tmp_path):
    def write(source):
        (tmp_path / "mine.py").write_text(source, encoding="utf-8-sig", newline="\r\n")
        return f"{tmp_path / 'mine.py'}:Mine"

    return write


def test_a_students_ucb_is_the_built_in_one():
    class Hopeful:
        def choose(self, foods, energy, rng):
            return max(foods, key=lambda food: food.mean + 2 * food.sd)

    # It breaks ties another way, so the two agree on average and not run by run.
    mine, theirs = ba.forage([Hopeful, "ucb"], world="buffet", runs=300, steps=100).rows
    assert abs(mine["regret"] - theirs["regret"]) < 2 * (mine["regret_ci"] + theirs["regret_ci"])


def test_is_told_only_what_a_built_in_agent_knows_and_every_meal():
    seen, meals = [], []

    class Spy:
        def choose(self, foods, energy, rng):
            seen.extend(foods)
            return foods[0]

        def learn(self, kind, energy):
            meals.append((kind, energy))

    [row] = ba.forage(Spy, run=0, steps=30, starvation=False).rows
    assert {name for name in dir(seen[0]) if name[0] != "_"} == {
        "kind",
        "distance",
        "mean",
        "sd",
        "count",
    }
    assert max(food.distance for food in seen) <= 5
    assert (seen[0].mean, seen[0].sd, seen[0].count) == (0, pytest.approx(10**0.5), 0)
    assert row["final_energy"] == pytest.approx(10 - 3 + sum(energy for _, energy in meals))


def test_state_on_the_class_cannot_leak_between_runs(agent):
    leaky = agent(
        "class Mine:\n    calls = []\n    def choose(self, foods, energy, rng):\n"
        "        self.calls.append(1)\n        return foods[len(self.calls) % len(foods)]\n"
    )
    many = ba.forage(leaky, rows="per-run", **SHORT).rows
    assert ba.forage(leaky, rows="per-run", run=4, **SHORT).rows == many[4:5]


@pytest.mark.parametrize("jobs", [1, 2])
@pytest.mark.parametrize(
    ("body", "message"),
    [
        ("return 1 / 0", "mine.py, line 3: ZeroDivisionError"),
        ("return 'red'", "mine.py, line 2: Mine.choose returned 'red'"),
        ("return foods", "It must return one of `foods`, or None"),
        ("return (", "mine.py, line 3: SyntaxError"),
        ("raise SystemExit", "mine.py, line 3: SystemExit"),
    ],
)
def test_a_fault_points_at_the_students_line(cli, agent, body, message, jobs):
    mine = agent(f"class Mine:\n    def choose(self, foods, energy, rng):\n        {body}\n")
    ran = cli("--batch", "--runs", 4, "--agent", mine, "--jobs", jobs)
    assert (ran.code, ran.out) == (2, "")
    assert message in ran.err


def test_what_it_prints_stays_out_of_the_results(cli, agent):
    mine = agent("class Mine:\n    def choose(self, foods, energy, rng):\n        print('hm')\n")
    ran = cli("--batch", "--runs", 1, "--agent", mine, "--format", "csv")
    assert "hm" in ran.err and "hm" not in ran.out


def test_a_worker_that_dies_gives_a_clear_error_and_no_file(cli, agent, tmp_path):
    mine = agent("import os\nclass Mine:\n    def choose(self, *_):\n        os._exit(9)\n")
    ran = cli("--batch", "--runs", 4, "--agent", mine, "--jobs", 2, "--out", tmp_path / "out.csv")
    assert ran.code == 1
    assert "worker process died" in ran.err
    assert [path.name for path in tmp_path.iterdir()] == ["mine.py"]


def test_threads_leave_stdout_as_they_found_it(agent):
    from concurrent.futures import ThreadPoolExecutor

    before = sys.stdout
    mine = agent("import time\nclass Mine:\n    def choose(self, *_):\n        time.sleep(1e-4)\n")
    with ThreadPoolExecutor(4) as threads:
        ba.forage(mine, sweep={"sight": [3, 4, 5, 6]}, executor=threads, **SHORT)
    assert sys.stdout is before


def test_two_students_helpers_do_not_mix(tmp_path):
    for name, answer in (("eats", "foods[0]"), ("fasts", "None")):
        (tmp_path / name).mkdir()
        (tmp_path / name / "helper.py").write_text(f"def pick(foods):\n    return {answer}\n")
        (tmp_path / name / "mine.py").write_text(
            "import helper\nclass Mine:\n    def choose(self, foods, *_):\n"
            "        return helper.pick(foods)\n"
        )
    agents = [f"{tmp_path / name / 'mine.py'}:Mine" for name in ("eats", "fasts")]
    eats, fasts = ba.forage(agents, **SHORT).rows
    assert eats["meals"] > 0 == fasts["meals"]


def test_a_wrong_signature_is_explained(agent):
    with pytest.raises(ba.UserError, match=r"line 2: .*choose\(self, foods, energy, rng\)"):
        ba.forage(agent("class Mine:\n    def choose(self, hints, rng): ...\n"))


def test_a_file_that_extends_the_search_path_leaves_it_as_it_was(agent):
    before = sys.path.copy()
    source = "import sys\nsys.path.append('lib')\nclass Mine:\n    def choose(self, *_): ...\n"
    ba.forage(agent(source), **SHORT)
    assert sys.path == before
