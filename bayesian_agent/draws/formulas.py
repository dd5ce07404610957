"""From well-mixed bits to random numbers."""

from collections.abc import Callable

import numpy as np

from bayesian_agent.arrays import Floats, Ints
from bayesian_agent.draws.hashing import HALF, Keys, fold

Formula = Callable[[Keys], Floats]  # from mixed keys, which it may overwrite, to random numbers
_SPARE_BITS = np.array(12, np.uint64)
_ONE = np.array(1.0).view(np.uint64)
# Marsaglia and Tsang's 0.0331 is for the least centre, 2/3. By Bernoulli's inequality, it may
# shrink as 1 / centre.
_SQUEEZE = 0.0331 * 2 / 3


def to_uniform(mixed: Keys) -> Floats:
    """Behind the exponent of 1.0, 52 bits make a number from 1 to 2. Take nearly 1 from it."""
    bits = fold(mixed)
    bits >>= _SPARE_BITS
    bits |= _ONE
    fraction = bits.view(float)
    fraction -= 1 - 2.0**-53
    return fraction


def to_normal(mixed: Keys) -> Floats:
    """Box-Muller, in single precision, where log and cos are fast."""
    low = mixed.astype(np.uint32)
    mixed >>= HALF
    high = mixed.astype(np.uint32)
    low ^= high  # the fold, on halves
    angle = low.view(np.int32).astype(np.float32)
    angle *= np.float32(np.pi * 2.0**-31)
    radius = high.astype(np.float32)
    radius += np.float32(0.5)
    radius *= np.float32(2.0**-32)
    np.log(radius, out=radius)
    radius *= np.float32(-2)
    np.sqrt(radius, out=radius)
    radius *= np.cos(angle, out=angle)
    return radius


def rejected(noise: Floats, centre: Floats, log_cube: Floats, luck: Floats) -> Ints:
    """Which proposals fail Marsaglia and Tsang's test. Their squeeze settles most without a log."""
    square = noise * noise
    doubtful = (luck >= 1 - _SQUEEZE * square * square / centre).nonzero()[0]
    if not len(doubtful):
        return doubtful
    log_cube = log_cube[doubtful]
    bound = square[doubtful] / 2 + centre[doubtful] * (log_cube - np.expm1(log_cube))
    return doubtful[np.log(luck[doubtful]) >= bound]
