"""The referee reads other tools' results as they come, and names what is wrong with them."""

import catboost
import lightgbm
import numpy as np
import pytest
import shap
import xgboost
from scipy import sparse
from sklearn.datasets import load_diabetes
from sklearn.ensemble import RandomForestRegressor

import shapgame as sg
from shapgame.exact.subsets import membership
from tests.models.brute import shapley_of

X, Y = load_diabetes(return_X_y=True)
LABELS = {1: Y, 2: (Y > 140).astype(int), 3: np.digitize(Y, [100, 200])}


@pytest.mark.parametrize(("trees", "depth", "constant"), [(5, 5, True), (3, 3, False)])
def test_shapiq_leaves_out_the_features_that_no_tree_uses(trees, depth, constant):
    import shapiq

    rows = X.copy()
    if constant:
        rows[:, 1] = 0
    model = RandomForestRegressor(trees, max_depth=depth, random_state=0).fit(rows, Y)
    explainer = shapiq.TreeExplainer(model, index="SV", max_order=1)
    results = [explainer.explain(row) for row in rows[:2]]
    # Some versions of shapiq are wrong on some trees, so the verdict is that of their numbers.
    numbers = [result.get_n_order_values(1) for result in results]
    reports = [sg.check_explanation(form, model, rows[:2]) for form in (results, numbers)]
    assert reports[0].message == reports[1].message
    assert sg.check_local_accuracy(results, model, rows[:2]).ok

    table = sg.model_game(model, rows[0]).evaluate(membership(np.arange(1024), 10))
    true = {(i,): value for i, value in enumerate(shapley_of(table)) if abs(value) > 1e-9}
    places = {players: place for place, players in enumerate(true)}
    options = {"index": "SV", "min_order": 1, "max_order": 1, "baseline_value": table[0]}
    right = shapiq.InteractionValues(
        np.array([*true.values()]), n_players=10, interaction_lookup=places, **options
    )
    assert len(true) < 10 and sg.check_explanation(right, model, rows[0]).verdict == "right"
    assert sg.check_explanation(results[0], model, rows[1]).verdict == "wrong"
    pairs = shapiq.TreeExplainer(model, index="k-SII", max_order=2).explain(rows[0])
    with pytest.raises(sg.InputError, match="index='SV'"):
        sg.check_explanation(pairs, model, rows[0])


def contributions(library, outputs):
    kind, y = "Regressor" if outputs == 1 else "Classifier", LABELS[outputs]
    if library == "xgboost":
        model = getattr(xgboost, f"XGB{kind}")(n_estimators=3).fit(X, y)
        return model, model.get_booster().predict(xgboost.DMatrix(X[:4]), pred_contribs=True)
    if library == "catboost":
        model = getattr(catboost, f"CatBoost{kind}")(
            3, depth=3, verbose=0, allow_writing_files=False
        )
        return model.fit(X, y), model.get_feature_importance(catboost.Pool(X[:4]), "ShapValues")
    model = getattr(lightgbm, f"LGBM{kind}")(n_estimators=3, verbose=-1).fit(X, y)
    rows = X[:4] if library == "lightgbm" else sparse.csr_matrix(X[:4])
    return model, model.predict(rows, pred_contrib=True)


@pytest.mark.parametrize("outputs", [1, 2, 3])
@pytest.mark.parametrize("library", ["xgboost", "catboost", "lightgbm", "sparse lightgbm"])
def test_the_boosters_own_contributions(library, outputs):
    model, own = contributions(library, outputs)
    assert sg.check_explanation(own, model, X[:4]).verdict == "right"
    assert sg.check_local_accuracy(own, model, X[:4]).ok
    assert "path-dependent" in sg.check_explanation(own, model, X[:4], X[4:9]).message
    if isinstance(own, np.ndarray):
        own[..., -1] += 1
        assert "base value is wrong" in sg.check_explanation(own, model, X[:4]).message


@pytest.mark.parametrize("size", [20, 130])
def test_log_odds_that_shap_rescales_are_named(size):
    model = xgboost.XGBClassifier(n_estimators=30).fit(X, LABELS[2])
    explainer = shap.TreeExplainer(model, X[:size], model_output="probability")
    values = explainer.shap_values(X[200:203])
    report = sg.check_explanation(values, model, X[200:203], X[:size], output="probability")
    assert report.verdict == "wrong"
    assert "log-odds, rescaled for each background row" in report.message


def test_rows_in_another_order_are_named():
    model = RandomForestRegressor(3, max_depth=5, random_state=0).fit(X, Y)
    report = sg.check_explanation(sg.explain(model, X[:10]).values[::-1], model, X[:10])
    assert report.verdict == "wrong" and "rows in another order: 9, 8," in report.message


def test_attributions_of_a_loss_are_refused_with_the_way_to_judge_them():
    model = xgboost.XGBClassifier(n_estimators=3).fit(X, LABELS[2])
    with pytest.raises(sg.InputError, match=r"lambda rows: -np\.log\(model\.predict_proba"):
        sg.check_explanation(np.zeros((1, 10)), model, X[:1], X[1:3], output="log_loss")

    def loss(rows):
        return -np.log(model.predict_proba(rows)[:, 1])

    assert sg.check_explanation(sg.explain(loss, X[:1], X[1:3]), loss, X[:1], X[1:3]).ok
