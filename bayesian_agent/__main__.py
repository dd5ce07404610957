"""`python -m bayesian_agent`."""

import os
import sys


def prefer_libraries() -> None:
    """Search the starting folder last, or a student's random.py there would replace Python's."""
    if not sys.flags.safe_path:
        sys.path.append(sys.path.pop(0))
    os.environ["PYTHONSAFEPATH"] = "1"  # for workers that start as a fresh Python


if __name__ == "__main__":
    prefer_libraries()
    from bayesian_agent.cli import main

    raise SystemExit(main(program="python -m bayesian_agent"))
