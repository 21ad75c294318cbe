"""Models on which explainers go wrong, each against brute force through its own predictions."""

import lightgbm
import numpy as np
import pandas as pd
import pytest
import xgboost
from sklearn.datasets import load_iris
from sklearn.ensemble import (
    GradientBoostingClassifier,
    HistGradientBoostingRegressor,
    RandomForestClassifier,
    RandomForestRegressor,
)
from sklearn.linear_model import Ridge
from sklearn.svm import SVR
from sklearn.tree import DecisionTreeRegressor

import shapgame as sg
from tests.models.brute import assert_right, bumpy, one_hot, people

both_ways = pytest.mark.parametrize("method", ["auto", "exact"])


@both_ways
def test_threshold_precision(method):
    tree = DecisionTreeRegressor().fit([[0.2], [0.4]], [0, 1])
    assert sg.explain(tree, [[0.3]], [[0.2]], method=method).values.tolist() == [[1]]
    X, y = load_iris(return_X_y=True)
    forest = RandomForestClassifier(10, random_state=0).fit(X, y)
    e = sg.explain(forest, X[::30], X[::7], method=method)
    assert_right(e, forest.predict_proba, X[::30], X[::7])


@pytest.mark.parametrize("method", ["auto", "kernel", "sampling"])
def test_near_equal_values(method):
    t = 1.7e9
    e = sg.explain(lambda r: (r[:, 0] > t + 1800) + r[:, 1], [t + 3600, 1], [t, 0], method=method)
    assert e.values.tolist() == [[1, 1]]


@pytest.mark.parametrize("wrap", [np.asarray, pd.DataFrame])
def test_integer_background(wrap):
    e = sg.explain(lambda rows: rows.sum(axis=1), wrap([[-0.5, 0.5]]), wrap(np.zeros((3, 2), int)))
    assert e.values.tolist() == [[-0.5, 0.5]]


@pytest.mark.parametrize("method", ["kernel", "sampling", "auto"])
def test_no_hidden_feature_selection(method):
    rng = np.random.default_rng(0)
    slopes, X = np.geomspace(1e-3, 10, 12), rng.normal(size=(22, 12))
    e = sg.explain(lambda rows: rows @ slopes, X[:2], X[2:], method=method, budget=200)
    assert e.budget == 200
    np.testing.assert_allclose(e.values, slopes * (X[:2] - X[2:].mean(axis=0)), atol=1e-7)


@pytest.mark.parametrize("turned", ["X", "background", "both"])
@pytest.mark.parametrize("kind", ["estimator", "tree", "linear", "method", "function"])
def test_column_order(kind, turned):
    X = pd.DataFrame(np.random.default_rng(0).normal(size=(30, 3)), columns=list("abc"))
    fitted = {"tree": DecisionTreeRegressor(), "linear": Ridge()}.get(kind, SVR()).fit(X, bumpy(X))
    models = {"method": fitted.predict, "function": lambda rows: fitted.predict(rows[list("abc")])}
    rows = X[:2] if turned == "background" else X[:2][list("cab")]
    background = X[2:] if turned == "X" else X[2:][list("bca")]
    e = sg.explain(models.get(kind, fitted), rows, background)
    assert e.feature_names == list(rows.columns)
    assert np.array_equal(e.data, rows)
    assert_right(e[:, list("abc")], fitted.predict, X[:2], X[2:])


@both_ways
@pytest.mark.parametrize("last", [SVR(), Ridge(), RandomForestRegressor(5, random_state=0)])
def test_pipeline_with_strings(last, method):
    X, y = people()
    model = one_hot(last).fit(X, y)
    e = sg.explain(model, X[:2], X[2:20], method=method)
    assert e.feature_names == list(X.columns)
    assert_right(e, model.predict, X[:2], X[2:20])


NATIVE = ["lightgbm", "xgboost", "histogram"]
if "categorical_features" in RandomForestRegressor().get_params():  # not up to scikit-learn 1.9
    NATIVE.append("forest")


@both_ways
@pytest.mark.parametrize("library", NATIVE)
def test_native_categorical_splits(library, method):
    X, y = people(300)
    X = X.astype({"town": "category"})
    model = {
        "lightgbm": lambda: lightgbm.LGBMRegressor(
            n_estimators=8, min_data_per_group=5, verbose=-1
        ),
        "xgboost": lambda: xgboost.XGBRegressor(n_estimators=8, enable_categorical=True),
        "histogram": lambda: HistGradientBoostingRegressor(max_iter=8),
        "forest": lambda: RandomForestRegressor(4, categorical_features=["town", "grade"]),
    }[library]().fit(X, y)
    e = sg.explain(model, X[:2], X[2:20], method=method)
    assert np.abs(e[:, "grade"].values).min() > 0
    assert_right(
        e, model.predict, X[:2], X[2:20], tolerance=1e-5 if library == "xgboost" else 1e-10
    )


@both_ways
def test_nan_unseen_in_training(method):
    X = np.random.default_rng(0).normal(size=(200, 3))
    model = lightgbm.LGBMRegressor(n_estimators=8, verbose=-1).fit(X, bumpy(X)).booster_
    X[0, 1] = X[5, 1] = X[6, 0] = np.nan
    assert_right(sg.explain(model, X[:2], X[2:20], method=method), model.predict, X[:2], X[2:20])


def test_probability_is_its_own_game():
    X = np.random.default_rng(0).normal(size=(100, 4))
    model = GradientBoostingClassifier(n_estimators=20).fit(X, bumpy(X) > 1)
    e = sg.explain(model, X[:2], X[2:20], output="probability")
    assert e.unit == "probability"
    assert_right(e, lambda rows: model.predict_proba(rows)[:, 1], X[:2], X[2:20])


def test_very_deep_trees():
    X = np.vstack([np.eye(120), np.zeros(120)])
    tree = DecisionTreeRegressor(random_state=0).fit(X, np.append(np.linspace(1, 2, 120), -50))
    assert tree.get_depth() == 120
    for background in (None, X[60:]):
        e = sg.explain(tree, X[:3], background)
        assert np.abs(e.values).max() < 52
        np.testing.assert_allclose(e.predictions, tree.predict(X[:3]), atol=1e-10)
    # A row and a background row differ in two columns, so even this can be enumerated.
    exact = sg.explain(tree, X[:3], X[60:], method="exact")
    np.testing.assert_allclose(e.values, exact.values, atol=1e-10)


@pytest.mark.parametrize("method", ["auto", "kernel"])
def test_large_background(method):
    X = np.random.default_rng(0).normal(size=(1001, 4))
    e = sg.explain(bumpy, X[:1], X[1:], method=method)
    assert e.background_size == 1000
    assert e.base_values[0] == pytest.approx(bumpy(X[1:]).mean(), abs=1e-14)
    assert_right(e, bumpy, X[:1], X[1:])


def test_groups_are_players_not_sums():
    e = sg.explain(lambda r: 6 * r.prod(axis=1), [1, 1, 1], [0, 0, 0], groups={"ab": [0, 1]})
    assert (e.feature_names, e.values.tolist()) == (["ab", "x2"], [[3, 3]])


@pytest.mark.parametrize("method", ["auto", "kernel", "sampling"])
def test_repeatability(method):
    X = np.random.default_rng(0).normal(size=(6, 14))
    a, b, c = (sg.explain(bumpy, X[0], X[1:], method=method, budget=90, seed=s) for s in (1, 1, 2))
    assert np.array_equal(a.values, b.values) and np.array_equal(a.stderr, b.stderr)
    assert not np.array_equal(a.values, c.values)


@pytest.mark.parametrize("method", ["auto", "exact", "kernel"])
def test_no_rows(method):
    X, y = load_iris(return_X_y=True, as_frame=True)
    forest = RandomForestClassifier(2).fit(X, y)
    e = sg.explain(forest, X[:0], X, method=method)
    assert (e.values.shape, e.base_values.shape) == ((0, 4, 3), (0, 3))
    assert e.feature_names == list(X.columns) and "0 rows" in str(e)
    assert sg.explain(forest, X[:0], method=method).shape == (0, 4, 3)
    assert sg.explain(bumpy, X[:0], X).to_frame().shape == (0, 4)


def test_labels_are_shown_as_typed():
    names = ["income_$50k_$100k", "a_b & c", "<b>", "年齢"]
    e = sg.explain(bumpy, pd.DataFrame(np.eye(4), columns=names), np.zeros(4))
    for view in (e, e[0]):
        assert all(name in view.to_text() for name in names)
        assert "&lt;b&gt;" in view.to_html() and "<b>" not in view.to_html()
        assert r"a\_b \& c" in view.to_latex() and r"\$50k" in view.to_latex()
