"""The Q–Q plot: sorted residuals against the values that Gaussian noise would give."""

from functools import lru_cache

import numpy as np

from engine.types import Floats

_BAND_POINTS = 41
_TAIL = 1e-16  # the least probability that can be told from 0 at both ends


@lru_cache(maxsize=1)
def gaussian_quantiles(n: int) -> Floats:
    """Where the smallest of n standard Gaussian values is expected, then the next, and so on."""
    from scipy.special import ndtri

    shift = 3 / 8 if n <= 10 else 1 / 2  # as R's `qqnorm` has it
    return np.asarray(ndtri((np.arange(1, n + 1) - shift) / (n + 1 - 2 * shift)))


@lru_cache(maxsize=1)
def quantile_band(n: int) -> tuple[Floats, Floats, Floats]:
    """Some of the quantiles, and the limits within which each one's value lies in 95% of samples.

    The kth smallest of n uniform values has the distribution Beta(k, n + 1 − k).
    """
    from scipy.special import betaincinv, ndtri

    quantiles = gaussian_quantiles(n)
    places = np.searchsorted(quantiles, np.linspace(quantiles[0], quantiles[-1], _BAND_POINTS))
    k = np.unique(places) + 1
    low, high = (ndtri(betaincinv(k, n + 1 - k, share)) for share in (0.025, 0.975))
    return quantiles[k - 1], low, high


def quantile_residuals(
    probability: Floats, successes: Floats, trials: Floats | None, uniform: Floats
) -> Floats:
    """Dunn and Smyth's randomised residuals, which are Gaussian if a classifier is right.

    An outcome covers a range of its binomial distribution. Each `uniform` number, from 0 to 1,
    picks a place in that range, and the residual is the Gaussian quantile of that place.
    `trials` is None where each row is one trial.
    """
    from scipy.special import betainc, ndtri

    def at_most(k: Floats) -> Floats:
        n = 1.0 if trials is None else trials
        chance = 1 - probability if trials is None else betainc(n - k, k + 1, 1 - probability)
        return np.where(k < 0, 0.0, np.where(k >= n, 1.0, chance))

    low, high = at_most(successes - 1), at_most(successes)
    return np.asarray(ndtri(np.clip(low + uniform * (high - low), _TAIL, 1 - _TAIL)))
