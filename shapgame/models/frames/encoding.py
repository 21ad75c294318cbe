"""Rows as the matrix of floats that trees test and coefficients multiply."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from shapgame.errors import UnsupportedModelError
from shapgame.exact.vector import Array
from shapgame.models.class_names import is_a
from shapgame.models.frames.rows import is_pandas, is_polars
from shapgame.models.frames.sparse import MAX_DENSE, is_sparse


def to_floats(
    rows: Any,
    dtype: Any = np.float64,
    categories: Mapping[int, Sequence[Any]] = {},
    absent: float = 0.0,
) -> Array:
    """Return a new float64 matrix of the rows, rounded to `dtype`.

    The columns in `categories` become positions in their lists, or NaN. `absent` is what a sparse
    matrix holds where it stores nothing.
    """
    if is_sparse(rows):
        if rows.shape[0] * rows.shape[1] > MAX_DENSE:
            raise UnsupportedModelError(
                f"{rows.shape[1]:,} columns of {rows.shape[0]:,} sparse rows are too many to hold. "
                "Pass fewer rows at a time."
            )
        stored, rows = rows.tocoo(), np.full(rows.shape, absent, dtype=dtype)
        rows[stored.row, stored.col] = stored.data
    if categories:
        out = np.empty(rows.shape, dtype=np.float64)
        plain = [i for i in range(rows.shape[1]) if i not in categories]
        if plain:
            out[:, plain] = to_floats(rows[[rows.columns[i] for i in plain]], dtype)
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
