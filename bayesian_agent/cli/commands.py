"""The three things that a command can do: list, run a batch, or open the screen."""

import random
import sys
from argparse import Namespace
from contextlib import redirect_stdout
from dataclasses import replace
from importlib import import_module
from pathlib import Path
from threading import Timer

from bayesian_agent.api import answer, open_show
from bayesian_agent.cli.config_files import read_config
from bayesian_agent.cli.options import row_options
from bayesian_agent.cli.requests import apply_options, command
from bayesian_agent.errors import UserError, match_name
from bayesian_agent.modes import MODES, load
from bayesian_agent.request import Request
from bayesian_agent.study.files import check_writable, write_whole
from bayesian_agent.study.plan import plan
from bayesian_agent.study.result import Result
from bayesian_agent.study.run import listing
from bayesian_agent.text import listed, printable

_FORMATS = {".txt": "table", ".json": "json", ".csv": "csv"}
_PICTURES = (".png", ".svg", ".pdf")
_BATCH_ONLY = ("runs", "sweep", "format", "out", "plot", "jobs")


def execute(options: Namespace, config: Path | None, program: str) -> None:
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

    if options.list:
        if unused := _batch_only(options):
            raise UserError(f"--list does not go with {listed(unused, 'or')}")
        tables = listing(plan(load(mode), request))
        _print("\n\n".join("\n".join(table.lines()) for table in tables) + "\n", options.ascii)
    elif options.batch or saved:
        _batch(options, request)
    else:
        _live(options, request, starts, program)


def _batch_only(options: Namespace) -> list[str]:
    return [
        f"--{name}" for name in (*_BATCH_ONLY, *row_options()) if vars(options)[name] is not None
    ]


def _batch(options: Namespace, request: Request) -> None:
    from bayesian_agent.study.workers import Workers

    out, plot = (_path(text) for text in (options.out, options.plot))
    form = _format(options.format, out)
    if out and plot and out.resolve() == plot.resolve():
        raise UserError(f"--out and --plot both name {out}")
    if out:
        check_writable(out)
    is_folder = plot is not None and (plot.is_dir() or not plot.suffix or options.plot[-1] in "/\\")
    if plot:
        if not is_folder and plot.suffix.lower() not in _PICTURES:
            raise UserError(f"--plot {plot}: expected {listed([*_PICTURES, 'a folder'], 'or')}")
        check_writable(plot, is_folder)

    with redirect_stdout(sys.stderr):  # what a student's agent prints stays out of the results
        result = answer(request, Workers(1 if options.jobs is None else options.jobs))
        files = _figure_files(result, plot, is_folder) if plot else {}

    text = {"table": result.to_table, "json": result.to_json, "csv": result.to_csv}[form]()
    write_whole({out: text.encode(), **files} if out else files)
    if not out:
        _print(text, options.ascii and form == "table")


def _figure_files(result: Result, plot: Path, is_folder: bool) -> dict[Path, bytes]:
    if is_folder:
        return {plot / f"{name}.png": result.plot(name).rendered("png") for name in result.figures}
    return {plot: result.plot().rendered(plot.suffix[1:].lower())}


def _path(text: str | None) -> Path | None:
    if text in ("", "-"):
        raise UserError(f"--out and --plot need a path, not '{text}'. Without --out, rows print.")
    return None if text is None else Path(text).expanduser()


def _format(typed: str | None, out: Path | None) -> str:
    by_suffix = _FORMATS.get(out.suffix.lower()) if out else None
    if typed is None:
        if out and not by_suffix:
            raise UserError(f"--out {out}: end it in {listed([*_FORMATS], 'or')}, or give --format")
        return by_suffix or "table"
    form = match_name(typed, _FORMATS.values(), "format", "--format")
    if by_suffix not in (None, form):
        raise UserError(f"--format {form} does not agree with --out {out}")
    return form


def _print(text: str, ascii_only: bool) -> None:
    if ascii_only or not sys.stdout.encoding.lower().startswith("utf"):
        text = text.replace(" ± ", "+/-")
    print(text.encode("ascii", "backslashreplace").decode() if ascii_only else text, end="")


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
    config = options.config if shown.config_source else None
    print(f"To see this again: {printable(command(shown, program, config))}")
    if by_hand:
        print("The moves made by hand are not in it.")
