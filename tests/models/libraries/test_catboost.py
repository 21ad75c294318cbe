"""CatBoost's models in the forms that people keep them, and its splits on categories."""

import catboost
import numpy as np
import pandas as pd
import pytest

import shapgame as sg
from tests.models.brute import assert_right, bumpy, people

QUIET = {"verbose": 0, "allow_writing_files": False}
X = np.random.default_rng(0).normal(size=(90, 3))


def fitted():
    return catboost.CatBoostRegressor(3, depth=3, **QUIET).fit(X, bumpy(X))


@pytest.mark.parametrize("form", ["onnx", "coreml"])
def test_a_model_from_another_format(form, tmp_path):
    fitted().save_model(str(tmp_path / "model"), format=form)
    model = catboost.CatBoostRegressor().load_model(str(tmp_path / "model"), format=form)
    e = sg.explain(model, X[:2], X[2:8])
    assert_right(e, model.predict, X[:2], X[2:8])
    assert "lost its leaf weights" in e.reason
    with pytest.raises(sg.UnsupportedModelError, match="Pass a background"):
        sg.explain(model, X[:2])


def test_a_model_without_its_parameters(tmp_path):
    stripped = fitted()
    del stripped.get_metadata()["params"]
    stripped.save_model(str(tmp_path / "model"))
    loaded = catboost.CatBoost().load_model(str(tmp_path / "model"))
    for model in (catboost.sum_models([fitted(), fitted()]), stripped, loaded):
        e = sg.explain(model, X[:2], X[2:8])
        assert (e.method, e.unit) == ("tree", "prediction")
        assert_right(e, model.predict, X[:2], X[2:8])


@pytest.mark.parametrize("policy", ["SymmetricTree", "Depthwise", "Lossguide"])
@pytest.mark.parametrize("one_hot", [2, 9])
@pytest.mark.parametrize("classes", [0, 3])
def test_splits_on_one_category_at_a_time(policy, one_hot, classes):
    frame, y = people()
    frame.loc[3, "pay"] = np.nan
    kind = catboost.CatBoostClassifier if classes else catboost.CatBoostRegressor
    options = {"grow_policy": policy, "one_hot_max_size": one_hot, "max_ctr_complexity": 1}
    model = kind(8, depth=3, cat_features=["town", "grade"], **options, **QUIET)
    model.fit(frame, np.digitize(y, [1, 3]) if classes else y)
    rows, background = frame[2:5].assign(town=["Rye", "Ely", "unseen"]), frame[5:11]

    def margin(rows):
        return model.predict(rows, prediction_type="RawFormulaVal")

    e = sg.explain(model, rows, background, method="tree")
    assert_right(e, margin, rows, background)
    assert np.abs(e[:, "grade"].values).max() > 0
    np.testing.assert_allclose(sg.explain(model, rows).predictions, margin(rows))


def test_categories_alone_have_catboosts_own_path_dependent_values():
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(
        {"size": rng.integers(0, 3, 90), "colour": rng.choice(["red", "blue"], 90)}
    )
    model = catboost.CatBoostRegressor(9, depth=2, cat_features=[0, 1], **QUIET)
    model.fit(frame, frame["size"] * (frame.colour == "red"))
    own = model.get_feature_importance(catboost.Pool(frame, cat_features=[0, 1]), "ShapValues")
    for rows in (frame, frame.to_numpy()):
        e = sg.explain(model, rows)
        np.testing.assert_allclose(e.predictions, model.predict(frame), atol=1e-12)
        np.testing.assert_allclose(e.values, own[:, :2], atol=1e-9)


def test_splits_that_combine_categories_are_refused_with_the_reason():
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(rng.integers(0, 5, (400, 2)), columns=["a", "b"])
    model = catboost.CatBoostRegressor(200, depth=3, cat_features=["a", "b"], **QUIET)
    model.fit(frame, (frame.a + frame.b) % 2)
    with pytest.raises(sg.UnsupportedModelError, match="max_ctr_complexity=1"):
        sg.explain(model, frame[:1])
    e = sg.explain(model, frame[:1], frame[1:5])
    assert_right(e, model.predict, frame[:1], frame[1:5])
    assert "combine a categorical column" in e.reason
