"""One face for every kind of model: a batch of rows in, a matrix of floats out."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from shapgame.errors import InputError, ModelError
from shapgame.exact.vector import Array
from shapgame.models.libraries.base import (
    Output,
    booster_of,
    classifies,
    has_several_targets,
    is_a,
    probability_output,
    raw_output,
)
from shapgame.wording import listed, quoted

_METHOD_UNITS = {
    "predict": "prediction",
    "predict_proba": "probability",
    "predict_log_proba": "log-probability",
    "decision_function": "decision function",
    "score_samples": "score",
}


def _unwrap(model: Any) -> tuple[list[Any], Any]:
    """Return the transformers and the last step inside any Pipelines and searches."""
    if is_a(model, "sklearn", "FrozenEstimator"):
        return _unwrap(model.estimator)
    if is_a(model, "sklearn", "BaseSearchCV") and hasattr(model, "best_estimator_"):
        return _unwrap(model.best_estimator_)
    if is_a(model, "sklearn", "Pipeline"):
        *first, last = (step for _, step in model.steps)
        inner, last = _unwrap(last)
        return [step for step in first if hasattr(step, "transform")] + inner, last
    return [], model


def _check_fitted(model: Any) -> None:
    if is_a(model, "catboost", "CatBoost"):
        fitted = model.is_fitted()
    elif is_a(model, "sklearn", "BaseEstimator") and hasattr(model, "fit"):
        from sklearn.utils.validation import _is_fitted

        # A user's own estimator may have nothing to fit, so it is left to speak for itself.
        known = type(model).__module__.startswith(("sklearn", "xgboost", "lightgbm"))
        fitted = not known or _is_fitted(model)
    else:
        fitted = True
    if not fitted:
        raise ModelError(f"This {type(model).__name__} is not fitted. Call its fit method first.")


def _column_names(model: Any) -> tuple[str, ...] | None:
    """Return the columns that a model was fitted on, unless it made their names up."""
    if is_a(model, "lightgbm"):
        names = booster_of(model).feature_name()
    elif is_a(model, "xgboost", "Booster"):
        names = model.feature_names
    else:
        names = getattr(model, "feature_names_in_", getattr(model, "feature_names_", None))
    if names is None or all(n in (f"{i}", f"Column_{i}") for i, n in enumerate(names)):
        return None
    return tuple(map(str, names))


def _classes(model: Any) -> tuple[Any, ...]:
    """Return a classifier's classes; nothing for a regressor, or for several targets."""
    classes = getattr(model, "classes_", None)
    if classes is None or has_several_targets(model):
        return ()
    return () if any(np.ndim(c) for c in classes) else tuple(np.asarray(classes).tolist())


def to_matrix(result: Any, count: int) -> Array:
    """Return what a model gave for `count` rows as float64, rows by outputs."""
    result = getattr(result, "logits", result)
    if hasattr(result, "detach"):
        result = result.detach().cpu().double().numpy()
    array = np.asarray(result)
    if array.dtype.kind not in "biuf":
        odd = (
            v
            for v in array.ravel().tolist()
            if isinstance(v, str | bytes) or not hasattr(v, "__float__")
        )
        for value in odd:
            raise ModelError(
                f"it returned {quoted(value)}, which is not a number. Pass the classifier itself, "
                "or a function that returns scores"
            )
    if array.ndim == 0 and count == 1:  # squeezed
        array = array.reshape(1)
    if array.ndim not in (1, 2) or len(array) != count or not array.size or array.dtype.kind == "c":
        raise ModelError(
            f"it returned {array.dtype} of shape {array.shape} for {count:,} rows. It must return "
            "one real number, or one row of them, for each row"
        )
    return array.astype(np.float64, copy=False).reshape(count, -1)


class Model:
    """A user's model with its output and target settled.

    Attributes
    ----------
    original : object
        What the user passed.
    steps : list
        A Pipeline's transformers, in order; otherwise empty.
    estimator : object
        A Pipeline's last step, or the model itself.
    owner : object
        The estimator; or for a method such as `model.predict`, the estimator that it belongs to.
    output : {"raw", "probability"}
    unit : str
        What the numbers are, such as "log-odds".
    classes : tuple
        A classifier's classes, where it names them.
    columns : tuple of str or None
        The columns it was fitted on, in order, where it knows them.

    Examples
    --------
    >>> Model(lambda rows: rows * [1, 10], target=1)(np.array([[2, 3]]))
    array([[30.]])
    """

    def __init__(self, model: Any, output: str = "raw", target: Any = None) -> None:
        if output not in ("raw", "probability"):
            raise InputError(f"output must be 'raw' or 'probability', not {quoted(output)}.")
        self.original, self.output, self.target = model, output, target
        self.steps, self.estimator = _unwrap(model)
        # A method such as model.predict_proba is a function whose owner knows names and classes.
        method = getattr(model, "__name__", "") if hasattr(model, "__self__") else ""
        steps, owner = _unwrap(model.__self__ if method in _METHOD_UNITS else model)
        _check_fitted(owner)
        self.owner, self._direct = owner, not steps
        self.columns = _column_names(steps[0] if steps else owner)
        self.classes = _classes(owner) if method != "predict" else ()
        booster = is_a(model, "lightgbm", "Booster") or is_a(model, "xgboost", "Booster")
        self._classifier = bool(self.classes) or (
            booster and classifies(model) and not has_several_targets(model)
        )
        if method in _METHOD_UNITS and (output == "raw" or method == "predict_proba"):
            chosen = Output(model, _METHOD_UNITS[method])
        elif output == "raw":
            chosen = raw_output(self.estimator, len(self.classes))
        else:
            chosen = probability_output(self.estimator)
        self._function: Callable[[Any], Any] = chosen.function
        self.unit = chosen.unit
        if self.unit == "prediction":  # predicted labels are not one score for each class
            self.classes, self._classifier = (), False
        self._choices: dict[int, tuple[slice, float, tuple[Any, ...]]] = {}

    @property
    def recodes_categories(self) -> bool:
        """Whether it reads categories through their dtype, and without that as plain codes."""
        model = self.owner if self._direct else None
        if is_a(model, "lightgbm"):
            return bool(booster_of(model).pandas_categorical)
        return is_a(model, "xgboost") and "c" in (booster_of(model).feature_types or ())

    def transform(self, rows: Any) -> Any:
        """Return rows as the last step of a Pipeline receives them."""
        for step in self.steps:
            rows = step.transform(rows)
        return rows

    def native(self, rows: Any) -> Array:
        """Return all the columns of the chosen output, before `select`."""
        count = len(rows)
        return to_matrix(self._function(self.transform(rows)), count)

    def choice(self, width: int) -> tuple[slice, float, tuple[Any, ...]]:
        """Return which of `width` native columns are explained, their sign, and their names."""
        if width not in self._choices:
            self._choices[width] = self._choose(width)
        return self._choices[width]

    def _choose(self, width: int) -> tuple[slice, float, tuple[Any, ...]]:
        classes = self.classes or tuple(range(max(width, 2)))
        if self._classifier and len(classes) == 2 and width <= 2:
            place = 1 if self.target is None else self._place(classes)
            if width == 1:  # a margin for the positive class is the negative's, negated
                return slice(1), 1.0 if place else -1.0, (classes[place],)
            return slice(place, place + 1), 1.0, (classes[place],)
        names = self.classes if len(self.classes) == width else tuple(range(width))
        if self.target is None:
            return slice(width), 1.0, names if width > 1 else ("output",)
        place = self._place(names)
        return slice(place, place + 1), 1.0, (names[place] if width > 1 else "output",)

    def _place(self, names: Sequence[Any]) -> int:
        """Find the target by name, or by position where no name is a number."""
        target = self.target
        if np.ndim(target) == 0 and target in names:
            return names.index(target)
        worded = all(isinstance(name, str) for name in names)
        if worded and isinstance(target, int | np.integer) and 0 <= target < len(names):
            return int(target)
        raise InputError(f"target must be one of {listed(names)}, not {quoted(target)}.")

    def select(self, native: Array) -> Array:
        """Keep the explained outputs of an array whose last axis is the native columns.

        It is linear, so it applies to predictions, Shapley values and base values alike.
        """
        columns, sign, _ = self.choice(native.shape[-1])
        return native[..., columns] if sign > 0 else 0.0 - native[..., columns]

    def output_names(self, count: int) -> tuple[Any, ...]:
        """Name the `count` outputs that `select` kept."""
        if count > 1 or self.target is None:
            return self.choice(count)[2] if count > 1 or self._classifier else ("output",)
        if self.classes:
            return (self.classes[self._place(self.classes)],)
        return (self.target,)

    def __call__(self, rows: Any) -> Array:
        """Return the explained outputs, rows by outputs."""
        return self.select(self.native(rows))
