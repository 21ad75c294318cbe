"""Counting subsets by size and total weight, with no table of coalitions.

The counts are the coefficients of the product of (1 + y·x^w) over all weights w. They outgrow a
machine word, so each is kept as int64 limbs, with room to put off the carries for several steps.
"""

from collections.abc import Sequence

import numpy as np

from shapgame.errors import LimitError
from shapgame.exact.vector import WORD, Array
from shapgame.solutions.engine.counting.subsets_by_size import CALL, SizeCounter

MAX_CELLS = 2**28  # 2 GiB of counts
MAX_STEPS = 2**36
TABLE_PLAYERS = 10  # up to this many players, a table is quicker than counting


class _TotalCounter:
    """Counts the subsets by weight alone."""

    def __init__(self, weights: Sequence[int], bound: int, folds: int) -> None:
        self._weights, self._bound, self._folds = sorted(weights), bound, folds
        # Each fold sums up to `bound` counts, and the result must still fit in a word.
        self.width = WORD - max(folds * (bound + 1).bit_length() + 1, 8)
        self._limbs = len(weights) // max(self.width, 1) + 1
        self.cells = self._limbs * (bound + 1)
        self.steps = self.cells + len(weights) * (self.cells + CALL)

    def _count(self) -> Array:
        """Return counts[limb, 1 + total weight]."""
        counts = np.zeros((self._limbs, self._bound + 1), dtype=np.int64)
        counts[0, 1], total = 1, 0
        for k, weight in enumerate(self._weights, start=1):
            total += weight
            live = counts[: k // self.width + 1, : total + 2]
            live[:, weight:] += live[:, : live.shape[1] - weight]
            if k == len(self._weights) or k % (WORD - self.width) == 0:
                for limb in range(len(live) - 1):
                    live[limb + 1] += live[limb] >> self.width
                    live[limb] &= (1 << self.width) - 1
        return counts

    def _without(self, running: Array, weight: int) -> int:
        """Divide one player's factor back out: an alternating sum, in steps of their weight."""
        windows = -np.diff(running[:, self._bound :: -weight], append=0)
        limbs = windows[:, ::2].sum(axis=1) - windows[:, 1::2].sum(axis=1)
        return sum(limb << k * self.width for k, limb in enumerate(limbs.tolist()))

    def marginals(self) -> dict[int, list[int]]:
        """Return, for each weight above 0, what such a player adds to all subsets."""
        running = self._count()
        for _ in range(self._folds):
            np.cumsum(running, axis=1, out=running)
        return {weight: [self._without(running, weight)] for weight in set(self._weights) - {0}}


class SubsetCounter:
    """Counts the subsets of whole `weights` that stay below `bound`.

    With `folds` = 1 it totals what a player adds to [weight ≥ bound], and with 2 what they add to
    min(weight, bound).
    """

    def __init__(self, weights: Sequence[int], bound: int, folds: int, by_size: bool) -> None:
        self._weights = [min(weight, bound) for weight in weights]
        self._counter = (SizeCounter if by_size else _TotalCounter)(self._weights, bound, folds)
        self._length = len(weights) if by_size else 1

    @property
    def steps(self) -> int | None:
        """Roughly the number of additions; None if that or the memory is past its limit."""
        counter = self._counter
        fits = counter.width >= 8 and counter.cells <= MAX_CELLS and counter.steps <= MAX_STEPS
        return counter.steps if fits else None

    def marginals(self) -> list[list[int]]:
        """Return [player][size joined]; without `by_size`, one total for each player."""
        found, length = self._counter.marginals(), self._length
        found[0] = []
        rows = {weight: row + [0] * (length - len(row)) for weight, row in found.items()}
        return [rows[weight][:length] for weight in self._weights]


def too_fine(n: int, amounts: str, most: int) -> LimitError:
    """Say that n players are past both counting and enumeration, which stops at `most`."""
    return LimitError(
        f"These {n:,} players are too many to enumerate (the limit is {most}), and counting "
        f"their coalitions by total {amounts} is past its limit too. Round the {amounts} to a "
        "coarser unit, or use estimate_shapley."
    )
