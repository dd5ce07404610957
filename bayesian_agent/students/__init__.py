"""Students' own agents: loading a class, labelling it, and naming its line when it goes wrong."""

from bayesian_agent.students.given import GivenAgent
from bayesian_agent.students.labels import resolve_agents
from bayesian_agent.students.own_selector import OwnSelector
from bayesian_agent.students.student import Student

__all__ = ["GivenAgent", "OwnSelector", "Student", "resolve_agents"]
