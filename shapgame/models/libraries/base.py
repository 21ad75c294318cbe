"""What `output="raw"` and `output="probability"` mean for each kind of model.

This is the one place that decides it; every method solves the game of the function chosen here.
Models are recognised by the names of their classes, so that no model library is imported.
"""

import json
import sys
import threading
from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from shapgame.errors import InputError, InputTypeError

_LOG_LINKS = ("poisson", "gamma", "tweedie", "cox", "aft")
_LOGIT_LINKS = ("logistic", "logitraw", "binary", "logloss", "log_loss", "entropy", "ova")
_SOFTMAX_LINKS = ("multi:", "multiclass", "softmax")
_TORCH_MODE = threading.RLock()  # one thread must not turn dropout back on under another


class Output(NamedTuple):
    """A function from a batch of rows to numbers, and the unit of those numbers."""

    function: Callable[[Any], Any]
    unit: str


def is_a(model: Any, library: str, *names: str) -> bool:
    """Whether an object derives from one of a library's named classes, or from any of them.

    Examples
    --------
    >>> is_a(np.zeros(1), "numpy", "ndarray"), is_a(np.zeros(1), "pandas")
    (True, False)
    """
    return any(
        kind.__module__.partition(".")[0] == library and (not names or kind.__name__ in names)
        for kind in type(model).__mro__
    )


def average_path_length(size: Any) -> Any:
    """Return c(size), the mean depth at which an isolation tree of `size` rows isolates one."""
    size = np.asarray(size, dtype=np.float64)
    large = np.maximum(size, 2)
    general = 2 * (np.log(large - 1) + np.euler_gamma) - 2 * (large - 1) / large
    return np.where(size > 2, general, np.maximum(size - 1, 0))


def booster_of(model: Any) -> Any:
    """Return the booster inside an XGBoost or LightGBM estimator, or the booster given."""
    if hasattr(model, "get_booster"):
        return model.get_booster()
    return getattr(model, "booster_", model)


def objective(model: Any) -> str:
    """Return the name of a boosted model's loss, in lower case."""
    if is_a(model, "xgboost", "Booster"):
        name = json.loads(model.save_config())["learner"]["objective"]["name"]
    elif is_a(model, "lightgbm", "Booster"):
        name = model.params.get("objective") or _lightgbm_header(model).get("objective")
    elif is_a(model, "catboost"):
        name = model.get_all_params().get("loss_function")
    else:
        name = next(filter(None, (getattr(model, a, 0) for a in ("objective_", "objective"))), "")
        name = name or getattr(model, "loss", "")
    return name.lower() if isinstance(name, str) else "custom"


def classifies(model: Any) -> bool:
    """Whether a boosted model's loss is that of a classifier."""
    loss = objective(model)
    return any(word in loss for word in _LOGIT_LINKS + _SOFTMAX_LINKS) and "reg:" not in loss


def has_several_targets(model: Any) -> bool:
    """Whether a classifier's columns are separate yes-or-no labels, and not rival classes."""
    if is_a(model, "xgboost", "Booster", "XGBClassifier"):
        sizes = json.loads(booster_of(model).save_config())["learner"]["learner_model_param"]
        return int(sizes["num_target"]) > 1
    if is_a(model, "catboost"):
        return objective(model) in ("multilogloss", "multicrossentropy")
    if getattr(model, "out_activation_", "") == "logistic":
        return bool(model.n_outputs_ > 1)
    return bool(getattr(model, "multilabel_", False))


def _margin_unit(model: Any, classes: int) -> str:
    loss = objective(model)
    if any(word in loss for word in _SOFTMAX_LINKS) or classes > 2:
        return "logit"
    if any(word in loss for word in _LOGIT_LINKS) and "hinge" not in loss:
        return "log-odds"
    if any(word in loss for word in _LOG_LINKS):
        return "log of the prediction"
    return "margin" if classes or loss == "custom" else "prediction"


def _lightgbm_header(booster: Any) -> dict[str, str]:
    header = booster.model_to_string(num_iteration=1).partition("\n\n")[0]
    return dict(line.partition("=")[::2] for line in header.splitlines())


def lightgbm_divisor(model: Any) -> int:
    """Return what LightGBM's raw score is divided by: in forest mode it is a sum, not a mean."""
    booster = booster_of(model)
    if "average_output" not in _lightgbm_header(booster):
        return 1
    return int(max(booster.best_iteration, 0) or booster.current_iteration())


def _lightgbm_margin(model: Any, divisor: int, rows: Any) -> Any:
    return model.predict(rows, raw_score=True) / divisor


def _xgboost_booster(booster: Any, margin: bool, rows: Any) -> Any:
    matrix = sys.modules["xgboost"].DMatrix(rows, enable_categorical=True)
    named = matrix.feature_names is not None
    return booster.predict(matrix, output_margin=margin, validate_features=named)


def _mean_path_length(forest: Any, rows: Any) -> Any:
    return -np.log2(-forest.score_samples(rows)) * average_path_length(forest.max_samples_)


def _both_classes(predict: Callable[[Any], Any], rows: Any) -> Any:
    chance = np.asarray(predict(rows), dtype=np.float64)
    return np.column_stack([1 - chance, chance]) if chance.ndim == 1 else chance


def _probabilities(model: Any, rows: Any) -> Any:
    chances = model.predict_proba(rows)
    if isinstance(chances, list):  # one array for each of several targets
        return np.hstack([part[:, 1:] if part.shape[1] == 2 else part for part in chances])
    return chances


def _forward(module: Any, rows: Any) -> Any:
    """Run a torch module for inference, and leave each of its parts in the mode it was in."""
    torch = sys.modules["torch"]
    batch = torch.from_numpy(np.require(rows, requirements=["C", "W"]))
    weight = next((p for p in module.parameters() if p.is_floating_point()), None)
    if weight is not None:
        embeds = any(is_a(part, "torch", "Embedding", "EmbeddingBag") for part in module.modules())
        keep = embeds and not batch.is_floating_point()
        batch = batch.to(weight.device, batch.dtype if keep else weight.dtype)
    with _TORCH_MODE, torch.no_grad():
        training = [part for part in module.modules() if part.training]
        try:
            return module.eval()(batch)
        finally:
            for part in training:
                part.training = True


def _margin(model: Any) -> Callable[[Any], Any] | None:
    """Return a boosted model's output before its link, or None for any other model."""
    if is_a(model, "xgboost", "Booster"):
        return partial(_xgboost_booster, model, True)
    if is_a(model, "xgboost", "XGBModel"):
        return partial(model.predict, output_margin=True)
    if is_a(model, "lightgbm", "Booster", "LGBMModel"):
        return partial(_lightgbm_margin, model, lightgbm_divisor(model))
    if is_a(model, "catboost", "CatBoost"):
        ranks = is_a(model, "catboost", "CatBoostRanker")
        return model.predict if ranks else partial(model.predict, prediction_type="RawFormulaVal")
    if is_a(model, "sklearn", "HistGradientBoostingRegressor"):
        return model._raw_predict  # type: ignore[no-any-return]  # it has no public name
    if is_a(model, "sklearn", "GradientBoostingClassifier", "HistGradientBoostingClassifier"):
        return model.decision_function  # type: ignore[no-any-return]
    return None


def raw_output(model: Any, classes: int) -> Output:
    """Return the raw output of a model with so many classes (0 unless it is a classifier)."""
    if margin := _margin(model):
        return Output(margin, _margin_unit(model, classes))
    if is_a(model, "sklearn", "IsolationForest"):
        return Output(partial(_mean_path_length, model), "mean path length")
    if is_a(model, "torch", "Module"):
        return Output(partial(_forward, model), "model output")
    by_pairs = classes > 2 and getattr(model, "decision_function_shape", "") == "ovo"
    if hasattr(model, "decision_function") and not by_pairs:
        logistic = is_a(model, "sklearn", "LogisticRegression", "LinearDiscriminantAnalysis")
        unit = ("logit" if classes > 2 else "log-odds") if logistic else "decision function"
        return Output(model.decision_function, unit)
    if hasattr(model, "predict_proba"):
        return probability_output(model)
    if hasattr(model, "predict"):
        return Output(model.predict, "prediction")
    if callable(model):
        return Output(model, "model output")
    raise InputTypeError(
        f"A model is a fitted estimator, a Pipeline, a torch module or a function of a batch of "
        f"rows, not {type(model).__name__}."
    )


def probability_output(model: Any) -> Output:
    """Return a classifier's probabilities, one column for each class."""
    if hasattr(model, "predict_proba"):
        return Output(partial(_probabilities, model), "probability")
    predict = None
    if is_a(model, "xgboost", "Booster"):
        if objective(model) in ("binary:logistic", "multi:softprob"):
            predict = partial(_xgboost_booster, model, False)
    elif is_a(model, "lightgbm", "Booster") and classifies(model):
        predict = model.predict
    elif is_a(model, "catboost", "CatBoost") and len(model.classes_):
        predict = partial(model.predict, prediction_type="Probability")
    if predict is None:
        raise InputError(
            f"output='probability' needs a classifier with predict_proba, and "
            f"{type(model).__name__} has none. Use output='raw', or pass a function that returns "
            "the probabilities as the model."
        )
    return Output(partial(_both_classes, predict), "probability")
