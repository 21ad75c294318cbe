"""A model's outputs as numbers, for any object that follows the usual conventions of estimators.

These are the defaults of a `Library`. They use `predict`, `predict_proba`, `classes_` and so on.
"""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from shapgame.errors import InputTypeError, ModelError
from shapgame.exact.vector import Array
from shapgame.wording import listed, quoted

INDICATOR = "class indicator"  # 1 where the model predicts the class, and otherwise 0


class ModelOutput(NamedTuple):
    """One output of a model: a function from a batch of rows to numbers, and their unit.

    `names` name its columns, where those are not one for each of the model's rival classes.

    Examples
    --------
    >>> import shapgame as sg
    >>> output = sg.ModelOutput(lambda rows: [sum(row) for row in rows], "log-odds")
    >>> output.function([[1, 2]]), output.unit
    ([3], 'log-odds')
    """

    function: Callable[[Any], Any]
    unit: str
    names: tuple[Any, ...] = ()


def to_matrix(result: Any, count: int) -> Array:
    """Return what a model gave for `count` rows as float64, rows by outputs."""
    result = getattr(result, "logits", result)
    if hasattr(result, "detach"):
        result = result.detach().cpu().double().numpy()
    array = np.asarray(result.toarray() if hasattr(result, "toarray") else result)
    if array.dtype.kind not in "biuf":
        for value in array.ravel().tolist():
            if isinstance(value, str | bytes) or not hasattr(value, "__float__"):
                raise ModelError(
                    f"it returned {quoted(value)}, which is not a number. Pass the classifier "
                    "itself, or a function that returns scores"
                )
    if array.ndim == 0 and count == 1:  # squeezed
        array = array.reshape(1)
    if array.ndim not in (1, 2) or len(array) != count or not array.size or array.dtype.kind == "c":
        raise ModelError(
            f"it returned {array.dtype} of shape {array.shape} for {count:,} rows. It must return "
            "one real number, or one row of them, for each row"
        )
    return array.astype(np.float64, copy=False).reshape(count, -1)


def usual_columns(model: Any) -> Any:
    """Return the names of the columns that an estimator was fitted on, or None."""
    return getattr(model, "feature_names_in_", getattr(model, "feature_names_", None))


def usual_classes(model: Any) -> tuple[Any, ...]:
    """Return an estimator's `classes_`, unless it has a list of them for each target."""
    classes = getattr(model, "classes_", None)
    if classes is None or any(np.ndim(label) for label in classes):
        return ()
    return tuple(np.asarray(classes).tolist())


def _one_hot(labels: Array, classes: Sequence[Any]) -> Array:
    """Return a column for each class, which is 1 where the label is that class."""
    if labels.dtype.kind in "OU":  # some libraries predict True as "True"
        labels, classes = labels.astype(str), [str(name) for name in classes]
    columns = np.column_stack([labels == name for name in classes])
    if not (known := columns.any(axis=1)).all():
        raise ModelError(
            f"it predicted {quoted(labels.tolist()[known.argmin()])}, which is not one of its "
            f"classes, {listed(classes)}"
        )
    return columns


def indicators(predict: Callable[[Any], Any], classes: Sequence[Any], rows: Any) -> Any:
    """Return predicted labels as a column for each class, since a mean of labels means nothing.

    Examples
    --------
    >>> indicators(lambda rows: [500, 10], (10, 20, 500), None).astype(int)
    array([[0, 0, 1],
           [1, 0, 0]])
    """
    labels = predict(rows)
    if np.ndim(labels) == 2 and np.shape(labels)[1] > 1:  # a yes or no for each of several labels
        return labels
    return _one_hot(np.ravel(labels), classes)


def _target_indicators(model: Any, rows: Any) -> Array:
    labels = np.asarray(model.predict(rows))
    return _join_targets([_one_hot(labels[:, i], known) for i, known in enumerate(model.classes_)])


def _join_targets(parts: Sequence[Array]) -> Array:
    """Join the columns of several targets. One with two classes counts as its second alone."""
    return np.hstack([part[:, 1:] if part.shape[1] == 2 else part for part in parts])


def _probabilities(model: Any, rows: Any) -> Any:
    chances = model.predict_proba(rows)
    if isinstance(chances, list) and all(np.ndim(part) == 2 for part in chances):
        return _join_targets(chances)
    return chances


def both_classes(predict: Callable[[Any], Any], rows: Any) -> Array:
    """Return a column of probabilities for each class, where `predict` may give one of two."""
    chance = np.asarray(predict(rows), dtype=np.float64)
    return np.column_stack([1 - chance, chance]) if chance.ndim == 1 else chance


def scaled(function: Callable[[Any], Any], factor: float, rows: Any) -> Any:
    """Return a multiple of a function's output."""
    return function(rows) * factor


def usual_probability_output(model: Any) -> ModelOutput | None:
    """Return an estimator's `predict_proba`, if it has one."""
    if hasattr(model, "predict_proba"):
        return ModelOutput(partial(_probabilities, model), "probability")
    return None


def usual_prediction_output(model: Any) -> ModelOutput | None:
    """Return an estimator's `predict`, with each class that it may predict as an output."""
    if not hasattr(model, "predict"):
        return None
    if classes := usual_classes(model):
        return ModelOutput(partial(indicators, model.predict, classes), INDICATOR)
    targets = getattr(model, "classes_", None)
    if targets is None or not len(targets):
        return ModelOutput(model.predict, "prediction")
    names = tuple(
        f"target {i}: {label}"
        for i, known in enumerate(targets)
        for label in (known[1:] if len(known) == 2 else known)
    )
    return ModelOutput(partial(_target_indicators, model), INDICATOR, names)


def usual_raw_output(model: Any) -> ModelOutput:
    """Return the first of `decision_function`, `predict_proba`, `predict` and the model itself."""
    by_pairs = getattr(model, "decision_function_shape", "") == "ovo"
    if hasattr(model, "decision_function") and not (by_pairs and len(usual_classes(model)) > 2):
        return ModelOutput(model.decision_function, "decision function")
    if output := usual_probability_output(model) or usual_prediction_output(model):
        return output
    if callable(model):
        return ModelOutput(model, "model output")
    raise InputTypeError(
        f"A model is a fitted estimator that predicts, a Pipeline, a torch module or a function of "
        f"a batch of rows, not {type(model).__name__}."
    )
