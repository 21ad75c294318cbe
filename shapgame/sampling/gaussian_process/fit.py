"""Gaussian-process regression of the odd part of a game, and the Shapley value of the fit."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from shapgame.sampling.gaussian_process.covariance import influence, represented
from shapgame.sampling.gaussian_process.link import average, cross_fit
from shapgame.sampling.gaussian_process.prior import learn_prior, whitener
from shapgame.sampling.numerics import Floats, widening

_ROUNDING = 1e-14  # of the largest observation
_RESOLUTION = 1e-4  # of the game's non-additive part: the fit cannot vouch for less


class Fit(NamedTuple):
    """Estimated values with their variances, and the fitted odd game with its own values."""

    values: Floats
    variance: Floats
    at: Callable[[Floats], Floats]  # for signs outside the sample
    own_values: Floats


def _calibrated(
    posterior: Floats,
    found: Floats,
    foreseen: Floats,
    weights: Floats,
    stand_in: Floats,
    size: float,
) -> Floats:
    """Turn posterior variances into honest ones, since games are not Gaussian.

    `found` and `foreseen` are the squared errors on leaving out each pair, and their expectation.
    Each player's posterior is rescaled by their ratio over the pairs that its value rests on.
    Part of the sampling variance of those errors is added: more for a rough game, where they are
    large beside the mean square `size`, and the balance of the design cancels little.
    The constants were set for coverage on the development games.
    """
    m, n = weights.shape
    reliance = sum(w**2 / ((w**2).sum(axis=0) + 1e-300) for w in (weights, stand_in))
    rescaled = posterior * (found @ reliance) / (foreseen @ reliance)
    roughness = np.sqrt(min(found.mean() / size, 1))
    variance = 0.8 * rescaled + (0.18 + 0.7 * roughness) * (found @ stand_in**2)
    tuning = (m / (m - n)) ** 1.5  # leaving a pair out does not undo what the prior learnt from it
    return np.asarray(variance * tuning * widening(found @ reliance, found**2 @ reliance**2))


def _unseen_step(odd: Floats) -> float:
    """Return the size of a surprise that a game of few values, such as a vote, may still hold.

    However well its sample is fitted, about one pair in as many again could be a step off.
    """
    levels = len(np.unique(np.abs(odd).round(12)))
    return float((1 - levels / len(odd)) * 2 * np.abs(odd).max() / levels)


def fit_process(signs: Floats, odd: Floats) -> Fit:
    """Fit pairs, the first of which is the grand coalition, with values of at most about 1."""
    n = signs.shape[1]
    gram = signs.T @ signs
    additive = np.linalg.solve(gram, odd @ signs)
    additive += np.linalg.solve(gram, (odd - signs @ additive) @ signs)
    scale = np.sqrt(np.mean((odd - signs @ additive) ** 2))
    if scale <= _ROUNDING:
        return Fit(2 * additive, np.full(n, scale**2), lambda rows: rows @ additive, 2 * additive)

    observed, (links, link) = (odd - signs @ additive) / scale, cross_fit(signs, odd)
    prior, direct = learn_prior(signs, observed, link / scale, additive / scale), influence(signs)
    kernel, features = prior.kernel, prior.features(signs, link / scale)
    # Off the sample the link is the average fit, whose Shapley value is zero.
    shares = prior.shapley((link - average(links, signs)) @ direct / scale)
    smooth, tied = kernel.covariance(signs, signs), kernel.shapley(signs)

    # Each value is its weights times the observations. The noise that the fit leaves at a pair
    # also stands in for the unsampled pairs of its size, or the design's choice of sizes would
    # bias a rough game's values.
    stand_in = direct * represented(signs)
    root = whitener(smooth, features, kernel.noise)
    targets = np.column_stack([observed, tied + features @ shares + kernel.noise * stand_in])
    solved = root.T @ (root @ targets)
    dual, weights = solved[:, 0], solved[:, 1:]
    values = 2 * additive + scale * (observed @ weights)

    explained = weights * (2 * tied - smooth @ weights - kernel.noise * weights)
    posterior = np.maximum(kernel.shapley_variance() - explained.sum(axis=0), 0)
    posterior += ((shares - features.T @ weights) ** 2).sum(axis=0)
    foreseen = 1 / np.einsum("ij,ij->j", root, root)[1:]
    found, size = (dual[1:] * foreseen) ** 2, np.mean(odd**2) / scale**2
    variance = _calibrated(posterior, found, foreseen, weights[1:], stand_in[1:], size)

    def at(rows: Floats) -> Floats:
        chosen = prior.features(rows, average(links, rows) / scale) @ (dual @ features)
        smooth = kernel.covariance(rows, signs) @ dual
        return np.asarray(rows @ additive + scale * (chosen + smooth))

    own_values = values - scale * kernel.noise * (dual @ stand_in)
    surprise = _unseen_step(odd) ** 2 * np.mean(stand_in**2, axis=0)
    return Fit(values, (variance + _RESOLUTION**2) * scale**2 + surprise, at, own_values)
