"""The fast algorithms solve the games as `definitions` states them."""

import lightgbm
import numpy as np
import pytest
import xgboost
from sklearn.ensemble import HistGradientBoostingRegressor, RandomForestClassifier

import shapgame as sg
from shapgame.exact.weights import shapley_weight
from shapgame.models.libraries.model import Model
from shapgame.models.trees.compiled.leaf_credit import pair_weights
from shapgame.models.trees.definitions import interventional_value, path_dependent_value
from tests.models.brute import shapley_of

RNG = np.random.default_rng(0)
X = np.column_stack([RNG.normal(size=(200, 2)), RNG.integers(0, 40, 200)])
Y = (X[:, 0] > 0) * (X[:, 1] > 0) + (X[:, 2] % 3 == 0).astype(int)
X[::5, 0] = np.nan
COALITIONS = [{i for i in range(3) if mask >> i & 1} for mask in range(8)]
MODELS = {
    "a mean, with vector leaves": RandomForestClassifier(3, max_depth=5, random_state=0),
    "a tree for each class": lightgbm.LGBMClassifier(n_estimators=2, verbose=-1),
    "float32": xgboost.XGBRegressor(n_estimators=3, max_depth=4),
    "categories": HistGradientBoostingRegressor(max_iter=3, categorical_features=[2]),
}


@pytest.mark.parametrize("name", MODELS)
def test_both_games(name, algorithm):
    model = MODELS[name].fit(X, Y)
    trees = Model(model).read_trees()
    rows, background = trees.encode(X[:3]), trees.encode(X[3:8])
    by_path, by_rows = sg.explain(model, X[:3]), sg.explain(model, X[:3], X[3:8], method="tree")
    for i, x in enumerate(rows):
        for e, table in [
            (by_path, [path_dependent_value(trees, x, S) for S in COALITIONS]),
            (by_rows, [interventional_value(trees, x, S, background) for S in COALITIONS]),
        ]:
            np.testing.assert_allclose(e.expanded().values[i], shapley_of(table), atol=1e-10)
            np.testing.assert_allclose(e.expanded().base_values[i], table[0], atol=1e-10)


def test_the_weights_of_a_leaf_are_shapleys():
    exact = [[float(shapley_weight(p, p + r + 1)) for p in range(31)] for r in range(31)]
    np.testing.assert_allclose(pair_weights(30)[2:, 2:], exact, rtol=1e-13)
