"""Run bayesian-agent with the settings in config.py. Try `uv run main.py --help`."""

from bayesian_agent.__main__ import prefer_libraries

if __name__ == "__main__":
    prefer_libraries()  # before any of them is imported
    from pathlib import Path

    from bayesian_agent.cli import main

    raise SystemExit(main(config=Path(__file__).with_name("config.py"), program="uv run main.py"))
