"""Run bayesian-agent with the settings in config.py. Try `uv run main.py --help`."""

from pathlib import Path

from bayesian_agent.cli import main

if __name__ == "__main__":
    raise SystemExit(main(config=Path(__file__).with_name("config.py"), program="uv run main.py"))
