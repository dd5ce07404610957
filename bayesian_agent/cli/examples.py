"""--examples: the examples, for someone who has installed the package and has no clone."""

import os
from pathlib import Path

from bayesian_agent.cli.streams import show
from bayesian_agent.errors import UserError
from bayesian_agent.study.files import write_whole
from bayesian_agent.text import printable

_PACKAGE = Path(__file__).parents[1]
# A wheel has them inside the package, and a clone beside it.
_INSTALLED, _IN_A_CLONE = _PACKAGE / "examples", _PACKAGE.parent / "examples"


def copy_examples(typed: str) -> None:
    """Copy those that the folder lacks. A file that is there may hold someone's work."""
    if not typed.strip():
        raise UserError("--examples needs a folder to copy to, as in --examples examples")
    folder = Path(os.path.expanduser(typed))
    if os.path.lexists(folder) and not os.path.isdir(folder):
        raise UserError(f"--examples {typed}: it is not a folder")
    source = _INSTALLED if _INSTALLED.is_dir() else _IN_A_CLONE
    copies = {
        folder / path.relative_to(source): path
        for path in source.rglob("*")
        if path.is_file() and path.suffix != ".pyc"
    }
    new = {copy: path.read_bytes() for copy, path in copies.items() if not os.path.lexists(copy)}
    write_whole(new)
    kept = len(copies) - len(new)
    rest = " The rest were there already, and are unchanged." if kept else ""
    show(f"Copied {len(new)} of {len(copies)} files to {printable(typed)}.{rest}\n")
