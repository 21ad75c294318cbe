"""The path-dependent game, by Gauss-Legendre quadrature of its multilinear extension.

Let each player be present with probability t. A row then goes left at a split with probability

    f = r + z t / u,    z = h (left - r),    u = t + c (1 - t),

where r is the left share of the cover, and h and c describe the earlier edges on the same player:
whether the row took them all, and the product of their shares. A Shapley value is the integral
over t of a partial derivative (Owen, 1972), to which the split adds

    z c / u² · P(reach the split) · (mean below left - mean below right).

The total is a polynomial of degree below d, the most players on a path, so ceil(d/2) points give
it exactly. Every factor is a probability, so no depth makes this ill-conditioned.

The processor works on eight numbers at once. Those are eight rows, or eight points for a lone row.
"""

# mypy: allow-untyped-defs
# numba infers the types of a kernel's arguments.

from functools import lru_cache

import numpy as np

from shapgame.exact.vector import Array
from shapgame.models.trees.compiled.flat_trees import LEFT, RIGHT, FlatTrees
from shapgame.models.trees.compiled.routing import by_column, goes_left, padded, route
from shapgame.models.trees.compiled.simd import (
    add,
    aligned,
    helper,
    keep,
    kernel,
    load,
    repeat,
    short_loop,
    store,
)
from shapgame.models.trees.cost_model import QUADRATURE_FLOATS


@lru_cache(maxsize=64)
def _rule(count: int) -> tuple[Array, Array]:
    points, weights = np.polynomial.legendre.leggauss(count)
    return (points + 1) / 2, weights / 2


def quadrature(flat: FlatTrees, trees: Array, rows: Array, shape: tuple[int, int]) -> Array:
    """Return the values of some trees, as (*shape, outputs, rows).

    `shape` is (players, 1) for Shapley values. With (players, players) those are on the diagonal,
    and the interaction index of i and j is the sum of the entries [i, j] and [j, i].
    """
    needed = (int(flat.distinct[trees].max()) + 1) // 2
    if len(rows) == 1 and shape[1] == 1:
        sums = np.zeros((*shape, flat.value.shape[1], 8), dtype=np.float64)
        arrays = flat.splits, flat.value, flat.codes, flat.roots[trees]
        _one_row_walk(*arrays, rows[0].copy(), *_rule(padded(needed)), sums)
        return np.asarray(sums.sum(axis=-1, keepdims=True))
    columns = by_column(rows)
    points, weights = _rule(needed)
    outputs, total = flat.value.shape[1], columns.shape[1] // 8
    most = max(QUADRATURE_FLOATS // (8 * len(points)), 1)
    block = -(-total // -(-total // most))  # bytes of rows, in blocks of even size
    depth = int(flat.depths[trees].max())
    out = np.zeros((*shape, outputs, columns.shape[1]), dtype=np.float64)
    _quadrature_walk(
        *(flat.splits, flat.value, flat.codes, flat.roots[trees], columns, points, weights),
        *np.empty((2, depth, block), dtype=np.uint8),
        *np.empty((3, depth, len(points)), dtype=np.float64),
        *np.empty((2, depth), dtype=np.int64),
        aligned(depth, block, 8),
        aligned(depth, block, len(points), 8),
        aligned(depth + 1, 2, outputs, block, len(points), 8),
        out,
    )
    return out[..., : len(rows)]


@kernel("explains one row without a background")
def _one_row_walk(splits, value, codes, roots, row, points, weights, out):
    # Each tree is read forwards for the chances of reaching its splits, and backwards for the means
    # below them. `out` keeps eight partial sums for each player and output.
    most = 0
    for root in roots:
        most = max(most, splits[root].end - root)
    # By split: f, and the factor of (mean below left - mean below right) in its credit.
    chances, factors = np.empty((most, 8)), np.empty((most, 8))
    # By level and side, for the edges that lead down to that level. met is h.
    reach, below = np.empty((most + 1, 2, 8)), np.empty((most + 1, 2, 8))
    met = np.empty((most + 1, 2), np.uint8)
    taken = np.empty(most + 1, np.uint8)  # h, after the path's own edge down to each level
    reach[0], met[0] = 1.0, 1
    for first in range(0, len(points), 8):
        t, w = load(points, (first,)), load(weights, (first,))
        for root in roots:
            count = splits[root].end - root
            for s in range(count):
                split = splits[np.uint64(root + s)]
                level, side = np.uint64(split.level), np.uint64(split.side & 1)
                down = level + np.uint64(1)
                taken[level] = met[level, side]
                h = taken[np.uint64(split.previous + 1)]
                left = np.uint8(goes_left(split, codes, row[np.uint32(split.column)]))
                met[down, 0], met[down, 1] = h & left, h & ~left
                inverse = 1.0 / (t + split.before * (1.0 - t))
                pull = h * (left - split.share) * inverse  # z / u
                chance, here = split.share + pull * t, load(reach, (level, side))
                store(chances, (s,), chance)
                store(factors, (s,), w * split.before * pull * inverse * here)
                store(reach, (down, 0), here * chance)
                store(reach, (down, 1), here * (1.0 - chance))
            for output in range(value.shape[1]):
                for s in range(count - 1, -1, -1):
                    split = splits[np.uint64(root + s)]
                    right = _mean(split.right, value, output, below, split.level + 1, 1)
                    gap = _mean(split.left, value, output, below, split.level + 1, 0) - right
                    store(below, (split.level, split.side & 1), load(chances, (s,)) * gap + right)
                    add(out, (split.player, 0, output), load(factors, (s,)) * gap)


@helper
def _mean(child, value, output, below, level, side):
    """Return the mean output under a child, which is a leaf or a split that is done."""
    if child < 0:
        return repeat(value[np.uint32(~child), output])
    return load(below, (level, side))


@kernel("explains trees without a background")
def _quadrature_walk(
    splits, value, codes, roots, columns, t, w,
    lefts, met, slopes, gains, ratios, path, seen, pulls, reach, below, out,
):  # fmt: skip
    # By level: met is h, pulls is z, slopes is t / u and gains is w c / u².
    # below[level + 1] holds the mean output under each child of the split at that level.
    total, block, q = columns.shape[1] // 8, lefts.shape[1], len(t)
    pairwise = out.shape[1] > 1
    for g in range(block):
        for k in range(q):
            store(reach, (0, g, k), 1.0)
    for first in range(0, total, block):
        count = min(block, total - first)
        for root in roots:
            for s in range(root, splits[root].end):
                split = splits[s]
                level, previous, share = split.level, split.previous, split.share
                path[level] = s
                route(split, codes, columns, first, count, lefts)
                for k in range(q):
                    short_loop()
                    inverse = 1.0 / (t[k] + split.before * (1.0 - t[k]))
                    slopes[level, k] = t[k] * inverse
                    gains[level, k] = w[k] * split.before * inverse * inverse
                side = np.int64(splits[path[previous + 1]].side)
                for g in range(count):
                    byte = 255 if previous < 0 else met[previous, g] & (lefts[previous, g] ^ side)
                    met[level, g] = byte
                    store(pulls, (level, g), keep(byte, keep(lefts[level, g], 1.0) - share))
                if level:
                    up = level - 1
                    share, sign = splits[path[up]].share, 1.0
                    if split.side == RIGHT:
                        share, sign = 1.0 - share, -1.0
                    for g in range(count):
                        pull = sign * load(pulls, (up, g))
                        for k in range(q):
                            short_loop()
                            chance = pull * slopes[up, k] + share
                            store(reach, (level, g, k), load(reach, (up, g, k)) * chance)
                for done in range(level, splits[s + 1].level - 1, -1):
                    split = splits[path[done]]
                    _close(split, value, first, count, slopes, gains, pulls, reach, below, out)
                    if pairwise:
                        _pair(
                            splits, path, done, first, count, t,
                            lefts, met, gains, ratios, seen, pulls, reach, below, out,
                        )  # fmt: skip


@helper
def _close(split, value, first, count, slopes, gains, pulls, reach, below, out):
    """Credit a split whose subtrees are done, and hand its mean up to its parent."""
    level, share, player, side = split.level, split.share, split.player, split.side & 1
    second = player if out.shape[1] > 1 else 0
    # A leaf is the same for every row and point, so it is stored once and read with step 0.
    a, b = int(split.left >= 0), int(split.right >= 0)
    for output in range(value.shape[1]):
        if not a:
            store(below, (level + 1, 0, output), value[~split.left, output])
        if not b:
            store(below, (level + 1, 1, output), value[~split.right, output])
        for g in range(count):
            pull, credit = load(pulls, (level, g)), repeat(0.0)
            for k in range(slopes.shape[1]):
                short_loop()
                right = load(below, (level + 1, 1, output, g * b, k * b))
                gap = load(below, (level + 1, 0, output, g * a, k * a)) - right
                chance = pull * slopes[level, k] + share
                store(below, (level, side, output, g, k), chance * gap + right)
                credit = credit + load(reach, (level, g, k)) * gains[level, k] * gap
            add(out, (player, second, output, 8 * (first + g)), credit * pull)


@helper
def _pair(
    splits, path, level, first, count, t, lefts, met, gains, ratios, seen, pulls, reach, below, out
):
    """Differentiate a split's credit once more, by each other player on its path.

    That player's factor in the chance of reaching the split is h t + c (1 - t), so the credit is
    multiplied by (1 - c) / u for rows that met its conditions, and by -1 / (1 - t) for the others.
    """
    split = splits[path[level]]
    a, b = int(split.left >= 0), int(split.right >= 0)
    for position in range(split.distinct):
        seen[position] = position == split.position
    for up in range(level - 1, -1, -1):
        above, side = splits[path[up]], splits[path[up + 1]].side
        if seen[above.position]:
            continue
        seen[above.position] = True
        c = above.before * (above.share if side == LEFT else 1.0 - above.share)
        for k in range(len(t)):
            short_loop()
            ratios[0, k] = gains[level, k] * (1.0 - c) / (t[k] + c * (1.0 - t[k]))
            ratios[1, k] = -gains[level, k] / (1.0 - t[k])
        for output in range(out.shape[2]):
            for g in range(count):
                inside = outside = repeat(0.0)
                for k in range(len(t)):
                    short_loop()
                    right = load(below, (level + 1, 1, output, g * b, k * b))
                    gap = load(below, (level + 1, 0, output, g * a, k * a)) - right
                    term = load(reach, (level, g, k)) * gap
                    inside, outside = inside + term * ratios[0, k], outside + term * ratios[1, k]
                byte = met[up, g] & (lefts[up, g] ^ side)
                credit = (keep(byte, inside) + keep(~byte, outside)) * load(pulls, (level, g))
                add(out, (split.player, above.player, output, 8 * (first + g)), credit)
