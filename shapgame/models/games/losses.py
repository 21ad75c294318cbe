"""Losses: each turns the predictions for some rows, rows by outputs, into one mean number."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, TypeAlias

import numpy as np

from shapgame.errors import InputError, ModelError
from shapgame.exact.vector import Array
from shapgame.wording import listed, quoted

Loss: TypeAlias = Callable[[Array], float]

_LEAST = float(np.finfo(np.float64).eps)  # probability, as in scikit-learn's log_loss
_SLACK = 1e-4  # for probabilities that were computed in float32


def _class_places(y: Array, classes: Sequence[Any]) -> Array:
    places = {label: place for place, label in enumerate(classes)}
    if y.ndim != 1:
        raise InputError(f"y must hold one class for each row, not shape {y.shape}.")
    for row, label in enumerate(y.tolist()):
        if label not in places:
            raise InputError(
                f"Row {row:,} has the label {quoted(label)}, but the model's classes are "
                f"{listed([repr(name) for name in places])}."
            )
    return np.array([places[label] for label in y.tolist()], dtype=np.int64)


def targets(y: Array, classes: Sequence[Any], outputs: int) -> Array:
    """Return what a perfect model would put out, rows by outputs."""
    if classes and y.ndim == 1:
        perfect = np.eye(len(classes), dtype=np.float64)[_class_places(y, classes)]
        return perfect[:, -outputs:]  # of two classes, only the second has an output
    try:
        numbers = y.astype(np.float64).reshape(len(y), -1)
    except (TypeError, ValueError):
        raise InputError("The model names no classes, so y must hold numbers.") from None
    if numbers.shape[1] != outputs:
        raise InputError(f"The model has {outputs:,} outputs, and y has shape {y.shape}.")
    return numbers


def squared_error(perfect: Array, weight: float, predictions: Array) -> float:
    """Return the mean over the rows of `weight` times the sum of the squared errors."""
    return weight * float(np.square(predictions - perfect).sum()) / len(perfect)


def _log_loss(places: Array, predictions: Array) -> float:
    if predictions.shape[1] == 1:
        predictions = np.hstack([1 - predictions, predictions])
    if predictions.min() < -_SLACK or np.abs(predictions.sum(axis=1) - 1).max() > _SLACK:
        raise ModelError(
            "log_loss needs probabilities, and the model gives other numbers. Pass a classifier "
            "with predict_proba, or a function that returns the probabilities."
        )
    chances = predictions[np.arange(len(places)), places]
    return -float(np.log(np.clip(chances, _LEAST, 1 - _LEAST)).mean())


def log_loss(y: Array, classes: Sequence[Any], outputs: int) -> Loss:
    """Return the mean of -log of the probability given to the true class."""
    if not classes and not set(y.ravel().tolist()) <= set(range(max(outputs, 2))):
        raise InputError(
            "log_loss needs a classifier. This model names no classes, so y must number them from "
            "0, in the order of its probabilities. For a regression, use loss='squared_error'."
        )
    return partial(_log_loss, _class_places(y, classes or range(max(outputs, 2))))


def own_loss(function: Callable[[Array, Array], Any], y: Array, predictions: Array) -> float:
    """Apply a user's function, which returns the mean loss or a loss for each row."""
    losses = function(y.copy(), predictions[:, 0] if predictions.shape[1] == 1 else predictions)
    if np.shape(losses) not in ((), (len(y),), (len(y), 1)) or losses is None:
        raise InputError(
            f"The loss must return one number, or one for each of the {len(y):,} rows, not "
            f"{quoted(losses)} of shape {np.shape(losses)}."
        )
    return float(np.mean(losses))
