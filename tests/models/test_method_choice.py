"""Models that deserve an exact method get it, and the others say why they do not."""

import joblib
import lightgbm
import numpy as np
import pandas as pd
import pytest
import xgboost
from sklearn import ensemble
from sklearn.compose import make_column_transformer
from sklearn.decomposition import PCA
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.multiclass import OneVsRestClassifier
from sklearn.multioutput import MultiOutputRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, PolynomialFeatures
from sklearn.svm import SVR
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

import shapgame as sg
from tests.models.brute import assert_right, bumpy

WIDE = np.random.default_rng(0).normal(size=(120, 30))
X = WIDE[:, :4]
Y = bumpy(X)
THREE, BOTH = np.digitize(Y, [0.5, 1.4]), np.column_stack([Y, X[:, 0]])
DRAWN = {"n_estimators": 3, "max_features": 3, "bootstrap_features": True, "random_state": 0}


def test_a_bound_method_counts_as_its_model():
    options = {"n_estimators": 20, "max_depth": 5, "random_state": 0}
    regressor = ensemble.RandomForestRegressor(**options).fit(WIDE, Y)
    classifier = ensemble.RandomForestClassifier(**options).fit(WIDE, THREE)
    booster = xgboost.train({}, xgboost.DMatrix(WIDE, Y), 3)
    for method in (regressor.predict, classifier.predict_proba, booster.predict):
        for background in (None, WIDE[3:53]):
            e = sg.explain(method, WIDE[:3], background)
            assert (e.method, e.reason) == ("tree", None)
            assert np.array_equal(
                e.values, sg.explain(method.__self__, WIDE[:3], background).values
            )
    linear = make_pipeline(LogisticRegression()).fit(WIDE, THREE)
    assert sg.explain(linear.decision_function, WIDE[0], WIDE).method == "linear"


@pytest.mark.parametrize(
    ("model", "y", "call", "method"),
    [
        (ensemble.BaggingRegressor(**DRAWN), Y, "predict", "tree"),
        (ensemble.BaggingRegressor(**DRAWN), BOTH, "predict", "tree"),
        (ensemble.BaggingRegressor(ensemble.ExtraTreesRegressor(2), **DRAWN), Y, "predict", "tree"),
        (
            ensemble.BaggingClassifier(DecisionTreeClassifier(), **DRAWN),
            THREE,
            "predict_proba",
            "tree",
        ),
        (ensemble.BaggingRegressor(Ridge(), **DRAWN), Y, "predict", "linear"),
        (
            MultiOutputRegressor(ensemble.GradientBoostingRegressor(n_estimators=3)),
            BOTH,
            "predict",
            "tree",
        ),
        (MultiOutputRegressor(xgboost.XGBRegressor(n_estimators=3)), BOTH, "predict", "tree"),
        (
            MultiOutputRegressor(lightgbm.LGBMRegressor(n_estimators=3, verbose=-1)),
            BOTH,
            "predict",
            "tree",
        ),
        (OneVsRestClassifier(LogisticRegression()), THREE, "decision_function", "linear"),
        (
            OneVsRestClassifier(ensemble.GradientBoostingClassifier(n_estimators=3)),
            THREE,
            "decision_function",
            "tree",
        ),
    ],
)
def test_an_ensemble_of_readable_models(model, y, call, method):
    e = sg.explain(model.fit(X, y), X[:2], X[2:8])
    assert e.method == method
    assert_right(e, getattr(model, call), X[:2], X[2:8], tolerance=1e-6)


@pytest.mark.parametrize("last", [lightgbm.LGBMRegressor(n_estimators=9, verbose=-1), Ridge()])
@pytest.mark.parametrize(
    "step",
    [
        (FunctionTransformer(lambda column: np.sin(column) + 1), ["a"]),
        (PolynomialFeatures(3), ["a"]),
        (TfidfVectorizer(), "note"),
    ],
)
def test_any_transformer_of_one_column(step, last):
    notes = np.array(["dull film", "good film, good cast", "no plot"])[THREE]
    frame = pd.DataFrame({"a": X[:, 0], "b": X[:, 1], "note": notes})
    columns = make_column_transformer(step, ("passthrough", ["b"]), sparse_threshold=1)
    model = make_pipeline(columns, last).fit(frame, Y)
    e = sg.explain(model, frame[:2], frame[2:8])
    assert e.method == ("linear" if isinstance(last, Ridge) else "tree")
    assert_right(e, model.predict, frame[:2], frame[2:8])


@pytest.mark.parametrize(
    ("model", "said"),
    [
        (SVR(), "This SVR has no trees or coefficients"),
        (make_pipeline(PCA(2), Ridge()), "PCA may mix columns"),
        (lightgbm.LGBMRegressor(n_estimators=2, linear_tree=True, verbose=-1), "in its leaves"),
    ],
)
def test_an_estimate_names_its_estimator_and_the_reason(model, said):
    e = sg.explain(model.fit(WIDE, Y), WIDE[0], WIDE[1:3], budget=200)
    assert e.method == "gaussian_process" and "method gaussian_process" in e.describe()
    assert said in e.reason and said in " ".join(str(e).split())
    assert sg.explain(model, WIDE[0], WIDE[1], method="sampling").reason is None


def test_an_estimator_that_never_ran_is_not_named():
    assert sg.explain(bumpy, X[0], X[1], method="kernel").method == "exact"


def test_an_explainer_reads_its_model_once(monkeypatch):
    model = xgboost.XGBClassifier(n_estimators=3).fit(X, THREE)
    options = {"target": 2, "groups": {"pair": [0, 1]}, "background_size": 20, "seed": 3}
    expected = [sg.explain(model, rows, X, **options).to_json() for rows in (X[0], X[:0], X[1:9])]
    reads, save = [], xgboost.Booster.save_raw
    monkeypatch.setattr(xgboost.Booster, "save_raw", lambda *a: reads.append(1) or save(*a))
    explainer = sg.explainer(model, X, **options)
    assert [explainer(rows).to_json() for rows in (X[0], X[:0], X[1:9])] == expected
    assert len(reads) == 1
    with pytest.raises(sg.InputError, match="method"):
        sg.explainer(model, method="quick")


def test_an_explainer_never_explains_a_model_that_has_gone():
    model = ensemble.RandomForestRegressor(2, random_state=0).fit(X, Y)
    explainer = sg.explainer(model, X[2:8])
    explainer(X[:2])
    model.fit(X, -Y)
    assert_right(e := explainer(X[:2]), model.predict, X[:2], X[2:8])
    assert e.method == "tree"
    model.estimators_[0].tree_.value[:] += 1  # a change in place
    with pytest.warns(UserWarning, match="could not be used"):
        assert_right(explainer(X[:2]), model.predict, X[:2], X[2:8])


def test_an_explainer_follows_a_new_fit_that_predicts_the_row_as_before():
    corners = np.array([[0, 0], [0, 1], [1, 0], [1, 1]])
    model = DecisionTreeRegressor(random_state=0).fit(corners, [0, 0, 0, 8])
    explainer = sg.explainer(model)
    np.testing.assert_allclose(explainer([1, 1]).values, [[3, 3]])
    model.fit(corners, [0, 6, 0, 8])
    np.testing.assert_allclose(explainer([1, 1]).values, [[0.75, 3.75]])


def test_an_explainer_follows_new_classes_and_a_new_unit():
    grades = np.digitize(Y, np.quantile(Y, [0.3, 0.7]))
    model = make_pipeline(PCA(2), LogisticRegression()).fit(X, np.array(list("abc"))[grades])
    explainer = sg.explainer(model, X[2:8], target="b")
    explainer(X[:2])
    model.fit(X, np.array(list("bcd"))[grades])
    np.testing.assert_allclose(explainer(X[:2]).predictions, model.decision_function(X[:2])[:, 0])

    booster = xgboost.XGBRegressor(n_estimators=2).fit(X, grades)
    explainer = sg.explainer(booster, X[2:8])
    assert explainer(X[:2]).unit == "prediction"
    booster.set_params(objective="count:poisson").fit(X, grades)
    assert explainer(X[:2]).unit == "log of the prediction"


def test_joblibs_multiprocessing_backend():
    rows = WIDE[:, :12]
    alone = sg.explain(bumpy, rows[:3], rows[20:])
    with joblib.parallel_config("multiprocessing", n_jobs=2):
        shared = sg.explain(lambda rows: bumpy(rows), rows[:3], rows[20:])
    assert np.array_equal(alone.values, shared.values)
