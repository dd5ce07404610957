"""Files saved with a release must open in every later one. Add a folder; never edit an old one."""

import json
from pathlib import Path

import pytest

each_release = pytest.mark.parametrize(
    "release", sorted(Path(__file__).parent.glob("[0-9]*")), ids=lambda folder: folder.name
)

# In 0.1.0 these were half the width of an interval that is not centred on its figure.
WIDENED = ("_rate_ci", "survival_ci", "mean_reward_ci")


def results(cli, *arguments):
    ran = cli("--batch", "--format", "json", *arguments)
    assert ran.code == 0, ran.err
    return json.loads(ran.out)


def assert_gives(result, saved):
    expected = json.loads(saved.read_text())["results"]
    for row, old in zip(result["results"], expected, strict=True):
        for name, value in old.items():
            if saved.parent.name == "0.1.0" and name.endswith(WIDENED):
                assert name.replace("_ci", "_low") in row
                continue
            # Normal draws are single precision, which processors may round differently.
            close = pytest.approx(value, rel=1e-5) if isinstance(value, float) else value
            assert row[name] == close, name


@each_release
@pytest.mark.parametrize("mode", ["forage", "doors", "restaurant"])
def test_a_result(cli, release, mode):
    assert_gives(results(cli, "--config", release / f"{mode}.json"), release / f"{mode}.json")


@each_release
def test_a_scenario(cli, release):
    result = results(cli, "--mode", "restaurant", "--scenario", release / "library.toml")
    saved = json.loads((release / "restaurant.json").read_text())["results"]
    posteriors = [row["posterior"] for row in result["results"]]
    assert posteriors == pytest.approx([row["posterior"] for row in saved], abs=1e-9)


@each_release
def test_a_config_and_a_map(cli, release):
    files = ("--config", release / "config.py", "--set", f"walls={release / 'map.txt'}")
    asked = ("--world", "tribe", "--agent", "ucb", "--sweep", "sight=2,4")
    assert_gives(results(cli, *files, *asked, "--runs", 3, "--steps", 30), release / "forage.json")
    doors = ("--mode", "doors", "--experiment", "e01", "--runs", 50)
    assert_gives(results(cli, *files[:2], *doors), release / "doors.json")
