"""Counting subsets by size and total weight, for bodies of hundreds.

There are about n³ counts of n bits each, and every player adds each row of them to the next. Three
things keep that quick. A row is touched only where its counts can lie. Large subsets are the
complements of small ones, so their rows need not be computed. And several players pass through a
row while it is still in the processor's cache.
"""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Sequence
from itertools import accumulate, groupby
from math import comb
from typing import TypeAlias

import numpy as np

from shapgame.exact.vector import WORD, Array

CALL = 2**12  # additions that take as long as one call to numpy
_TILTS = np.geomspace(1, 128, 8)

Spans: TypeAlias = dict[int, tuple[int, int]]
"""For some sizes, where a part of the row starts and stops."""


class _Extents:
    """Where the counts can be large, so that the high limbs are left alone elsewhere.

    For any x > 0, a count of weight t is at most x^-t times the sum of x^weight over the subsets
    of its size (Chernoff's bound). Those sums are cheap, as logarithms.
    """

    def __init__(self, weights: Sequence[int], sizes: int) -> None:
        self._weights = weights
        self._lightest = np.array([0, *accumulate(weights)], dtype=np.float64)
        self._tilts = np.stack([-_TILTS, _TILTS])[:, :, None] / max(weights[-1], 1)  # log2 of x
        self._sums = np.full((2, len(_TILTS), sizes), -np.inf)
        self._sums[:, :, 0] = 0

    def bring_in(self, players: range) -> None:
        for k in players:
            sums = self._sums[:, :, : k + 2]
            heavier = sums[:, :, :-1] + self._tilts * self._weights[k]
            sums[:, :, 1:] = np.logaddexp2(sums[:, :, 1:], heavier)

    def reaching(self, bits: int, lengths: Sequence[int]) -> Spans:
        """Return the parts of rows of these lengths in which a count may reach 2^bits."""
        spare = self._sums[:, :, : len(lengths)] + 1 - bits  # one bit more, for rounding
        left, right = spare / self._tilts - self._lightest[: len(lengths)]
        starts = left.max(axis=0).clip(0, lengths).astype(np.int64).tolist()
        stops = (right.min(axis=0) + 1).clip(0, lengths).astype(np.int64).tolist()
        return {
            s: span for s, span in enumerate(zip(starts, stops, strict=True)) if span[0] < span[1]
        }


class SizeCounter:
    """Counts the subsets of whole `weights` by size, as `SubsetCounter` describes.

    Row s holds, limb by limb, the counts of size s from the weight of the s lightest upward.
    """

    def __init__(self, weights: Sequence[int], bound: int, folds: int) -> None:
        self._weights, self._bound, self._folds = sorted(weights), bound, folds
        self._n, self._lightest = len(weights), [0, *accumulate(self._weights)]
        self._sizes = bisect_left(self._lightest, bound)  # those that can stay below the bound
        # Each fold sums up to `bound` counts, and the result must still fit in a word.
        self.width = WORD - max(folds * (bound + 1).bit_length(), 8)
        self._limbs = self._n // max(self.width, 1) + 1
        whole = sum(self._band(s, self._n) for s in range(self._n // 2 + 1))
        cut = sum(min(self._band(s, self._n), self._below(s)) for s in range(self._sizes))
        self._mirrored = 4 * whole < 5 * cut  # the mirror saves from the first player on
        band = whole if self._mirrored else cut
        self.cells = self._limbs * (band + 2 * bound + 2 * self._sizes * len(set(weights)))
        self.steps = self.cells + self._n * (band * self._limbs // 4 + CALL * self._sizes)

    def _band(self, size: int, k: int) -> int:
        """Return how many totals lie from the lightest to the heaviest subset of the first k."""
        return self._lightest[k] - self._lightest[k - size] - self._lightest[size] + 1

    def _below(self, size: int) -> int:
        return self._bound - self._lightest[size]

    def _length(self, size: int, k: int) -> int:
        band = self._band(size, k)
        return band if self._mirrored else min(band, self._below(size))

    def _largest(self, k: int) -> int:
        """Return the largest size that is computed among the first k players."""
        return k // 2 if self._mirrored else min(k, self._sizes - 1)

    def _empty_rows(self) -> list[Array]:
        """Cut the rows from one block, which the system provides far sooner than many."""
        n, sizes = self._n, range(self._largest(self._n) + 1)
        shapes = [(comb(n, s).bit_length() // self.width + 1, self._length(s, n)) for s in sizes]
        ends = list(accumulate(limbs * length for limbs, length in shapes))
        pieces = np.split(np.zeros(ends[-1], dtype=np.uint64), ends[:-1])
        return [piece.reshape(shape) for piece, shape in zip(pieces, shapes, strict=True)]

    def _count(self) -> list[Array]:
        n, at_once = self._n, min(WORD + 2 - self.width, self.width - 2) - 1
        rows, extents = self._empty_rows(), _Extents(self._weights, self._largest(n) + 1)
        rows[0][0, 0] = 1
        for before in range(0, n, at_once):
            players = range(before, min(before + at_once, n))
            sizes = range(self._largest(players.stop) + 1)
            if self._mirrored:
                for size in range(before // 2 + 1, min(sizes.stop, before + 1)):
                    complements = rows[before - size][:, : self._band(size, before)]
                    rows[size][: len(complements), : complements.shape[1]] = complements[:, ::-1]
            extents.bring_in(players)
            lengths = [self._length(size, players.stop) for size in sizes]
            above: Spans = {}
            for limb in reversed(range(self._limbs)):
                spans = extents.reaching(limb * self.width, lengths)
                spans = {size: span for size, span in spans.items() if limb < len(rows[size])}
                self._sweep(rows, limb, players, spans, above)
                above = spans
        return rows

    def _sweep(
        self, rows: list[Array], limb: int, players: range, spans: Spans, above: Spans
    ) -> None:
        """Bring some players into one limb, each a row behind the one before, and then carry.

        The limb is 0 outside its `spans`, and the next one outside those `above`.
        """
        if not spans:
            return
        lines, weights = {size: rows[size][limb] for size in spans}, self._weights
        # Wave f holds the addition to row f by the first player, to row f + 1 by the next, ...
        waves: dict[int, list[tuple[Array, Array]]] = defaultdict(list)
        for weight, equals in groupby(players, key=weights.__getitem__):
            lags = [k - players.start for k in equals]
            for size, (start, stop) in spans.items():
                if size + 1 in lines and (shift := weight - weights[size]) >= 0:
                    target = lines[size + 1][start + shift : stop + shift]
                    addition = target, lines[size][start : start + target.size]
                    for lag in lags:
                        waves[size + 1 - lag].append(addition)
        mask, width = np.uint64((1 << self.width) - 1), np.uint64(self.width)
        for wave in range(max(spans), min(spans) - len(players), -1):
            for target, source in waves[wave]:
                target += source
            done = wave + len(players) - 1  # the row that the last player has just left
            if done in above:
                part = slice(*above[done])
                line, next_line = lines[done][part], rows[done][limb + 1, part]
                next_line += line >> width
                line &= mask

    def marginals(self) -> dict[int, list[int]]:
        """Return, for each weight above 0, what such a player adds to the subsets of each size."""
        rows, bound, sizes = self._count(), self._bound, self._sizes
        weights = np.array(sorted(set(self._weights) - {0}), dtype=np.int64)
        # Dividing a player's factor back out is an alternating sum, back a size and their weight.
        ends = bound - np.arange(sizes + 1)[:, None] * weights
        without = np.zeros((self._limbs, sizes + 1, len(weights)), dtype=np.uint64)
        everyone = np.zeros((self._limbs, sizes + 1, 1), dtype=np.uint64)
        for size in range(sizes):
            row = rows[size] if size < len(rows) else rows[self._n - size][:, ::-1]
            row, length = row[:, : self._below(size)], self._below(size)
            if self._folds == 1:  # the running total stays as it is past the row's end
                length = row.shape[1]
            running = np.zeros((len(row), length + 1), dtype=np.uint64)
            running[:, 1 : row.shape[1] + 1] = row
            for _ in range(self._folds):
                np.cumsum(running, axis=1, out=running)
            places = ends[: sizes + 1 - size] - self._lightest[size]
            alternate = np.subtract if size % 2 else np.add
            for line, totals in zip(running, without, strict=False):
                alternate(totals[size:], line.take(places, mode="clip"), out=totals[size:])
            everyone[: len(row), size, 0] = running[:, -1]
        np.negative(without[:, 1::2], out=without[:, 1::2])
        # Those that stay below the bound without the player, less those that do so with them.
        limbs = (without[:, :-1] - (everyone - without)[:, 1:]).view(np.int64)
        total = limbs[-1].astype(object)
        for limb in limbs[-2::-1]:
            total = (total << self.width) + limb.astype(object)
        return dict(zip(weights.tolist(), total.T.tolist(), strict=True))
