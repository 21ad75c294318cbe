"""A prior for the odd part of a game, whose Shapley values have a closed form.

Coalitions are coded as z in {-1, +1}**n, with +1 for a member. The covariance of two is

    sinh(sum_j θ_j z_j y_j) + noise · [z = y]

which gives each product of an odd number of signs an independent coefficient, with a variance
proportional to the product of its players' tanh θ_j. A large θ_j says that player j interacts.
"""

from functools import cache
from math import comb
from typing import NamedTuple

import numpy as np

from shapgame.exact.weights import float_weights
from shapgame.sampling.numerics import Floats, quadrature


@cache
def _binomials(n: int) -> Floats:
    return np.array([float(comb(n, s)) for s in range(n + 1)])


def pair_weights(signs: Floats) -> Floats:
    """Return the weight of each pair's odd part in each player's Shapley value."""
    n, size = signs.shape[1], (signs > 0).sum(axis=1, keepdims=True)
    others = np.where(signs > 0, size - 1, size)  # how many are in the coalition besides the player
    return np.asarray(2 * signs * float_weights(n)[others])


def unsampled_share(signs: Floats) -> Floats:
    """Return, for each pair of a sample, its share of the unsampled pairs of its size."""
    n, size = signs.shape[1], (signs > 0).sum(axis=1, keepdims=True)
    pairs = _binomials(n)[size] / np.where(2 * size == n, 2, 1)
    return np.asarray(pairs / np.bincount(size[:, 0])[size] - 1)


class Covariance(NamedTuple):
    """The prior, with `spread` as the variance of all that lies beyond its additive part."""

    theta: Floats
    spread: float
    noise: float

    @property
    def factor(self) -> float:
        """The multiplier of the hyperbolic sine."""
        total = self.theta.sum()
        return float(self.spread / (np.sinh(total) - total))

    def between(self, signs: Floats, others: Floats) -> Floats:
        """Return the covariance without noise."""
        matrix = (signs * self.theta) @ others.T
        np.exp(matrix, out=matrix)  # much quicker than sinh on most processors
        matrix -= 1 / matrix
        matrix *= self.factor / 2
        return matrix

    def shapley(self, signs: Floats) -> Floats:
        """Return the covariance of each row's value with each player's Shapley value."""
        n, a = len(self.theta), np.tanh(self.theta)
        nodes, weights = quadrature(n)
        # Owen's integral of the gradient along the diagonal, where each sign has the mean u.
        u = np.concatenate([nodes, -nodes])[:, None]
        present, absent = 1 + a * u, 1 - a * u
        logs = np.log(present * absent * np.cosh(self.theta) ** 2).sum(axis=1)
        products = np.exp((signs @ np.log(present / absent).T + logs) / 2)
        products *= self.factor * np.tile(weights, 2)
        smooth = np.where(signs > 0, products @ (a / present), -products @ (a / absent))
        return np.asarray(smooth + self.noise * pair_weights(signs))

    def shapley_variance(self) -> Floats:
        """Return the variance of each player's Shapley value."""
        n, a = len(self.theta), np.tanh(self.theta)
        nodes, weights = quadrature(n)
        factors = 1 + a * np.outer(np.concatenate([nodes, -nodes]), nodes).reshape(-1, 1)
        products = factors.prod(axis=1) * np.outer(np.tile(weights, 2), weights).ravel()
        smooth = 2 * self.factor * np.cosh(self.theta).prod() * (products @ (a / factors))
        rough = 4 / n * float_weights(n).sum()
        return np.asarray(smooth + self.noise * rough)
