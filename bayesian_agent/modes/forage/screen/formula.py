"""One update in words and numbers, for each belief family."""

from typing import SupportsFloat

from bayesian_agent.beliefs import Beta, Conjugate, Gamma, Normal, NormalGamma
from bayesian_agent.modes.forage.screen.looks import signed


def gain(prior: Conjugate) -> float:
    """The share of the way from its guess to the next observation that a belief will move."""
    match prior:
        case Normal():
            return float(prior.variance / (prior.variance + prior.noise_variance + 1e-300))
        case NormalGamma():
            return float(1 / (prior.count + 1))
        case Beta():
            return float(1 / (prior.successes + prior.failures + 1))
        case Gamma():
            return float(1 / (prior.rate + 1))
    return float("nan")


def worked(prior: Conjugate, observed: float, posterior: Conjugate) -> list[str]:
    """Two lines, which a student can check with a calculator."""
    match prior, posterior:
        case Normal() as old, Normal():
            doubt, noise = _figure(old.variance), _figure(old.noise_variance)
            share = f"prior variance {doubt} / ({doubt} + meal's variance {noise})"
            return [f"weight = {share} = {gain(old):.2f}", _moved(old, observed, posterior)]
        case NormalGamma() as old, NormalGamma():
            share = f"1 / (1 + the {_figure(old.count)} meals that the prior counts for)"
            return [f"weight = {share} = {gain(old):.2f}", _moved(old, observed, posterior)]
        case Beta() as old, Beta() as new:
            wins, losses = _figure(new.successes), _figure(new.failures)
            before = f"Beta({_figure(old.successes)}, {_figure(old.failures)})"
            outcome = "success" if observed > 0.5 else "failure"
            return [
                f"{before} + one {outcome} = Beta({wins}, {losses})",
                f"chance of success = {wins} / ({wins} + {losses}) = {float(new.mean):.2f}",
            ]
        case Gamma() as old, Gamma() as new:
            shape, rate = _figure(new.shape), _figure(new.rate)
            before = f"Gamma({_figure(old.shape)}, {_figure(old.rate)})"
            return [
                f"{before} + a count of {observed:.0f} in 1 meal = Gamma({shape}, {rate})",
                f"expected count = {shape} / {rate} = {float(new.mean):.2f}",
            ]
    return []


def _moved(prior: Conjugate, observed: float, posterior: Conjugate) -> str:
    old, new = float(prior.mean), signed(float(posterior.mean), 2)
    less_old = f"{'+' if round(old, 2) < 0 else '-'} {signed(abs(old), 2)[1:]}"
    surprise = f"(meal {signed(observed, 2)} {less_old})"
    return f"guess  = {signed(old, 2)} + {gain(prior):.2f} × {surprise} = {new}"


def _figure(value: SupportsFloat) -> str:
    number = float(value)
    return f"{number:.0f}" if 1000 <= number < 1e7 else f"{number:.4g}"
