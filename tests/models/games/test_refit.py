import numpy as np
import pandas as pd
import polars as pl
import pytest
from scipy.sparse import csr_array
from sklearn.base import clone
from sklearn.cluster import KMeans
from sklearn.compose import make_column_selector, make_column_transformer
from sklearn.dummy import DummyClassifier, DummyRegressor
from sklearn.ensemble import ExtraTreesRegressor, HistGradientBoostingRegressor
from sklearn.linear_model import (
    LassoCV,
    LinearRegression,
    LogisticRegression,
    PoissonRegressor,
    Ridge,
)
from sklearn.metrics import get_scorer, r2_score
from sklearn.model_selection import GridSearchCV, ShuffleSplit
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler

import shapgame as sg
from shapgame.games.evaluation.jobs import job
from shapgame.models.games.refit import RegressionGame
from tests.models.games.subsets import assert_values


def sample(rows=60, columns=4, seed=0):
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(rows, columns)) @ rng.normal(size=(columns, columns)) + 3
    return X, X @ rng.normal(size=columns) + rng.normal(size=rows)


def refitted(estimator, X, y, X2, y2, scoring="r2", dummy=DummyRegressor):
    def v(S):
        model = clone(estimator) if S else dummy()
        return get_scorer(scoring)(model.fit(X[:, S], y), X2[:, S], y2)

    return v


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("held_out", [False, True])
@pytest.mark.parametrize(
    ("estimator", "scoring"),
    [
        (LinearRegression(), "r2"),
        (LinearRegression(fit_intercept=False), "neg_mean_squared_error"),
        (make_pipeline(StandardScaler(), LinearRegression()), "r2"),
    ],
)
def test_least_squares_equals_refitting_with_collinear_columns(estimator, scoring, held_out, seed):
    X, y = sample(columns=3, seed=seed)
    X = np.column_stack([X, X[:, 0] - 2 * X[:, 1], np.full(60, 0.1)])
    data = X[:40], y[:40], *((X[40:], y[40:]) if held_out else (X[:40], y[:40]))
    game = sg.refit_game(estimator, *data[:2], valid=data[2:], scoring=scoring)
    assert isinstance(game, RegressionGame)
    assert_values(game, refitted(estimator, *data, scoring))
    assert sg.shapley(game).total == game.worth


@pytest.mark.parametrize("held_out", [False, True])
def test_more_columns_than_rows(held_out):
    X, y = sample(8, 5)
    data = X[:4], y[:4], *((X[4:], y[4:]) if held_out else (X[:4], y[:4]))
    game = sg.refit_game(LinearRegression(), *data[:2], valid=data[2:])
    assert_values(game, refitted(LinearRegression(), *data))


def test_orthogonal_features_get_their_squared_correlations_with_one_fit(monkeypatch):
    fits, fit = [], LinearRegression.fit
    monkeypatch.setattr(LinearRegression, "fit", lambda *given: fits.append(1) or fit(*given))
    X, y = sample(100, 16)
    X = np.linalg.qr(X - X.mean(axis=0))[0]
    values = sg.shapley(sg.refit_game(LinearRegression(), X, y, valid=(X, y))).to_numpy()
    np.testing.assert_allclose(values, np.corrcoef(X.T, y)[-1, :-1] ** 2, atol=1e-12)
    assert len(fits) == 1


def test_groups_are_players():
    X, y = sample()
    game = sg.refit_game(LinearRegression(), X, y, (X, y), groups={"ends": [0, "x3"]})
    v, columns = refitted(LinearRegression(), X, y, X, y), [[0, 3], [1], [2]]
    assert game.players == ("ends", "x1", "x2")
    assert_values(game, lambda S: v([column for i in S for column in columns[i]]))


@pytest.mark.parametrize("form", [np.asarray, pd.DataFrame, pl.DataFrame, csr_array])
def test_a_classifier_equals_refitting(form):
    X, y = sample(columns=3)
    y, model = np.where(y > np.median(y), "high", "low"), LogisticRegression(tol=1e-10)
    game = sg.refit_game(model, form(X[:40]), y[:40], (form(X[40:]), y[40:]), "neg_log_loss")
    v = refitted(model, X[:40], y[:40], X[40:], y[40:], "neg_log_loss", DummyClassifier)
    assert_values(game, v, 1e-6)
    assert game.evaluations == 8 and not hasattr(model, "coef_")


def mixed():
    X, y = sample(columns=3)
    frame = pd.DataFrame({"town": np.resize(list("abc"), 60), "age": X[:, 0], "pay": X[:, 1]})
    return frame.assign(unused=X[:, 2]), y + 2 * (frame["town"] == "a")


@pytest.mark.parametrize(
    ("words", "numbers"),
    [
        (["town"], ["age", "pay"]),
        ([0], slice(1, 3)),
        (make_column_selector(dtype_exclude="number"), slice("age", "pay")),
        ([True, False, False, False], [-3, -2]),
    ],
)
def test_a_column_transformer_takes_the_columns_that_are_there(words, numbers):
    X, y = mixed()
    steps = make_column_transformer((OneHotEncoder(), words), (StandardScaler(), numbers))
    game = sg.refit_game(make_pipeline(steps, Ridge()), X, y, (X[X.columns[::-1]], y))
    blocks = [
        pd.get_dummies(X["town"]),
        *(StandardScaler().fit_transform(X[[c]]) for c in X.columns[1:3]),
    ]

    def v(S):
        used = [blocks[i] for i in S if i < 3]
        return Ridge().fit(np.hstack(used), y).score(np.hstack(used), y) if used else 0

    assert game.players == ("town", "age", "pay", "unused")
    assert_values(game, v)


def test_categorical_features_follow_their_columns():
    X, y = sample(columns=2)
    X[:, 1] = np.arange(60) % 4

    def model(places):
        return HistGradientBoostingRegressor(
            max_iter=2, min_samples_leaf=5, categorical_features=places
        )

    game = sg.refit_game(model([1]), X, y, (X, y))
    for name, column, places in (("x0", X[:, :1], None), ("x1", X[:, 1:], [0])):
        assert float(game[name]) == model(places).fit(column, y).score(column, y)


def test_constraints_follow_their_columns():
    X, y = sample(columns=3)
    frame = pd.DataFrame(X, columns=["a", "b", "c"])

    def boosted(signs, sets):
        return HistGradientBoostingRegressor(
            max_iter=2, min_samples_leaf=5, monotonic_cst=signs, interaction_cst=sets
        )

    expected = boosted([-1, 1], [[1]]).fit(X[:, 1:], y).score(X[:, 1:], y)
    for signs in ([0, -1, 1], {"a": 0, "b": -1, "c": 1}):
        game = sg.refit_game(boosted(signs, [[0, 2]]), frame, y, (frame, y))
        assert float(game["b", "c"]) == pytest.approx(expected)


def test_after_another_step_names_are_followed_and_positions_are_refused():
    X, y = sample(columns=3)
    frame = pd.DataFrame(X, columns=["a", "b", "c"])

    def game(choice):
        picker = make_column_transformer(("drop", choice), remainder="passthrough")
        steps = make_pipeline(StandardScaler(), picker, LinearRegression())
        return sg.refit_game(steps.set_output(transform="pandas"), frame, y, (frame, y))

    expected = LinearRegression().fit(X[:, 1:], y).score(X[:, 1:], y)
    assert float(game(["a"])["b", "c"]) == pytest.approx(expected)
    with pytest.raises(sg.ModelError, match="by position"):
        game([0])["b", "c"]


def test_the_dummy_is_scored_as_a_poisson_regression_scores_itself():
    X, y = sample(columns=2)
    y, other = np.abs(y), np.abs(y) + 3
    game = sg.refit_game(PoissonRegressor(), X, y, (X, other))
    blind = PoissonRegressor().fit(0 * X, y)  # it can only predict the mean
    assert float(game.baseline) == pytest.approx(blind.score(0 * X, other))
    assert float(game["x0", "x1"]) == pytest.approx(PoissonRegressor().fit(X, y).score(X, other))


def test_a_score_method_that_the_dummy_does_not_share_needs_scoring():
    class Absolute(Ridge):
        def score(self, X, y):
            return -np.abs(self.predict(X) - y).mean()

    X, y = sample()
    with pytest.raises(sg.ModelError, match="Pass scoring="):
        sg.refit_game(Absolute(), X, y, (X, y))


def test_the_dummy_is_scored_as_a_search_scores_itself():
    X, y = sample(columns=2)
    search = GridSearchCV(Ridge(), {"alpha": [1]}, scoring="neg_mean_squared_error", cv=2)
    assert float(sg.refit_game(search, X, y, (X, y)).baseline) == pytest.approx(-y.var())


def test_a_random_estimator_gives_one_game_in_any_process():
    X, y = sample(columns=3)
    first, second = (
        sg.refit_game(ExtraTreesRegressor(2), X[:40], y[:40], (X[40:], y[40:])) for _ in range(2)
    )
    with job(8, "", n_jobs=2):
        shared = sg.shapley(first)
    assert shared == sg.shapley(second)


def test_a_shuffling_splitter_is_seeded_in_the_clone_alone():
    X, y = sample(columns=2)
    splitter = ShuffleSplit(2)
    game = sg.refit_game(LassoCV(cv=splitter), X, y, (X, y))
    assert_values(game, refitted(LassoCV(cv=ShuffleSplit(2, random_state=0)), X, y, X, y))
    assert splitter.random_state is None


def test_showing_a_game_fits_nothing_and_later_changes_to_the_data_do_not_reach_it():
    X, y = sample(columns=2)
    game, expected = sg.refit_game(Ridge(), X, y, (X, y)), refitted(Ridge(), X, y, X, y)([0])
    X[:], y[:] = 0, 0
    assert "Refit game of 2 players" in str(game) and game.evaluations == 1
    assert float(game["x0"]) == pytest.approx(expected)


def test_a_failed_fit_names_its_coalition():
    class Fussy(Ridge):
        def fit(self, X, y):
            if list(X.columns) == ["age", "unused"]:
                raise ValueError("no good")
            return super().fit(X, y)

    X, y = mixed()
    X = X.drop(columns="town")
    with pytest.raises(sg.ModelError, match=r"coalition \{age, unused\}.*no good"):
        sg.shapley(sg.refit_game(Fussy(), X, y, (X, y)))


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"estimator": Ridge}, "scikit-learn's style"),
        ({"estimator": KMeans()}, "neither a classifier nor a regressor"),
        ({"scoring": "r3"}, "get_scorer_names"),
        ({"scoring": r2_score}, "make_scorer"),
        ({"scoring": lambda *given: np.nan}, "score is nan"),
        ({"groups": {"g": ["x9"]}}, "not a column"),
        ({"valid": None}, r"valid=\(X, y\)"),
    ],
)
def test_bad_input_names_the_cause(change, message):
    X, y = sample()
    with pytest.raises(sg.ShapgameError, match=message):
        sg.refit_game(**{"estimator": Ridge(), "X": X, "y": y, "valid": (X, y), **change})
