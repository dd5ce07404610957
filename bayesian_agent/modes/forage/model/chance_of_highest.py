"""The chance that one of several independent Normals is the highest."""

import numpy as np

from bayesian_agent.arrays import Floats

_REACH = 5  # sds, beyond which a Normal has no weight worth counting
_CASES_AT_ONCE = 1000  # so that the arrays stay in the processor's cache
_NODES = np.arange(24, dtype=np.float32)[:, None] + 0.5
# The log odds of P(Z < z) as a sum of z, z**3, z**5 and so on, fitted for z from 0 to 5.2.
_LOG_ODDS = (1.595726, 7.278239e-2, -1.47139e-4, -8.761416e-5, 4.999073e-6, -9.613667e-8)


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
    # Measured from there, in X[0]'s sds, single precision is enough. It is several times as quick.
    mean, sd = ((mean - start) / sd[0]).clip(min=-1e20), sd / sd[0]
    mean, sd = (each.reshape(len(each), -1).astype(np.float32) for each in (mean, sd))
    chance, possible = np.zeros(start.size), np.flatnonzero(mean[0] + _REACH > 0)
    for first in range(0, len(possible), _CASES_AT_ONCE):
        some = possible[first : first + _CASES_AT_ONCE]
        chance[some] = _integral_from_zero(mean.take(some, axis=1), sd.take(some, axis=1))
    return np.minimum(chance, 1).reshape(start.shape)


def _integral_from_zero(mean: Floats, sd: Floats) -> Floats:
    """Where sd[0] is 1. Nodes at x = scale * sinh(t), for evenly spaced t, thin out as x grows."""
    top = mean + _REACH * sd
    scale = 6 * np.where(top > 0, sd, np.inf).min(axis=0)
    step = np.arcsinh(top[0] / scale) / len(_NODES)
    rising = np.exp(step * _NODES)
    falling = 1 / rising
    x = (rising - falling) * (scale / 2)
    terms = np.exp(-0.5 * (x - mean[0]) ** 2) * (rising + falling)
    for other in range(1, len(mean)):
        terms *= _normal_cdf((x - mean[other]) / sd[other])
    return terms.sum(axis=0) * (scale * step / 2) / np.sqrt(2 * np.pi)


def _normal_cdf(z: Floats) -> Floats:
    """To within 3e-6, and far quicker than SciPy, which is exact."""
    z = z.clip(-5.2, 5.2)
    square = z * z
    log_odds = _LOG_ODDS[-1] * square
    for factor in _LOG_ODDS[-2:0:-1]:  # Horner's rule
        log_odds += factor
        log_odds *= square
    return 1 / (1 + np.exp((-_LOG_ODDS[0] - log_odds) * z))
