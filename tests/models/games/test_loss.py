import cloudpickle
import joblib
import numpy as np
import pandas as pd
import pytest
from lightgbm import LGBMClassifier
from sklearn.compose import make_column_transformer
from sklearn.ensemble import (
    GradientBoostingClassifier,
    HistGradientBoostingRegressor,
    RandomForestClassifier,
    RandomForestRegressor,
)
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.metrics import get_scorer, log_loss, mean_absolute_error, mean_squared_error, r2_score
from sklearn.neighbors import KNeighborsRegressor
from sklearn.neural_network import MLPClassifier, MLPRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler
from sklearn.svm import SVC
from xgboost import XGBClassifier

import shapgame as sg
from shapgame.games.evaluation.jobs import job
from shapgame.models.games import leaf_reach, loss, mean_predictions
from tests.models.games.subsets import assert_values

RNG = np.random.default_rng(0)
X = RNG.normal(size=(120, 4))
SIGNAL = X[:, 0] + X[:, 1] * X[:, 2] + 0.3 * RNG.normal(size=120)
TARGETS = {
    "number": SIGNAL,
    "positive": np.exp(SIGNAL / 2),
    "two numbers": np.column_stack([SIGNAL, X[:, 3]]),
    "two classes": (SIGNAL > 0).astype(int),
    "three classes": np.array(["low", "mid", "top"])[np.digitize(SIGNAL, [-0.5, 0.5])],
}
WEIGHTS = RNG.random(11) + 0.1
BRIEFLY = {"max_iter": 5, "random_state": 0}


def by_definition(predict, measure, rows, y, background, weights=None):
    def mean_loss(S):
        predictions = []
        for row in rows:
            hybrids = background.copy()
            hybrids[:, S] = row[S]
            predictions.append(hybrids)
        outputs = predict(np.vstack(predictions)).astype(float)
        outputs = outputs.reshape(len(rows), len(background), *outputs.shape[1:])
        return measure(y, np.average(outputs, axis=1, weights=weights))

    start = mean_loss([])
    return lambda S: start - mean_loss(S)


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("weights", [None, WEIGHTS])
@pytest.mark.parametrize(
    ("model", "target", "route"),
    [
        (LinearRegression(), "number", "Additive"),
        (LinearRegression(), "two numbers", "Additive"),
        (HistGradientBoostingRegressor(loss="poisson", max_iter=4), "positive", "TreeMargin"),
        (LogisticRegression(), "two classes", "AdditiveMargin"),
        (LogisticRegression(), "three classes", "AdditiveMargin"),
        (RandomForestRegressor(4, random_state=0), "two numbers", "SumOfTrees"),
        (RandomForestClassifier(4, random_state=0), "two classes", "SumOfTrees"),
        (RandomForestClassifier(4, random_state=0), "three classes", "SumOfTrees"),
        (HistGradientBoostingRegressor(max_iter=4), "number", "SumOfTrees"),
        (GradientBoostingClassifier(n_estimators=4), "three classes", "TreeMargin"),
        (LGBMClassifier(n_estimators=4, verbose=-1), "two classes", "TreeMargin"),
        (XGBClassifier(n_estimators=4), "two classes", "TreeMargin"),
        (MLPRegressor(hidden_layer_sizes=(5, 4, 3), **BRIEFLY), "two numbers", "Network"),
        (MLPClassifier(5, **BRIEFLY), "two classes", "Network"),
        (make_pipeline(StandardScaler(), MLPClassifier(5, **BRIEFLY)), "three classes", "Network"),
        (MLPRegressor(hidden_layer_sizes=5, activation="tanh", **BRIEFLY), "number", "ByHybrids"),
        (KNeighborsRegressor(), "number", "ByHybrids"),
    ],
)
def test_every_route_equals_the_definition(model, target, route, weights, monkeypatch):
    chosen = []

    def spy(batch):
        chosen.append(mean_predictions.mean_predictions(batch))
        return chosen[-1]

    monkeypatch.setattr(loss, "mean_predictions", spy)
    # Small steps, so that this small game crosses every boundary between them.
    monkeypatch.setattr(mean_predictions, "_CELLS", 100)
    monkeypatch.setattr(leaf_reach, "_CELLS", 100)
    monkeypatch.setattr(leaf_reach, "_LEAVES", 5)
    y, classes = TARGETS[target], "classes" in target
    model.fit(X[:90], y[:90])
    rows, y, background = X[90:], y[90:], X[:11]
    name = "log_loss" if classes else "squared_error"
    game = sg.loss_game(model, rows, y, sg.Background(background, weights), name)
    assert type(chosen[0]).__name__ == route
    predict, measure = (
        (model.predict_proba, log_loss) if classes else (model.predict, mean_squared_error)
    )
    tolerance = 1e-6 if isinstance(model, XGBClassifier) else 1e-9
    assert_values(game, by_definition(predict, measure, rows, y, background, weights), tolerance)
    assert game.baseline == 0 and game.measured


@pytest.mark.parametrize("target", ["two classes", "three classes"])
def test_the_squared_error_of_a_classifier_is_the_brier_score(target):
    y = TARGETS[target]
    model = LogisticRegression().fit(X, y)

    def brier(y, chances):
        errors = (chances - (y[:, None] == model.classes_)) ** 2
        return errors[:, 1].mean() if target == "two classes" else errors.sum(axis=1).mean()

    assert_values(
        sg.loss_game(model, X, y, X[:5]), by_definition(model.predict_proba, brier, X, y, X[:5])
    )


@pytest.mark.parametrize("measure", [mean_absolute_error, lambda y, p: abs(y - p)])
def test_a_loss_of_ones_own_and_an_ignored_feature(measure):
    def model(rows):
        return rows[:, 0] + rows[:, 1] * rows[:, 2]

    game = sg.loss_game(model, X, SIGNAL, X[:7], measure)
    assert_values(game, by_definition(model, mean_absolute_error, X, SIGNAL, X[:7]))
    assert sg.shapley(game)["x3"] == 0


def test_a_pipeline_on_a_frame_keeps_its_names_and_groups():
    frame = pd.DataFrame(X[:, :3], columns=["a", "b", "c"]).assign(town=np.resize(["p", "q"], 120))
    steps = make_column_transformer((OneHotEncoder(), ["town"]), remainder="passthrough")
    y = SIGNAL + (frame["town"] == "p")
    model = make_pipeline(steps, RandomForestRegressor(3, random_state=0)).fit(frame, y)
    game = sg.loss_game(model, frame, y, frame[:6], groups={"bc": ["b", "c"]})

    def predict(rows):
        return model.predict(pd.DataFrame(rows, columns=frame.columns))

    v = by_definition(predict, mean_squared_error, frame.to_numpy(), y, frame[:6].to_numpy())
    assert game.players == ("a", "bc", "town")
    assert_values(game, lambda S: v([c for i in S for c in [[0], [1, 2], [3]][i]]))


def test_forty_features_of_a_linear_model_need_no_table():
    rng = np.random.default_rng(1)
    rows = rng.normal(size=(200, 40))
    rows = np.linalg.qr(rows - rows.mean(axis=0))[0]
    y = rows @ np.arange(40)
    game = sg.loss_game(LinearRegression().fit(rows, y), rows, y, rows)
    # Uncorrelated features each take off the variance of their own term.
    np.testing.assert_allclose(sg.shapley(game).to_numpy(), np.arange(40) ** 2 / 200, atol=1e-9)


def test_a_conditional_background_gives_each_row_its_own_game():
    model, background = LinearRegression().fit(X, SIGNAL), sg.GaussianConditional(X)
    games = [sg.model_game(model, row, background) for row in X[:3]]
    losses = (
        sum((game.table.to_float() - y) ** 2 for game, y in zip(games, SIGNAL, strict=False)) / 3
    )
    game = sg.loss_game(model, X[:3], SIGNAL[:3], background)
    np.testing.assert_allclose(game.table.to_float(), losses[0] - losses, atol=1e-9)


@pytest.mark.parametrize("model", [RandomForestRegressor(3), KNeighborsRegressor()])
def test_workers_give_the_same_bits(model):
    first, second = (sg.loss_game(m, X, SIGNAL, X[:9]) for m in [model.fit(X, SIGNAL)] * 2)
    with joblib.parallel_config("threading"), job(16, "", n_jobs=2):
        shared = sg.shapley(cloudpickle.loads(cloudpickle.dumps(first)))
    assert shared == sg.shapley(second)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"loss": "hinge"}, "loss must be one of"),
        ({"loss": lambda y, p: np.zeros(3)}, "one for each of the 120 rows"),
        ({"background": None}, "Pass a background"),
        ({"y": SIGNAL[:5]}, "each of the 120 rows"),
        ({"y": TARGETS["two classes"] + 1}, "has the label 2"),
        ({"model": SVC().fit(X, TARGETS["two classes"])}, "no predict_proba"),
        ({"model": lambda rows: rows[:, 0] + 9}, "needs probabilities"),
        ({"model": LogisticRegression()}, "not fitted"),
    ],
)
def test_bad_input_names_the_cause(change, message):
    y = TARGETS["two classes"]
    given = {"model": LogisticRegression().fit(X, y), "X": X, "y": y, "background": X[:3]}
    with pytest.raises(sg.ShapgameError, match=message):
        sg.loss_game(**{**given, "loss": "log_loss", **change})


@pytest.mark.parametrize(
    ("measure", "message"),
    [(r2_score, "must fall"), (get_scorer("r2"), "must fall"), ("log_loss", "needs a classifier")],
)
def test_a_measure_of_the_wrong_kind_is_refused(measure, message):
    with pytest.raises(sg.InputError, match=message):
        sg.loss_game(LinearRegression().fit(X, SIGNAL), X, SIGNAL, X[:3], measure)
