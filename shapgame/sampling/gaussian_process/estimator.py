"""The default estimator: fit a surrogate to a balanced sample, and correct it by any others."""

import numpy as np

from shapgame.sampling.design import Design
from shapgame.sampling.gaussian_process.fit import fit_process
from shapgame.sampling.kernel_shap import regress
from shapgame.sampling.numerics import Floats, batches

_MOST_PAIRS = 2048  # the cubic solve stops growing here
_MOST_PLAYERS = 256
_PREDICTIONS = 2**27  # fitted pairs times other pairs


def fitted_pairs(n: int, pairs: int) -> int:
    """Return how many of the pairs the surrogate is fitted to; with none, regression does all."""
    if not 5 <= n <= _MOST_PLAYERS:
        return 0
    if n > 48 and pairs < 3 * n - 1:  # so thin a sample of so many players would be overfitted
        return 0
    if pairs <= _MOST_PAIRS:
        return pairs
    fitted = min(_MOST_PAIRS, pairs - 2 * n, _PREDICTIONS // pairs)
    return fitted if fitted >= 4 * n else 0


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
        missed, doubt = (part[:, 0] for part in regress(design, residual, np.zeros(1)))
        # The other pairs measure the fit's error afresh, and count as far as they are surer.
        correction = fit.own_values + missed - values
        error = np.max([variance.sum(), correction @ correction - doubt.sum(), 1e-300])
        trust = error / (error + doubt.sum())
        values = values + trust * correction
        variance = (1 - trust) ** 2 * variance * error / (
            variance.sum() + 1e-300
        ) + trust**2 * doubt
    return values + (total - values.sum()) / n, variance
