"""Folders as course sites export them: who is a student, and which class is theirs."""

import pytest

from bayesian_agent.errors import UserError
from bayesian_agent.study.grading import submissions
from bayesian_agent.study.grading.attempt import Ungradable
from bayesian_agent.study.grading.discovery import find_agent
from bayesian_agent.study.grading.submissions import read_folder
from tests.grading.homework import agent, write

A, B = agent(name="A"), agent(name="B")
FORAGER = "class F:\n    def choose(self, foods, energy, rng): pass\n"


def found(folder, files):
    submission = read_folder(write(folder, files))[0][0]
    try:
        each = find_agent(submission, ("hints", "rng"))
    except Ungradable as fault:
        return f"{fault.attempt.status}: {fault.attempt.message}"
    return f"{each.file.as_posix()}:{each.name} {each.note}".strip()


def test_each_student_is_found_once(tmp_path):
    clutter = ["__MACOSX/._ann.py", "._ann.py", ".DS_Store", "__pycache__/a.pyc", "env/pyvenv.cfg"]
    names = [
        "ann.py",
        "ann/a.py",
        "Student 2_12_file_/x/y/a.py",
        "cy.v2/a.pdf",
        "DI.PY",
        "eve.ipynb",
    ]
    students, strays = read_folder(write(tmp_path, dict.fromkeys(clutter + names, "")))
    assert {each.student for each in students} == {
        "ann",
        "ann.py",
        "Student 2_12_file_",
        "cy.v2",
        "DI",
    }
    assert len(students) == 5 and strays == ["eve.ipynb"]


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        ({"s.py": "class Belief: pass\n" + A + "class Other: pass"}, "s.py:A"),
        ({"s.py": A + B}, "s.py:B Took B in s.py, not A."),
        ({"s.py": A + FORAGER}, "s.py:A"),
        ({"s.py": "class Mine(ba.selectors.Selector): pass"}, "s.py:Mine"),
        ({"a.py": "import base\nclass Mine(base.A): pass", "base.py": A}, "a.py:Mine"),
        ({"s.py": b"\xef\xbb\xbf" + A.replace("\n", "\r\n").encode()}, "s.py:A"),
        ({"s.py": f"# café’s\n{A}".encode("cp1252")}, "s.py:A"),
        ({"s/hw 1/src/z.py": A, "s/main.py": "input()", "s/notes.py": "to do:"}, "hw 1/src/z.py:A"),
        ({"s/z.py": A, "s/._z.py": B, "s/v/pyvenv.cfg": "", "s/v/b.py": B}, "z.py:A"),
        (
            {"s/z.py": A, "s/test_z.py": "import z\n" + B},
            "z.py:A Took A in s/z.py, not B in test_z.py.",
        ),
        (
            {"s/base.py": A, "s/mine.py": "from base import A\nclass M(A): pass"},
            "mine.py:M Took M in s/mine.py, not A in base.py.",
        ),
        ({"s/a.py": A, "s/a old.py": B + "("}, "a.py:A Took A in s/a.py, not a old.py."),
        (
            {"s/base.py": A, "s/mine.py": "from base import A\nclass M(A)\n"},
            "syntax error: s/mine.py, line 2: SyntaxError: expected ':'",
        ),
        ({"s.py": ""}, "no agent: s.py: no class has a method choose(self, hints, rng)"),
        ({"s/hw.zip": ""}, "no agent: s holds no .py file. It has hw.zip"),
        ({"s.py": "#" * 1_000_001}, "unreadable: s.py is not a file of at most 1 MB"),
    ],
)
def test_which_class_is_theirs(tmp_path, files, expected):
    assert found(tmp_path, files) == expected


@pytest.mark.parametrize("source", [A.encode("utf-16"), "x = " + "-" * 100_000 + "1"], ids=type)
def test_what_python_cannot_parse_is_a_syntax_error(tmp_path, source):
    assert found(tmp_path, {"s.py": source}).startswith("syntax error: s.py")


def test_a_loose_file_gets_only_the_neighbours_that_it_names(tmp_path):
    files = {"a.py": "import b", "b.py": "open('t.csv')", "c.py": "", "t.csv": "", "u.csv": ""}
    first = read_folder(write(tmp_path, files))[0][0]
    assert [file.name for file in first.files] == ["a.py", "b.py", "t.csv"]


def test_limits(tmp_path, monkeypatch):
    monkeypatch.setattr(submissions, "MOST_FILES", 1)
    monkeypatch.setattr(submissions, "MOST_STUDENTS", 1)
    assert "s passes the limit" in found(tmp_path, {"s/a.py": A, "s/b.txt": ""})
    with pytest.raises(UserError, match="2 students pass the limit"):
        read_folder(write(tmp_path, {"t.py": A}))
