"""The command line: parse, run, and turn every expected failure into a line and an exit code."""

import io
import os
import signal
import sys
from collections.abc import Sequence
from pathlib import Path

from bayesian_agent.cli.options import parse
from bayesian_agent.errors import Stopped, UserError, WorkerDied, stop
from bayesian_agent.text import printable


def main(
    arguments: Sequence[str] | None = None,
    config: Path | None = None,
    program: str = "bayesian-agent",
) -> int:
    """`config` is read unless --config names another. `program` is how the user started us."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    previous = signal.signal(signal.SIGTERM, stop)
    try:
        options = parse(arguments, program)
        from bayesian_agent.cli.commands import execute  # after --help, which need not load NumPy

        execute(options, config, program)
        sys.stdout.flush()
    except (UserError, WorkerDied) as error:
        print(f"error: {printable(str(error))}", file=sys.stderr)
        return 2 if isinstance(error, UserError) else 1
    except KeyboardInterrupt:
        return 130
    except Stopped as stopped:
        return 128 + stopped.args[0]
    except BrokenPipeError:
        # Python flushes stdout again on its way out, and would complain then.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    finally:
        signal.signal(signal.SIGTERM, previous)
    return 0
