"""What each kind of model is explained in, against the library's own calls."""

import catboost
import lightgbm
import numpy as np
import pandas as pd
import pytest
import xgboost
from sklearn import ensemble
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC, OneClassSVM

import shapgame as sg
from tests.models.brute import assert_right, bumpy

X = np.random.default_rng(0).normal(size=(90, 3))
Y = bumpy(X)
TWO, THREE = (Y > 1).astype(int), np.digitize(Y, [0.3, 1.3])
ROWS, BACKGROUND = X[:2], X[2:8]

BOOSTED = {
    "xgboost": lambda: xgboost.XGBClassifier(n_estimators=4),
    "lightgbm": lambda: lightgbm.LGBMClassifier(n_estimators=4, verbose=-1),
    "catboost": lambda: catboost.CatBoostClassifier(4, verbose=0, allow_writing_files=False),
    "gradient": lambda: ensemble.GradientBoostingClassifier(n_estimators=4),
    "histogram": lambda: ensemble.HistGradientBoostingClassifier(max_iter=4),
}
both_ways = pytest.mark.parametrize("method", ["auto", "exact"])


def check(model, predict, unit, **options):
    e = sg.explain(model, ROWS, BACKGROUND, **options)
    assert e.unit == unit
    assert_right(e, predict, ROWS, BACKGROUND, tolerance=1e-5)
    return e


@both_ways
@pytest.mark.parametrize("library", BOOSTED)
def test_a_binary_classifier_has_one_output(library, method):
    model = BOOSTED[library]().fit(X, TWO)

    def chance(rows):
        return model.predict_proba(rows)[:, 1].astype(float)

    def odds(rows):
        return np.log(chance(rows) / (1 - chance(rows)))

    booster = model.get_booster() if library == "xgboost" else getattr(model, "booster_", model)
    for form in {id(model): model, id(booster): booster}.values():
        assert check(form, odds, "log-odds", method=method).output_names == [1]
        check(form, lambda rows: -odds(rows), "log-odds", method=method, target=0)
        check(form, chance, "probability", method=method, output="probability")
        check(form, lambda rows: 1 - chance(rows), "probability", output="probability", target=0)


@both_ways
@pytest.mark.parametrize("library", BOOSTED)
def test_multiclass_margins_come_before_the_softmax(library, method):
    model = BOOSTED[library]().fit(X, THREE)
    e = sg.explain(model, ROWS, BACKGROUND, method=method)
    assert (e.shape, e.output_names, e.unit) == ((2, 3, 3), [0, 1, 2], "logit")
    chances = np.exp(e.predictions) / np.exp(e.predictions).sum(axis=1, keepdims=True)
    np.testing.assert_allclose(chances, model.predict_proba(ROWS), atol=1e-6)
    check(model, model.predict_proba, "probability", output="probability", method=method)


@both_ways
def test_regressors_with_a_link(method):
    for model in (
        ensemble.HistGradientBoostingRegressor(loss="poisson", max_iter=4),
        xgboost.XGBRegressor(objective="count:poisson", n_estimators=4),
        lightgbm.LGBMRegressor(objective="poisson", n_estimators=4, verbose=-1),
    ):
        model.fit(X, np.exp(Y))
        check(
            model, lambda r, m=model: np.log(m.predict(r)), "log of the prediction", method=method
        )


@both_ways
def test_lightgbm_as_a_forest_is_a_mean(method):
    options = {"boosting_type": "rf", "subsample": 0.8, "subsample_freq": 1, "verbose": -1}
    model = lightgbm.LGBMRegressor(n_estimators=4, **options).fit(X, Y)
    check(model, model.predict, "prediction", method=method)


@both_ways
def test_anomaly_scores(method):
    forest = ensemble.IsolationForest(n_estimators=3, random_state=0).fit(X)

    def depth(tree, rows):
        size = tree.tree_.n_node_samples[tree.apply(rows)]
        rest = 2 * (np.log(np.maximum(size - 1, 1)) + np.euler_gamma) - 2 * (size - 1) / size
        steps = tree.decision_path(rows).toarray().sum(axis=1) - 1
        return steps + np.where(size > 2, rest, size - 1)

    def mean_depth(rows):
        return np.mean([depth(tree, rows) for tree in forest.estimators_], axis=0)

    check(forest, mean_depth, "mean path length", method=method)
    svm = OneClassSVM().fit(X)
    check(svm, svm.decision_function, "decision function", method=method)


def test_the_general_order_of_outputs():
    svm = SVC().fit(X, THREE)
    check(svm, svm.decision_function, "decision function")
    pairs = SVC(decision_function_shape="ovo").fit(X, THREE)  # three columns, but not the classes
    check(pairs, lambda rows: pairs.predict(rows)[:, None] == [0, 1, 2], "class indicator")
    near = KNeighborsClassifier().fit(X, TWO)
    for form in (near, near.predict_proba):
        check(form, lambda rows: near.predict_proba(rows)[:, 1], "probability")
    check(near.predict, near.predict, "class indicator")


def test_the_last_step_decides():
    pipeline = make_pipeline(StandardScaler(), "passthrough", BOOSTED["xgboost"]())
    search = GridSearchCV(pipeline, {}, cv=2).fit(X, TWO)
    check(search, lambda r: search.best_estimator_.predict(r, output_margin=True), "log-odds")


@both_ways
def test_targets_are_classes(method):
    for labels, target, column in [([1, 2, 3], 1, 0), (list("abc"), "c", 2), (list("abc"), 1, 1)]:
        model = LogisticRegression().fit(X, np.array(labels)[THREE])
        e = sg.explain(model, ROWS, BACKGROUND, target=target, method=method)
        assert e.output_names == [labels[column]]
        assert_right(e, lambda r, m=model, k=column: m.decision_function(r)[:, k], ROWS, BACKGROUND)
    with pytest.raises(sg.InputError, match="target must be one of a, b, c, not 'z'"):
        sg.explain(model, ROWS, BACKGROUND, target="z", method=method)


def test_what_is_no_model():
    with pytest.raises(sg.ModelError, match="not fitted"):
        sg.explain(SVC(), ROWS, BACKGROUND)
    with pytest.raises(sg.InputTypeError, match="not str"):
        sg.explain("model.pkl", ROWS, BACKGROUND)


def test_a_torch_module_runs_for_inference_and_keeps_its_mode():
    torch = pytest.importorskip("torch")
    torch.manual_seed(0)
    nn = torch.nn
    module = nn.Sequential(nn.Linear(3, 19), nn.Dropout(), nn.Tanh(), nn.Linear(19, 2))
    module[0].weight.data[:, 1] = 0
    e = sg.explain(module, torch.tensor(ROWS), BACKGROUND)
    assert module[1].training and not e.values[:, 1].any()
    module.eval()

    def predict(rows):
        return module(torch.tensor(rows).float()).detach().numpy()

    assert_right(e, predict, ROWS, BACKGROUND, tolerance=1e-6)


@both_ways
def test_two_labels_are_not_two_classes(method):
    labels = np.column_stack([TWO, X[:, 0] > 0])
    options = {"loss_function": "MultiLogloss", "verbose": 0, "allow_writing_files": False}
    for model in (BOOSTED["xgboost"](), catboost.CatBoostClassifier(4, **options)):
        model.fit(X, labels)
        check(model, model.predict_proba, "probability", output="probability", method=method)
        e = sg.explain(model, ROWS, BACKGROUND, method=method)
        chances = 1 / (1 + np.exp(-e.predictions))
        np.testing.assert_allclose(chances, model.predict_proba(ROWS), atol=1e-6)


@pytest.mark.parametrize("library", ["xgboost", "lightgbm"])
def test_a_category_is_never_taken_for_its_code(library):
    frame = pd.DataFrame({"size": pd.Categorical(THREE + 1), "x": X[:, 0]})
    model = BOOSTED[library]().set_params(
        **{"enable_categorical": True} if library == "xgboost" else {}
    )
    model.fit(frame, TWO)
    with pytest.raises(sg.InputError, match=r"X\.iloc\[\[0\]\]"):
        sg.explain(model, frame.iloc[0])
    chance = model.predict_proba(frame[:1])[0, 1]
    codes = np.column_stack([THREE, X[:, 0]])
    for x, background in [(frame.iloc[0], frame), (codes[0], codes)]:
        e = sg.explain(model, x, background, output="probability")
        assert e.predictions[0] == pytest.approx(chance, abs=1e-6)
