"""Counting subsets by size and total weight, with no table of coalitions.

The counts are the coefficients of the product of (1 + y·x^w) over all weights w. They outgrow a
machine word, so each is kept as int64 limbs, with room to put off the carries for several steps.
"""

from bisect import bisect_left
from collections.abc import Sequence
from itertools import accumulate
from operator import add

import numpy as np

from shapgame.errors import LimitError
from shapgame.exact.vector import WORD, Array

MAX_CELLS = 2**28  # 2 GiB of counts
MAX_STEPS = 2**36
TABLE_PLAYERS = 10  # up to this many players, a table is quicker than counting
_CALL = 2**12  # additions that take as long as one call to numpy


class SubsetCounter:
    """Counts the subsets of whole `weights` that stay below `bound`.

    With `folds` = 1 it totals what a player adds to [weight ≥ bound], and with 2 what they add to
    min(weight, bound).
    """

    def __init__(self, weights: Sequence[int], bound: int, folds: int, by_size: bool) -> None:
        self._weights = [min(weight, bound) for weight in weights]
        self._bound, self._folds, self._by_size = bound, folds, by_size
        self._lightest = [0, *accumulate(sorted(self._weights))]
        self._rows = bisect_left(self._lightest, bound) if by_size else 1
        # Each fold sums up to `bound` counts, and the result must still fit in a word.
        self._width = WORD - max(folds * (bound + 1).bit_length() + 1, 8)
        self._limbs = len(weights) // max(self._width, 1) + 1

    @property
    def steps(self) -> int | None:
        """Roughly the number of additions; None if that or the memory is past its limit."""
        cells = self._rows * self._limbs * (self._bound + 1)
        n, lightest, band = len(self._weights), self._lightest, self._bound
        if self._by_size:
            heaviest = (min(lightest[n] - lightest[n - s], band) for s in range(self._rows))
            band = sum(heaviest) - sum(lightest[: self._rows])
        steps = cells + n * (band * self._limbs + _CALL * self._rows)
        return steps if self._width >= 8 and cells <= MAX_CELLS and steps <= MAX_STEPS else None

    def _carry(self, counts: Array) -> None:
        for limb in range(len(counts) - 1):
            counts[limb + 1] += counts[limb] >> self._width
            counts[limb] &= (1 << self._width) - 1

    def _add_by_size(self, counts: Array, weight: int, most: list[int], carry: bool) -> None:
        """Bring in the kth lightest player, touching only the weights that each size can have.

        `most` is the binomials C(k, size), which bound the counts.
        """
        lightest, bound, k = self._lightest, self._bound, len(most) - 1
        for size in range(min(k, self._rows - 1), 0, -1):
            start = lightest[size - 1] + weight + 1
            stop = min(lightest[k] - lightest[k - size], bound - 1) + 2
            used = most[size].bit_length() // self._width + 1
            row = counts[size, :used]
            if start < stop:
                target = row[:, start:stop]
                np.add(target, counts[size - 1, :used, start - weight : stop - weight], out=target)
            if carry:
                self._carry(row[:, lightest[size] + 1 : stop])

    def _count(self) -> Array:
        """Return counts[size, limb, 1 + total weight]."""
        counts = np.zeros((self._rows, self._limbs, self._bound + 1), dtype=np.int64)
        counts[0, 0, 1] = 1
        n, binomials = len(self._weights), [1]
        for k, weight in enumerate(sorted(self._weights), start=1):
            carry = k == n or k % (WORD - self._width) == 0
            if self._by_size:
                binomials = [1, *map(add, binomials, binomials[1:]), 1]
                self._add_by_size(counts, weight, binomials, carry)
                continue
            live = counts[0, : k // self._width + 1, : self._lightest[k] + 2]
            live[:, weight:] += live[:, : live.shape[1] - weight]
            if carry:
                self._carry(live)
        return counts

    def _without(self, running: Array, weight: int) -> list[int]:
        """Divide one player's factor back out: an alternating sum, in steps of their weight."""
        rows = self._rows
        ends = running[:, :, self._bound :: -weight]
        if self._by_size:
            ends = ends[:, :, : rows + 1]
        windows = ends.copy()
        windows[:, :, :-1] -= ends[:, :, 1:]
        windows[:, :, 1::2] *= -1
        if self._by_size:  # step k comes from size - k, so shear the windows before summing them
            steps = windows.shape[2]
            padded = np.zeros((self._limbs, steps, rows + steps + 1), dtype=np.int64)
            padded[:, :, :rows] = windows.transpose(1, 2, 0)
            sheared = padded.reshape(self._limbs, -1)[:, :-steps].reshape(self._limbs, steps, -1)
            limbs = sheared[:, :, :rows].sum(axis=1)
        else:
            limbs = windows.sum(axis=2).T
        total = limbs[-1].astype(object)
        for limb in limbs[-2::-1]:
            total = (total << self._width) + limb.astype(object)
        return list(total.tolist())

    def marginals(self) -> list[list[int]]:
        """Return [player][size joined]; without `by_size`, one total for each player."""
        running = self._count()
        for _ in range(self._folds):
            np.cumsum(running, axis=2, out=running)
        length = len(self._weights) if self._by_size else 1
        found = {w: self._without(running, w) if w else [] for w in set(self._weights)}
        rows = {w: (row + [0] * length)[:length] for w, row in found.items()}
        return [rows[weight] for weight in self._weights]


def too_fine(n: int, amounts: str, most: int) -> LimitError:
    """Say that n players are past both counting and enumeration, which stops at `most`."""
    return LimitError(
        f"These {n:,} players are too many to enumerate (the limit is {most}), and counting "
        f"their coalitions by total {amounts} is past its limit too. Round the {amounts} to a "
        "coarser unit, or use estimate_shapley."
    )
