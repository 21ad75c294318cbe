"""What one explained row and one background row get from one leaf.

A row's *misses* are the players on the path whose conditions it fails, as bits by position. The
leaf is out of reach if the two rows miss a player in common. Otherwise the p players that the
background row misses must be present and the r that the explained row misses must be absent. With
W(a, b) = a! b! / (a + b + 1)!, each of the first gets W(p - 1, r) of the leaf's value and each of
the second -W(p, r - 1).

Credit is summed in a *buffer*, (rows, outputs, lines, positions), so that a pair costs one vector
addition for each eight players on the path. Line 0 holds Shapley values, and line 1 + j the
interactions of position j with the positions before it.
"""

# mypy: allow-untyped-defs
# numba infers the types of a kernel's arguments.

from functools import lru_cache

import numpy as np

from shapgame.exact.vector import Array
from shapgame.models.trees.compiled.routing import padded
from shapgame.models.trees.compiled.simd import (
    add,
    bit_count,
    flag,
    helper,
    keep,
    lowest_bit,
    repeat,
    short_loop,
)


@lru_cache(maxsize=64)
def pair_weights(distinct: int) -> Array:
    """Return W(p, r) at [r + 2, p + 2], with zeros where p or r is negative.

    W(p, r) is `shapley_weight(p, p + r + 1)`, as a test confirms. It is built from the ratios of
    neighbours, since a deep tree needs millions of them and their factorials would take minutes.
    """
    a = np.arange(distinct + 1, dtype=np.float64)
    steps = np.maximum(a, 1) / (a[:, None] + a + 1)
    return np.pad(np.cumprod(steps, axis=1), (2, 0))


def buffer_shape(outputs: int, distinct: int, pairwise: bool) -> tuple[int, int, int]:
    """Return the shape of one row of a buffer."""
    return outputs, 1 + distinct if pairwise else 1, padded(distinct)


@helper
def extend(split, side, lefts, count, misses):
    """Find each row's misses after one edge. They are (levels, words of 32 positions, rows)."""
    level, position = split.level, split.position
    for word in range((split.distinct + 31) >> 5):
        bit = (word == position >> 5) << (position & 31)
        # A word that this edge opens starts from level 0, where nothing is missed yet.
        source = 0 if split.previous < 0 and position == 32 * word else level
        for g in range(count):
            strays = ~(lefts[level, g] ^ side)
            flag(misses, (source, word, 8 * g), misses, (level + 1, word, 8 * g), strays, bit)


@helper
def _count(misses, level, distinct, row):
    count = bit_count(misses[level, 0, np.uint64(row)])
    if distinct > 32:
        for word in range(1, (distinct + 31) >> 5):
            short_loop()
            count += bit_count(misses[level, word, row])
    return np.uint64(count)


@helper
def credit(
    misses, level, distinct, row, first, partners, mass, weights, value, leaf, buffer, entry
):
    """Enter what `row` gets from a leaf with each background row `first + i`, i in `partners`."""
    r = np.int64(_count(misses, level, distinct, row))
    for start in range(0, distinct, 8):
        word, shift = start >> 5, start & 31
        gained, lost, rest = repeat(0.0), 0.0, partners
        while rest:
            other = np.uint64(first + lowest_bit(rest))
            rest &= rest - 1
            p = _count(misses, level, distinct, other)
            gain = mass[other] * weights[r + 2, p + np.uint64(1)]
            gained = gained + keep(misses[level, word, other] >> shift, gain)
            lost += mass[other] * weights[r + 1, p + np.uint64(2)]
        net = gained - keep(misses[level, word, row] >> shift, lost)
        for output in range(value.shape[1]):
            short_loop()
            add(buffer, (entry, output, 0, start), net * value[leaf, output])
    while buffer.shape[2] > 1 and partners:
        other = first + lowest_bit(partners)
        partners &= partners - 1
        n = np.int64(_count(misses, level, distinct, other))
        present, mixed, absent = weights[r + 2, n], -weights[r + 1, n + 1], weights[r, n + 2]
        for word in range((distinct + 31) >> 5):
            theirs = np.int64(misses[level, word, other])
            either = theirs | misses[level, word, row]
            while either:
                bit = lowest_bit(either)
                either &= either - 1
                a, b = (present, mixed) if theirs >> bit & 1 else (mixed, absent)
                for start in range(0, 32 * word + bit, 8):
                    net = keep(misses[level, start >> 5, other] >> (start & 31), a)
                    net = net + keep(misses[level, start >> 5, row] >> (start & 31), b)
                    for output in range(value.shape[1]):
                        short_loop()
                        amount = net * (mass[other] * value[leaf, output])
                        add(buffer, (entry, output, 1 + 32 * word + bit, start), amount)


@helper
def flush(split, owners, buffer, rows, count, out):
    """Move to `out` the position that a finished split opened, to free it for another player."""
    position, player = split.position, split.player
    pairwise = buffer.shape[2] > 1
    for output in range(buffer.shape[1]):
        for earlier in range(0 if pairwise else position, position + 1):
            line = 0 if earlier == position else 1 + position
            second = owners[earlier] if pairwise else 0
            for i in range(count):
                short_loop()
                row = rows[i]
                out[player, second, output, row] += buffer[row, output, line, earlier]
                buffer[row, output, line, earlier] = 0.0
