"""Giving the rows and the background one form, which is the form that the model takes."""

from contextlib import suppress

import numpy as np

from shapgame.errors import InputError
from shapgame.models.frames.dtypes import common_dtypes
from shapgame.models.frames.encoding import categorical_columns
from shapgame.models.frames.rows import (
    Rows,
    check_width,
    in_order,
    is_frame,
    like,
    take,
    to_array,
    with_names,
)
from shapgame.models.frames.sparse import SparseRows, from_dense
from shapgame.models.libraries.links import agree
from shapgame.models.libraries.model import Model

_TRIED_ROWS = 256


def flatten_cells(model: Model, rows: Rows, background: Rows | None) -> tuple[Rows, Rows]:
    """Make a table of rows with several axes, whose cells are its columns in row-major order."""
    if background is None:
        model.row_shape = rows.shape[1:]
        return rows.reshape(len(rows), int(np.prod(model.row_shape))), None
    shape = max(rows.shape, background.shape, key=len)[1:]
    for role, table in (("X", rows), ("the background", background)):
        if shape not in (table.shape, table.shape[1:]):
            raise InputError(
                f"The rows have shape {shape}, but {role} has shape {table.shape}. It must be one "
                "such row, or a stack of them. For images, pass background=Superpixels()."
            )
    model.row_shape, width = shape, int(np.prod(shape))
    return np.asarray(rows).reshape(-1, width), np.asarray(background).reshape(-1, width)


def both_sparse(model: Model, rows: Rows, background: Rows | None) -> tuple[Rows, Rows | None]:
    """Store both tables as the sparse one is stored, so that each still means what it did."""
    if model.columns:
        check_width(rows, len(model.columns), "X", "the model")
    if background is None:
        return rows, None
    check_width(rows, background.shape[1], "X", "the background")
    example = rows if isinstance(rows, SparseRows) else background
    tables = []
    for role, table in (("X", rows), ("the background", background)):
        if is_frame(table):
            named = in_order(table, model.columns, role, "the model") if model.columns else table
            table = to_array(named)
        if not isinstance(table, SparseRows):
            table = from_dense(table, example, keep_zeros=model.library.absent_is_missing)
        tables.append(table.matrix)
    dtype = np.result_type(tables[0].dtype, tables[1].dtype)
    first, second = (SparseRows(type(example.matrix)(table, dtype=dtype)) for table in tables)
    return first, second


def _accept_other_columns(model: Model, rows: Rows) -> None:
    """Let a frame lack columns that the model drops, or have more, if the model takes it so."""
    own, fitted = [str(name) for name in rows.columns], list(model.columns or ())
    if not len(rows) or not (set(own) < set(fitted) or set(own) > set(fitted)):
        return
    columns = [name for name in fitted if name in own] + [n for n in own if n not in fitted]
    with suppress(Exception):  # it needs them, and the names that differ are reported
        model.native(in_order(take(rows, slice(1)), columns, "X", "the model"))
        model.columns = tuple(columns)
        model.places = np.array([columns.index(n) if n in columns else -1 for n in fitted])


def align(model: Model, rows: Rows, background: Rows | None) -> tuple[Rows, Rows | None]:
    """Give both tables one kind and one order of columns: the model's, or else that of the rows."""
    if isinstance(rows, np.ndarray):
        if background is not None and not isinstance(background, np.ndarray):
            check_width(rows, background.shape[1], "X", "the background")
            rows = like(rows, background)
        elif model.columns:
            check_width(rows, len(model.columns), "X", "the model")
            rows = with_names(rows, model.columns)
    if isinstance(background, np.ndarray):
        check_width(rows, background.shape[1], "X", "the background")
    if isinstance(rows, np.ndarray):
        return rows, background
    if model.columns:
        _accept_other_columns(model, rows)
        rows = in_order(rows, model.columns, "X", "the model")
    if background is None or isinstance(background, np.ndarray):
        return rows, None if background is None else like(background, rows)
    background = in_order(background, list(rows.columns), "the background", "X")
    if list(background.columns) != list(rows.columns):  # spelled otherwise, so it is a copy
        background.columns = rows.columns
    return like(rows, background), background


def _keeps_outputs(model: Model, before: Rows, after: Rows) -> bool:
    with suppress(Exception):
        return agree(*(model.native(take(table, slice(_TRIED_ROWS))) for table in (after, before)))
    return False


def shared_dtypes(model: Model, rows: Rows, background: Rows) -> tuple[Rows, Rows]:
    """Give two frames the same dtypes. Where their categories differ, those of the rows come first.

    A model may read a category's code or its rank, so the background's order is used instead if
    only that keeps the outputs of both frames.
    """
    ours = common_dtypes(rows, background, adopt=False)
    if ours[1] is background or not (len(rows) and categorical_columns(background)):
        return ours
    if _keeps_outputs(model, rows, ours[0]) and _keeps_outputs(model, background, ours[1]):
        return ours
    theirs = common_dtypes(background, rows, adopt=False)[::-1]
    return theirs if _keeps_outputs(model, rows, theirs[0]) else ours
