"""What the forager would believe now, had it met the same meals with another prior."""

import numpy as np

from bayesian_agent.beliefs import Conjugate, Normal
from bayesian_agent.modes.forage.model.knowledge import bayes_rule
from bayesian_agent.modes.forage.model.knowledge.families import FAMILIES
from bayesian_agent.modes.forage.model.knowledge.regions import closeness, posterior_in
from bayesian_agent.modes.forage.screen.frames import Snapshot
from bayesian_agent.modes.forage.settings import ForageSettings


def priors_of(settings: ForageSettings, snapshot: Snapshot, presses: int = 0) -> Conjugate:
    """Each food's prior. Every press makes it more hopeful, or less, and firmer."""
    family, (optimism, doubt) = FAMILIES[settings.belief], snapshot.inherited
    step = 0.25 if family.meal else settings.prior_variance**0.5 / 5
    prior = family.prior(
        settings, np.array([optimism + presses * step]), np.array([doubt * 0.7 ** abs(presses)])
    )
    return prior.map(lambda each: np.broadcast_to(each, (len(settings.kinds), 1))[:, 0])


def what_if(settings: ForageSettings, snapshot: Snapshot, presses: int) -> Conjugate:
    """The beliefs that the same meals would have given, from that other prior."""
    real, other = priors_of(settings, snapshot), priors_of(settings, snapshot, presses)
    now = snapshot.built_in
    if snapshot.by_region and isinstance(now, Normal) and isinstance(other, Normal):
        other = Normal(other.mean, other.variance, now.noise_variance)
        return posterior_in(snapshot.region, other, closeness(settings), *snapshot.by_region)
    return bayes_rule.with_other_prior(now, real, other)
