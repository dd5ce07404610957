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
