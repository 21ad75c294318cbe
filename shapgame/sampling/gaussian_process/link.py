"""Games that bend one weighted sum: a probability that saturates, or a vote.

The odd part is modelled as g(w·z), with g a short sine series and z the signs of a coalition.
So flexible a model fits its own sample too well. It is therefore fitted several times, and each
row is predicted only by the fit that did not see it.
"""

from typing import NamedTuple

import numpy as np

from shapgame.sampling.numerics import TINY, Floats, quadrature

# All chosen by hand.
_WAVES = 24  # terms of the sine series
_HALF_PERIOD = 1.5  # of the slowest wave, for a weighted sum between -1 and 1
_ROUGHNESS_EXPONENT = 3.0  # the k-th coefficient is penalised by k to this power
_MOST_STEPS = 6
_SETTLED_RATIO = 0.9  # a step that leaves more than this share of the misfit is the last
_DAMPING = 1e-3  # of the largest curvature
_FOLDS = 4


def _frequencies() -> Floats:
    return np.arange(1.0, _WAVES + 1) * (np.pi / _HALF_PERIOD)


def _waves(index: Floats) -> tuple[Floats, Floats]:
    """Return the sine and cosine of each frequency, by powers of the first."""
    first = np.exp(1j * _frequencies()[0] * index)
    powers = np.cumprod(np.broadcast_to(first, (_WAVES, len(index))), axis=0)
    return powers.imag.copy().T, powers.real.copy().T


class Link(NamedTuple):
    """g(w·z) less the additive game with the same Shapley value, so that its own is zero."""

    weights: Floats
    series: Floats
    additive: Floats

    def at(self, signs: Floats) -> Floats:
        """Return the value at each row."""
        return _waves(signs @ self.weights)[0] @ self.series - signs @ self.additive


def _with_zero_value(weights: Floats, series: Floats) -> Link:
    """exp(iω w·z) is a product over the players, so Owen's integral gives its Shapley value."""
    nodes, masses = quadrature(len(weights))
    angles = np.outer(_frequencies(), weights)
    sines = 1j * np.sin(angles)
    factors = np.cos(angles) + nodes[:, None, None] * sines
    others = np.tensordot(masses, factors.prod(axis=2, keepdims=True) / factors, 1)
    return Link(weights, series, series @ (others * sines).imag)


def _fit(signs: Floats, odd: Floats) -> Link:
    """Take Gauss-Newton steps in w from the additive fit, solving for g at each."""
    m, n = signs.shape
    weights = np.asarray(np.linalg.solve(signs.T @ signs + 1e-6 * np.eye(n), odd @ signs), float)
    noise = np.var(odd - signs @ weights) + 1e-9
    roughness = np.diag(np.arange(1, _WAVES + 1) ** _ROUGHNESS_EXPONENT)
    least, best = np.inf, (weights, np.zeros(_WAVES))
    for _ in range(_MOST_STEPS):
        weights = weights / (np.abs(weights).sum() + TINY)
        sines, cosines = _waves(signs @ weights)
        inverse = np.linalg.inv(sines.T @ sines + noise * roughness)
        series = inverse @ (odd @ sines)
        residual = odd - sines @ series
        noise = residual @ residual / m + 1e-9
        if noise >= least:  # the step went too far
            weights = (weights + best[0]) / 2
            continue
        best = weights, series
        if noise > _SETTLED_RATIO * least:
            break
        least = noise
        tangent = signs * (cosines @ (series * _frequencies()))[:, None]
        shared = sines.T @ tangent
        gram = tangent.T @ tangent - shared.T @ inverse @ shared
        gram += (_DAMPING * np.abs(gram).max() + noise) * np.eye(n)
        weights = weights + np.linalg.solve(gram, residual @ tangent)
    return _with_zero_value(*best)


def mean_prediction(links: list[Link], signs: Floats) -> Floats:
    """Return the mean prediction of several fits."""
    return np.asarray(np.mean([link.at(signs) for link in links], axis=0))


def cross_fit(signs: Floats, odd: Floats) -> tuple[list[Link], Floats]:
    """Return the fits, and each row's prediction by the one that did not see it."""
    links, unseen = [], np.empty(len(odd))
    for fold in range(_FOLDS):
        held = np.arange(len(odd)) % _FOLDS == fold
        links.append(_fit(signs[~held], odd[~held]))
        unseen[held] = links[-1].at(signs[held])
    return links, unseen
