from itertools import permutations

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from matplotlib import pyplot as plt

import shapgame as sg
from tests.plot.figures import faults, labels, legend_names

SQUARES = sg.Game.from_function("ABCD", lambda coalition: len(coalition) ** 2)


def lines(ax, gid):
    return [line for line in ax.lines if line.get_gid() == gid]


def places(ax, gid):
    return {tuple(xy) for line in lines(ax, gid) for xy in line.get_xydata().round(6).tolist()}


def expected_places(ax, shares):
    """Where points belong, given each player's share of the surplus."""
    edges = [line.get_xydata() for line in lines(ax, "imputations")]
    corners = np.array([edges[0][0], *(edge[1] for edge in edges[:3])])
    return set(map(tuple, (np.array(shares) @ corners).round(6).tolist()))


@pytest.mark.parametrize("view", [(22, 16), (0, 0), (200, -45)])
def test_a_strictly_convex_core_is_a_permutohedron(view):
    # Its vertices are the marginal vectors (Shapley, 1971), and it has 36 edges and 14 faces.
    ax = sg.plot.tetrahedron(SQUARES, view=view)
    assert places(ax, "core edge") == expected_places(ax, list(permutations(np.arange(4) / 6)))
    assert len(lines(ax, "core edge")) == 36
    assert legend_names(ax)[0] == "Core: 24 vertices, 14 faces"


def test_only_what_faces_the_viewer_is_solid_and_named():
    ax = sg.plot.tetrahedron(SQUARES)
    # The edge from B to D is at the back. B gets least on the face ACD, and D on the face ABC.
    solid = [line.get_linestyle() == "-" for line in lines(ax, "imputations")]
    assert solid == [True, True, True, True, False, True]
    assert {"{B}", "{D}"} <= set(labels(ax)) and not {"{A}", "{C}"} & set(labels(ax))


def test_the_core_of_a_runway_with_a_baseline():
    game = sg.airport([12, 18, 24, 36]) + 100
    ax = sg.plot.tetrahedron(game, points={"Equal": [9, 9, 9, 9], "Odd": [12, 12, 12, 0]})
    vertices = [(0, 0, 0, 36), (0, 0, 24, 12), (0, 18, 0, 18), (0, 18, 6, 12)]
    vertices += [(12, 0, 0, 24), (12, 0, 12, 12), (12, 6, 0, 18), (12, 6, 6, 12)]
    savings = np.subtract([12, 18, 24, 36], vertices) / 54
    assert places(ax, "vertex") == places(ax, "core edge") == expected_places(ax, savings)
    names = [name.replace("\n", " ") for name in legend_names(ax)]
    assert names[1] == "Shapley value (3, 5, 8, 20), in the core"
    assert names[3] == "Equal (9, 9, 9, 9), not in the core"
    assert names[5:] == [f"{letter} = {x}" for letter, x in zip("abcdefgh", vertices, strict=True)]
    assert set("abcdefgh") <= set(labels(ax)) and "baseline 100" in ax.get_title()


@pytest.mark.parametrize(
    ("game", "key"),
    [
        (sg.weighted_voting([1, 1, 1, 1], 3), "The core is empty"),
        (sg.glove(1, 3), "Core: only (1, 0, 0, 0)"),
        (sg.additive([1, 2, 3, 4]), "Core: only (1, 2, 3, 4)"),
        (sg.glove(2, 2), "Core: a segment"),
        (sg.assignment([[5, 3], [2, 6]]), "Core: a flat polygon"),
        (sg.unanimity([1, 2, 3, 4], 4), "Core: 4 vertices, 4 faces"),
    ],
)
def test_cores_of_every_dimension(game, key):
    ax = sg.plot.tetrahedron(game, kernel=True)
    assert legend_names(ax)[0] == key and faults(ax.figure) == []


def test_the_kernel_of_two_pairs_of_gloves_is_a_segment():
    ax = sg.plot.tetrahedron(sg.glove(2, 2), kernel=True)
    assert places(ax, "kernel") == expected_places(ax, [[0.5, 0.5, 0, 0], [0, 0, 0.5, 0.5]])


def test_tetrahedra_that_cannot_be_drawn():
    with pytest.raises(sg.InputError, match=r"Use plot\.triangle"):
        sg.plot.tetrahedron(sg.glove(1, 2))
    with pytest.raises(sg.UndefinedError, match="no imputations"):
        sg.plot.tetrahedron(-SQUARES)
    for view in (30, (0, 90), ("a", "b"), (np.nan, 0)):
        with pytest.raises(sg.InputError, match="two angles"):
            sg.plot.tetrahedron(SQUARES, view=view)


@settings(max_examples=12)
@given(
    st.lists(st.integers(-4, 12), min_size=10, max_size=10),
    st.integers(0, 24),
    st.tuples(st.integers(0, 360), st.integers(-45, 45)),
)
def test_any_tetrahedron_is_legible_and_holds_its_points(values, worth, view):
    game = sg.Game.from_array([0, 0, 0, 0, *values, worth], order="lexicographic")
    ax = sg.plot.tetrahedron(game, kernel=True, view=view)
    assert faults(ax.figure) == []
    for line in ax.lines:
        for point in ax.transData.transform(line.get_xydata()):
            assert ax.bbox.contains(*point)
            assert not ax.get_legend().get_window_extent().contains(*point)
    plt.close(ax.figure)
