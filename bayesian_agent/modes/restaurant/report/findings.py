"""What a posterior says, in words. Each sentence claims only what its figures show."""

from collections.abc import Iterator, Sequence
from typing import Any

from bayesian_agent.arrays import Floats
from bayesian_agent.modes.restaurant.model.inference import Model, Posterior
from bayesian_agent.modes.restaurant.model.likelihood import EXPLANATIONS
from bayesian_agent.text import listed, spelled

NO_CHOICE = "No choice has been seen, so the posterior is the prior."
_MEANINGS = {
    "taste": "each move was the walker's best, with or without discounting",
    "temptation": "each move was the walker's best, but some only because it discounts",
    "noise": "some move was a slip, not the walker's own best choice",
}
_CLOSE = 1.05  # odds below this would print as 1.0 to 1


def verdict(explanations: Floats) -> str:
    """Which of taste, temptation and noise is most probable, and by what odds over the next."""
    ranked = sorted(zip(explanations.tolist(), EXPLANATIONS, strict=True), reverse=True)
    (best, winner), (second, rival), (third, _) = ranked
    if best < _CLOSE * second:
        tied = [name for chance, name in ranked if best < _CLOSE * chance]
        return f"{listed(tied).capitalize()} are about equally probable explanations."
    rival = rival if second > third else "the rest"
    favoured = f"{winner.capitalize()} is favoured over {rival} by {odds(best, second)}"
    return f"{favoured}: {_MEANINGS[winner]}."


def about_discounting(model: Model, prior: Posterior, posterior: Posterior) -> Iterator[str]:
    """The odds on any discounting against none, where the prior allows both."""
    possible = model.prior.parameters["discount"].possible
    if 0 not in possible or len(possible) < 2:
        return

    def split(belief: Posterior) -> tuple[float, float]:
        chances = belief.marginals["discount"].tolist()
        none = chances.pop(model.variables["discount"].index(0))
        return sum(chances), none

    before, after = odds(*split(prior)), odds(*split(posterior))
    yield f"The odds on discounting against none are {after} (the prior said {before})."


def odds(for_it: float, against: float) -> str:
    """`67 to 1`, or `1 to 67`."""
    larger, smaller = max(for_it, against), min(for_it, against)
    if larger > smaller * 1e6:
        size = "over a million"
    else:
        ratio = larger / smaller
        size = f"{ratio:,.0f}" if ratio >= 10 else f"{ratio:.1f}".removesuffix(".0")
    return f"{size} to 1" if for_it >= against else f"1 to {size}"


def chance(probability: float) -> str:
    """Three decimals, without rounding up to certainty."""
    return "above 0.999" if probability > 0.9995 else f"{probability:.3f}"


def percent(probability: float) -> str:
    return f"{probability:.0%}"


def brief(value: Any) -> str:
    """A value in few characters, for a label."""
    return f"{value:.4g}" if isinstance(value, float) else spelled(value)


def some(values: Sequence[Any], most: int = 6) -> str:
    """`a, b and c`, cut short if there are many."""
    names = [spelled(value) for value in values]
    return listed(names if len(names) <= most else [*names[:most], f"{len(names) - most} more"])
