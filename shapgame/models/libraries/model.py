"""One face for every kind of model: a batch of rows in, a matrix of floats out."""

import copy
import operator
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

import numpy as np

from shapgame.arguments import expect_one_of, whole_number
from shapgame.errors import (
    InputError,
    InputTypeError,
    ModelError,
    UnreadableModelError,
    UnsupportedModelError,
)
from shapgame.exact.vector import Array
from shapgame.models.frames.sparse import SparseRows, is_sparse
from shapgame.models.libraries.base import reading
from shapgame.models.libraries.ensembles import join_linear, join_trees
from shapgame.models.libraries.links import Link, agree, leads_to, through_link
from shapgame.models.libraries.outputs import INDICATOR, ModelOutput, to_matrix
from shapgame.models.libraries.registry import library_of
from shapgame.models.libraries.tree_format import TreeEnsemble
from shapgame.wording import listed, quoted

_METHOD_UNITS = {
    "predict": "model output",
    "predict_proba": "model output",
    "predict_log_proba": "log-probability",
    "decision_function": "decision function",
    "score_samples": "score",
}


class OtherKindError(UnsupportedModelError):
    """A model that has no trees, or no coefficients, to read."""


class _Memo(dict[Any, Any]):
    """What has been read from a model. It is not sent to workers, which only call the model."""

    def __reduce__(self) -> tuple[Any, ...]:
        return _Memo, ()


def _column_names(model: Any) -> tuple[str, ...] | None:
    """Return the columns that a model was fitted on, unless they are only numbered."""
    names = library_of(model).columns(model)
    if names is None or all(name == str(i) for i, name in enumerate(names)):
        return None
    return tuple(map(str, names))


def _owner(model: Any) -> tuple[Any, str | None]:
    """Return the object and the name behind a bound method such as `forest.predict`."""
    name = getattr(model, "__name__", None) if hasattr(model, "__self__") else None
    if name in _METHOD_UNITS and getattr(model.__self__, name, None) == model:
        return model.__self__, name
    return model, None


def _attributes(parts: Sequence[Any]) -> list[Any]:
    """Return the objects that the parts of a model hold. Fitting replaces some, or adds others."""
    held = [value for part in parts for value in getattr(part, "__dict__", {}).values()]
    # A warm start appends its trees to the same list, and a Pipeline's steps are set in theirs.
    ends = [value[-1] for value in held if isinstance(value, list) and value]
    return held + ends


def _check_output(output: Any) -> None:
    if isinstance(output, str) and "loss" in output:
        raise InputError(
            f"There is no output {quoted(output)}, since a loss needs each row's label. For the "
            "rows of one label, pass as the model a function that returns that loss, such as "
            "lambda rows: -np.log(model.predict_proba(rows)[:, label])."
        )
    expect_one_of(output, "output", ("raw", "probability", "prediction"))


class Model:
    """A user's model with its output and target settled.

    Attributes
    ----------
    original : object
        What the user passed.
    steps : list
        A Pipeline's transformers, in order; otherwise empty.
    estimator : object
        A Pipeline's last step, the owner of a bound method, or the model itself.
    library : Library
        The estimator's record.
    output : {"raw", "probability", "prediction"}
    unit : str
        What the numbers are, such as "log-odds".
    link : str or None
        What leads from the estimator's raw output to the explained one; see `links`. It is
        "identity" if they are the same, and None if no link is known or `verify` refuted it.
    classes : tuple
        A classifier's rival classes, if the explained output has a column for each.
    memo : dict
        What has been read from the estimator. Every copy of this Model shares it.
    row_shape : tuple or None
        The shape that the model wants each row in, if that is not flat.
    places : array or None
        Where each column that it was fitted on stands in the rows, or -1, if they are not the same.
    shift : array or None
        What one row's offset adds to the raw output.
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
        _check_output(output)
        self.original, self.output, self.target = model, output, target
        self.row_shape: tuple[int, ...] | None = None
        self.places: Array | None = None
        self.shift: Array | None = None
        self._whole, self._method = _owner(model)
        # The records are kept, since a worker that gets this model has registered none.
        self._wrapper = library_of(self._whole)
        self._verified = False
        self._adopt(*self._wrapper.unwrap(self._whole))
        self.columns = _column_names(self.steps[0] if self.steps else self.estimator)

    def _adopt(self, steps: list[Any], estimator: Any) -> None:
        """Take the model to be these transformers and this estimator."""
        self.steps, self.estimator, self.memo = steps, estimator, _Memo()
        self.library = library = library_of(estimator)
        if not library.is_fitted(estimator):
            name = type(estimator).__name__
            raise ModelError(f"This {name} is not fitted. Call its fit method first.")
        self.recodes_categories = not steps and library.recodes_categories(estimator)
        self.batch_rows = whole_number(library.batch_rows(estimator), "batch_rows", least=1)
        chosen = self._choose_output()
        try:
            self._raw = library.raw_output(estimator)
        except InputTypeError:
            if chosen is None:
                raise
            self._raw = chosen  # the method that was passed is all that this object offers
        self._explained = explained = chosen or self._raw
        self.unit, self._names = explained.unit, explained.names
        by_class = self.unit != "prediction" and not self._names
        self.classes = tuple(library.classes(estimator)) if by_class else ()

        self._stated_link = library.link(estimator)
        self.link: Link | None = None
        if explained.function == self._raw.function or self.unit == self._raw.unit:
            self.link = "identity"
        elif self.unit in ("probability", "prediction"):
            self.link = self._stated_link
        self.memo["attributes"] = self._attributes()

    def _attributes(self) -> list[Any]:
        return _attributes([self._whole, *self.steps, self.estimator])

    def refresh(self) -> None:
        """Start afresh if the model has been fitted again, since its classes or unit may differ.

        A change inside an attribute is left to the check against the model's own output.
        """
        then, now = self.memo.get("attributes", ()), self._attributes()
        if len(then) != len(now) or not all(map(operator.is_, then, now)):
            vars(self).update(vars(Model(self.original, self.output, self.target)))

    def _choose_output(self) -> ModelOutput | None:
        """Return the output that was asked for, or None for the raw one."""
        library, estimator, method = self.library, self.estimator, self._method
        wanted = method == "predict_proba" or (method is None and self.output == "probability")
        if wanted and (probabilities := library.probability_output(estimator)):
            return probabilities
        if self.output == "probability":
            name = type(estimator).__name__ + (f".{method}" if method else "")
            raise InputError(
                f"output='probability' needs a classifier with predict_proba, and {name} gives no "
                "probabilities. Use output='raw' or 'prediction', or pass a function that returns "
                "the probabilities as the model."
            )
        if method == "predict" or (method is None and self.output == "prediction"):
            return library.prediction_output(estimator)
        if method is None:
            return None
        names = tuple(library.decision_names(estimator)) if method == "decision_function" else ()
        return ModelOutput(getattr(estimator, method), _METHOD_UNITS[method], names)

    def verify(self, sample: Callable[[], Any]) -> None:
        """Test what was assumed of the model against its own public calls, and drop what is false.

        `sample()` makes a batch of some rows. A model that fails on them is left for a later call
        to report, with the row's number.
        """
        if self._verified:
            return
        if self.estimator is not self._whole:
            with suppress(Exception):
                if not self._is_its_parts(sample):
                    self._adopt([], self._whole)
        with suppress(Exception):
            binary = len(self.classes) == 2 and self.unit in ("decision function", INDICATOR)
            if binary and np.shape(self.estimator.predict(self.transform(sample())))[1:] == (2,):
                self._names, self.classes = self.classes, ()  # a row can have both labels
        with suppress(Exception):
            if self._stated_link and self.link:
                self._verify_link(self._stated_link, sample)
            self._verified = True

    def _is_its_parts(self, sample: Callable[[], Any]) -> bool:
        """Whether a wrapper's own call gives what its transformers and its last step do."""
        for name in (self._method, "predict_proba", "decision_function", "predict"):
            if name and hasattr(self._whole, name):
                own = np.asarray(getattr(self._whole, name)(self.given(sample())))
                ours = np.asarray(getattr(self.estimator, name)(self.transform(sample())))
                return agree(ours, own) if own.dtype.kind == "f" else np.array_equal(ours, own)
        return True

    def _verify_link(self, link: Link, sample: Callable[[], Any]) -> None:
        library, estimator, explained = self.library, self.estimator, self._explained
        public = explained if explained is not self._raw else None
        public = public or library.probability_output(estimator)
        public = public or library.prediction_output(estimator)
        if public is None or public.unit not in ("probability", "prediction"):
            return
        if leads_to(link, self._call(self._raw, sample()), self._call(public, sample())):
            return
        if explained is not self._raw:
            self.link = None
        elif explained.function == getattr(estimator, "decision_function", None):
            self.unit = "decision function"
        else:
            self.unit = "margin"

    def changed(self, **attributes: Any) -> "Model":
        """Return a copy with other values for some attributes."""
        other = copy.copy(self)
        vars(other).update(attributes)
        return other

    def with_target(self, target: Any) -> "Model":
        """Return the same model with another of its outputs explained."""
        return self.changed(target=target)

    def margins(self) -> "Model":
        """Return the same model with all the columns of its raw output explained, as they are."""
        raw = {"_explained": self._raw, "unit": self._raw.unit, "link": "identity"}
        return self.changed(output="raw", target=None, classes=(), _names=(), **raw)

    def from_margins(self, margins: Array) -> Array:
        """Return the columns of `native` for raw outputs on the last axis. It needs a `link`."""
        assert self.link is not None
        outputs = through_link(self.link, margins)
        if self.link != "identity" and outputs.shape[-1] == 1 and len(self.classes) == 2:
            return np.concatenate([1 - outputs, outputs], axis=-1)
        return outputs

    def _members(self) -> list[tuple["Model", Array, Array | None]]:
        with reading(self.library):
            members = self.library.members(self.estimator)
            parts = [(Model(method), columns, outputs) for method, columns, outputs in members]
        if any(part.steps for part, _, _ in parts):
            name = type(self.estimator).__name__
            raise UnsupportedModelError(f"The members of this {name} have transformers inside.")
        return parts

    def _read_trees(self) -> TreeEnsemble:
        with reading(self.library):
            ensemble = self.library.read_trees(self.estimator)
        if ensemble is None and (members := self._members()):
            parts = [(part.read_trees(), *places) for part, *places in members]
            with reading(self.library):
                ensemble = join_trees(parts)
        if ensemble is None:
            name = type(self.estimator).__name__
            raise OtherKindError(f"This {name} is not a tree model that can be read.")
        if not isinstance(ensemble, TreeEnsemble):
            raise UnreadableModelError(
                f"The reader of {self.library.name} returned {type(ensemble).__name__}, where a "
                "TreeEnsemble is needed."
            )
        return ensemble

    def read_trees(self) -> TreeEnsemble:
        """Return the estimator's trees, if the explained output is their sum."""
        if "trees" not in self.memo:
            self.memo["trees"] = self._read_trees()
        if self.link != "identity":
            raise UnsupportedModelError(
                f"The {self.unit} that {type(self.estimator).__name__} gives is not a sum of "
                "trees; its raw output is."
            )
        ensemble: TreeEnsemble = self.memo["trees"]
        if self.shift is None:
            return ensemble
        return replace(ensemble, offset=ensemble.offset + self.shift)

    def read_linear(self) -> tuple[Array, Array]:
        """Return slopes[columns, outputs] and intercepts, if the explained output is linear."""
        with reading(self.library):
            coefficients = self.library.read_linear(self.estimator)
            if coefficients is None and (members := self._members()):
                parts = [(part.read_linear(), *places) for part, *places in members]
                coefficients = join_linear(parts, self.estimator.n_features_in_)
            if coefficients is None:
                raise OtherKindError(f"This {type(self.estimator).__name__} is not a linear model.")
            slopes = np.asarray(coefficients[0])
            intercepts = np.zeros(slopes.shape[1]) + coefficients[1]
        if self.link != "identity":
            raise UnsupportedModelError(
                f"A linear model's {self.unit} is not linear; its raw output is."
            )
        return slopes, intercepts

    def trace_columns(self, owners: Array) -> Array:
        """Return the player of each column that the estimator sees, given that of each of ours.

        Where each of its columns comes from one of ours, taking a column from one row or another
        commutes with the transformers. The game is then the estimator's, with its columns grouped.
        """
        if not self.steps:
            return owners
        if self.places is not None:  # a column that the rows lack is one that the steps drop
            owners = owners[self.places]
        with reading(self._wrapper):
            traced = self._wrapper.trace_columns(self.steps, owners)
        if traced is None:
            name = type(self._whole).__name__
            raise UnsupportedModelError(f"The steps of this {name} may mix columns.")
        return np.asarray(traced)

    def given(self, rows: Any) -> Any:
        """Return rows in the form that the user gave them."""
        if isinstance(rows, SparseRows):
            return rows.matrix
        return rows if self.row_shape is None else rows.reshape(len(rows), *self.row_shape)

    def transform(self, rows: Any) -> Any:
        """Return rows as the last step of a Pipeline receives them."""
        rows = self.given(rows)
        for step in self.steps:
            rows = step.transform(rows)
        return rows

    def _call(self, output: ModelOutput, rows: Any) -> Array:
        count = rows.shape[0] if is_sparse(rows) else len(rows)
        return to_matrix(output.function(self.transform(rows)), count)

    def native(self, rows: Any) -> Array:
        """Return all the columns of the chosen output, before `select`."""
        if self.shift is None:
            return self._call(self._explained, rows)
        return self.from_margins(self._call(self._raw, rows) + self.shift)

    def choice(self, width: int) -> tuple[slice, float, tuple[Any, ...]]:
        """Return which of `width` native columns are explained, their sign, and their names."""
        classes = self.classes
        if len(classes) == 2 and width <= 2:
            place = 1 if self.target is None else self._place(classes)
            if width == 1:  # a margin for the positive class is the negative's, negated
                return slice(1), 1.0 if place else -1.0, (classes[place],)
            return slice(place, place + 1), 1.0, (classes[place],)
        names = self._names or classes
        if len(names) != width:
            names = tuple(range(width))
        if self.target is None:
            return slice(width), 1.0, names if width > 1 or self._names else ("output",)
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
            return self.choice(count)[2]
        if names := self._names or self.classes:
            return (names[self._place(names)],)
        return (self.target,)

    def __call__(self, rows: Any) -> Array:
        """Return the explained outputs, rows by outputs."""
        return self.select(self.native(rows))
