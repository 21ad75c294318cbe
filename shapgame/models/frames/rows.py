"""Rows of features in numpy, pandas or polars, made to agree with each other and with a model."""

import sys
from collections.abc import Mapping, Sequence
from typing import Any, TypeAlias

import numpy as np

from shapgame.errors import InputError, require
from shapgame.exact.vector import Array
from shapgame.models.class_names import is_a
from shapgame.models.frames.sparse import SparseRows, from_matrix, is_sparse
from shapgame.wording import listed, quoted

Rows: TypeAlias = Any
"""A two-dimensional numpy array, a pandas or a polars DataFrame, or `SparseRows`."""


def is_pandas(rows: Rows) -> bool:
    """Whether rows are a pandas DataFrame."""
    return not isinstance(rows, np.ndarray) and is_a(rows, "pandas", "DataFrame")


def is_polars(rows: Rows) -> bool:
    """Whether rows are a polars DataFrame."""
    return not isinstance(rows, np.ndarray) and is_a(rows, "polars", "DataFrame")


def is_frame(data: Any) -> bool:
    """Whether data is a frame, whose columns have dtypes of the user's own choosing."""
    return is_pandas(data) or is_polars(data)


def column_names(rows: Rows) -> list[Any] | None:
    """Return a frame's column names, or None for an array."""
    return None if isinstance(rows, np.ndarray | SparseRows) else list(rows.columns)


def take(rows: Rows, indices: Any) -> Rows:
    """Return the rows at an index array or a slice."""
    return rows.iloc[indices] if is_pandas(rows) else rows[indices]


def take_columns(rows: Any, columns: Sequence[int]) -> Any:
    """Return the columns at some positions."""
    return rows.iloc[:, list(columns)] if is_pandas(rows) else rows[:, list(columns)]


def _frame(data: Any, names: Sequence[Any]) -> Rows:
    return require("pandas", "A row with names").DataFrame(data, columns=names).infer_objects()


def _array(data: Any, role: str) -> Array:
    if hasattr(data, "detach"):
        narrow = data.is_floating_point() and data.element_size() < 4  # numpy has no bfloat16
        data = (data.float() if narrow else data).detach().cpu().numpy()
    try:
        array = np.asarray(data)
        if array.dtype.kind in "US" and not isinstance(data, np.ndarray):
            array = np.array(data, dtype=object)  # numpy would turn the numbers into text
    except ValueError:
        raise InputError(f"The rows of {role} must all have the same length.") from None
    if not array.ndim:
        hint = " For text, pass background=Words()." if isinstance(data, str) else ""
        raise InputError(f"{role} must be one row or a table, not of shape {array.shape}.{hint}")
    return np.atleast_2d(array)


def as_rows(data: Any, role: str) -> Rows:
    """Read a table or a single row. A frame or a matrix is not copied.

    An array keeps any further axes, as for rows of shape (steps, features).

    Examples
    --------
    >>> as_rows([1.5, 2], "X")
    array([[1.5, 2. ]])
    """
    if is_frame(data) or isinstance(data, SparseRows):
        rows = data
    elif is_sparse(data):
        rows = from_matrix(data)
    elif is_a(data, "pandas", "Series"):
        rows = _frame(data.to_numpy()[None], data.index)
    elif isinstance(data, Mapping):
        table = any(np.ndim(value) for value in data.values())
        rows = _frame(dict(data) if table else [list(data.values())], list(data))
    else:
        rows = _array(data, role)
    if not all(rows.shape[1:]):
        raise InputError(f"{role} has no columns.")
    if is_pandas(rows) and not rows.columns.is_unique:
        twice = rows.columns[rows.columns.duplicated()][0]
        raise InputError(f"{role} has two columns called {quoted(twice)}. Rename one.")
    return rows


def _plain(name: Any) -> str:
    return str(name).replace(" ", "_")  # some models store no spaces


def in_order(rows: Rows, names: Sequence[Any], role: str, owner: str) -> Rows:
    """Return a frame with its columns in the order of `names`, which are those of `owner`."""
    own = list(rows.columns)
    if own == list(names):
        return rows
    for spell in (str, _plain):
        spelled, wanted = {spell(name): name for name in own}, [spell(name) for name in names]
        if len(own) == len(wanted) == len(spelled) and spelled.keys() == set(wanted):
            return rows[[spelled[name] for name in wanted]]
    missing = [name for name in names if _plain(name) not in spelled]
    extra = [name for name in own if _plain(name) not in wanted]
    faults = []
    if missing:
        faults.append(f"lacks {listed(missing)}")
    if extra:
        faults.append(f"has the extra {listed(extra)}")
    raise InputError(
        f"Columns are matched by name, and beside those of {owner}, {role} "
        f"{' and '.join(faults) or 'has names that differ only in spelling'}."
    )


def check_width(rows: Rows, width: int, role: str, owner: str) -> None:
    """Refuse rows with another number of columns than `owner` has."""
    if rows.shape[1] != width:
        raise InputError(f"{role} has {rows.shape[1]:,} columns, but {owner} has {width:,}.")


def with_names(rows: Array, names: Sequence[Any]) -> Rows:
    """Return an array as a pandas frame."""
    return _frame(rows, list(names))


def like(rows: Rows, other: Rows) -> Rows:
    """Return rows in the library of the frame `other`, whose names an array takes."""
    if is_pandas(other):
        if isinstance(rows, np.ndarray):
            return _frame(rows, other.columns)
        return rows if is_pandas(rows) else _frame(rows.to_dict(as_series=False), rows.columns)
    if is_polars(rows):
        return rows
    names = column_names(rows) or other.columns
    array = np.asarray(rows)
    columns = array.T.tolist() if array.dtype == object else list(array.T)
    return sys.modules["polars"].DataFrame(dict(zip(names, columns, strict=True)), strict=False)


def to_array(rows: Rows) -> Array:
    """Return a copy of the values, as numbers if all columns are, and otherwise as objects."""
    if isinstance(rows, np.ndarray):
        return rows.copy()
    if isinstance(rows, SparseRows):
        return np.asarray(rows.matrix.toarray())
    if is_polars(rows):
        numeric = all(dtype.is_numeric() for dtype in rows.dtypes)
        array = rows.to_numpy() if numeric else np.array(rows.rows(), dtype=object)
        return np.array(array).reshape(rows.shape)
    return np.array(rows.to_numpy())
