"""scikit-learn's record, with its linear models and its ensembles of other models."""

from typing import Any

import numpy as np

from shapgame.errors import UnsupportedModelError
from shapgame.exact.vector import Array
from shapgame.models.class_names import is_a
from shapgame.models.libraries.base import (
    CACHED_ROWS,
    LARGE_ROWS,
    Library,
    Member,
    expect_library_code,
)
from shapgame.models.libraries.outputs import usual_classes
from shapgame.models.libraries.sklearn import outputs, pipelines, trees
from shapgame.models.libraries.sklearn.networks import read_network

_LINEAR = "LinearModel", "LinearClassifierMixin", "BaseSGDRegressor"


def _batch_rows(model: Any) -> int:
    return LARGE_ROWS if type(model).__module__.startswith("sklearn.ensemble") else CACHED_ROWS


def _read_linear(model: Any) -> tuple[Array, Array] | None:
    if is_a(model, "sklearn", "SVR", "NuSVR", "SVC", "NuSVC"):
        linear = model.kernel == "linear" and len(usual_classes(model)) <= 2
    else:
        linear = is_a(model, "sklearn", *_LINEAR)
    if not linear:
        return None
    expect_library_code(model, outputs.PACKAGES, outputs.METHODS)
    slopes = model.coef_.toarray() if hasattr(model.coef_, "toarray") else model.coef_
    factor = outputs.decision_factor(model)
    return factor * np.atleast_2d(slopes).T, factor * model.intercept_


def _bagged(model: Any, member: Any, columns: Array) -> Member:
    if not is_a(model, "sklearn", "BaggingClassifier"):
        return Member(member.predict, columns)
    if hasattr(member, "decision_function"):
        return Member(member.decision_function, columns)
    if not hasattr(member, "predict_proba") or len(member.classes_) < len(model.classes_):
        raise UnsupportedModelError(
            "Some members of this BaggingClassifier give no probability for every class."
        )
    return Member(member.predict_proba, columns)


def _members(model: Any) -> list[Member]:
    if is_a(model, "sklearn", "BaseBagging") and not is_a(model, "sklearn", "IsolationForest"):
        expect_library_code(model, outputs.PACKAGES)
        pairs = zip(model.estimators_, model.estimators_features_, strict=True)
        return [_bagged(model, member, columns) for member, columns in pairs]
    if is_a(model, "sklearn", "MultiOutputRegressor"):
        method = "predict"
    elif is_a(model, "sklearn", "OneVsRestClassifier") and hasattr(model, "decision_function"):
        method = "decision_function"
    else:
        if is_a(model, "sklearn", "Pipeline", "BaseSearchCV"):  # say why it was not unwrapped
            expect_library_code(model, outputs.PACKAGES)
        return []
    expect_library_code(model, outputs.PACKAGES)
    columns = np.arange(model.n_features_in_)
    return [
        Member(getattr(member, method), columns, np.array([i]))
        for i, member in enumerate(model.estimators_)
    ]


SKLEARN = Library(
    "scikit-learn",
    matches=lambda model: is_a(model, "sklearn"),
    is_fitted=outputs.is_fitted,
    classes=outputs.rival_classes,
    raw_output=outputs.raw_output,
    prediction_output=outputs.prediction_output,
    link=outputs.link,
    decision_names=outputs.pair_names,
    read_trees=trees.read_trees,
    read_network=read_network,
    read_linear=_read_linear,
    members=_members,
    unwrap=pipelines.unwrap,
    trace_columns=pipelines.trace,
    batch_rows=_batch_rows,
    round_thresholds=trees.round_thresholds,
)
