"""The installed command, away from the checkout. `.ci/run` points this at one from the wheel."""

import json
import os
import subprocess
import sysconfig
from pathlib import Path

import pytest

from bayesian_agent.modes import MODES

COMMAND = os.environ.get("INSTALLED_COMMAND", Path(sysconfig.get_path("scripts"), "bayesian-agent"))


@pytest.mark.parametrize("mode", MODES)
def test_in_batch(mode, tmp_path):
    command = [COMMAND, "--mode", mode, "--batch", "--format", "json"]
    ran = subprocess.run(command, cwd=tmp_path, capture_output=True, check=True)
    result = json.loads(ran.stdout)
    assert result["mode"] == mode and result["results"]


@pytest.mark.parametrize("mode", MODES)
def test_live(mode, tmp_path):
    from tests.ui.terminal_driver import Driver

    with Driver([COMMAND, "--mode", mode, "--seed", "3"], cwd=tmp_path) as terminal:
        terminal.wait_for("seed 3", "q quit")
        terminal.press("right", "q")
        assert terminal.finish() == 0
        assert f"bayesian-agent --mode {mode} --seed 3" in terminal.farewell


def test_the_examples_a_grading_and_a_recorded_lesson(tmp_path):
    for words in (
        "--examples copied",
        "--grade copied/homework --runs 2 --steps 5 --out marks.csv",
        "--lesson base-rates --record lesson.html",
    ):
        subprocess.run([COMMAND, *words.split()], cwd=tmp_path, capture_output=True, check=True)
    assert contents(tmp_path / "copied") == contents(Path(__file__).parents[1] / "examples")
    assert "ann,ok" in (tmp_path / "marks.csv").read_text("utf-8")
    assert "Should you believe the witness?" in (tmp_path / "lesson.html").read_text("utf-8")


def contents(folder):
    files = [path for path in folder.rglob("*.*") if path.is_file() and path.suffix != ".pyc"]
    return {path.relative_to(folder): path.read_bytes() for path in files}
