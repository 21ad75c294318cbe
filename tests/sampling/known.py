"""Large games whose Shapley values have a formula that shares nothing with the estimators."""

from collections.abc import Callable
from math import comb
from typing import NamedTuple

import numpy as np


class Known(NamedTuple):
    evaluate: Callable
    truth: np.ndarray


def tabulated(evaluate, n):
    """Any game of up to 20 players, by the weighted formula."""
    masks = np.arange(2**n)
    runs = np.array_split(masks, max(2**n // 2048, 1))
    table = np.concatenate([evaluate((run[:, None] >> np.arange(n) & 1) > 0) for run in runs])
    weights = np.array([1 / (n * comb(n - 1, s)) for s in range(n)])
    truth = []
    for i in range(n):
        without = masks[masks >> i & 1 == 0]
        truth.append(
            weights[np.bitwise_count(without)] @ (table[without | 1 << i] - table[without])
        )
    return Known(evaluate, np.array(truth))


def product_values(inside, outside):
    """Values of each row's game prod(inside on S) * prod(outside off S), by Owen's integral."""
    nodes, weights = np.polynomial.legendre.leggauss(inside.shape[-1] // 2 + 1)
    total = 0
    for t, weight in zip((nodes + 1) / 2, weights / 2, strict=True):
        factors = t * inside + (1 - t) * outside
        total = total + weight * factors.prod(axis=-1, keepdims=True) / factors
    return total * (inside - outside)


def ridge(weights, link):
    """The game link(total weight of S) for integer weights, as a sum of Fourier products."""
    low, high = weights[weights < 0].sum(), weights[weights > 0].sum()
    length = (high - low + 1) | 1
    spectrum = np.fft.rfft(link(low + np.arange(length))) / length
    angles = 2j * np.pi * np.arange(len(spectrum)) / length
    values = product_values(np.exp(angles[:, None] * weights), 1)
    truth = 2 * (spectrum * np.exp(-angles * low) @ values).real
    return Known(lambda present: link(present @ weights), truth)


def voting(weights, share):
    quota = share * weights.sum()
    return ridge(weights, lambda total: (total > quota) * 1.0)


def unanimities(n, groups, dividends):
    """A sum of unanimity games: each group shares its dividend equally."""
    members = np.array([np.isin(np.arange(n), group) for group in groups], dtype=float)
    sizes = members.sum(axis=1)
    return Known(
        lambda present: (present @ members.T == sizes) @ dividends, dividends / sizes @ members
    )


def random_unanimities(n, count, largest, seed):
    rng = np.random.default_rng(seed)
    groups = [rng.permutation(n)[: rng.integers(1, largest + 1)] for _ in range(count)]
    return unanimities(n, groups, rng.normal(size=count))


def weighted_vote(weights, quota):
    return ridge(np.array(weights), lambda total: (total >= quota) * 1.0)


def glove(left, right):
    """A glove adds a pair when it finds more of the other hand than of its own."""
    n = left + right

    def value(own, other):
        return sum(
            comb(own - 1, a) * comb(other, b) / (n * comb(n - 1, a + b))
            for a in range(own)
            for b in range(a + 1, other + 1)
        )

    return Known(
        lambda present: np.minimum(present[:, :left].sum(axis=1), present[:, left:].sum(axis=1)),
        np.repeat([value(left, right), value(right, left)], [left, right]),
    )


def airport(costs):
    """Each stretch of runway is shared by all who need it (Littlechild and Owen, 1973)."""
    order, truth = np.argsort(costs), np.empty(len(costs))
    truth[order] = np.cumsum(np.diff(costs[order], prepend=0) / np.arange(len(costs), 0, -1))
    return Known(lambda present: (present * costs).max(axis=1), truth)


def among_nulls(game, n):
    """The same game with null players added, to make n in all."""
    k = len(game.truth)
    return Known(lambda present: game.evaluate(present[:, :k]), np.pad(game.truth, (0, n - k)))


def saturating(n, seed=0, scale=20):
    """1 - exp(-w(S) / scale) for exponential weights, which is 1 less a product."""
    weights = np.random.default_rng(seed).exponential(size=n) / scale
    return Known(
        lambda present: 1 - np.exp(-(present @ weights)), -product_values(np.exp(-weights), 1)
    )


def nearest_neighbours(X, y, valid, labels, k=5):
    """The share of each validation row's k nearest members that have its label.

    The values follow the recursion of Jia et al. (2019), Efficient task-specific data valuation
    for nearest neighbor algorithms, Theorem 1.
    """
    n = len(X)
    orders = np.argsort([((X - row) ** 2).sum(axis=1) for row in valid], axis=1)
    agrees, truth = (y[orders] == labels[:, None]) * 1.0, np.zeros(n)
    for order, agree in zip(orders, agrees, strict=True):
        steps = (agree[:-1] - agree[1:]) / np.maximum(np.arange(1, n), k)
        truth[order] += np.cumsum(np.append(steps, agree[-1] / n)[::-1])[::-1]

    def evaluate(present):
        total, by_player = np.zeros(len(present)), np.ascontiguousarray(present.T)
        for order, agree in zip(orders, agrees, strict=True):
            rows, found = np.arange(len(present)), np.zeros(len(present))
            for start in range(0, n, 32):  # most coalitions have their k among the first few
                block = by_player[order[start : start + 32]][:, rows]
                counted = found + block.cumsum(axis=0, dtype=np.int8)
                total[rows] += agree[start : start + 32] @ (block & (counted <= k))
                rows, found = rows[counted[-1] < k], counted[-1][counted[-1] < k]
        return total / (k * len(valid))

    return Known(evaluate, truth / len(valid))


def recording(evaluate):
    """Return the same game, and a list that fills with the coalitions it is asked for."""
    seen = []

    def recorded(present):
        seen.extend(map(bytes, present))
        return evaluate(present)

    return recorded, seen
