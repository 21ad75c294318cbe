"""The one form that every library's trees are read into."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from shapgame.exact.vector import Array


@dataclass(frozen=True)
class Nodes:
    """The nodes of some trees, end to end. Each tree's first node is its root.

    A row goes left at a numeric split if its value is <= `threshold`, at a categorical split if its
    code is in the split's set, and at either if it is NaN and `missing_left` is set.

    Attributes
    ----------
    sizes : the number of nodes in each tree
    left, right : the children, counted from the tree's root; `left` is negative at a leaf
    column : the column of the encoded rows that a split tests
    cover : how much training weight reached each node
    value : (nodes, outputs), read at the leaves only
    sets : for each categorical split, the codes that go left, as a bitset of uint32
    """

    sizes: Array
    left: Array
    right: Array
    column: Array
    threshold: Array
    missing_left: Array
    cover: Array
    value: Array
    sets: dict[int, Array] = field(default_factory=dict)

    def take(self, trees: Array) -> "Nodes":
        """Return some of the trees, which are listed in rising order."""
        starts = np.cumsum(self.sizes) - self.sizes
        sizes = self.sizes[trees]
        kept = np.repeat(starts[trees], sizes) + counting(sizes)
        listed = np.flatnonzero(np.isin(kept, list(self.sets))).tolist() if self.sets else []
        arrays = self.left, self.right, self.column, self.threshold, self.missing_left, self.cover
        left, right, column, threshold, missing_left, cover = (array[kept] for array in arrays)
        sets = {node: self.sets[kept[node]] for node in listed}
        value = self.value[kept]
        return Nodes(sizes, left, right, column, threshold, missing_left, cover, value, sets)


@dataclass(frozen=True)
class Ensemble:
    """A model whose output is `offset` plus the sum of its trees over `divisor`.

    Attributes
    ----------
    read : returns the trees with the given numbers, so that threads can share the reading
    sizes : the number of nodes in each tree
    outputs : the first output that each tree adds to; it adds to `width` of them
    encode : turns rows into the floats that the splits test, rounded as the library rounds them
    single : whether the library adds up its trees in float32
    """

    read: Callable[[Array], Nodes]
    sizes: Array
    outputs: Array
    width: int
    offset: Array
    encode: Callable[[Any], Array]
    divisor: int = 1
    single: bool = False


def counting(sizes: Array) -> Array:
    """Count from 0 up to each size in turn.

    Examples
    --------
    >>> counting(np.array([2, 3])).tolist()
    [0, 1, 0, 1, 2]
    """
    starts: Array = np.repeat(np.cumsum(sizes) - sizes, sizes)
    return np.arange(len(starts), dtype=np.int64) - starts


def bitset(codes: Sequence[int] | Array) -> Array:
    """Pack category codes into words of 32 bits.

    Examples
    --------
    >>> bitset([0, 2, 33]).tolist()
    [5, 2]
    """
    places = np.asarray(codes, dtype=np.int64)
    present = np.zeros((places.max(initial=0) // 32 + 1) * 32, dtype=bool)
    present[places] = True
    return np.packbits(present, bitorder="little").view("<u4")
