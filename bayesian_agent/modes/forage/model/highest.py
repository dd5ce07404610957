"""The chance that one of several independent Normals is the highest."""

import numpy as np

from bayesian_agent.arrays import Floats

_REACH = 5  # sds, beyond which a Normal has no weight worth counting
_NODES = 24


def chance_of_highest(mean: Floats, sd: Floats) -> Floats:
    """P(X[0] is above all the others), where X ~ Normal(mean, sd) along the first axis.

    With more than two it is the integral over x of density[0](x) * the product of the others'
    P(X < x), which is good to about 1e-4 however much their widths differ.
    """
    from scipy.special import ndtr

    if len(mean) == 2:
        return ndtr((mean[0] - mean[1]) / np.sqrt(sd[0] ** 2 + sd[1] ** 2))

    # Below `start`, one factor or another is 0. So each factor does all its changing within
    # 2 * _REACH of its own sds above `start`: narrow ones near it, and only wide ones far off.
    start = (mean - _REACH * sd).max(axis=0)
    changes = mean + _REACH * sd > start
    chance, possible = np.zeros(start.shape), changes[0]
    mean, sd, changes = (mean - start)[:, possible], sd[:, possible], changes[:, possible]

    # Nodes at x = scale * sinh(t), for evenly spaced t, thin out in just that way.
    scale = 6 * np.where(changes, sd, np.inf).min(axis=0)[:, None]
    step = np.arcsinh((mean[0] + _REACH * sd[0])[:, None] / scale) / _NODES
    t = step * (np.arange(_NODES) + 0.5)
    x = scale * np.sinh(t)
    mean, sd = mean[..., None], sd[..., None]
    terms = np.exp(-0.5 * ((x - mean[0]) / sd[0]) ** 2) * np.cosh(t)
    for other in range(1, len(mean)):
        at = changes[other]
        terms[at] *= ndtr((x[at] - mean[other, at]) / sd[other, at])
    area = terms.sum(axis=1) * (scale * step / sd[0])[:, 0] / np.sqrt(2 * np.pi)
    chance[possible] = np.minimum(area, 1)
    return chance
