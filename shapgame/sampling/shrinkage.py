"""Letting many players' noisy estimates inform each other, by empirical Bayes.

Among hundreds of players, most have a value close to what their traits predict, and often that is
0. Suppose that

    estimate = value + noise        value = traits @ coefficients + deviation

where the deviations come from a mixture of centred normals, narrow and wide, whose shares are
learnt from all players (Stephens, 2017, False discovery rates: a new deal). A player who stands
out of the noise then keeps its estimate, and the others are drawn to their predictions.
"""

import numpy as np

from shapgame.sampling.numerics import Floats, unit_of

# All chosen by hand.
_STEPS = 30  # of expectation and maximisation
_WIDTHS = 16  # normals in the mixture
_LEAST_WIDTH = 2.0  # over √n, in units of the noise: n players cannot reveal a smaller variance
_LEAST_NOISE = 1e-30  # a variance, for estimates of at most about 1
_FIRST_KNOT = 8  # players from either end of a trait; each further knot is three times as far


def smooth_traits(measures: Floats) -> Floats:
    """Return an orthonormal basis for sums of piecewise linear functions, one of each column."""
    n, columns = len(measures), [np.ones(len(measures))]
    tails = _FIRST_KNOT * 3.0 ** np.arange(10) / n
    tails = tails[tails < 1 / 3]
    for measure in (measures / unit_of(measures)).T:
        knots = np.unique(np.quantile(measure, [0, *tails, 0.5, *(1 - tails)]))
        columns += [np.maximum(measure - knot, 0) for knot in knots]
    basis, lengths, _ = np.linalg.svd(np.column_stack(columns), full_matrices=False)
    return np.asarray(basis[:, lengths > 1e-12 * lengths[0]])


def shrink(estimates: Floats, noise: Floats, traits: Floats) -> tuple[Floats, Floats]:
    """Return the posterior means and variances, given the variance of each estimate's noise."""
    n, noise = len(estimates), noise[:, None] + _LEAST_NOISE
    least = _LEAST_WIDTH / np.sqrt(n) * noise.mean()
    widths = np.geomspace(least, max(np.ptp(estimates) ** 2, least), _WIDTHS)
    spread = widths + noise  # players by normals
    shares, weights = np.full(_WIDTHS, 1 / _WIDTHS), np.ones(n) / noise.mean()
    for _ in range(_STEPS):
        inverse = np.linalg.pinv(traits.T * weights @ traits, rcond=1e-12, hermitian=True)
        predicted = traits @ (inverse @ (weights * estimates @ traits))
        deviation = (estimates - predicted)[:, None]
        logs = np.log(shares) - (np.log(spread) + deviation**2 / spread) / 2
        chances = np.exp(logs - logs.max(axis=1, keepdims=True))
        chances /= chances.sum(axis=1, keepdims=True)
        shares = (chances.sum(axis=0) + 1 / _WIDTHS) / (n + 1)
        weights = (chances / spread).sum(axis=1)
    kept = widths / spread  # the share of its deviation that a player keeps, under each normal
    mean_kept = (chances * kept).sum(axis=1)
    variance = (chances * (kept * noise + ((kept - mean_kept[:, None]) * deviation) ** 2)).sum(1)
    doubt = np.minimum((traits @ inverse * traits).sum(axis=1), noise[:, 0])  # of the prediction
    return predicted + mean_kept * deviation[:, 0], variance + (1 - mean_kept) ** 2 * doubt
