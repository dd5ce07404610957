"""The three things that a command can do: list, run a batch, or open the screen."""

import random
from argparse import Namespace
from dataclasses import replace
from importlib import import_module
from pathlib import Path
from threading import Timer

from bayesian_agent.api import open_show
from bayesian_agent.cli.batch import batch
from bayesian_agent.cli.config_files import read_config
from bayesian_agent.cli.options import row_options
from bayesian_agent.cli.requests import apply_options, command, refuse_code
from bayesian_agent.cli.streams import show
from bayesian_agent.errors import UserError, match_name
from bayesian_agent.modes import MODES, load
from bayesian_agent.request import Request
from bayesian_agent.study.files import watch_inputs
from bayesian_agent.study.plan import plan
from bayesian_agent.study.run import listing
from bayesian_agent.text import listed, printable

_BATCH_ONLY = ("runs", "sweep", "format", "out", "plot", "jobs", "observe")


def execute(options: Namespace, config: Path | None, program: str) -> None:
    watch_inputs()
    if options.config is not None:
        config = Path(options.config)
    elif config and not config.exists():
        config = None
    starts = {mode: Request(mode) for mode in MODES} | (read_config(config) if config else {})
    saved = next((mode for mode, start in starts.items() if start.replay), None)
    typed = options.mode if options.mode is not None else saved or next(iter(MODES))
    mode = match_name(typed, MODES, "mode", "--mode")
    if saved and saved != mode:
        raise UserError(f"{config} is a result of --mode {saved}, not of {mode}")
    request = apply_options(options, starts[mode])
    if not options.agent:
        refuse_code(request, program)

    if options.record is not None:
        from bayesian_agent.cli.record import record

        if unused := _batch_only(options) + _given(options, "batch", "list"):
            raise UserError(f"--record does not go with {listed(unused, 'or')}")
        record(options, request, starts)
    elif unused := _given(options, "size", "keys"):
        raise UserError(f"{listed(unused)} only {'work' if unused[1:] else 'works'} with --record")
    elif options.list:
        if unused := _batch_only(options):
            raise UserError(f"--list does not go with {listed(unused, 'or')}")
        tables = listing(plan(load(mode), request))
        show("\n\n".join("\n".join(table.lines()) for table in tables) + "\n", options.ascii)
    elif options.observe is not None and (unused := _given(options, "seed", "runs", "steps")):
        raise UserError(f"--observe does not go with {listed(unused, 'or')}")
    elif options.batch or options.observe is not None or saved:
        batch(options, request)
    else:
        _live(options, request, starts, program)


def _batch_only(options: Namespace) -> list[str]:
    return _given(options, *_BATCH_ONLY, *row_options())


def _given(options: Namespace, *names: str) -> list[str]:
    values = vars(options)
    return [f"--{name}" for name in names if values[name] is not None and values[name] is not False]


def preload() -> None:
    """Import what a later key would otherwise wait for."""
    for mode in MODES:
        import_module(f"{MODES[mode].package}.screen", "bayesian_agent.modes")
    import_module("scipy.special")


def _live(options: Namespace, request: Request, starts: dict[str, Request], program: str) -> None:
    from bayesian_agent.ui import run_screen

    if unused := _batch_only(options):
        raise UserError(f"{listed(unused)} only {'work' if unused[1:] else 'works'} with --batch")
    if options.seed is None:
        request = replace(request, seed=random.randrange(1000))
    requests = {mode: replace(start, seed=request.seed) for mode, start in starts.items()}
    requests[request.mode] = request
    preloading = Timer(1, preload)  # by then the first frame is up
    preloading.start()
    try:
        shown, by_hand = run_screen(
            requests,
            request.mode,
            open_show,
            options.ascii,
        )
    finally:
        preloading.cancel()
        preloading.join()  # an import that is under way fails once Python starts to exit
    config = options.config if shown.config_source else None
    show(f"To see this again: {printable(command(shown, program, config))}\n")
    if by_hand:
        show("The moves made by hand are not in it.\n")
