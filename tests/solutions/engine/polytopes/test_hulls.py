import random
from itertools import combinations, product

import numpy as np
import pytest

from shapgame.solutions.engine.polytopes.hulls import Hull, merged


def hull(*points):
    return Hull(np.array([[*point, 1] for point in points], dtype=object))


def corners(pieces):
    return sorted([tuple(vertex[:-1]) for vertex in piece.vertices] for piece in pieces)


def box(x, y, width=1, height=1):
    return hull(*product((x, x + width), (y, y + height)))


def test_inner_points_are_not_vertices():
    cube = hull(*product(range(3), repeat=3))
    assert (cube.dimension, len(cube.bounds)) == (3, 6)
    assert corners([cube]) == [list(product((0, 2), repeat=3))]
    assert corners([hull((0, 0), (2, 2), (1, 1), (2, 2))]) == [[(0, 0), (2, 2)]]


def test_segments_join_only_if_they_touch_and_are_in_line():
    pieces = [hull((0, 0), (1, 0)), hull((1, 0), (3, 0)), hull((3, 0), (3, 1)), hull((2, 0))]
    assert corners(merged([*pieces, hull((4, 0), (5, 0))])) == [
        [(0, 0), (3, 0)],
        [(3, 0), (3, 1)],
        [(4, 0), (5, 0)],
    ]


def test_three_pieces_make_a_triangle_though_no_two_are_convex():
    triangle = [(0, 0), (0, 3), (3, 0)]
    parts = [hull(a, b, (1, 1)) for a, b in combinations(triangle, 2)]
    assert corners(merged(parts)) == [triangle]
    assert len(merged(parts[:2])) == 2


def test_a_piece_that_two_others_cover_is_dropped():
    squares = [box(0, 0), box(1, 1)]
    assert corners(merged([hull((0, 0), (2, 2)), *squares])) == corners(squares)


@pytest.mark.parametrize("seed", range(10))
def test_merging_keeps_the_union(seed):
    rng = random.Random(seed)
    cells = rng.sample(list(product(range(3), repeat=2)), rng.randint(2, 9))
    pieces = [box(*cell) for cell in cells]
    joined = merged(pieces)
    for x, y in product(range(-1, 11), repeat=2):
        point = np.array([x, y, 3], dtype=object)
        assert any(p.holds(point) for p in joined) == any(p.holds(point) for p in pieces)
    xs, ys = zip(*cells, strict=True)
    is_rectangle = (max(xs) - min(xs) + 1) * (max(ys) - min(ys) + 1) == len(cells)
    assert (len(joined) == 1) == is_rectangle
