"""Reading the rows and labels that a model is fitted on, and those that it is scored on."""

from copy import deepcopy
from typing import Any, NamedTuple

import numpy as np

from shapgame.errors import InputError, InputTypeError
from shapgame.exact.vector import Array
from shapgame.models.class_names import is_a
from shapgame.models.frames.rows import as_rows, check_width, in_order, is_frame, like
from shapgame.models.frames.sparse import is_sparse


class Dataset(NamedTuple):
    """Rows as a frame, an array, a sparse matrix or a sequence of texts, and a label for each."""

    X: Any
    y: Array


def is_missing(value: Any) -> bool:
    """Whether a label is None, NaN or pandas' NA."""
    return value is None or is_a(value, "pandas", "NAType") or bool(value != value)


def read_labels(y: Any, count: int, role: str = "y", owner: str = "X") -> Array:
    """Return a copy of the labels of `count` rows. They are matched to the rows by position."""
    labels = np.array(y)
    if labels.ndim == 2 and labels.shape[1] == 1:
        labels = labels[:, 0]
    if labels.ndim not in (1, 2) or len(labels) != count:
        raise InputError(
            f"{role} must have an entry for each of the {count:,} rows of {owner}, but its shape "
            f"is {labels.shape}."
        )
    if labels.dtype.kind in "fOU":
        cells = np.array(y, dtype=object).reshape(count, -1)  # numpy spells NaN among texts "nan"
        gaps = np.vectorize(is_missing, otypes=[bool])(cells).any(axis=1)
        if gaps.any():
            raise InputError(f"{role} has no value in row {gaps.argmax():,}. Drop that row.")
    return labels


def _read_rows(X: Any, role: str) -> Any:
    """Return a copy, so that the game stays the same whatever becomes of the user's table."""
    if is_sparse(X):
        rows = X.tocsr(copy=True)
    elif not hasattr(X, "__len__") or isinstance(X, str):
        raise InputTypeError(f"{role} must be a table of rows, not {type(X).__name__}.")
    elif not isinstance(X, dict) and not is_frame(X) and np.ndim(np.array(X, object)) == 1:
        rows = np.array(X, dtype=object)  # an item for each row, such as a text for a Pipeline
    else:
        rows = deepcopy(as_rows(X, role))
    if not rows.shape[0]:
        raise InputError(f"{role} has no rows.")
    return rows


def read_datasets(X: Any, y: Any, valid: Any) -> tuple[Dataset, Dataset]:
    """Return the training data and the validation data, the latter with the former's columns."""
    if not isinstance(valid, tuple | list) or len(valid) != 2:
        raise InputTypeError(
            "Pass valid=(X_valid, y_valid), the rows and labels to score on. To score on the "
            "training data, pass valid=(X, y)."
        )
    role = "The validation X"
    rows, others = _read_rows(X, "X"), _read_rows(valid[0], role)
    if is_frame(rows) and is_frame(others):
        others = like(in_order(others, list(rows.columns), "the validation X", "X"), rows)
    elif len(rows.shape) != len(others.shape):
        raise InputError(f"{role} has shape {others.shape}, and X has {rows.shape}.")
    elif len(rows.shape) > 1:
        check_width(others, rows.shape[1], role, "X")
        if is_frame(rows) and isinstance(others, np.ndarray):
            others = like(others, rows)
        elif is_frame(others):
            others = others.to_numpy()
    labels = read_labels(y, rows.shape[0])
    truths = read_labels(valid[1], others.shape[0], "The validation y", "the validation X")
    if labels.shape[1:] != truths.shape[1:]:
        raise InputError(f"The validation y has shape {truths.shape}, and y has {labels.shape}.")
    return Dataset(rows, labels), Dataset(others, truths)


def expect_columns(rows: Any) -> None:
    """Refuse rows that are not a table."""
    if len(rows.shape) != 2:
        raise InputError(
            f"X must be a table of rows by columns, and its shape is {rows.shape}. For a single "
            "feature, use X.reshape(-1, 1)."
        )


def expect_shared_labels(train: Dataset, valid: Dataset) -> None:
    """Catch classes that are spelled one way for training and another for validation."""
    if set(train.y.ravel().tolist()).isdisjoint(valid.y.ravel().tolist()):
        first, second = (data.y.ravel()[:1].tolist()[0] for data in (train, valid))
        raise InputError(
            f"No validation label occurs in y: one is {second!r}, where y has {first!r}. The "
            "labels must be classes, written the same way in both."
        )
