"""Finding a student's class, whatever its name, without running any of their files.

A test script beside the agent is therefore never run, and cannot cost a mark.
"""

import ast
import re
import warnings
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from bayesian_agent.study.grading.attempt import Ungradable
from bayesian_agent.study.grading.submissions import Submission, imported_by
from bayesian_agent.text import listed


class Found(NamedTuple):
    file: Path
    name: str
    note: str  # says so, if there were others to choose from


class _Class(NamedTuple):
    file: Path
    name: str
    bases: set[str]
    choose: ast.stmt | None  # where its own body defines that


def find_agent(submission: Submission, arguments: Sequence[str]) -> Found:
    """The last class with `choose` in the main file. `arguments` are those that it must take."""
    classes: list[_Class] = []
    faults: dict[Path, str] = {}
    for file, source in submission.sources.items():
        try:
            classes += _classes(file, source)
        except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
            line = f", line {error.lineno}" if getattr(error, "lineno", None) else ""  # type: ignore[union-attr]
            cause = f"{type(error).__name__}: {getattr(error, 'msg', error)}"
            faults[file] = f"{submission.shown(file)}{line}: {cause}"
    is_theirs = submission.path.is_dir()  # a loose file's neighbours are not
    own = [file for file in submission.sources if is_theirs or file.name == submission.path.name]
    agents = [each for each in _agents(classes) if each.file in own]
    agents = [each for each in agents if _fits(each, len(arguments))] or agents

    # A file that does not parse may be the one that was meant.
    signs = "|".join([r"def\s+choose", *(rf"class\s.*\b{each.name}\b" for each in agents)])
    broken = [file for file in own if file in faults]
    likely = [file for file in broken if re.search(signs, submission.sources[file])]
    files = [*(each.file for each in agents), *likely] or broken
    if not files:
        raise Ungradable("no agent", _what_is_missing(submission, own, arguments))
    main = _main_file(files, submission)
    if main in faults:
        raise Ungradable("syntax error", faults[main])
    chosen = [each for each in agents if each.file == main][-1]
    others = [
        each.name if each.file == main else f"{each.name} in {each.file.as_posix()}"
        for each in agents
        if each is not chosen
    ] + [file.as_posix() for file in likely]
    note = f"Took {chosen.name} in {submission.shown(main)}, not {listed(others, 'or')}."
    return Found(main, chosen.name, note if others else "")


def _classes(file: Path, source: str) -> list[_Class]:
    with warnings.catch_warnings(action="ignore"):
        tree = ast.parse(source)
    return [
        _Class(
            file,
            node.name,
            {ast.unparse(base).rpartition(".")[2] for base in node.bases},
            next(filter(_defines_choose, node.body), None),
        )
        for node in tree.body
        if isinstance(node, ast.ClassDef)
    ]


def _defines_choose(statement: ast.stmt) -> bool:
    if isinstance(statement, ast.Assign):
        return "choose" in map(ast.unparse, statement.targets)
    return isinstance(statement, ast.FunctionDef) and statement.name == "choose"


def _agents(classes: Sequence[_Class]) -> list[_Class]:
    """Those that define `choose`, inherit it, or are a Selector."""
    names = {"Selector", *(each.name for each in classes if each.choose)}
    while heirs := {each.name for each in classes if each.bases & names} - names:
        names |= heirs
    return [each for each in classes if each.choose or each.bases & names]


def _fits(agent: _Class, count: int) -> bool:
    """False if its `choose` is plainly for another mode, as when one file answers two exercises."""
    if not isinstance(agent.choose, ast.FunctionDef) or agent.choose.args.vararg:
        return True
    names = [each.arg for each in agent.choose.args.args if each.arg != "self"]
    return len(names) == count or "rng" in names[count - 1 : count]


def _main_file(files: Sequence[Path], submission: Submission) -> Path:
    """Not a test, nor a helper that another of them imports; then nearest the top, then by name."""
    tests = {file for file in files if re.search(r"(\b|_)tests?(\b|_)", file.as_posix().lower())}
    imports = {file: imported_by(submission.sources[file]) for file in set(files) - tests}

    def is_helper(file: Path) -> bool:
        return any(file.stem in names for other, names in imports.items() if other != file)

    return min(files, key=lambda f: (f in tests, is_helper(f), len(f.parts), f.stem.lower()))


def _what_is_missing(submission: Submission, own: Sequence[Path], arguments: Sequence[str]) -> str:
    if not own:
        held = listed([file.as_posix() for file in submission.files[:5]])
        return f"{submission.path.name} holds no .py file" + (f". It has {held}" if held else "")
    place = submission.shown(own[0]) if len(own) == 1 else submission.path.name
    return f"{place}: no class has a method choose(self, {', '.join(arguments)})"
