"""Convex hulls in whole numbers, and unions of them. A point p/q is the ray (p, q), with q > 0."""

from collections.abc import Sequence
from itertools import combinations

import numpy as np

from shapgame.exact.vector import Array
from shapgame.solutions.engine.programs.double_description import Cone, holders, lowest_terms


class Hull:
    """The convex hull of some points: its `vertices`, and its `bounds` as inequalities."""

    def __init__(self, points: Array) -> None:
        points = np.array(sorted(set(map(tuple, lowest_terms(points)))), dtype=object)
        # The inequalities that hold at every point make a cone too. Its rays are the facets, and
        # its lines are the equations.
        valid = Cone.whole(points.shape[1]).cut(_outermost_first(points))
        self.bounds = np.vstack([valid.lines, -valid.lines, valid.rays])
        self.dimension = points.shape[1] - len(valid.lines) - 1
        facets = holders(valid.rays @ points.T == 0)
        # A point is a vertex unless another lies on all of its facets.
        is_vertex = [sum(own & other == own for other in facets) == 1 for own in facets]
        self.vertices = points[is_vertex]

    def holds(self, points: Array) -> bool:
        """Whether all the points lie in the hull."""
        return bool((points @ self.bounds.T >= 0).all())


def _outermost_first(points: Array) -> Array:
    """Order points so that most of the inner ones come when they no longer change the hull."""
    centre = points.sum(axis=0)
    offsets = points[:, :-1] * centre[-1] - np.outer(points[:, -1], centre[:-1])
    return np.asarray(points[np.argsort(-((offsets**2).sum(axis=1) // points[:, -1] ** 2))])


def is_covered(hull: Hull, pieces: Sequence[Hull]) -> bool:
    """Whether a hull lies in the union of some others: take each away, and see what is left."""
    left = [Cone.whole(hull.bounds.shape[1]).cut(hull.bounds)]
    for piece in pieces:
        if piece.dimension >= hull.dimension:
            left = [part for cone in left for part in _without(cone, piece)]
    return not left


def _without(cone: Cone, piece: Hull) -> list[Cone]:
    """Return what is left of a polytope, as closed parts of its own dimension."""
    if cone.cut(piece.bounds).dimension() < cone.dimension():
        return [cone]
    parts = []
    for bound in piece.bounds:
        if (cone.rays @ bound < 0).any():
            parts.append(cone.cut([-bound]))
            cone = cone.cut([bound])
    return parts


def _joined(one: Hull, other: Hull, pieces: Sequence[Hull]) -> Hull | None:
    """Return the hull of two pieces, if it lies in the union of them all."""
    points = np.vstack([one.vertices, other.vertices])
    between = points.sum(axis=0)  # a quick test that nearly all pairs fail
    if not any(piece.holds(between) for piece in pieces):
        return None
    both = Hull(points)
    return both if is_covered(both, pieces) else None


def merged(pieces: Sequence[Hull]) -> list[Hull]:
    """Return the same union, with no piece to spare and no pieces that make one convex set.

    If some pieces make a convex set, it holds the hull of any two of them. So it is enough to
    join pairs whose hull lies in the union, for as long as there are any.
    """
    kept: list[Hull] = []
    for piece in sorted(pieces, key=lambda piece: -piece.dimension):
        if not any(other.holds(piece.vertices) for other in kept):
            kept.append(piece)
    while True:
        hulls = (_joined(one, other, kept) for one, other in combinations(kept, 2))
        both = next((hull for hull in hulls if hull is not None), None)
        if both is None:
            break
        kept = [both, *(piece for piece in kept if not both.holds(piece.vertices))]
    for piece in kept[::-1]:
        others = [other for other in kept if other is not piece]
        if is_covered(piece, others):
            kept = others
    return kept
