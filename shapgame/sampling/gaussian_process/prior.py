"""What the default estimator expects of a game, learnt from the sample by marginal likelihood.

The prior is a sum: an additive game, a multiple of the cross-fitted link, a constant for each
size, a few chosen terms, and the kernel for all other interactions. Observations
are scaled to a mean square of 1.
"""

from typing import NamedTuple

import numpy as np

from shapgame.sampling.gaussian_process.covariance import Kernel
from shapgame.sampling.gaussian_process.interaction_terms import discover, products
from shapgame.sampling.numerics import Floats, Members

_JITTER = 1e-10  # the least variance of the kernel and of the noise
_ROWS = 512  # each step is cubic in the rows, so it sees only so many
_STEPS = 6
_SETTLED = 3  # a step that promises less log-likelihood than this is the last


class Prior(NamedTuple):
    """A kernel, and the variances of the features' coefficients.

    The features are the players, the link, the sizes of the smaller side, and the terms.
    """

    kernel: Kernel
    terms: Members
    variances: Floats

    def features(self, signs: Floats, link: Floats) -> Floats:
        """Return the value of each feature at each row, for coefficients of variance 1."""
        n, size = signs.shape[1], (signs > 0).sum(axis=1, keepdims=True)
        sizes = size % n == np.arange((n + 1) // 2)  # the grand coalition stands for size 0
        columns = np.column_stack([signs, link, sizes, products(signs, self.terms)])
        return np.asarray(columns * np.sqrt(self.variances))

    def shapley(self, link: Floats) -> Floats:
        """Return the Shapley values of each feature, given the link's."""
        n, terms = len(link), self.terms / self.terms.sum(axis=1, keepdims=True)
        sizes = np.eye((n + 1) // 2, 1) * np.full(n, 2 / n)
        values = np.vstack([2 * np.eye(n), link, sizes, 2 * terms])
        return np.asarray(values * np.sqrt(self.variances)[:, None])


def whitener(smooth: Floats, features: Floats, noise: float) -> Floats:
    """Return the inverse of the Cholesky factor of the whole covariance."""
    from scipy.linalg import blas, cholesky, lapack

    covariance = blas.dsyrk(1.0, features.T, 1.0, smooth.T, trans=1, lower=1)
    covariance[np.diag_indices(len(features))] += noise + 1e-12 * covariance.diagonal().max()
    factor = cholesky(covariance, lower=True, overwrite_a=True, check_finite=False)
    return np.asarray(lapack.dtrtri(factor, lower=1, overwrite_c=1)[0])


def _precision(smooth: Floats, features: Floats, noise: float) -> Floats:
    from scipy.linalg import lapack

    half = lapack.dlauum(whitener(smooth, features, noise), lower=1, overwrite_c=1)[0]
    half[np.diag_indices(len(half))] /= 2
    return np.ascontiguousarray(half.T + half)


def _first_guess(additive: Floats, observed: Floats, link: Floats) -> Prior:
    """Suppose that players interact in proportion to their additive effects."""
    m, n, strength = len(observed), len(additive), np.mean(link**2) + _JITTER
    misfit = max(1 - np.mean(link * observed) ** 2 / strength, _JITTER)
    effect = np.abs(additive) + np.sqrt(misfit / m)
    kernel = Kernel(2 * effect / effect.sum(), 2 * misfit, max(misfit / 20, _JITTER))
    variances = np.repeat([1 / n + 8 / m, 1 / strength, misfit / 10], [n, 1, (n + 1) // 2])
    return Prior(kernel, np.zeros((0, n), dtype=np.bool_), variances)


def _newton_step(
    kernel: Kernel, guess: Kernel, signs: Floats, smooth: Floats, precision: Floats, dual: Floats
) -> tuple[Kernel, float]:
    """Improve the logarithms of the kernel's parameters, and return the gain foreseen too.

    The curvature is the average information (Gilmour, Thompson and Cullis, 1995).
    """
    n, (theta, spread, noise) = signs.shape[1], kernel
    reach, fitted, trace = theta.sum(), smooth @ dual, np.vdot(precision, smooth)
    scaling = (np.cosh(reach) - 1) / (np.sinh(reach) - reach)  # how the factor falls with θ
    slope = np.sqrt(smooth**2 + kernel.factor**2)  # cosh from sinh

    # For each parameter, the derivative of the covariance times `dual`, and times `precision`.
    moves = theta * (signs * (slope @ (signs * dual[:, None])) - scaling * fitted[:, None])
    moves = np.column_stack([moves, fitted, noise * dual])
    slope *= precision
    traces = theta * ((slope @ signs * signs).sum(axis=0) - scaling * trace)
    traces = np.append(traces, [trace, noise * np.trace(precision)])

    gradient, curvature = (dual @ moves - traces) / 2, moves.T @ precision @ moves / 2
    damping = np.append(np.zeros(n), np.maximum(-gradient[n:], 0) / 2) + 0.25
    pull = np.eye(n) - 0.98 / n  # towards the shape of the first guess, but hardly its scale
    gradient[:n] -= pull @ np.log(theta / guess.theta)
    curvature[:n, :n] += pull
    step = np.linalg.solve(curvature + np.diag(damping), gradient)
    theta = np.clip(theta * np.exp(step[:n].clip(-1, 1)), 1e-6, 1.6)
    theta *= np.clip(theta.sum(), 0.3, 12) / theta.sum()
    spread, noise = np.maximum([spread, noise] * np.exp(step[n:].clip(-2.5, 2)), _JITTER)
    return Kernel(theta, spread, noise), float(step @ gradient / 2)


def _reweighed(prior: Prior, features: Floats, precision: Floats, dual: Floats) -> Floats:
    """Update the sizes' common variance by MacKay's rule, and each term's by its mean square."""
    n = prior.terms.shape[1]
    free, sizes, variances = features[:, n + 1 :], (n + 1) // 2, prior.variances.copy()
    squares, determined = (dual @ free) ** 2, (precision @ free * free).sum(axis=0)
    common = np.clip(squares[:sizes].sum() / (determined[:sizes].sum() + _JITTER), 0.01, 100)
    own = np.maximum(squares + 1 - determined, 1e-3)[sizes:]
    variances[n + 1 :] *= np.append(np.full(sizes, common), own)
    return variances


def learn_prior(signs: Floats, observed: Floats, link: Floats, additive: Floats) -> Prior:
    """Learn from what is `observed` beyond the least-squares coefficients `additive`."""
    (m, n), prior = signs.shape, _first_guess(additive, observed, link)
    some = np.linspace(0, m - 1, min(m, max(_ROWS, 3 * n))).astype(np.int64)
    signs, observed, link, guess = signs[some], observed[some], link[some], prior.kernel
    for _ in range(_STEPS):
        smooth, features = prior.kernel.covariance(signs, signs), prior.features(signs, link)
        precision = _precision(smooth, features, prior.kernel.noise)
        dual = precision @ observed
        kernel, gain = _newton_step(prior.kernel, guess, signs, smooth, precision, dual)
        variances = _reweighed(prior, features, precision, dual)
        terms, more = discover(signs, observed, precision, prior.terms, prior.kernel.theta)
        prior = Prior(kernel, np.vstack([prior.terms, terms]), np.append(variances, more))
        if gain < _SETTLED and not len(terms):
            break
    return prior
