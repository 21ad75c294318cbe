"""A tree model's output for every hybrid of a row and a background row, without walking each.

A hybrid reaches a leaf if the row meets the path's conditions on the players present, and the
background row meets the others. Each half involves one table alone, so the work for a coalition
grows with rows plus background rows, where calling the model grows with their product.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

import numpy as np

from shapgame.errors import UnsupportedModelError
from shapgame.exact.vector import Array
from shapgame.models.maskers.tabular import TabularInput
from shapgame.models.trees.solve import read_trees

if TYPE_CHECKING:
    from shapgame.models.trees.compiled.flat_trees import FlatTrees

_MOST_DECISIONS = 2**31  # splits times rows, kept as bits
_CELLS = 2**17  # leaves times rows that are unpacked at a time
_LEAVES = 512  # in one matrix product
# A walk down one tree costs about as much as so many leaves do here. Chosen by hand.
_LEAVES_PER_WALK, _LEAVES_PER_WALK_IN_PRODUCT = 20, 300


def _decisions(trees: FlatTrees, rows: Array) -> Array:
    """Return whether each row goes left at each split: splits by rows, packed as bits."""
    eights = (rows[start : start + 8] for start in range(0, len(rows), 8))
    return np.hstack([np.packbits([trees.decide(r) for r in some], axis=0).T for some in eights])


def _unpacked(bits: Array, count: int) -> Array:
    return np.unpackbits(bits, axis=1, count=count).astype(np.float64)


class _Part:
    """Trees that add to the same outputs. Splits are numbered first, and leaves after them."""

    def __init__(self, trees: FlatTrees, rows: Array, background: Array, divisor: int) -> None:
        splits = trees.splits[: trees.count]
        self._players = splits["player"].copy()
        self._children = np.stack([splits["left"], splits["right"]]).astype(np.int64)
        is_leaf = self._children < 0
        self.values = trees.value[~self._children[is_leaf]] / divisor
        self._children[is_leaf] = len(splits) + np.arange(len(self.values))
        self._levels = [np.flatnonzero(splits["level"] == d) for d in np.unique(splits["level"])]
        self._rows, self._background = _decisions(trees, rows), _decisions(trees, background)

    def _reach(self, lefts: Array, deciding: Array) -> Array:
        """Return leaves by rows, as bits, where rows go both ways at a split of another player."""
        reach = np.full((len(lefts) + len(self.values), lefts.shape[1]), 255, dtype=np.uint8)
        free = np.where(deciding[self._players], np.uint8(0), np.uint8(255))[:, None]
        for level in self._levels:
            here, left, either = reach[level], lefts[level], free[level]
            reach[self._children[0, level]] = here & (left | either)
            reach[self._children[1, level]] = here & (~left | either)
        return reach[len(lefts) :]

    def reached(self, present: Array) -> tuple[Array, Array, Array]:
        """Return the values of the leaves that matter, and the bits of each table for them."""
        own, other = self._reach(self._rows, present), self._reach(self._background, ~present)
        used = own.any(axis=1) & other.any(axis=1)
        return self.values[used], own[used], other[used]


class LeafReach:
    """A model's trees with each row's decisions. It is `pairwise` if `margins` is to be used.

    It raises UnsupportedModelError where the trees cannot be read, or calling them is quicker.
    """

    def __init__(self, tabular: TabularInput, pairwise: bool) -> None:
        forest = read_trees(tabular)
        rows, background = forest.rows, forest.background()
        self._counts = len(rows), len(background)
        splits = sum(flat.count for _, flat in forest.parts)
        walks = sum(len(flat.roots) for _, flat in forest.parts)
        worth = _LEAVES_PER_WALK_IN_PRODUCT if pairwise else _LEAVES_PER_WALK * min(self._counts)
        if splits > worth * walks or splits * sum(self._counts) > _MOST_DECISIONS:
            raise UnsupportedModelError("These trees have too many leaves to go through them all.")
        own, others = forest.model_outputs(background)
        forest.expect_predictions(forest.predict(rows), own)
        forest.base(forest.predict(background), others)  # which checks the background's outputs
        self._offset = forest.offset + forest.total(lambda flat: flat.constant)
        self._parts = [
            (place, _Part(flat, rows, background, forest.divisor))
            for place, flat in forest.parts
            if flat.count
        ]

    def means(self, present: Array, shares: Array) -> Array:
        """Return the means over the background, rows by outputs."""
        rows, stand_ins = self._counts
        means, step = np.tile(self._offset, (rows, 1)), max(_CELLS // max(self._counts), 1)
        for place, part in self._parts:
            values, own, other = part.reached(present)
            for start in range(0, len(values), step):
                leaves = slice(start, start + step)
                chances = _unpacked(other[leaves], stand_ins) @ shares
                means[:, place] += _unpacked(own[leaves], rows).T @ (chances * values[leaves].T).T
        return means

    def margins(self, present: Array, runs: Sequence[slice]) -> Iterator[Array]:
        """Yield outputs[row, background row, output] for runs of rows that start at whole bytes."""
        stand_ins, outputs = self._counts[1], np.arange(len(self._offset))
        reached = [(outputs[place], *part.reached(present)) for place, part in self._parts]
        for run in runs:
            count, octets = run.stop - run.start, slice(run.start // 8, -(-run.stop // 8))
            margins = np.tile(self._offset[:, None, None], (1, count, stand_ins))
            for places, values, own, other in reached:
                for start in range(0, len(values), _LEAVES):
                    leaves = slice(start, start + _LEAVES)
                    ours = _unpacked(own[leaves, octets], count).T
                    theirs = _unpacked(other[leaves], stand_ins)
                    for output, value in zip(places, values[leaves].T, strict=True):
                        margins[output] += (ours * value) @ theirs
            yield margins.transpose(1, 2, 0)
