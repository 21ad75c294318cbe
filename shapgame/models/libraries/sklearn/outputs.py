"""What each of scikit-learn's estimators is explained in."""

from functools import partial
from itertools import combinations
from typing import Any

import numpy as np

from shapgame.models.class_names import is_a
from shapgame.models.libraries.base import OUTPUT_METHODS, own_method
from shapgame.models.libraries.links import Link, margin_unit
from shapgame.models.libraries.outputs import (
    INDICATOR,
    ModelOutput,
    indicators,
    scaled,
    usual_classes,
    usual_prediction_output,
    usual_probability_output,
    usual_raw_output,
)

# imbalanced-learn's Pipeline has its own methods only to leave out the samplers, as we do.
PACKAGES = "sklearn", "imblearn"
METHODS = *OUTPUT_METHODS, "_decision_function", "_raw_predict"
_BOOSTED_CLASSIFIERS = "GradientBoostingClassifier", "HistGradientBoostingClassifier"
_BOOSTED_REGRESSORS = "GradientBoostingRegressor", "HistGradientBoostingRegressor"
_LOGISTIC = "LogisticRegression", "LinearDiscriminantAnalysis"


def is_fitted(model: Any) -> bool:
    """Whether an estimator is ready to predict."""
    from sklearn.exceptions import NotFittedError
    from sklearn.utils.validation import check_is_fitted

    # A user's own estimator may have nothing to fit, so it is left to speak for itself.
    if type(model).__module__.startswith("sklearn.") and hasattr(model, "fit"):
        try:
            check_is_fitted(model)
        except NotFittedError:
            return False
    return True


def rival_classes(model: Any) -> tuple[Any, ...]:
    """Return a classifier's classes, unless a row can have several of them."""
    network_of_labels = getattr(model, "out_activation_", "") == "logistic" and model.n_outputs_ > 1
    if network_of_labels or getattr(model, "multilabel_", False):  # labels, not rival classes
        return ()
    return usual_classes(model)


def average_path_length(size: Any) -> Any:
    """Return c(size), the mean depth at which an isolation tree of `size` rows isolates one."""
    size = np.asarray(size, dtype=np.float64)
    large = np.maximum(size, 2)
    general = 2 * (np.log(large - 1) + np.euler_gamma) - 2 * (large - 1) / large
    return np.where(size > 2, general, np.maximum(size - 1, 0))


def _mean_path_length(forest: Any, rows: Any) -> Any:
    return -np.log2(-forest.score_samples(rows)) * average_path_length(forest.max_samples_)


def _log_prediction(model: Any, rows: Any) -> Any:
    return np.log(model.predict(rows))


def _scorer(model: Any) -> Any:
    """Return the estimator whose `decision_function` a wrapper hands on."""
    if is_a(model, "sklearn", "Pipeline"):
        return _scorer(model.steps[-1][1])
    if is_a(model, "sklearn", "BaggingClassifier"):
        return _scorer(model.estimators_[0])
    if is_a(model, "sklearn", "StackingClassifier"):
        return _scorer(model.final_estimator_)
    if is_a(model, "sklearn", "RFE", "SelfTrainingClassifier"):
        return _scorer(model.estimator_)
    if is_a(model, "sklearn", "FrozenEstimator"):
        return _scorer(model.estimator)
    return _scorer(model.best_estimator_) if hasattr(model, "best_estimator_") else model


def pair_names(model: Any) -> tuple[str, ...]:
    """Name the columns of a one-vs-one decision function. A positive one favours the first."""
    classes = usual_classes(model)
    if len(classes) < 3 or getattr(_scorer(model), "decision_function_shape", "") != "ovo":
        return ()
    return tuple(f"{first} vs {second}" for first, second in combinations(classes, 2))


def _groups(model: Any) -> tuple[int, ...]:
    """Return the numbers that a clusterer, a mixture or an outlier detector predicts."""
    if is_a(model, "sklearn", "Pipeline"):
        return _groups(model.steps[-1][1])
    if is_a(model, "sklearn", "OutlierMixin"):
        return -1, 1
    if is_a(model, "sklearn", "BaseMixture"):
        return tuple(range(model.n_components))
    if is_a(model, "sklearn", "Birch"):
        return tuple(np.unique(model.subcluster_labels_).tolist())
    if is_a(model, "sklearn", "ClusterMixin"):
        centres = getattr(model, "cluster_centers_", None)
        found = np.unique(model.labels_).tolist() if centres is None else range(centres.shape[0])
        return tuple(found)
    return ()


def prediction_output(model: Any) -> ModelOutput | None:
    """Return `predict`, with an output for each class or cluster."""
    if hasattr(model, "predict") and (groups := _groups(model)):
        return ModelOutput(partial(indicators, model.predict, groups), INDICATOR, groups)
    return usual_prediction_output(model)


def link(model: Any) -> Link | None:
    """Return the link of a boosted or a logistic model."""
    if is_a(model, "sklearn", *_BOOSTED_CLASSIFIERS, *_LOGISTIC):
        if getattr(model, "loss", "") == "exponential":
            return "half logit"
        return "softmax" if len(model.classes_) > 2 else "logit"
    if is_a(model, "sklearn", *_BOOSTED_REGRESSORS) and not own_method(model, PACKAGES):
        return "log" if model.loss in ("poisson", "gamma") else "identity"
    return None


def decision_factor(model: Any) -> int:
    """Return what turns a decision function d into the raw output.

    In version 1.6, a multinomial fit to two classes took the softmax of (-d, d), so its
    log-odds were 2 d.
    """
    multinomial = getattr(model, "multi_class", "") == "multinomial"
    return 2 if multinomial and len(model.classes_) == 2 else 1


def raw_output(model: Any) -> ModelOutput:
    """Return the output that is explained by default."""
    unit = margin_unit(link(model))
    if is_a(model, "sklearn", *_BOOSTED_CLASSIFIERS, *_LOGISTIC):
        if (factor := decision_factor(model)) != 1:
            return ModelOutput(partial(scaled, model.decision_function, factor), unit)
        return ModelOutput(model.decision_function, unit)
    if link(model) == "log":
        return ModelOutput(partial(_log_prediction, model), unit)
    if is_a(model, "sklearn", "IsolationForest") and not own_method(model, PACKAGES):
        return ModelOutput(partial(_mean_path_length, model), "mean path length")
    if hasattr(model, "decision_function") and not pair_names(model):
        return usual_raw_output(model)
    return usual_probability_output(model) or prediction_output(model) or usual_raw_output(model)
