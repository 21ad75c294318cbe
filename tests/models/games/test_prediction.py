from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.datasets import load_iris
from sklearn.ensemble import RandomForestClassifier
from sklearn.neural_network import MLPRegressor

import shapgame as sg
from tests import naive
from tests.models.brute import Counted, bumpy
from tests.models.test_explain_model import placed


def test_a_forest_on_iris_passes_the_axioms():
    X, y = load_iris(return_X_y=True, as_frame=True)
    forest = RandomForestClassifier(20, random_state=0).fit(X, y)
    game = sg.model_game(forest, X.iloc[70], X, target=1)
    assert game.players == tuple(X.columns) and sg.check_axioms(game).ok
    chances = [Fraction(p) for p in forest.predict_proba(X)[:, 1]]
    assert naive.fraction(sg.shapley(game).total) == chances[70] - sum(chances) / 150
    assert sg.check_axioms(sg.model_game(forest, X.iloc[70], target=1)).ok
    with pytest.raises(sg.InputError, match=r"3 outputs\. Pass target=, one of 0, 1, 2"):
        sg.model_game(forest, X.iloc[70], X)


@given(
    st.lists(st.floats(-1e100, 1e100), min_size=2, max_size=80),
    st.sampled_from([None, "counts", "tenths", "measured"]),
)
def test_the_mean_is_exact(outputs, kind):
    counts = np.arange(1, len(outputs) + 1)
    weights = {"counts": counts, "tenths": counts / 10, "measured": counts * np.pi}.get(kind)
    exact = {None: [1] * len(outputs), "measured": counts * np.pi}.get(kind, counts.tolist())
    background = sg.Background(np.array(outputs)[:, None], weights)
    game = sg.model_game(lambda rows: rows[:, 0], [0.1], background)
    total = sum(Fraction(w) * Fraction(v) for w, v in zip(exact, outputs, strict=True))
    assert naive.fraction(game.baseline) == total / sum(map(Fraction, exact))
    assert naive.fraction(game["x0"]) == Fraction(0.1)


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
@pytest.mark.parametrize("size", [1, 7, 150])
def test_an_ignored_feature_is_a_null_player(size):
    X = np.random.default_rng(0).normal(size=(200, 9))
    network = MLPRegressor(hidden_layer_sizes=(17, 5), max_iter=3, random_state=0).fit(X, bumpy(X))
    network.coefs_[0][1] = 0
    for model in (network, placed):
        game = sg.model_game(model, X[0], X[1 : size + 1])
        values = sg.shapley(game)
        assert values["x1"] == 0 != values["x0"] and values.total == game.worth
        assert not sg.explain(model, X[:2], X[1 : size + 1]).values[:, 1].any()


def test_it_is_the_game_that_explain_solves():
    X = np.random.default_rng(0).integers(0, 3, (9, 5))
    X[:, 2] = 1
    for background in (X[1:], sg.EmpiricalConditional(X, bandwidth=1), sg.GaussianConditional(X)):
        game = sg.model_game(bumpy, X[0], background, groups={"ends": [0, 4]})
        e = sg.explain(bumpy, X[0], background, groups={"ends": [0, 4]})
        assert list(game.players) == e.feature_names
        np.testing.assert_allclose(sg.shapley(game).to_numpy(), e.values[0], atol=1e-12)


def test_a_large_game_is_evaluated_on_demand():
    model = Counted(lambda rows: rows @ np.arange(60))
    game = sg.model_game(model, np.ones(60), np.zeros(60))
    assert game["x7", "x50"] == 57 and sum(model.sizes) == 2
    np.testing.assert_allclose(sg.estimate_shapley(game, 400).values, np.arange(60), atol=1e-5)
    with pytest.raises(sg.LimitError, match="estimate_shapley"):
        sg.shapley(game)


def test_a_game_is_of_one_row():
    with pytest.raises(sg.InputError, match="x has 2"):
        sg.model_game(bumpy, np.eye(2), [0, 0])


def test_a_wide_game_is_measured_without_a_table():
    from sklearn.tree import DecisionTreeRegressor

    X = np.random.default_rng(0).normal(size=(20, 40))
    tree = DecisionTreeRegressor(random_state=0).fit(X, bumpy(X))
    for game in (sg.model_game(bumpy, X[0], X), sg.model_game(tree, X[0])):
        assert game.measured and not game.is_tabulated
