"""Sparse matrices as rows. The model always receives them as sparse matrices."""

import sys
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from shapgame.errors import InputError, LimitError
from shapgame.exact.vector import Array

MAX_DENSE = 2**28  # floats that are held in full for some sparse rows
# To XGBoost an entry that is not stored is missing, and not 0. So it has a cell of its own: the
# bits of a NaN that no arithmetic makes.
_ABSENT = np.uint64(0x7FF4_0000_0000_0001)


def is_sparse(data: Any) -> bool:
    """Whether data is one of scipy's sparse matrices or arrays."""
    return hasattr(data, "tocsr")


@dataclass(frozen=True, eq=False)
class SparseRows:
    """A CSR matrix that can be counted and sliced as an array is."""

    matrix: Any

    @property
    def shape(self) -> tuple[int, int]:
        return int(self.matrix.shape[0]), int(self.matrix.shape[1])

    def __len__(self) -> int:
        return self.shape[0]

    def __getitem__(self, indices: Any) -> "SparseRows":
        return SparseRows(self.matrix[indices])


def from_matrix(data: Any) -> SparseRows:
    """Read any sparse matrix, without changing it."""
    matrix = (data.reshape(1, -1) if data.ndim == 1 else data).tocsr()
    if not matrix.has_canonical_format:
        matrix = matrix.copy()
        matrix.sum_duplicates()
    return SparseRows(matrix)


def from_dense(rows: Any, like: SparseRows, keep_zeros: bool) -> SparseRows:
    """Store a table of numbers as `like` is stored, with its zeros if the model needs them."""
    array = np.asarray(rows)
    if array.dtype.kind not in "biuf":
        raise InputError("Rows that go with a sparse matrix must hold only numbers.")
    stored = np.ones(array.shape, dtype=bool) if keep_zeros else array != 0
    return SparseRows(type(like.matrix)((array[stored], np.nonzero(stored)), shape=array.shape))


def sparse_cells(
    first: SparseRows, second: SparseRows
) -> tuple[Array, Array, Callable[[Array], SparseRows]]:
    """Return the columns in which some row stores an entry, their cells, and the way back."""
    both = sys.modules["scipy.sparse"].vstack([first.matrix, second.matrix]).tocoo()
    columns = np.union1d(both.col, [0])  # never none at all
    if len(columns) * both.shape[0] > MAX_DENSE:
        raise LimitError(
            f"These {both.shape[0]:,} sparse rows use {len(columns):,} columns, which are too many "
            "to mix for a model that can only be called. Pass a smaller background_size."
        )
    cells = np.full((len(columns), both.shape[0]), _ABSENT)
    bits = both.data.astype(np.float64).view(np.uint64)
    cells[np.searchsorted(columns, both.col), both.row] = bits
    kind, dtype, width = type(first.matrix), both.dtype, first.shape[1]

    def decode(cells: Array) -> SparseRows:
        rows, places = np.nonzero(cells.T != _ABSENT)
        data = cells[places, rows].view(np.float64).astype(dtype)
        indices = rows.astype(np.int32), columns[places].astype(np.int32)
        return SparseRows(kind((data, indices), shape=(cells.shape[1], width)))

    return columns, cells, decode
