"""`Library`: the record of everything that is particular to one library's models.

The functions here are its defaults, which suit a plain function and any object that follows the
usual conventions of estimators: `predict`, `predict_proba`, `classes_` and so on.
"""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import KW_ONLY, dataclass
from functools import partial
from typing import Any, Literal, NamedTuple, TypeAlias

import numpy as np

from shapgame.errors import InputTypeError, UnreadableModelError, UnsupportedModelError
from shapgame.exact.vector import Array
from shapgame.models.libraries.tree_format import TreeEnsemble

CACHED_ROWS = 2**14  # a batch that stays in cache, for models that cost little to call
LARGE_ROWS = 2**16  # for frames and ensembles, whose every call costs milliseconds
OUTPUT_METHODS = ("predict", "predict_proba", "decision_function", "score_samples", "transform")

Link: TypeAlias = Literal["identity", "log", "logit", "softmax", "unknown"]
"""How a boosted model's margin, the sum of its trees, is related to its prediction."""


class ModelOutput(NamedTuple):
    """One output of a model: a function from a batch of rows to numbers, and their unit.

    Examples
    --------
    >>> import shapgame as sg
    >>> output = sg.ModelOutput(lambda rows: [sum(row) for row in rows], "log-odds")
    >>> output.function([[1, 2]]), output.unit
    ([3], 'log-odds')
    """

    function: Callable[[Any], Any]
    unit: str


def usual_columns(model: Any) -> Any:
    """Return the names of the columns that an estimator was fitted on, or None."""
    return getattr(model, "feature_names_in_", getattr(model, "feature_names_", None))


def usual_classes(model: Any) -> tuple[Any, ...]:
    """Return an estimator's `classes_`, unless it has a list of them for each target."""
    classes = getattr(model, "classes_", None)
    if classes is None or any(np.ndim(label) for label in classes):
        return ()
    return tuple(np.asarray(classes).tolist())


def _probabilities(model: Any, rows: Any) -> Any:
    chances = model.predict_proba(rows)
    if isinstance(chances, list) and all(np.ndim(part) == 2 for part in chances):
        # There is one array for each of several targets.
        return np.hstack([part[:, 1:] if part.shape[1] == 2 else part for part in chances])
    return chances


def usual_probability_output(model: Any) -> ModelOutput | None:
    """Return an estimator's `predict_proba`, if it has one."""
    if hasattr(model, "predict_proba"):
        return ModelOutput(partial(_probabilities, model), "probability")
    return None


def usual_raw_output(model: Any) -> ModelOutput:
    """Return the first of `decision_function`, `predict_proba`, `predict` and the model itself."""
    by_pairs = getattr(model, "decision_function_shape", "") == "ovo"
    if hasattr(model, "decision_function") and not (by_pairs and len(usual_classes(model)) > 2):
        return ModelOutput(model.decision_function, "decision function")
    if probabilities := usual_probability_output(model):
        return probabilities
    if hasattr(model, "predict"):
        return ModelOutput(model.predict, "prediction")
    if callable(model):
        return ModelOutput(model, "model output")
    raise InputTypeError(
        f"A model is a fitted estimator, a Pipeline, a torch module or a function of a batch of "
        f"rows, not {type(model).__name__}."
    )


@dataclass(frozen=True)
class Library:
    """How to recognise one library's models, call them, and read what they are made of.

    Pass it to `register_library`. Each field but the name is a function of the model. Only
    `matches` is required: the defaults suit an estimator with `predict`. Whatever is read is
    checked against `raw_output`, and a model that fails the check is solved another way.

    Parameters
    ----------
    name : str
        The library's name, for messages.
    matches : function
        Whether a model is one of this library's.
    is_fitted : function
        Whether it is ready to predict.
    columns : function
        The names of the columns that it was fitted on, in order, or None.
    classes : function
        A classifier's rival classes, in the order of its outputs. Otherwise empty.
    raw_output : function
        The `ModelOutput` that `output="raw"` explains.
    probability_output : function
        The `ModelOutput` with a column of probabilities for each class, or None.
    read_trees : function
        The raw output as a `TreeEnsemble`, or None if the model has no trees. It raises
        `UnsupportedModelError` to say why some trees cannot be read.
    read_linear : function
        The raw output as (slopes[columns, outputs], intercepts[outputs]), or None.
    unwrap : function
        For a wrapper such as a Pipeline, its transformers and the model at its end, which may be
        another library's. Each transformer has a `transform` method.
    trace_columns : function of the transformers and of the player of each input column
        The player of each column that they put out, or None if they may mix columns.
    recodes_categories : function
        Whether it reads categories through a frame's dtypes, and an array as their codes.
    batch_rows : function
        The most rows to pass in one call.
    round_thresholds : function
        A copy with its thresholds rounded to float32, or None. Some explainers do that by
        mistake, and `check_explanation` uses the copy to recognise it.

    Examples
    --------
    >>> import shapgame as sg
    >>> class Scorecard:
    ...     def points(self, rows):
    ...         return rows @ [10, 5]
    >>> library = sg.Library(
    ...     "scorecards",
    ...     matches=lambda model: type(model).__name__ == "Scorecard",
    ...     raw_output=lambda model: sg.ModelOutput(model.points, "points"),
    ... )
    >>> sg.register_library(library)
    >>> e = sg.explain(Scorecard(), [1, 2], background=[0, 0])
    >>> e.values, e.unit
    (array([[10., 10.]]), 'points')
    """

    name: str
    matches: Callable[[Any], bool]
    _: KW_ONLY
    is_fitted: Callable[[Any], bool] = lambda model: True
    columns: Callable[[Any], Sequence[Any] | None] = usual_columns
    classes: Callable[[Any], Sequence[Any]] = usual_classes
    raw_output: Callable[[Any], ModelOutput] = usual_raw_output
    probability_output: Callable[[Any], ModelOutput | None] = usual_probability_output
    read_trees: Callable[[Any], TreeEnsemble | None] = lambda model: None
    read_linear: Callable[[Any], tuple[Array, Array] | None] = lambda model: None
    unwrap: Callable[[Any], tuple[list[Any], Any]] = lambda model: ([], model)
    trace_columns: Callable[[Sequence[Any], Array], Array | None] = lambda steps, owners: None
    recodes_categories: Callable[[Any], bool] = lambda model: False
    batch_rows: Callable[[Any], int] = lambda model: CACHED_ROWS
    round_thresholds: Callable[[Any], Any] = lambda model: None


@contextmanager
def reading(library: Library) -> Iterator[None]:
    """Guard a reader, which relies on private attributes and formats that any release may change.

    Every reader runs inside this, and nothing else may touch a private attribute. So when one
    moves, only the quick method is lost.
    """
    try:
        yield
    except (UnsupportedModelError, MemoryError):
        raise
    except Exception as error:
        raise UnreadableModelError(
            f"This version of {library.name} does not store the model as shapgame expects "
            f"({type(error).__name__}: {error})."
        ) from error


def link_of(objective: Any, links: Mapping[Link, Collection[str]]) -> Link:
    """Return the first link with a word in an objective's name. A function's link is unknown."""
    if not isinstance(objective, str):
        return "unknown"
    for link, words in links.items():
        if any(word in objective.lower() for word in words):
            return link
    return "identity"


def margin_unit(link: Link, classes: int) -> str:
    """Name the unit of the margin of a boosted model with so many classes, or 0."""
    if link == "softmax" or classes > 2:
        return "logit"
    if link == "logit":
        return "log-odds"
    if link == "log":
        return "log of the prediction"
    return "margin" if classes or link == "unknown" else "prediction"


def both_classes(predict: Callable[[Any], Any], rows: Any) -> Array:
    """Return a column of probabilities for each class, where `predict` may give one of two."""
    chance = np.asarray(predict(rows), dtype=np.float64)
    return np.column_stack([1 - chance, chance]) if chance.ndim == 1 else chance


def expect_library_code(
    model: Any, packages: Collection[str], methods: Collection[str] = OUTPUT_METHODS
) -> None:
    """Refuse a model with one of `methods` from outside `packages`, as a subclass may have.

    It computes its own output, and no check on some rows could vouch for that.
    """
    added = [c for c in type(model).__mro__ if c.__module__.partition(".")[0] not in packages]
    for owner in (model, *added):
        for name in methods:
            if name in getattr(owner, "__dict__", ()):
                raise UnsupportedModelError(
                    f"This {type(model).__name__} has its own {name} method."
                )
