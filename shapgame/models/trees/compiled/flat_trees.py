"""Trees laid out for walking: a list of splits in preorder, each of which knows its path.

All the conditions that a path puts on one player merge into one, so a group of columns is a
single player to every kernel.
"""

# mypy: allow-untyped-defs
# numba infers the types of a kernel's arguments.

from dataclasses import dataclass

import numpy as np

from shapgame.errors import LimitError, UnreadableModelError
from shapgame.exact.vector import Array
from shapgame.models.libraries.tree_format import TreeNodes
from shapgame.models.trees.compiled.routing import goes_left
from shapgame.models.trees.compiled.simd import kernel, short_loop

MAX_DEPTH = 2_000
_DONE, _TOO_DEEP, _NOT_A_TREE = range(3)
LEFT, RIGHT = 0, 255  # XOR with a byte of rows that go left gives the rows that take this side

SPLIT = np.dtype(
    [
        ("threshold", np.float64),
        ("share", np.float64),  # of the cover, going left
        ("cover", np.float64),
        ("before", np.float64),  # the product of the shares of this player's earlier edges
        ("node", np.int32),
        ("column", np.int32),
        ("player", np.int32),
        ("codes", np.int32),  # where its set of categories starts, or -1
        ("left", np.int32),  # a split, or ~node for a leaf
        ("right", np.int32),
        ("end", np.int32),  # the first split after its subtree
        ("level", np.int16),
        ("previous", np.int16),  # the level of the nearest split above on this player, or -1
        ("position", np.int16),  # of its player among those on the path, by first appearance
        ("distinct", np.int16),  # players on the path, its own included
        ("side", np.uint8),  # of its parent
        ("missing_left", np.uint8),
    ],
    align=True,
)


@dataclass(frozen=True)
class FlatTrees:
    """Trees that add to the same outputs. Those that are a single leaf count only in `constant`.

    Attributes
    ----------
    splits : records of type SPLIT, and one more at level 0 to end the last tree
    value : (nodes, outputs)
    codes : each set of categories, as its number of words and then the words
    roots, depths, distinct : each tree's first split, its depth, and the most players on a path
    mean : the sum over all trees of the cover-weighted mean leaf
    magnitude : the sum over all trees of the largest absolute leaf
    """

    splits: Array
    value: Array
    codes: Array
    roots: Array
    depths: Array
    distinct: Array
    constant: Array
    mean: Array
    magnitude: Array

    @property
    def count(self) -> int:
        """The number of splits."""
        return int(self.splits["end"][self.roots].max(initial=0))

    def decide(self, row: Array) -> Array:
        """Return whether an encoded row goes left at each split."""
        lefts = np.empty(self.count, dtype=np.bool_)
        _decide(self.splits, self.codes, row, lefts)
        return lefts

    def predict(self, rows: Array) -> Array:
        """Return the sum of the trees for each encoded row."""
        out = np.tile(self.constant, (len(rows), 1))
        _predict(self.splits, self.value, self.codes, self.roots, np.ascontiguousarray(rows), out)
        return out


def flatten(nodes: TreeNodes, players: Array, outputs: slice) -> FlatTrees:
    """Lay out trees for some of their outputs, given the player that each column belongs to."""
    starts = np.cumsum(nodes.sizes, dtype=np.int64) - nodes.sizes
    words = [part for bits in nodes.sets.values() for part in ([len(bits)], bits)]
    codes = np.concatenate([[0], *words]).astype(np.uint32)
    places = np.full(len(nodes.left), -1, dtype=np.int32)
    places[list(nodes.sets)] = np.cumsum([1, *(len(bits) + 1 for bits in nodes.sets.values())])[:-1]

    def typed(dtype: type, *arrays: Array) -> list[Array]:  # so that there is one compilation
        return [np.require(array, dtype, ["C", "A", "W"]) for array in arrays]

    (value,) = typed(np.float64, nodes.value[:, outputs])
    splits = np.zeros(len(value) // 2 + 1, dtype=SPLIT)
    shapes = np.zeros((3, len(starts)), dtype=np.int64)
    totals = np.zeros((2, value.shape[1]), dtype=np.float64)
    outcome = _lay_out(
        starts,
        starts + nodes.sizes,
        *typed(np.int32, nodes.left, nodes.right, nodes.column, players, places),
        *typed(np.float64, nodes.threshold, nodes.cover),
        *typed(np.uint8, nodes.missing_left),
        value,
        np.full(players.max() + 1, -1, dtype=np.int64),
        splits,
        shapes,
        totals,
    )
    if outcome == _NOT_A_TREE:
        raise UnreadableModelError(
            "The nodes that were read are not trees: a split has a negative column, or a child "
            "that is outside its tree or is reached twice."
        )
    if outcome == _TOO_DEEP:
        raise LimitError(f"A tree is more than {MAX_DEPTH:,} levels deep. Fit it with a max_depth.")
    bare = shapes[1] == 0
    roots, depths, distinct = (row[~bare] for row in shapes)
    constant = value[starts[bare]].sum(axis=0)
    return FlatTrees(splits, value, codes, roots, depths, distinct, constant, *totals)


@kernel("reads trees")
def _lay_out(
    starts, ends, left, right, column, players, places, threshold, cover, missing_left, value,
    last, splits, shapes, totals,
):  # fmt: skip
    path = np.empty(MAX_DEPTH, np.int64)
    reach = np.empty(MAX_DEPTH + 1, np.float64)
    largest = np.empty(value.shape[1], np.float64)
    count = 0
    for tree in range(len(starts)):
        root = node = starts[tree]
        shapes[0, tree] = count
        level, side, reach[0] = 0, LEFT, 1.0
        for k in range(len(largest)):
            short_loop()
            largest[k] = 0.0
        while True:
            is_split = left[node] >= 0
            if level and side == LEFT:
                splits[path[level - 1]].left = count if is_split else ~node
            elif level:
                splits[path[level - 1]].right = count if is_split else ~node
            if is_split:
                if level == MAX_DEPTH:
                    return _TOO_DEEP
                # No kernel checks an index, so a reader's mistake must stop here.
                size = ends[tree] - root
                inside = 0 < left[node] < size and 0 < right[node] < size
                if not inside or column[node] < 0 or count == len(splits) - 1:
                    return _NOT_A_TREE
                split = splits[count]
                split.node, split.level, split.side = node, level, side
                split.column, split.player = column[node], players[column[node]]
                split.threshold, split.codes = threshold[node], places[node]
                split.missing_left = missing_left[node]
                here = cover[root + left[node]]
                both = here + cover[root + right[node]]
                split.share, split.cover = here / both if both > 0 else 0.5, both
                split.previous, last[split.player] = last[split.player], level
                known = splits[path[level - 1]].distinct if level else 0
                if split.previous < 0:
                    split.before, split.position, split.distinct = 1.0, known, known + 1
                else:
                    above = splits[path[split.previous]]
                    turned = above.right != 0  # it is set on going there
                    split.before = above.before * (1.0 - above.share if turned else above.share)
                    split.position, split.distinct = above.position, known
                path[level], reach[level + 1] = count, reach[level] * split.share
                count, level, side, node = count + 1, level + 1, LEFT, root + left[node]
                shapes[1, tree] = max(shapes[1, tree], level)
                shapes[2, tree] = max(shapes[2, tree], split.distinct)
                continue
            for k in range(len(largest)):
                short_loop()
                totals[0, k] += reach[level] * value[node, k]
                largest[k] = max(largest[k], abs(value[node, k]))
            while level and side == RIGHT:
                level -= 1
                split = splits[path[level]]
                split.end, last[split.player], side = count, split.previous, split.side
            if level == 0:
                break
            split = splits[path[level - 1]]
            side, node = RIGHT, root + right[split.node]
            reach[level] = reach[level - 1] * (1.0 - split.share)
        for k in range(len(largest)):
            short_loop()
            totals[1, k] += largest[k]
    return _DONE


@kernel("finds a row's way at each split")
def _decide(splits, codes, row, lefts):
    for s in range(len(lefts)):
        lefts[s] = goes_left(splits[s], codes, row[splits[s].column])


@kernel("predicts with trees")
def _predict(splits, value, codes, roots, rows, out):
    # A block of rows goes down together, so that no step has to wait for the one before.
    at, children = np.empty(64, np.int64), np.empty(2, np.int64)
    for root in roots:
        for first in range(0, len(rows), 64):
            count = min(64, len(rows) - first)
            for i in range(count):
                at[i] = root
            busy = -1
            while busy < 0:
                busy = 0
                for i in range(count):
                    if at[i] >= 0:
                        split = splits[at[i]]
                        left = goes_left(split, codes, rows[first + i, np.uint32(split.column)])
                        children[0], children[1] = split.right, split.left
                        at[i] = children[np.uint8(left)]  # a branch would be mispredicted
                        busy |= ~at[i]
            for k in range(value.shape[1]):
                for i in range(count):
                    out[first + i, k] += value[~at[i], k]
