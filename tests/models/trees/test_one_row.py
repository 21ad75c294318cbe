"""A lone row, which has its own kernel and its own parts, through an explainer."""

import lightgbm
import numpy as np
import pandas as pd
import pytest
import xgboost
from sklearn.tree import DecisionTreeRegressor

import shapgame as sg
from shapgame.models.trees import cost_model

MODELS = {
    "XGBoost": lambda: xgboost.XGBRegressor(n_estimators=6, enable_categorical=True, n_jobs=1),
    "LightGBM": lambda: lightgbm.LGBMRegressor(n_estimators=6, verbose=-1, n_jobs=1),
}


@pytest.fixture(params=list(MODELS))
def fitted(request):
    """A booster with missing values and categorical splits."""
    rng = np.random.default_rng(0)
    X = pd.DataFrame(rng.normal(size=(400, 3)), columns=list("abc"))
    kind = rng.integers(0, 6, 400)
    y = X.a * X.b + X.c * (kind % 2) + (kind == 4)
    X = X.mask(rng.random(X.shape) < 0.2).assign(kind=pd.Categorical(kind))
    return MODELS[request.param]().fit(X, y), X, y


def test_a_lone_row_matches_exact_arithmetic(fitted):
    model, X, _ = fitted
    explain_rows = sg.explainer(model)
    for i in range(6):
        expected = sg.shapley(sg.model_game(model, X.iloc[[i]])).to_numpy()
        np.testing.assert_allclose(explain_rows(X.iloc[[i]]).values[0], expected, atol=1e-11)


@pytest.mark.parametrize("size", [0, 20])
def test_earlier_calls_never_change_a_digit(fitted, size, monkeypatch):
    monkeypatch.setattr(cost_model, "PART_NODES", 20)
    model, X, _ = fitted
    background = X[-size:] if size else None
    explain_rows = sg.explainer(model, background)
    for rows in (X[:1], X[:9], X[1:2]):
        assert explain_rows(rows).to_json() == sg.explain(model, rows, background).to_json()


@pytest.mark.parametrize("background", [None, [0, 0]])
def test_a_refit_is_noticed_where_the_predictions_stay_the_same(background):
    model = DecisionTreeRegressor().fit([[0, 0], [1, 0]], [0, 2])
    explain_rows = sg.explainer(model, background)
    explain_rows([1, 1])
    model.fit([[0, 0], [0, 1]], [0, 2])
    np.testing.assert_allclose(explain_rows([1, 1]).values, [[0, 1 if background is None else 2]])


def test_a_refitted_booster_is_read_again(fitted):
    model, X, y = fitted
    explain_rows = sg.explainer(model)
    explain_rows(X[:1])
    model.fit(X, -y)
    assert explain_rows(X[:1]).to_json() == sg.explain(model, X[:1]).to_json()


def test_a_booster_that_grows_in_place_is_never_explained_as_it_was():
    X = np.random.default_rng(0).normal(size=(100, 2))
    data = xgboost.DMatrix(X, X.prod(axis=1))
    booster = xgboost.train({"nthread": 1}, data, 2)
    explain_rows = sg.explainer(booster)
    explain_rows(X[0])
    booster.update(data, 2)
    with pytest.raises(sg.UnsupportedModelError, match="what was read from it"):
        explain_rows(X[0])
