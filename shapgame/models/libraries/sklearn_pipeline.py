"""From the user's columns to the numbers that a Pipeline's last step sees.

Where each of those numbers comes from one column, taking a column from one row or another commutes
with the transformers. The game is then that of the last step, with its columns grouped by player.
"""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from shapgame.exact.vector import Array
from shapgame.models.frames.rows import is_pandas, is_polars
from shapgame.models.libraries.base import is_a
from shapgame.models.maskers.tabular import UnsupportedModelError

MAX_DENSE = 2**28  # floats that a transformer's sparse output may be expanded to

_ONE_TO_ONE = (
    *("Binarizer", "MaxAbsScaler", "MinMaxScaler", "OrdinalEncoder", "PowerTransformer"),
    *("QuantileTransformer", "RobustScaler", "StandardScaler"),
)
_LIBRARIES = ("sklearn", "xgboost", "lightgbm", "catboost")
_METHODS = (
    *("predict", "predict_proba", "decision_function", "score_samples", "transform"),
    *("_decision_function", "_raw_predict"),
)


def expect_library_code(model: Any) -> None:
    """Refuse a subclass that computes its own output: no check on some rows could vouch for it."""
    for owner in (model, *type(model).__mro__):
        inherited = owner is not model and owner.__module__.partition(".")[0] in _LIBRARIES
        for name in () if inherited else getattr(owner, "__dict__", {}).keys() & _METHODS:
            raise UnsupportedModelError(f"This {type(model).__name__} has its own {name} method.")


def trace(steps: Sequence[Any], owners: Array) -> Array:
    """Return the player of each column that the transformers put out, given that of each input.

    Examples
    --------
    >>> from sklearn.preprocessing import OneHotEncoder
    >>> encoder = OneHotEncoder().fit([["a", "x"], ["b", "x"], ["c", "y"]])
    >>> trace([encoder], np.array([0, 1])).tolist()
    [0, 0, 0, 1, 1]
    """
    for step in steps:
        if step is not None and not isinstance(step, str):
            owners = _through(step, owners)
    return owners


def _through(step: Any, owners: Array) -> Any:
    def named(*names: str) -> bool:
        return is_a(step, "sklearn", *names)

    if is_a(step, "sklearn"):
        expect_library_code(step)
    if named(*_ONE_TO_ONE):
        return owners
    if named("FunctionTransformer") and (step.func is None or _is_elementwise(step.func)):
        return owners
    if named("OneHotEncoder"):
        return owners.repeat(step._n_features_outs)
    if named("KBinsDiscretizer"):
        return owners if step.encode == "ordinal" else owners.repeat(step.n_bins_)
    if named("SplineTransformer"):
        return owners.repeat(step.n_features_out_ // len(owners))
    if named("TargetEncoder"):
        return owners.repeat(len(step.encodings_) // len(owners))
    if named("MissingIndicator"):
        return owners[step.features_]
    if named("SimpleImputer"):
        kept = [step.keep_empty_features or value == value for value in step.statistics_]
        marks = [_through(step.indicator_, owners)] if step.add_indicator else []
        return np.concatenate([owners[kept], *marks])
    if named("SelectorMixin"):
        return owners[step.get_support()]
    if named("FrozenEstimator"):
        return _through(step.estimator, owners)
    if named("Pipeline"):
        return trace([part for _, part in step.steps], owners)
    if named("FeatureUnion"):
        parts = [part for _, part in step.transformer_list if part != "drop"]
        return np.concatenate([trace([part], owners) for part in parts])
    if named("ColumnTransformer"):
        inputs = step._transformer_to_input_indices
        used = [(part, inputs[name]) for name, part, _ in step.transformers_ if part != "drop"]
        return np.concatenate([trace([part], owners[at]) for part, at in used if len(at)])
    raise UnsupportedModelError(
        f"The Pipeline's {type(step).__name__} may mix columns, so the players of its last step "
        "are not yours."
    )


def _is_elementwise(function: Any) -> bool:
    return isinstance(function, np.ufunc) and function.nin == 1 and function.signature is None


def numbers(
    rows: Any, dtype: Any, categories: Mapping[int, Sequence[Any]] = {}, absent: float = 0.0
) -> Array:
    """Return a new float64 matrix of the rows, rounded to `dtype`.

    The columns in `categories` become positions in their lists, or NaN. `absent` is what a sparse
    matrix holds where it stores nothing.
    """
    if hasattr(rows, "tocoo"):
        if rows.shape[0] * rows.shape[1] > MAX_DENSE:
            raise UnsupportedModelError(
                f"The Pipeline makes {rows.shape[1]:,} columns of {rows.shape[0]:,} rows, which is "
                "too many to hold. Pass fewer rows at a time."
            )
        stored, rows = rows.tocoo(), np.full(rows.shape, absent, dtype=dtype)
        rows[stored.row, stored.col] = stored.data
    if categories:
        out = np.empty(rows.shape, dtype=np.float64)
        plain = [i for i in range(rows.shape[1]) if i not in categories]
        if plain:
            out[:, plain] = numbers(rows[[rows.columns[i] for i in plain]], dtype)
        for i, known in categories.items():
            codes = {category: code for code, category in enumerate(known)}
            out[:, i] = [codes.get(cell, np.nan) for cell in rows[rows.columns[i]].to_list()]
        return out
    with np.errstate(over="ignore"):
        if is_pandas(rows):
            if not all(isinstance(kind, np.dtype) and kind.kind != "O" for kind in rows.dtypes):
                rows = rows.astype(object).where(rows.notna(), np.nan)
            rows = rows.to_numpy(dtype=dtype)
        return np.array(np.asarray(rows, dtype=dtype), dtype=np.float64, order="C")


def categorical_columns(rows: Any) -> list[int]:
    """Return the positions of a frame's columns that have a categorical dtype."""
    kinds = rows.dtypes if is_pandas(rows) or is_polars(rows) else []
    return [
        i
        for i, kind in enumerate(kinds)
        if not isinstance(kind, np.dtype)
        and (
            is_a(kind, "pandas", "CategoricalDtype") or is_a(kind, "polars", "Categorical", "Enum")
        )
    ]
