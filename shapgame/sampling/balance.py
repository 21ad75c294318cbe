"""Spreading a sample so that interactions cancel out of the estimate, as in an orthogonal array.

Code coalitions as signs. For two of them let U be the product of their mean signs, and U + d the
mean product of their signs. For a random game whose values have the covariance k(U + d), the
expected squared error of regression grows with the sum of d · (k(U + d) - k(U)) over the sample.
With k(t) = t³ + λt, swapping a member for an outsider wherever that lowers the sum removes much
of the error that three-way interactions cause.
"""

from __future__ import annotations  # or numpy.random would load with the package

import numpy as np
from numpy.typing import NDArray

from shapgame.sampling.numerics import Members

# All chosen by hand.
_LINEAR_WEIGHT = 0.3  # λ
_MOST_SWEEPS = 10
_MOST_COMPARISONS = 2**24  # of two coalitions
_CANDIDATES = 3  # the most promising members, and outsiders, whose swaps are priced
_LEAST_GROUPS = 8  # into which a sweep cuts the rows
_GROUP_ROWS = 32  # about the most rows that move together


def _best_swaps(
    signs: NDArray[np.float32], rows: NDArray[np.int64], weights: NDArray[np.float32]
) -> tuple[NDArray[np.int64], ...]:
    """Return the rows that a swap improves, with the player to drop and the player to add."""
    n, mine, each = signs.shape[1], signs[rows], np.arange(len(rows))
    means = (signs @ np.ones(n, dtype=np.float32)) / n
    level = means[rows, None] * means
    gap = (mine @ signs.T) / n - level
    # A swap moves the gap by 0 or ±4/n, so two differences of the quartic give its change.
    square, step = (4 / n) ** 2, 4 / n
    second = 3 * level * level + (_LINEAR_WEIGHT + square)
    slope = gap * (gap * (4 * gap + 9 * level) + 2 * (second + square)) + 3 * square * level
    curve = (gap * (6 * gap + 9 * level) + second) * step
    # Whole numbers add exactly in any order, so every machine finds the same design.
    slope, curve = np.rint(slope * weights), np.rint(curve * weights)
    slope[each, rows] = curve[each, rows] = 0
    flips = -mine * (slope @ signs)
    inside, outside = (np.where(side, flips, np.inf) for side in (mine > 0, mine < 0))
    drop, add = (
        np.argsort(side, axis=1, kind="stable")[:, :_CANDIDATES] for side in (inside, outside)
    )
    change = inside[each[:, None], drop][:, :, None] + outside[each[:, None], add][:, None]
    change += curve.sum(axis=1)[:, None, None]
    change -= (signs.T[drop] * curve[:, None]) @ signs.T[add].mT
    i, j = np.divmod(change.reshape(len(rows), -1).argmin(axis=1), _CANDIDATES)
    better = change[each, i, j] < 0
    return rows[better], drop[each, i][better], add[each, j][better]


def balance(members: Members, movable: NDArray[np.int64], rng: np.random.Generator) -> Members:
    """Return a better spread of distinct pairs. Only `movable` rows change, and none in size."""
    m, n = members.shape
    signs = np.where(members, 1, -1).astype(np.float32, order="F")
    size = members.sum(axis=1)
    weights = n * n / (size * (n - size)) / np.where(size == 1, n / np.sum(size == 2), 1)
    weights = (weights * (2**20 / weights.sum())).astype(np.float32)
    masks = [int.from_bytes(row, "little") for row in np.packbits(members, 1, bitorder="little")]
    taken, everyone = set(masks), (1 << n) - 1
    # Rows that move together cannot see each other, so only a small share of them do.
    groups = min(len(movable), max(_LEAST_GROUPS, m // _GROUP_ROWS))
    sweeps = min(_MOST_SWEEPS, _MOST_COMPARISONS // m**2) if groups else 0
    for _ in range(sweeps):
        for rows in np.array_split(rng.permutation(movable), groups):
            swaps = (part.tolist() for part in _best_swaps(signs, rows, weights))
            for row, drop, add in zip(*swaps, strict=True):
                mask = masks[row] ^ (1 << drop | 1 << add)
                if mask not in taken and mask ^ everyone not in taken:
                    taken ^= {masks[row], mask}
                    masks[row], signs[row, drop], signs[row, add] = mask, -1, 1
    return np.ascontiguousarray(signs > 0)
