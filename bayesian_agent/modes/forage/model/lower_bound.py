"""Lai and Robbins's bound: how slowly regret can grow, for an agent that is good in every bandit.

In the long run regret is at least C ln t, where C sums gap / divergence over the worse foods. A
food that is hard to tell from the best has a small divergence, and must be tried more often.
"""

from bayesian_agent.modes.forage.model.world.meals import meals_of
from bayesian_agent.modes.forage.settings import ForageSettings


def lai_robbins_slope(settings: ForageSettings) -> float | None:
    """C, in a bandit whose foods are worth the same at every step and in every run."""
    changes = settings.truth == "drawn" or settings.drift or settings.context != "none"
    if settings.grid or settings.pooling or changes:
        return None
    meals, best = meals_of(settings), max(food.mean for food in settings.kinds)
    # A gap too small to register in the divergence costs nothing in a run of any allowed length.
    return sum(
        (best - food.mean) / divergence
        for food in settings.kinds
        if food.mean < best and (divergence := meals.divergence(food.mean, best, food.sd)) > 0
    )
