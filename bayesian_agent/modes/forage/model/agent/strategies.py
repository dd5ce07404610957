"""A strategy is what --agent names: a built-in agent, or a student's."""

from bayesian_agent.selector_names import registered
from bayesian_agent.students import Student

Strategy = str | Student


def agents() -> dict[str, str]:
    """Each built-in agent, and what it does."""
    return {name: selector.about for name, selector in registered().items()} | {
        "oracle": "knows the true means",
        "planner": "remembers where food was, plans routes, and tastes with care",
        "planner_oracle": "the planner, knowing the true means",
    }


def is_planner(strategy: Strategy) -> bool:
    return strategy in ("planner", "planner_oracle")


def is_plain(strategy: Strategy) -> bool:
    """Whether it is a built-in selector, or the oracle."""
    return isinstance(strategy, str) and not is_planner(strategy)


def is_oracle(strategy: Strategy) -> bool:
    return strategy in ("oracle", "planner_oracle")


def baseline(strategy: Strategy) -> str:
    """The agent that this one's regret is measured against: one that walks alike, but knows."""
    return "planner_oracle" if is_planner(strategy) else "oracle"
