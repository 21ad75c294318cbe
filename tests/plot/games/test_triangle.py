import numpy as np
import pytest
import sympy
from hypothesis import given, settings
from hypothesis import strategies as st
from matplotlib import pyplot as plt

import shapgame as sg
from tests.plot.figures import faults, labels, legend_names


def three(values, **options):
    return sg.Game.from_array(values, "ABC", order="lexicographic", **options)


def payoffs_at(ax, gid, corners):
    """Read a shape back as payoffs, given the payoffs at the triangle's corners."""

    def points(name):
        (shape,) = ax.findobj(lambda artist: artist.get_gid() == name)
        xy = shape.get_xy()[:-1] if hasattr(shape, "get_xy") else shape.get_xydata()
        return np.column_stack([xy, np.ones(len(xy))])

    found = points(gid) @ np.linalg.inv(points("imputations")) @ corners
    return sorted(map(tuple, found.round(9).tolist()))


def test_the_triangle_of_a_convex_game(work_game):
    ax, corners = sg.plot.triangle(work_game), np.add([5, 3, 2], 5 * np.eye(3))
    # The core of a convex game is the hull of its marginal vectors (Shapley, 1971).
    vectors = [(5, 5, 5), (5, 7, 3), (6, 7, 2), (7, 3, 5), (8, 3, 4), (8, 5, 2)]
    assert payoffs_at(ax, "core", corners) == vectors
    assert payoffs_at(ax, "shapley", corners) == [(6.5, 5, 3.5)]
    assert {str(vector) for vector in vectors} <= set(labels(ax))
    assert legend_names(ax)[3:] == ["x(A) + x(B) ≥ 10", "x(A) + x(C) ≥ 8", "x(B) + x(C) ≥ 7"]
    assert faults(ax.figure) == []


def test_the_nucleolus_of_a_bankruptcy_is_the_talmud_rule():
    ax = sg.plot.triangle(sg.bankruptcy(200, [100, 200, 300]))
    assert payoffs_at(ax, "nucleolus", 200 * np.eye(3)) == [(50, 75, 75)]
    assert "Nucleolus (50, 75, 75)" in legend_names(ax)


def test_empty_point_and_segment_cores():
    majority = sg.plot.triangle(three([0, 0, 0, 1, 1, 1, 1]))
    assert legend_names(majority)[0] == "The core is empty"
    gloves = sg.plot.triangle(three([0, 0, 0, 1, 1, 0, 1]))
    assert payoffs_at(gloves, "core", np.eye(3)) == [(1, 0, 0)]
    pair = sg.plot.triangle(three([0, 0, 0, 1, 0, 0, 1]))
    assert payoffs_at(pair, "core", np.eye(3)) == [(0, 1, 0), (1, 0, 0)]


def test_a_cost_triangle_with_a_baseline():
    ax = sg.plot.triangle(three([6, 12, 18, 12, 18, 18, 18], cost=True) + 100)
    corners = np.add([6, 12, 18], -18 * np.eye(3))
    assert payoffs_at(ax, "shapley", corners) == [(2, 5, 11)]  # an airport: 6/3, + 6/2, + 6
    assert payoffs_at(ax, "core", corners) == [(0, 0, 18), (0, 12, 6), (6, 0, 12), (6, 6, 6)]
    assert "x(A) + x(B) ≤ 12" in legend_names(ax) and "baseline 100" in ax.get_title()


def test_triangles_that_cannot_be_drawn():
    with pytest.raises(sg.UndefinedError, match="alone the players get 6 in all, and together 5"):
        sg.plot.triangle(three([1, 2, 3, 0, 0, 0, 5]))
    with pytest.raises(sg.InputError, match="this game has 4"):
        sg.plot.triangle(sg.Game.from_function(4, len))
    with pytest.raises(sg.InputError, match="symbolic"):
        sg.plot.triangle(three([0, 0, 0, sympy.Symbol("a"), 0, 0, 1]))


@settings(max_examples=15)
@given(st.lists(st.integers(-6, 20), min_size=3, max_size=3), st.integers(0, 12))
def test_any_triangle_is_legible_and_holds_its_points(pairs, worth):
    ax = sg.plot.triangle(three([0, 0, 0, *pairs, worth]))
    assert faults(ax.figure) == []
    for line in ax.lines:
        for point in ax.transData.transform(line.get_xydata()):
            assert ax.bbox.contains(*point)
            assert not ax.get_legend().get_window_extent().contains(*point)
    plt.close(ax.figure)


def test_a_blank_triangle_gives_nothing_away(work_game):
    ax = sg.plot.triangle(work_game, blank=True)
    assert ax.get_legend() is None
    assert {artist.get_gid() for artist in [*ax.lines, *ax.patches]} == {"grid", "imputations"}
    other = sg.plot.triangle(three([5, 3, 2, 15, 15, 15, 15]), blank=True)
    assert labels(other) == labels(ax)


def test_each_grid_line_holds_the_payoff_that_it_is_labelled_with(work_game):
    ax = sg.plot.triangle(work_game, blank=True)
    frame = np.column_stack([ax.patches[0].get_xy()[:3], np.ones(3)])
    numbers, found = {text.get_position(): text.get_text() for text in ax.texts}, []
    for line in ax.lines:
        ends = np.column_stack([line.get_xydata(), np.ones(2)])
        first, second = ends @ np.linalg.inv(frame) @ np.add([5, 3, 2], 5 * np.eye(3))
        (player,) = np.flatnonzero(np.isclose(first, second))
        assert float(numbers[tuple(ends[1, :2])]) == pytest.approx(first[player])
        found.append(round(first[player]))
    assert found == [6, 7, 8, 9, 4, 5, 6, 7, 3, 4, 5, 6]


@pytest.mark.parametrize(
    ("points", "name"),
    [
        ([2, 10, 3], "Point 1"),
        ([[2, 10, 3]], "Point 1"),
        (np.array([[2.0, 10, 3]]), "Point 1"),
        ({"C": 3, "B": 10, "A": 2}, "Point 1"),
        ({"Offer": ["2", 10, 3]}, "Offer"),
        (sg.Allocation({"A": 2, "B": 10, "C": 3}, "Mine"), "Mine"),
    ],
)
def test_a_point_of_ones_own_may_lie_outside(work_game, points, name):
    ax = sg.plot.triangle(work_game, blank=True, points=points)
    assert payoffs_at(ax, "point", np.add([5, 3, 2], 5 * np.eye(3))) == [(2, 10, 3)]
    assert legend_names(ax) == [f"{name} (2, 10, 3)"]
    assert ax.bbox.contains(*ax.transData.transform(ax.lines[0].get_xydata()[0]))


@pytest.mark.parametrize(
    ("points", "message"),
    [
        ({"Offer": [5, 5, 4]}, "'Offer' adds up to 14"),
        ([5, 10], "2 payoffs for the 3 players"),
        ([[5, 5, 5]] * 7, "At most 6"),
        ("5,5,5", "points must be"),
    ],
)
def test_points_that_have_no_place(work_game, points, message):
    with pytest.raises(sg.ShapgameError, match=message):
        sg.plot.triangle(work_game, points=points)
    assert plt.get_fignums() == []


def test_the_kernel_of_three_players_is_their_nucleolus():
    ax = sg.plot.triangle(sg.bankruptcy(200, [100, 200, 300]), kernel=True)
    assert payoffs_at(ax, "kernel", 200 * np.eye(3)) == [(50, 75, 75)]
