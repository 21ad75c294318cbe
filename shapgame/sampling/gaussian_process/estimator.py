"""The default estimator: fit a surrogate to a balanced sample, and correct it by any others.

The Shapley value is linear, so for any surrogate f

    shapley(v) = shapley(f) + shapley(v - f)

Here f is a Gaussian process (see `fit`), whose Shapley value has a closed form. If the budget
allows more pairs than f can be fitted to, KernelSHAP on those estimates the second term. That
correction is noisy, so it is applied only as far as it is surer than the fit.
"""

import numpy as np

from shapgame.sampling.design import Design
from shapgame.sampling.gaussian_process.fit import fit_process
from shapgame.sampling.kernel_shap import kernel_shap
from shapgame.sampling.numerics import TINY, Floats, batches

# Where the surrogate is used. All chosen by hand.
_MOST_PAIRS = 2048  # the cubic solve stops growing here
_LEAST_PLAYERS, _MOST_PLAYERS = 5, 256
_MOST_PREDICTIONS = 2**27  # fitted pairs times other pairs
# These three are in pairs for each player.
_THIN_SAMPLE = 3  # less would be overfitted
_LEAST_FITTED = 4  # when only a part of the sample is fitted
_LEAST_CORRECTING = 2  # and the rest corrects it


def fitted_pairs(n: int, pairs: int) -> int:
    """Return how many of the pairs the surrogate is fitted to; with none, regression does all."""
    if not _LEAST_PLAYERS <= n <= _MOST_PLAYERS:
        return 0
    if pairs + 1 < _THIN_SAMPLE * n:  # ∅ and N are a pair too
        return 0
    if pairs <= _MOST_PAIRS:
        return pairs
    fitted = min(_MOST_PAIRS, pairs - _LEAST_CORRECTING * n, _MOST_PREDICTIONS // pairs)
    return fitted if fitted >= _LEAST_FITTED * n else 0


def fit_surrogate(design: Design, odd: Floats, total: float) -> tuple[Floats, Floats]:
    """Return the values and their variances for one output."""
    n, count = design.n, fitted_pairs(design.n, len(design))
    signs = np.vstack([np.ones(n), 2.0 * design.members(slice(count)) - 1])
    fit = fit_process(signs, np.append(total / 2, odd[:count]))
    values, variance = fit.values, fit.variance
    if count < len(design):
        residual = np.zeros((len(design), 1))  # the fit passes through its own pairs
        for run in batches(len(design) - count, count):
            rows = slice(count + run.start, count + run.stop)
            residual[rows, 0] = odd[rows] - fit.at(2.0 * design.members(rows) - 1)
        missed, noise = (part[:, 0] for part in kernel_shap(design, residual, np.zeros(1)))
        # The other pairs measure the fit's error afresh, and count as far as they are surer.
        correction = fit.own_values + missed - values
        error = np.max([variance.sum(), correction @ correction - noise.sum(), TINY])
        trust = error / (error + noise.sum())
        values = values + trust * correction
        rescaled = variance * error / (variance.sum() + TINY)
        variance = (1 - trust) ** 2 * rescaled + trust**2 * noise
    return values + (total - values.sum()) / n, variance
