"""Every scikit-learn estimator adds up to its own output, or is refused with a reason."""

import inspect
import warnings

import numpy as np
import pytest
from scipy.special import expit, softmax
from sklearn.base import is_classifier, is_clusterer, is_outlier_detector
from sklearn.ensemble._iforest import _average_path_length
from sklearn.frozen import FrozenEstimator
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.utils import all_estimators

import shapgame as sg

X = np.random.default_rng(0).integers(1, 6, size=(45, 3)).astype(float)
Y = X[:, 0] * X[:, 1] + X[:, 2]
# Codes whose mean is none of them, and whose order is not that of the values.
THREE, TWO = np.array([10, 500, 20])[np.argsort(np.argsort(Y)) // 15], np.where(Y > 10, 7, 3)
SMALL = {"n_estimators": 3, "max_iter": 9, "cv": 2, "n_clusters": 3, "n_components": 2, "Cs": 2}
ESTIMATORS = {name: kind for name, kind in all_estimators() if hasattr(kind, "predict")}
ESTIMATORS["FrozenEstimator"] = FrozenEstimator  # it has whatever methods its estimator has


def build(name, kind):
    inner = LogisticRegression() if "Classifier" in name else Ridge()
    needed = {
        "estimator": inner,
        "base_estimator": inner,
        "estimators": [("one", inner), ("two", inner)],
        "steps": [("last", inner)],
        "param_grid": {"alpha": [1]},
        "param_distributions": {"alpha": [1]},
    }
    parameters = inspect.signature(kind).parameters
    options = {n: needed[n] for n, p in parameters.items() if n in needed and p.default is p.empty}
    if name in ("SelfTrainingClassifier", "ClassifierChain", "RegressorChain"):
        options = {"estimator" if "estimator" in parameters else "base_estimator": inner}
    if name == "FrozenEstimator":
        options = {"estimator": inner.fit(X, Y)}
    if name == "OrthogonalMatchingPursuitCV":
        return kind(cv=2)
    if name == "LocalOutlierFactor":
        options = {"novelty": True}
    return kind(**options, **{n: value for n, value in SMALL.items() if n in parameters})


def fits(name, kind):
    """Yield the estimator fitted to each kind of target that it takes."""
    classes = [THREE, TWO, np.column_stack([TWO > 3, X[:, 2] > 2]).astype(int)]
    targets = classes if is_classifier(build(name, kind)) else [Y, np.column_stack([Y, X[:, 0]])]
    rows = X[:, :1] if name == "IsotonicRegression" else X
    for y in targets:
        try:
            model = build(name, kind).fit(rows, y)
            model.predict(rows)
        except (ValueError, TypeError, IndexError, NotImplementedError):  # not for such a target
            continue
        yield model, rows


def own_output(model, rows, e):
    """Return the totals in the model's own terms, and the public call that they must equal."""
    total = e.predictions.reshape(len(rows), -1)
    if e.unit == "mean path length":
        return -(2 ** -(total / _average_path_length([model.max_samples_]))), model.score_samples(
            rows
        )
    if e.unit == "class indicator":
        labels = model.predict(rows)
        return total, labels if labels.ndim == 2 else labels[:, None] == e.output_names
    if e.unit == "prediction":
        assert not (is_classifier(model) or is_clusterer(model) or is_outlier_detector(model))
        return total, model.predict(rows)
    if e.unit == "decision function":
        return total, model.decision_function(rows)
    chances = model.predict_proba(rows)
    if isinstance(chances, list):
        chances = np.column_stack([part[:, 1] for part in chances])
    elif total.shape[1] == 1:
        chances = chances[:, list(getattr(model, "classes_", [0])).index(e.output_names[0])]
    links = {"probability": np.asarray, "log-odds": expit, "logit": lambda t: softmax(t, axis=1)}
    return links[e.unit](total), chances


@pytest.mark.parametrize("name", ESTIMATORS)
def test_it_adds_up_to_its_own_output(name):
    explained = 0
    with warnings.catch_warnings(record=True, action="always") as told:
        for model, rows in fits(name, ESTIMATORS[name]):
            for output in ("raw", "probability", "prediction"):
                if output == "probability" and not hasattr(model, "predict_proba"):
                    with pytest.raises(sg.InputError, match="gives no probabilities"):
                        sg.explain(model, rows[:2], rows[2:5], output=output)
                    continue
                e = sg.explain(model, rows[:2], rows[2:5], output=output)
                ours, own = own_output(model, rows[:2], e)
                np.testing.assert_allclose(ours, np.reshape(own, (2, -1)), rtol=1e-6, atol=1e-7)
                assert e.method in ("tree", "linear") or e.reason
                explained += 1
    assert explained
    assert not [str(w.message) for w in told if "could not be used" in str(w.message)]


def test_the_others_are_refused_with_the_reason():
    refused = 0
    for name, kind in all_estimators():
        if name in ESTIMATORS:
            continue
        try:
            with warnings.catch_warnings(action="ignore"):
                model = build(name, kind).fit(X[:12], TWO[:12])
        except Exception:  # it needs texts, images, a kernel matrix or further arguments
            continue
        with pytest.raises(sg.InputTypeError, match=f"estimator that predicts.*not {name}"):
            sg.explain(model, X[0], X[1])
        refused += 1
    assert refused > 50
