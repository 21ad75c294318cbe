"""The interventional game, by walking each tree once with the pairs of rows that can get there.

A *pair set* is an explained row with a bitset of up to 64 background rows. An edge keeps the pairs
in which at least one row meets all of its player's conditions. The sets soon empty in a deep tree,
and a subtree with none left is skipped, so the cost follows the pairs that reach leaves.
"""

# mypy: allow-untyped-defs
# numba infers the types of a kernel's arguments.

import numpy as np

from shapgame.exact.vector import Array
from shapgame.models.trees.compiled.flat_trees import LEFT, RIGHT, FlatTrees
from shapgame.models.trees.compiled.leaf_credit import (
    buffer_shape,
    credit,
    extend,
    flush,
    pair_weights,
)
from shapgame.models.trees.compiled.routing import by_column, padded, route
from shapgame.models.trees.compiled.simd import helper, kernel


def walk_values(
    flat: FlatTrees,
    trees: Array,
    rows: Array,
    shape: tuple[int, int],
    background: Array,
    mass: Array,
) -> Array:
    """Return the values of some trees against weighted background rows, as `quadrature` does."""
    columns = by_column(background, rows)
    depth, distinct = int(flat.depths[trees].max()), int(flat.distinct[trees].max())
    outputs, words = flat.value.shape[1], -(-len(background) // 64)
    everyone = np.packbits(np.arange(64 * words) < len(background), bitorder="little").view("<i8")
    members = np.empty((depth + 1, len(rows) * words), dtype=np.int64)
    names = np.empty((depth + 1, 2, len(rows) * words), dtype=np.uint32)  # the row and the word
    members[0] = np.tile(everyone, len(rows))
    names[0] = np.divmod(np.arange(len(rows) * words, dtype=np.int64), words)
    met = np.full((depth + 1, -(-columns.shape[1] // 64)), -1, dtype=np.int64)
    lefts = np.zeros_like(met)
    out = np.zeros((*shape, outputs, len(rows)), dtype=np.float64)
    _pair_walk(
        *(flat.splits, flat.value, flat.codes, flat.roots[trees], columns),
        *(padded(len(background)), mass, pair_weights(distinct)),
        *(lefts.view(np.uint8), lefts, met, members, names),
        np.zeros((depth + 1, -(-distinct // 32), columns.shape[1]), dtype=np.uint32),
        *np.empty((3, depth + 1), dtype=np.int64),
        np.zeros((len(rows), *buffer_shape(outputs, distinct, shape[1] > 1)), dtype=np.float64),
        out,
    )
    return out


@kernel("explains trees against a background")
def _pair_walk(
    splits, value, codes, roots, columns, first, mass, weights,
    lefts, left_words, met, members, names, misses, path, owners, alive, buffer, out,
):  # fmt: skip
    # The explained rows follow the background's in `columns`, from `first` on.
    count = columns.shape[1] // 8
    alive[0] = members.shape[1]
    for root in roots:
        level, side, path[0] = 0, LEFT, root
        while level >= 0:
            split = splits[path[level]]
            if side == LEFT:
                owners[split.position] = split.player
                route(split, codes, columns, 0, count, lefts)
            child = split.left if side == LEFT else split.right
            below = level + 1
            alive[below] = _descend(
                split, side, first, left_words, met, members, names, alive[level]
            )
            if alive[below]:
                extend(split, side, lefts, count, misses)
                if child >= 0:
                    level, side, path[below] = below, LEFT, child
                    continue
                for i in range(alive[below]):
                    row, word = names[below, 0, i], names[below, 1, i]
                    credit(
                        misses, below, split.distinct, first + row, 64 * word, members[below, i],
                        mass, weights, value, ~child, buffer, row,
                    )  # fmt: skip
            while level >= 0 and side == RIGHT:
                split = splits[path[level]]
                if split.previous < 0:
                    flush(split, owners, buffer, names[level, 0], alive[level], out)
                level, side = level - 1, split.side
            side = RIGHT


@helper
def _descend(split, side, first, left_words, met, members, names, count):
    """Take the pair sets down one edge, and return how many are left."""
    level, below, turn = split.level, split.level + 1, -(side & 1)
    for word in range(met.shape[1]):
        met[below, word] = met[split.previous + 1, word] & (left_words[level, word] ^ turn)
    kept = np.uint64(0)
    for i in range(count):  # with no branch, which would be mispredicted half the time
        row, word = names[level, 0, i], names[level, 1, i]
        meets = met[below, np.uint64(first + row) >> np.uint64(6)] >> ((first + row) & 63) & 1
        rest = members[level, i] & (met[below, word] | -meets)
        members[below, kept], names[below, 0, kept], names[below, 1, kept] = rest, row, word
        kept += np.uint64(rest != 0)
    return np.int64(kept)
