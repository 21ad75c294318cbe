"""One face for every kind of model: a batch of rows in, a matrix of floats out."""

import copy
from collections.abc import Sequence
from typing import Any

import numpy as np

from shapgame.arguments import expect_one_of, whole_number
from shapgame.errors import InputError, ModelError, UnsupportedModelError
from shapgame.exact.vector import Array
from shapgame.models.libraries.base import ModelOutput, reading
from shapgame.models.libraries.registry import library_of
from shapgame.models.libraries.tree_format import TreeEnsemble
from shapgame.wording import listed, quoted

_METHOD_UNITS = {
    "predict": "prediction",
    "predict_proba": "probability",
    "predict_log_proba": "log-probability",
    "decision_function": "decision function",
    "score_samples": "score",
}


def _column_names(model: Any) -> tuple[str, ...] | None:
    """Return the columns that a model was fitted on, unless they are only numbered."""
    names = library_of(model).columns(model)
    if names is None or all(name == str(i) for i, name in enumerate(names)):
        return None
    return tuple(map(str, names))


def to_matrix(result: Any, count: int) -> Array:
    """Return what a model gave for `count` rows as float64, rows by outputs."""
    result = getattr(result, "logits", result)
    if hasattr(result, "detach"):
        result = result.detach().cpu().double().numpy()
    array = np.asarray(result)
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
    library : Library
        The estimator's record.
    output : {"raw", "probability"}
    unit : str
        What the numbers are, such as "log-odds".
    classes : tuple
        A classifier's classes.
    columns : tuple of str or None
        The columns it was fitted on, in order, where it knows them.
    recodes_categories, batch_rows
        What its `Library` says of it.

    Examples
    --------
    >>> Model(lambda rows: rows * [1, 10], target=1)(np.array([[2, 3]]))
    array([[30.]])
    """

    def __init__(self, model: Any, output: str = "raw", target: Any = None) -> None:
        expect_one_of(output, "output", ("raw", "probability"))
        self.original, self.output, self.target = model, output, target
        # The records are kept, since a worker that gets this model has registered none.
        self._wrapper = library_of(model)
        self.steps, self.estimator = self._wrapper.unwrap(model)
        self.library = library_of(self.estimator)

        # A method such as model.predict_proba is a function whose owner knows names and classes.
        method = getattr(model, "__name__", "") if hasattr(model, "__self__") else ""
        whole = model.__self__ if method in _METHOD_UNITS else model
        steps, owner = library_of(whole).unwrap(whole)
        library = library_of(owner)
        if not library.is_fitted(owner):
            name = type(owner).__name__
            raise ModelError(f"This {name} is not fitted. Call its fit method first.")
        self.columns = _column_names(steps[0] if steps else owner)
        self.recodes_categories = not steps and library.recodes_categories(owner)
        self.batch_rows = whole_number(library.batch_rows(owner), "batch_rows", least=1)
        self._function, self.unit = self._choose_output(method)
        # Predicted labels are not one score for each class.
        self.classes = () if self.unit == "prediction" else tuple(library.classes(owner))

    def _choose_output(self, method: str) -> ModelOutput:
        if method in _METHOD_UNITS and (self.output == "raw" or method == "predict_proba"):
            return ModelOutput(self.original, _METHOD_UNITS[method])
        if self.output == "raw":
            return self.library.raw_output(self.estimator)
        if probabilities := self.library.probability_output(self.estimator):
            return probabilities
        raise InputError(
            f"output='probability' needs a classifier with predict_proba, and "
            f"{type(self.estimator).__name__} has none. Use output='raw', or pass a function that "
            "returns the probabilities as the model."
        )

    def with_target(self, target: Any) -> "Model":
        """Return the same model with another of its outputs explained."""
        other = copy.copy(self)
        other.target = target
        return other

    def _is_raw(self) -> bool:
        """Whether the explained output is the raw one, as a forest's probability is."""
        return self.output == "raw" or self.library.raw_output(self.estimator).unit == self.unit

    def read_trees(self) -> TreeEnsemble:
        """Return the estimator's trees, if the explained output is their sum."""
        name = type(self.estimator).__name__
        with reading(self.library):
            ensemble = self.library.read_trees(self.estimator)
        if ensemble is None:
            raise UnsupportedModelError(f"This {name} is not a tree model that can be read.")
        if not self._is_raw():
            raise UnsupportedModelError(
                f"The probability that {name} gives is not a sum of trees; its raw output is."
            )
        return ensemble

    def read_linear(self) -> tuple[Array, Array]:
        """Return slopes[columns, outputs] and intercepts, if the explained output is linear."""
        with reading(self.library):
            coefficients = self.library.read_linear(self.estimator)
            if coefficients is None:
                name = type(self.estimator).__name__
                raise UnsupportedModelError(f"This {name} is not a linear model.")
            slopes = np.asarray(coefficients[0])
            intercepts = np.zeros(slopes.shape[1]) + coefficients[1]
        if not self._is_raw():
            raise UnsupportedModelError(
                "A linear model's probability is not linear; its raw output is."
            )
        return slopes, intercepts

    def trace_columns(self, owners: Array) -> Array:
        """Return the player of each column that the estimator sees, given that of each of ours.

        Where each of its columns comes from one of ours, taking a column from one row or another
        commutes with the transformers. The game is then the estimator's, with its columns grouped.
        """
        if not self.steps:
            return owners
        with reading(self._wrapper):
            traced = self._wrapper.trace_columns(self.steps, owners)
        if traced is None:
            name = type(self.original).__name__
            raise UnsupportedModelError(f"The steps of this {name} may mix columns.")
        return np.asarray(traced)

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
        classes = self.classes
        if len(classes) == 2 and width <= 2:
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
            return self.choice(count)[2] if count > 1 or self.classes else ("output",)
        if self.classes:
            return (self.classes[self._place(self.classes)],)
        return (self.target,)

    def __call__(self, rows: Any) -> Array:
        """Return the explained outputs, rows by outputs."""
        return self.select(self.native(rows))
