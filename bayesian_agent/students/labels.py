"""The name that each agent's rows carry."""

from collections.abc import Iterable, Sequence
from itertools import zip_longest
from pathlib import Path

from bayesian_agent.errors import UserError
from bayesian_agent.selectors import agent_name
from bayesian_agent.students.student import Student


def resolve_agents(
    agents: Sequence[str | type], built_in: Iterable[str], arguments: Sequence[str]
) -> dict[str, str | Student]:
    """Each agent under its label: a built-in's name, or a Student."""
    known = list(built_in)
    found: list[str | Student] = []
    for agent in agents:
        if not isinstance(agent, str | type):
            raise UserError(f"an agent is a name or a class (not an instance), but got {agent!r}")
        if isinstance(agent, type) or ":" in agent or agent.lower().endswith(".py"):
            found.append(Student.load(agent, arguments))
        else:
            found.append(agent_name(agent, known))
        if found.count(last := found[-1]) > 1:
            name = last.name if isinstance(last, Student) else last
            raise UserError(f"--agent: '{name}' is named twice")
    labels = _labels([each for each in found if isinstance(each, Student)], known)
    return {labels[each] if isinstance(each, Student) else each: each for each in found}


def _labels(students: list[Student], reserved: list[str]) -> dict[Student, str]:
    """Each student gets the first of its choices that is free, and that no other wants as much."""
    labels: dict[Student, str] = {}
    for choices in zip_longest(*map(_choices, students)):
        wanted = {
            each: label for each, label in zip(students, choices, strict=True) if each not in labels
        }
        claims = [None, *reserved, *labels.values(), *wanted.values()]
        labels |= {each: label for each, label in wanted.items() if claims.count(label) == 1}
    unnamed = [each for each in students if each not in labels]
    return labels | {each: f"{each.name} #{number}" for number, each in enumerate(unnamed, 1)}


def _choices(student: Student) -> list[str]:
    """For a/s01.py:Agent, these are Agent, s01, s01:Agent, a/s01 and a/s01:Agent."""
    if student.given:
        parts = [part for part in student.given.__module__.split(".") if part != "__main__"]
    else:
        path = Path(student.path)
        parts = [*path.parent.relative_to(path.anchor).parts, path.stem]
    places = ["/".join(parts[start:]) for start in reversed(range(len(parts)))]
    labels = [place + end for place in places for end in ("", f":{student.name}")]
    return [student.name, *labels, *places[-1:]]  # again, once longer paths have given it up
