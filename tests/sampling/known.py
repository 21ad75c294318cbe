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


def recording(evaluate):
    """Return the same game, and a list that fills with the coalitions it is asked for."""
    seen = []

    def recorded(present):
        seen.extend(map(bytes, present))
        return evaluate(present)

    return recorded, seen
