"""From an agent's name as it is typed, such as `ucb=1`, to its selector."""

from collections.abc import Iterable

from bayesian_agent.errors import UserError, match_name
from bayesian_agent.selectors import SELECTORS, Selector, SelectorSettings
from bayesian_agent.settings import Given
from bayesian_agent.wording import worded


def selector_named(name: object, settings: SelectorSettings | None = None) -> Selector | None:
    """The selector that an agent's name stands for, or None if it is another kind of agent.

    A name such as `ucb=1` gives the selector's one parameter, in place of the setting.
    """
    kind, equals, value = name.partition("=") if isinstance(name, str) else ("", "", "")
    if not (build := SELECTORS.get(kind)):
        return None
    settings = settings or SelectorSettings.model_construct()
    if equals and (setting := build(settings).setting):
        own = type(settings).read({setting: Given(value, worded(f"--agent {kind}"))})
        settings = settings.model_copy(update={setting: getattr(own, setting)})
    return build(settings)


def agent_name(typed: str, known: Iterable[str]) -> str:
    """The known spelling of a built-in agent, with any parameter as it was typed."""
    typed_name, equals, value = typed.partition("=")
    name = match_name(typed_name, known, "agent", worded("--agent"))
    if not equals:
        return name
    label = f"{name}={value.strip()}"
    if not (selector := selector_named(label)) or not selector.setting:
        raise UserError(worded("--agent: ") + f"{name} has no parameter. Drop '={value[:40]}'.")
    return label


def registered() -> dict[str, Selector]:
    """Every selector by name, at the default settings."""
    return {name: selector for name in SELECTORS if (selector := selector_named(name))}


def unused_by(agents: Iterable[object]) -> dict[str, str]:
    """The selectors' settings that none of these agents reads, and why."""
    plain = [agent for agent in agents if isinstance(agent, str) and "=" not in agent]
    read = {selector.setting for selector in map(selector_named, plain) if selector}
    return {
        selector.setting: worded(f"it is for --agent {name}") + ", with no parameter of its own"
        for name, selector in registered().items()
        if selector.setting and selector.setting not in read
    }
