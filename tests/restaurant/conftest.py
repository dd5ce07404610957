from pathlib import Path

import pytest

from bayesian_agent.modes import restaurant

SHIPPED = Path(restaurant.__file__).with_name("scenarios")


@pytest.fixture
def edited(tmp_path):
    """Write a copy of the default scenario with some of its text replaced."""

    def write(*replacements, name="town.toml"):
        text = (SHIPPED / "discounter-naive.toml").read_text()
        for old, new in replacements:
            assert old in text
            text = text.replace(old, new)
        (tmp_path / name).write_text(text, encoding="utf-8", newline="")
        return tmp_path / name

    return write


@pytest.fixture
def batch(cli):
    return lambda *arguments: cli("--mode", "restaurant", "--batch", *arguments)
