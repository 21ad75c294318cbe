"""A lone row, which has its own kernel and its own parts, through an explainer."""

import lightgbm
import numpy as np
import pandas as pd
import pytest
import xgboost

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
