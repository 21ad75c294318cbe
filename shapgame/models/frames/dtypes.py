"""Dtypes that hold a column of both the rows and the background, so that no value is cut."""

import sys
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

import numpy as np

from shapgame.models.class_names import is_a
from shapgame.models.frames.rows import Rows, is_polars


def _fits(column: Any, dtype: Any) -> bool:
    """Whether a pandas column keeps every value when it is cast."""
    with suppress(TypeError, ValueError, OverflowError), np.errstate(all="ignore"):
        cast, absent = column.astype(dtype), column.isna()
        same = cast[~absent].tolist() == column[~absent].tolist()
        return bool(same and cast.isna().equals(absent))
    return False


def _pandas_dtype(first: Any, second: Any, adopt: bool) -> Any:
    pandas = sys.modules["pandas"]
    for one, other in ((first, second), (second, first)):
        if isinstance(one.dtype, pandas.CategoricalDtype):
            known, values = one.cat.categories, pandas.Index(other.dropna().unique().tolist())
            new = values[~values.isin(known)]
            categories = known.append(new) if len(new) else known
            return pandas.CategoricalDtype(categories, one.cat.ordered)
    if adopt and _fits(second, first.dtype):
        return first.dtype
    if all(isinstance(c.dtype, np.dtype) and c.dtype.kind in "biuf" for c in (first, second)):
        return np.result_type(first.dtype, second.dtype)  # pandas makes objects of bool and int
    return pandas.concat([first.iloc[:1], second.iloc[:1]]).dtype


def _cast(frame: Rows, dtypes: Mapping[Any, Any]) -> Rows:
    recoded = {name: object for name, dtype in dtypes.items() if dtype == "category"}
    return frame.astype(recoded).astype(dtypes)


def _polars(first: Rows, second: Rows, adopt: bool) -> tuple[Rows, Rows]:
    polars = sys.modules["polars"]
    for name, dtype in first.schema.items():
        if adopt or is_a(dtype, "polars", "Categorical", "Enum"):
            with suppress(polars.exceptions.PolarsError):
                cast = second[name].cast(dtype)
                if cast.to_list() == second[name].to_list():
                    second = second.with_columns(cast)
    both = polars.concat([first, second], how="vertical_relaxed")
    return both[: len(first)], both[len(first) :]


def common_dtypes(first: Rows, second: Rows, adopt: bool) -> tuple[Rows, Rows]:
    """Give two tables of one kind the same dtypes, so that a value of either fits the other.

    With `adopt`, the second frame's dtypes were only inferred, as for a single row, and it takes
    the first's wherever that loses nothing. Otherwise the narrower column is widened.

    Examples
    --------
    >>> common_dtypes(np.zeros((1, 2), dtype=np.int64), np.array([[-0.5, 0.5]]), False)
    (array([[0., 0.]]), array([[-0.5,  0.5]]))
    """
    if isinstance(first, np.ndarray):
        mixed = (first.dtype.kind in "US") != (second.dtype.kind in "US")
        dtype = object if mixed else np.result_type(first, second)
        return first.astype(dtype, copy=False), second.astype(dtype, copy=False)
    if is_polars(first):
        return (first, second) if first.schema == second.schema else _polars(first, second, adopt)
    dtypes = {
        name: _pandas_dtype(first[name], second[name], adopt)
        for name, one, other in zip(first.columns, first.dtypes, second.dtypes, strict=True)
        # Unordered categories compare equal in any order, though their codes differ.
        if one != other or (one == "category" and not one.categories.equals(other.categories))
    }
    return (_cast(first, dtypes), _cast(second, dtypes)) if dtypes else (first, second)
