import numpy as np
import pytest
import sympy
from hypothesis import given, settings
from hypothesis import strategies as st
from matplotlib import pyplot as plt

import shapgame as sg
from tests.plot.figures import faults, labels, legend_names, row_names, spans


def three(values, **options):
    return sg.Game.from_array(values, "ABC", order="lexicographic", **options)


def test_the_lattice_puts_each_marginal_on_its_edge(work_game):
    ax = sg.plot.lattice(work_game, player="B")
    at = {text.get_text(): np.array(text.get_position()) for text in ax.texts}
    steps = {
        "+3": ("∅\n0", "{B}\n3"),
        "+7": ("{A, C}\n8", "{A, B, C}\n15"),
    }
    for gain, (lower, upper) in steps.items():
        assert at[gain] == pytest.approx((at[lower] + at[upper]) / 2, abs=0.02)
    assert [len(lines.get_segments()) for lines in ax.collections] == [8, 4]
    assert [at[f"weight {w}"][1] for w in ("1/6", "1/3")] == [1.5, 2.5]
    assert labels(ax)[-1] == "Shapley value of B = 1/3 × 3 + 1/6 × (5 + 5) + 1/3 × 7 = 5"


@pytest.mark.parametrize("n", [1, 2, 4, 5])
def test_lattices_of_every_size_are_legible(n):
    game = sg.Game.from_function(n, lambda members: sympy.Rational(sum(members) ** 2 % 17 + 1, 3))
    ax = sg.plot.lattice(game, player=n)
    assert faults(ax.figure) == []
    assert labels(ax)[-1].startswith(f"Shapley value of player {n} = ")
    assert sum(len(lines.get_segments()) for lines in ax.collections) == n * 2 ** (n - 1)


def test_a_symbolic_lattice():
    a, b = sympy.symbols("a b")
    ax = sg.plot.lattice(sg.Game({"A": a, "B": 0, "A,B": b}), player="B")
    assert "-a + b" in labels(ax) and labels(ax)[-1].endswith("= -a/2 + b/2")


def test_a_large_lattice_is_refused_before_any_evaluation():
    game = sg.Game.from_function(40, lambda members: pytest.fail("evaluated"))
    with pytest.raises(sg.LimitError, match="limit is 5"):
        sg.plot.lattice(game)


def test_allocations_side_by_side_are_matched_by_player(work_game):
    ax = sg.plot.allocation([sg.shapley(work_game), {"C": -1, "B": "1/3", "A": 2}])
    assert row_names(ax) == ["A", "B", "C"] and legend_names(ax) == ["Shapley value", "Payoff"]
    assert spans(ax.patches)[:, 1] == pytest.approx([6.5, 5, 3.5, 2, 1 / 3, -1])
    assert labels(ax) == ["13/2 (6.5)", "5", "7/2 (3.5)", "2", "1/3 (0.333)", "−1"]
    with pytest.raises(sg.InputError, match="same players"):
        sg.plot.allocation([{"A": 1}, {"B": 1}])


def test_an_allocation_folds_exactly_and_shows_its_baseline(work_game):
    ax = sg.plot.allocation(sg.shapley(work_game + 4), max_players=2)
    assert row_names(ax) == ["A", "Sum of 2 others"] and labels(ax)[1] == "17/2 (8.5)"
    assert ax.get_xlabel() == "Payoff (total 15, on top of the baseline 4)"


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


def test_power_in_the_council_of_1958():
    names = ["France", "Germany", "Italy", "Belgium", "Netherlands", "Luxembourg"]
    ax = sg.plot.power(sg.weighted_voting([4, 4, 4, 2, 2, 1], 12, names))
    assert row_names(ax)[::2] == ["France, Germany, Italy (4 each)", "Luxembourg (1)"]
    shares = [4 / 17, 2 / 17, 1 / 17, 7 / 30, 3 / 20, 0, 5 / 21, 1 / 7, 0]
    assert spans(ax.patches)[:, 1] == pytest.approx(100 * np.array(shares))
    assert labels(ax)[3:6] == ["7/30 (23.3%)", "3/20 (15%)", "0%"]


def test_many_weights_are_drawn_as_points(work_game):
    ax = sg.plot.power(sg.weighted_voting([50, 49, 1], 51), max_players=2)
    expected = [[50, 200 / 3], [49, 100 / 6], [1, 100 / 6]]
    assert ax.lines[1].get_xydata() == pytest.approx(np.array(expected))
    assert ax.lines[2].get_ydata() == pytest.approx([60, 20, 20])
    with pytest.raises(sg.InputTypeError, match="weighted_voting"):
        sg.plot.power(work_game)
