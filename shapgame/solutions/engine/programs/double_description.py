"""The vertices of a core, by the double description method in whole numbers."""

from collections.abc import Iterator
from functools import reduce
from operator import and_

import numpy as np
import sympy

from shapgame.errors import LimitError
from shapgame.exact.numbers import Exact
from shapgame.exact.subsets import lexicographic, membership, rank, subset_sums
from shapgame.exact.vector import Array

MAX_VERTEX_PLAYERS = 10
MAX_VERTICES = 10_000
_REMEDY = "Use `x in core`, core.is_empty or the nucleolus, which need no vertices."


def check_vertex_players(n: int) -> None:
    """Refuse a game whose core may have far too many vertices."""
    if n > MAX_VERTEX_PLAYERS:
        raise LimitError(
            f"Vertices are listed for up to {MAX_VERTEX_PLAYERS} players, and this game has "
            f"{n:,}. {_REMEDY}"
        )


def _edges(tight: Array, kept: Array, cut: Array, n: int) -> Iterator[tuple[int, int]]:
    """Yield the adjacent pairs: no third vertex is on all the constraints that the two share."""
    packed = np.packbits(tight, axis=0, bitorder="little").T
    holders = np.array([int.from_bytes(row.tobytes(), "little") for row in packed], dtype=object)
    shared = tight[kept].astype(np.float32) @ tight[cut].astype(np.float32).T
    inside, outside = np.nonzero(shared >= n - 2)
    for a, b in zip(kept[inside].tolist(), cut[outside].tolist(), strict=True):
        if reduce(and_, holders[tight[a] & tight[b]], (1 << len(tight)) - 1).bit_count() == 2:
            yield a, b


def core_vertices(values: Array, denominator: int) -> list[tuple[Exact, ...]]:
    """Return the vertices of the non-empty core of `values / denominator`, a profit game.

    The imputations are a simplex, and each coalition cuts a piece off it. A vertex is kept as the
    proportions in which the players split the surplus. A negative denominator flips the signs.
    """
    n = rank(values)
    alone = values[1 << np.arange(n)]
    gains = values - subset_sums(alone, object)
    rays, tight = np.eye(n, dtype=np.int64).astype(object), ~np.eye(n, dtype=bool)
    masks = lexicographic(n)[:-1]
    masks = masks[gains[masks] > 0]
    for mask, members in zip(masks, membership(masks, n), strict=True):
        slack = rays[:, members].sum(axis=1) * gains[-1] - rays.sum(axis=1) * gains[mask]
        stays = slack >= 0
        if stays.all():
            continue
        pairs = list(_edges(tight, np.flatnonzero(slack > 0), np.flatnonzero(~stays), n))
        if len(pairs) + stays.sum() > MAX_VERTICES:
            raise LimitError(
                f"Listing this core takes more than {MAX_VERTICES:,} vertices. {_REMEDY}"
            )
        a, b = np.array(pairs, dtype=np.intp).reshape(-1, 2).T
        new = rays[b] * slack[a, None] - rays[a] * slack[b, None]
        rays = np.vstack([rays[stays], new // np.gcd.reduce(new, axis=1, keepdims=True)])
        on_cut = np.append(slack[stays] == 0, np.ones(len(new), dtype=bool))
        tight = np.column_stack([np.vstack([tight[stays], tight[a] & tight[b]]), on_cut])
    if not gains[-1]:  # the simplex is a single point
        rays = rays[:1]
    totals = rays.sum(axis=1, keepdims=True)
    points = (alone * totals + rays * gains[-1]).tolist()
    scales = (totals[:, 0] * denominator).tolist()
    # Two different fractions over these denominators differ by more than 1/unit.
    unit = max(map(abs, scales)) ** 2 + 1
    pairs_in_order = sorted(
        zip(points, scales, strict=True), key=lambda pair: [p * unit // pair[1] for p in pair[0]]
    )
    return [tuple(sympy.Rational(p, q) for p in point) for point, q in pairs_in_order]
