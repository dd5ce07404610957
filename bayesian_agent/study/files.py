"""Result files: refused before the work if they cannot be written, then whole or not at all."""

import os
import shutil
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from pathlib import Path

from bayesian_agent.errors import UserError


@contextmanager
def _writing(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise UserError(f"cannot write {path}: {error.strerror}") from None


def check_writable(path: Path, is_folder: bool = False) -> None:
    """A folder may be new, but a file's folder must exist: a missing one is usually a typo."""
    with _writing(path):
        if path.exists() and not (path.is_dir() if is_folder else path.is_file()):
            raise UserError(f"cannot write {path}: it is not a {'folder' if is_folder else 'file'}")
        if path.exists() and not os.access(path, os.W_OK):
            raise UserError(f"cannot write {path}: it is read-only")
        folder = path.resolve().parent
        if is_folder:
            folder = next(each for each in (path, *path.resolve().parents) if each.exists())
        elif not folder.is_dir():
            raise UserError(f"cannot write {path}: there is no folder {path.parent}")
        tempfile.TemporaryFile(dir=folder).close()


def write_whole(files: Mapping[Path, bytes]) -> None:
    """Write each beside its destination, and move them into place only when all are complete."""
    with ExitStack() as stack:
        drafts = {}
        for path, data in files.items():
            with _writing(path):
                target = path.resolve()  # through a link, not over it
                target.parent.mkdir(parents=True, exist_ok=True)
                folder = stack.enter_context(tempfile.TemporaryDirectory(dir=target.parent))
                draft = drafts[target] = Path(folder, target.name)
                draft.write_bytes(data)
                if target.exists():
                    shutil.copymode(target, draft)
        for target, draft in drafts.items():
            with _writing(target):
                draft.replace(target)
