import tracemalloc

import numpy as np
import pandas as pd
import pytest
import sympy
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.datasets import load_breast_cancer
from sklearn.preprocessing import scale

import shapgame as sg

ROW = st.tuples(st.tuples(st.integers(-2, 2), st.integers(-2, 2)), st.sampled_from("abc"))


def by_definition(train, valid, k):
    def v(S):
        right = 0
        for (a, b), truth in valid:
            ranked = sorted(
                S, key=lambda i: ((train[i][0][0] - a) ** 2 + (train[i][0][1] - b) ** 2, i)
            )
            right += sum(train[i][1] == truth for i in ranked[:k])
        return sympy.Rational(right, k * len(valid))

    return sg.Game.from_function(range(len(train)), v)


@settings(max_examples=60, deadline=None, derandomize=True)
@given(st.lists(ROW, min_size=1, max_size=7), st.lists(ROW, max_size=3), st.integers(1, 9))
def test_the_game_and_both_formulas_equal_brute_force_with_ties(train, valid, k):
    valid = [*valid, train[0]]
    data = *zip(*train, strict=True), tuple(zip(*valid, strict=True))
    plain, game = by_definition(train, valid, k), sg.knn_game(*data, k=k)
    assert sg.shapley(game) == sg.shapley(plain) and not game.is_tabulated
    assert game == plain
    np.testing.assert_allclose(sg.knn_shapley(*data, k=k), sg.shapley(plain).to_numpy(), atol=1e-14)


def test_two_hundred_rows_get_exact_fractions():
    rng = np.random.default_rng(0)
    X, y = rng.normal(size=(230, 3)), rng.integers(2, size=230)
    data = X[:200], y[:200], (X[200:], y[200:])
    game = sg.knn_game(*data)
    values = sg.shapley(game)
    assert not values.measured and values.total == game.worth
    np.testing.assert_allclose(values.to_numpy(), sg.knn_shapley(*data), atol=1e-15)


def test_distances_far_from_the_origin_keep_their_order():
    X = np.array([[1e9 + 0.002], [1e9 + 0.001], [-1e9]])
    assert sg.knn_game(X, [0, 1, 0], ([[1e9]], [1]), k=1)[0, 1, 2] == 1


def test_flipped_labels_are_the_least_valuable():
    # The Wisconsin diagnostic breast cancer data (Wolberg, Street and Mangasarian).
    X, y = load_breast_cancer(return_X_y=True)
    rng = np.random.default_rng(0)
    train, valid = np.split(rng.permutation(len(y)), [400])
    X, labels, flipped = scale(X), y[train], rng.choice(400, 30, replace=False)
    labels[flipped] = 1 - labels[flipped]
    values = sg.knn_shapley(X[train], labels, valid=(X[valid], y[valid]))
    assert np.isin(flipped, np.argsort(values)[:40]).sum() >= 27  # by chance, 3


def test_memory_does_not_grow_with_the_validation_rows():
    rng = np.random.default_rng(0)
    X, y = rng.normal(size=(100_000, 2)), rng.integers(2, size=100_000)
    sg.knn_shapley(X[:9], y[:9], (X[:9], y[:9]))  # which imports what it needs
    tracemalloc.start()
    sg.knn_shapley(X, y, (X[:120], y[:120]))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 100_000 * 120 * 8  # less than the distances alone


def test_columns_are_matched_by_name():
    X = pd.DataFrame({"a": [0, 5], "b": [5, 0]}, index=[7, 3])
    values = sg.knn_shapley(X, pd.Series(["p", "q"]), (X[["b", "a"]].iloc[:1], ["p"]), k=1)
    assert values.tolist() == [1, 0]


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"valid": None}, r"valid=\(X_valid, y_valid\)"),
        ({"k": 0}, "k must be"),
        ({"y": [0]}, "each of the 2 rows"),
        ({"y": ["a", np.nan]}, "no value in row 1"),
        ({"y": ["0", "1"]}, "No validation label occurs in y"),
        ({"X": [[0], [np.nan]]}, "Row 1 of X holds nan"),
        ({"X": [["a"], ["b"]]}, "Encode it"),
        ({"X": [[0, 1], [1, 2]]}, "1 columns, but X has 2"),
        ({"X": [0, 1], "valid": ([0], [0])}, "reshape"),
        ({"valid": (np.zeros((0, 1)), [])}, "no rows"),
    ],
)
def test_bad_input_names_the_cause(change, message):
    with pytest.raises(sg.ShapgameError, match=message):
        sg.knn_shapley(**{"X": [[0], [1]], "y": [0, 1], "valid": ([[0]], [0]), **change})


def test_limits_point_to_the_floats():
    X, y = np.arange(12_000.0)[:, None], np.zeros(12_000)
    with pytest.raises(sg.LimitError, match="knn_shapley"):
        sg.knn_game(X, y, (X, y))
    with pytest.raises(sg.LimitError, match="knn_shapley"):
        sg.shapley(sg.knn_game(X, y, (X[:1], y[:1])))


def test_measurements_are_not_classes():
    rows, y = [[0], [1]], [0.25, 1.5]
    with pytest.raises(sg.InputError, match="For a regression"):
        sg.knn_shapley(rows, y, (rows, y))


@pytest.mark.parametrize("unit", [1e-200, 1e120])
def test_the_unit_of_the_coordinates_does_not_matter(unit):
    rng = np.random.default_rng(0)
    X, y = rng.normal(size=(12, 2)), rng.integers(0, 2, 12)
    plain, scaled = (sg.knn_shapley(Z[:8], y[:8], (Z[8:], y[8:]), k=2) for Z in (X, X * unit))
    assert np.array_equal(plain, scaled)
