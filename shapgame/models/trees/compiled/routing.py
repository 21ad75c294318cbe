"""Which way rows go at a split."""

# mypy: allow-untyped-defs
# numba infers the types of a kernel's arguments.

import numpy as np

from shapgame.exact.vector import Array
from shapgame.models.trees.compiled.simd import at_most, helper, not_above


def by_column(*blocks: Array) -> Array:
    """Transpose blocks of rows and join them, each padded to whole bytes of eight rows."""
    starts = np.cumsum([0, *(padded(len(block)) for block in blocks)])
    columns = np.zeros((blocks[0].shape[1], starts[-1]), dtype=np.float64)
    for start, block in zip(starts, blocks, strict=False):
        columns[:, start : start + len(block)] = block.T
    return columns


def padded(count: int) -> int:
    """Round up to a multiple of eight."""
    return -(-count // 8) * 8


@helper
def goes_left(split, codes, x):
    """Decide one value."""
    if x != x:
        return split.missing_left != 0
    if split.codes < 0:
        return x <= split.threshold
    if not 0 <= x < 32.0 * codes[split.codes]:
        return False
    return codes[split.codes + 1 + (int(x) >> 5)] >> (int(x) & 31) & 1 != 0


@helper
def route(split, codes, columns, first, count, lefts):
    """Decide `count` bytes of rows, from byte `first` on, into `lefts[split.level]`."""
    column, level, threshold = split.column, split.level, split.threshold
    if split.codes >= 0:
        for g in range(count):
            byte = 0
            for i in range(8):
                byte |= goes_left(split, codes, columns[column, 8 * (first + g) + i]) << i
            lefts[level, g] = byte
    elif split.missing_left:
        for g in range(count):
            lefts[level, g] = not_above(columns, (column, 8 * (first + g)), threshold)
    else:
        for g in range(count):
            lefts[level, g] = at_most(columns, (column, 8 * (first + g)), threshold)
