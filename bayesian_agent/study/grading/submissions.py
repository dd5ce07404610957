"""Who handed in what: each .py file in the folder is a student, and so is each subfolder."""

import os
import re
import shutil
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from hashlib import sha256
from pathlib import Path

from bayesian_agent.errors import UserError
from bayesian_agent.study.grading.attempt import Ungradable
from bayesian_agent.wording import worded

MOST_STUDENTS = 1000
MOST_FILES = 1000
MOST_BYTES = 100 * 10**6
MOST_CODE_BYTES = 10**6

_CLUTTER = {"__macosx", "__pycache__", "desktop.ini", "thumbs.db", "node_modules"}


@dataclass(frozen=True)
class Submission:
    student: str
    path: Path  # their file or their folder
    neighbours: Sequence[Path] = ()  # the files that lie loose beside a file

    @property
    def root(self) -> Path:
        """The folder that `files` are named from."""
        return self.path if self.path.is_dir() else self.path.parent

    def shown(self, file: Path) -> str:
        """One of `files` as the teacher finds it in the graded folder."""
        return (self.root / file).relative_to(self.path.parent).as_posix()

    @cached_property
    def files(self) -> list[Path]:
        """All that they may need: their folder, or their file and the neighbours that it names."""
        files: list[Path] = []
        size = 0
        for file in _within(self.path) if self.path.is_dir() else self._with_neighbours():
            files.append(file.relative_to(self.root))
            size += file.stat().st_size
            if len(files) > MOST_FILES or size > MOST_BYTES:
                limit = f"{MOST_FILES:,} files or {MOST_BYTES / 1e6:g} MB"
                raise Ungradable("unreadable", f"{self.path.name} passes the limit of {limit}")
        return files

    @cached_property
    def sources(self) -> Mapping[Path, str]:
        return {file: _source(self.root / file) for file in self.files if _is_python(file)}

    @property
    def digest(self) -> str:
        """The SHA-256 of their code, whatever its line ends."""
        return sha256("\0".join(self.sources.values()).encode()).hexdigest()

    def copy_to(self, folder: Path) -> None:
        """What their code writes or deletes then reaches neither the originals nor a classmate."""
        for file in self.files:
            (folder / file).parent.mkdir(parents=True, exist_ok=True)
            if file in self.sources:
                (folder / file).write_text(self.sources[file], "utf-8")
            else:
                shutil.copyfile(self.root / file, folder / file)

    def _with_neighbours(self) -> Iterator[Path]:
        needed = [self.path]
        for file in needed:  # which grows, since a helper may name another
            yield file
            source = _source(file) if _is_python(file) else ""
            modules = imported_by(source)
            needed += [
                each
                for each in self.neighbours
                if each not in needed
                and (each.stem in modules if _is_python(each) else each.name in source)
            ]


def read_folder(folder: Path) -> tuple[list[Submission], list[str]]:
    """The submissions in order of name, and the names of any other files."""
    try:
        entries = sorted(each for each in folder.iterdir() if not _is_clutter(each))
    except OSError as error:
        advice = " Unzip it first." if folder.suffix.lower() == ".zip" else ""
        raise UserError(
            worded("--grade: ") + f"cannot open {folder}: {error.strerror}.{advice}"
        ) from None
    names = {
        each: each.name if os.path.isdir(each) else each.stem
        for each in entries
        if os.path.isdir(each) or _is_python(each)
    }
    if not names:
        raise UserError(worded("--grade: ") + f"{folder} holds no .py file and no subfolder")
    if len(names) > MOST_STUDENTS:
        raise UserError(
            worded("--grade: ") + f"{len(names):,} students pass the limit of {MOST_STUDENTS:,}"
        )
    loose, uses = list(filter(os.path.isfile, entries)), Counter(names.values())
    submissions = [
        Submission(name if uses[name] == 1 else path.name, path, loose)
        for path, name in names.items()
    ]
    return submissions, [each.name for each in entries if each not in names]


def imported_by(source: str) -> set[str]:
    """Every word in its import lines. This works even where the file has a syntax error."""
    lines = re.findall(r"^[ \t]*(?:from|import)\b([^#\n]*)", source, re.MULTILINE)
    return set(re.findall(r"\w+", " ".join(lines)))


def _within(folder: Path) -> Iterator[Path]:
    for each in sorted(folder.iterdir()):
        if _is_clutter(each):
            continue
        if each.is_file():
            yield each
        elif each.is_dir() and not each.is_symlink():
            yield from _within(each)


def _source(file: Path) -> str:
    if not file.is_file() or file.stat().st_size > MOST_CODE_BYTES:
        limit = f"{MOST_CODE_BYTES / 1e6:g} MB"
        raise Ungradable("unreadable", f"{file.name} is not a file of at most {limit}")
    # An accent in a comment, saved in some other encoding, should not cost a mark.
    return file.read_text("utf-8-sig", errors="replace")


def _is_python(file: Path) -> bool:
    return file.suffix.lower() == ".py"


def _is_clutter(path: Path) -> bool:
    """What archivers, editors and virtual environments leave."""
    name = path.name.lower()
    return name.startswith(".") or name in _CLUTTER or os.path.exists(path / "pyvenv.cfg")
