"""Output files: never over an input, refused before the work, and written whole or not at all.

Call `watch_inputs` before anything is read, and `check_outputs` between reading and working.
"""

import os
import shutil
import sys
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager, suppress
from functools import cache
from importlib.util import source_from_cache
from pathlib import Path
from typing import Any

from bayesian_agent.errors import UserError

_inputs: set[str] = set()
_input_folders: set[Path] = set()


def watch_inputs() -> None:
    """Count as an input every file read from now on, also by a config's or a student's code."""
    _inputs.clear()
    _input_folders.clear()
    _add_hook_once()


def count_as_input(folder: str) -> None:
    """Every file within it, read or not."""
    _input_folders.add(Path(os.path.realpath(os.path.expanduser(folder))))


@cache
def _add_hook_once() -> None:
    sys.addaudithook(_note_input)


def _note_input(event: str, arguments: tuple[Any, ...]) -> None:
    if event == "open" and not isinstance(arguments[0], int) and not arguments[2] & os.O_WRONLY:
        with suppress(OSError, ValueError):
            path = os.path.abspath(os.fsdecode(arguments[0]))
            # An import may open only the compiled copy of its file.
            _inputs.add(source_from_cache(path) if path.endswith(".pyc") else path)


def check_outputs(files: Sequence[Path], folder: Path | None = None) -> None:
    """A folder for PNGs may be new, but a file's folder must exist: if not, it is likely a typo."""
    targets = set()
    if folder:
        with _writing(folder):
            nearest = next(each for each in (folder, *folder.resolve().parents) if each.exists())
            with _draft(nearest, b""):
                # Which figures there will be is not known yet, so any PNG may be replaced.
                files = [*files, *folder.glob("*.png")]
            targets.add(folder.resolve())
    for path in files:
        with _writing(path):
            if _is_printed_to(path):
                raise UserError(f"cannot write {path}: this command already prints there")
            target = path.resolve()
            if target in targets:
                raise UserError(f"two outputs both name {path}")
            targets.add(target)
            if not target.parent.is_dir():
                raise UserError(f"cannot write {path}: there is no folder {path.parent}")
            with _draft(target.parent, b""):
                _check_replaceable(target, path)


def write_whole(files: Mapping[Path, bytes]) -> None:
    """Write each beside its destination, and move them into place only when all are complete."""
    with ExitStack() as stack:
        drafts = {}
        for path, data in files.items():
            with _writing(path):
                target = path.resolve()  # through a link, not over it
                _check_replaceable(target, path)  # again, since the work may have read it
                target.parent.mkdir(parents=True, exist_ok=True)
                drafts[target] = stack.enter_context(_draft(target.parent, data))
                if target.exists():
                    shutil.copymode(target, drafts[target])
        for target, draft in drafts.items():
            with _writing(target):
                draft.replace(target)


def _is_printed_to(path: Path) -> bool:
    """As /dev/stdout is. To replace it would lose what `>> log` had gathered."""
    for stream in (1, 2):
        with suppress(OSError):
            if os.path.samestat(path.stat(), os.fstat(stream)):
                return True
    return False


def _check_replaceable(target: Path, typed: Path) -> None:
    try:
        target.stat()  # unlike `exists`, this objects to a name that Windows forbids
    except FileNotFoundError:
        return
    if not target.is_file():
        raise UserError(f"cannot write {typed}: it is not a file")
    for source in list(_inputs):
        if os.path.exists(source) and target.samefile(source):
            raise UserError(f"cannot write {typed}: that would overwrite the input {source}")
    for folder in _input_folders:
        if folder.exists() and any(map(folder.samefile, target.parents)):
            raise UserError(
                f"cannot write {typed}: that would overwrite a file in the input {folder}"
            )
    if not os.access(target, os.W_OK):
        raise UserError(f"cannot write {typed}: it is read-only")
    try:
        os.close(os.open(target, os.O_WRONLY))
    except PermissionError:  # as on Windows, while Excel shows it
        raise UserError(f"cannot write {typed}: close it in any program that has it open") from None


@contextmanager
def _draft(folder: Path, data: bytes) -> Iterator[Path]:
    """Not tempfile's, which is private to its author, and on Windows may retry for hours."""
    draft = folder / f".{os.urandom(8).hex()}.draft"
    file = draft.open("xb")
    try:
        with file:
            file.write(data)
        yield draft
    finally:
        draft.unlink(missing_ok=True)


@contextmanager
def _writing(path: Path) -> Iterator[None]:
    try:
        yield
    except (OSError, RuntimeError) as error:  # the second is a loop of links
        raise UserError(f"cannot write {path}: {getattr(error, 'strerror', error)}") from None
