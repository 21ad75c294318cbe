"""What each row of training data is worth to a nearest-neighbour classifier.

For one validation row, number the training rows from the nearest, and let a(i) be 1 where the i-th
has the right label, and a(n+1) = 0. Jia and others (2019) show that the i-th row's Shapley value is

    the sum over j ≥ i of (a(j) - a(j+1)) / max(j, k).

So one sort does the work of all 2^n coalitions. The game is a mean over the validation rows, and so
is its Shapley value.
"""

from collections.abc import Iterator
from math import lcm
from typing import Any

import numpy as np
import sympy

from shapgame.arguments import whole_number
from shapgame.display.progress import Progress
from shapgame.errors import InputError, LimitError
from shapgame.exact.vector import Array, Vector
from shapgame.games.game import Game
from shapgame.models.frames.sparse import is_sparse
from shapgame.models.games.datasets import expect_columns, expect_shared_labels, read_datasets
from shapgame.solutions.shortcuts import shapley_formula
from shapgame.wording import counted

MAX_EXACT_ROWS = 10_000  # the fractions then have over 4,000 digits
MAX_PAIRS = 2**27  # of a training row and a validation row, that a game keeps in order
_CELLS = 2**20  # such pairs at a time


def _points(X: Any, role: str) -> Array:
    try:
        points = np.array(X.toarray() if is_sparse(X) else X, dtype=np.float64, order="C")
    except (TypeError, ValueError):
        raise InputError(
            f"Distances need numbers, and {role} holds something else. Encode it first."
        ) from None
    if not (usable := np.abs(points) < 1e150).all():
        row, column = np.argwhere(~usable)[0]
        raise InputError(
            f"Row {row:,} of {role} holds {points[row, column]}, which gives no distance. Impute "
            "or rescale it first."
        )
    return points


class Neighbours:
    """Training rows and validation rows, with their labels as numbers."""

    def __init__(self, X: Any, y: Any, valid: Any) -> None:
        train, held_out = read_datasets(X, y, valid)
        expect_columns(train.X)
        if train.y.ndim != 1:
            raise InputError(f"y must hold one class for each row, not shape {train.y.shape}.")
        if train.y.dtype.kind == "f" and (fractional := train.y[train.y % 1 != 0]).size:
            raise InputError(
                f"y must hold classes, and {fractional[0]} looks like a measurement. For a "
                "regression, use data_game with a KNeighborsRegressor."
            )
        expect_shared_labels(train, held_out)
        both = _points(train.X, "X"), _points(held_out.X, "the validation X")
        # A power of two changes no order, and keeps squared distances within a float's range.
        exponent = np.frexp(max(np.abs(points).max(initial=0) for points in both))[1]
        self.points, self.queries = (np.ldexp(points, -exponent) for points in both)
        codes = {label: code for code, label in enumerate(dict.fromkeys(train.y.tolist()))}
        self.labels, self.truths = (
            np.array([codes.get(label, -1) for label in data.y.tolist()], dtype=np.int32)
            for data in (train, held_out)
        )

    def ranked(self) -> Iterator[tuple[Array, Array]]:
        """Yield, for runs of validation rows, the training rows in order and which are right."""
        from scipy.spatial.distance import cdist

        count, width = self.points.shape
        centre = self.points.mean(axis=0)
        points, step = self.points - centre, max(_CELLS // count, 1)
        lengths = np.einsum("ij,ij->i", points, points)
        with Progress("Fewer validation rows take less time.", "Sorting neighbours") as progress:
            for start in range(0, len(self.queries), step):
                queries = self.queries[start : start + step]
                # One matrix product gives the squared distances, less a constant for each query.
                centred = queries - centre
                rough = (-2 * centred) @ points.T + lengths
                order = np.argsort(rough, axis=1)
                # Where its rounding could have swapped two rows, the definition decides.
                size = lengths.max() + np.einsum("ij,ij->i", centred, centred)
                gaps = np.diff(np.take_along_axis(rough, order, axis=1), axis=1)
                close = gaps.min(axis=1, initial=np.inf) <= 4 * (width + 4) * 2.0**-52 * size
                if close.any():
                    distances = cdist(queries[close], self.points, "sqeuclidean")
                    order[close] = np.argsort(distances, axis=1, kind="stable")
                yield order, self.labels[order] == self.truths[start : start + step, None]
                progress.advance(len(queries) / len(self.queries))


def _steps(right: Array) -> Array:
    """Return a(j) - a(j+1), along the last axis."""
    return -np.diff(right.view(np.int8), append=np.int8(0))


def _sums_from_the_far_end(terms: Array) -> Array:
    return np.cumsum(terms[..., ::-1], axis=-1)[..., ::-1]


class NeighbourGame(Game):
    """What `knn_game` returns. `order` and `right` have a line for each validation row."""

    def __init__(self, order: Array, right: Array, k: int) -> None:
        super().__init__(players=range(order.shape[1]))
        self.order, self.right, self.k = order, right, k

    @property
    def measured(self) -> bool:
        return False

    def compute(self, present: Array) -> Vector:
        counts = np.zeros(len(present), dtype=np.int64)
        step = max(_CELLS // max(present.size, 1), 1)
        by_player, k = np.ascontiguousarray(present.T), min(self.k, self.n)
        for start in range(0, len(self.order), step):
            lines = slice(start, start + step)
            inside = by_player[self.order[lines]]  # validation rows, ranks, coalitions
            voting = inside & (np.cumsum(inside, axis=1, dtype=np.int32) <= k)
            counts += (voting & self.right[lines, :, None]).sum(axis=(0, 1))
        return Vector(counts, self.k * len(self.order))

    def long_job_advice(self) -> str:
        return "shapley needs no coalitions at all for this game, and nor does knn_shapley."

    def describe(self) -> str:
        return f"Nearest-neighbour game of {counted(self.n, 'row')}, with k = {self.k}"


@shapley_formula.register
def _by_sorting(game: NeighbourGame) -> list[Any]:
    """Apply the formula in whole numbers, over the common denominator of all the 1/max(j, k)."""
    if game.n > MAX_EXACT_ROWS:
        raise LimitError(
            f"Exact fractions stop at {MAX_EXACT_ROWS:,} rows, and there are {game.n:,}. "
            "knn_shapley gives the same values as floats."
        )
    divisors = [max(j, game.k) for j in range(1, game.n + 1)]
    common = lcm(*divisors)
    weights = np.array([common // divisor for divisor in divisors], dtype=object)
    totals = np.zeros(game.n, dtype=object)
    for order, right in zip(game.order, game.right, strict=True):
        totals[order] += _sums_from_the_far_end(weights * _steps(right).astype(object))
    return [sympy.Rational(total, common * len(game.order)) for total in totals]


def knn_game(X: Any, y: Any, valid: Any = None, k: int = 5) -> Game:
    """Return the game of what rows of training data are worth to a nearest-neighbour classifier.

    v(S) is the mean, over the validation rows, of 1/k times the number of right labels among the
    k nearest rows in S. Distance is Euclidean, and on a tie the earlier row comes first.

    Parameters
    ----------
    X, y : array or frame of numbers; classes
        The training data. Scale the columns first if their units differ.
    valid : (X, y)
        The data to score on. It is required.
    k : int
        The number of neighbours.

    Returns
    -------
    Game
        Its players are the rows 0 to n-1. Its Shapley value is in exact fractions, and needs no
        table.

    References
    ----------
    Jia, R., et al. (2019). Efficient task-specific data valuation for nearest neighbor algorithms.
    *Proceedings of the VLDB Endowment* 12(11), 1610-1623.

    Examples
    --------
    >>> import shapgame as sg
    >>> game = sg.knn_game([[1], [2], [3]], ["a", "b", "a"], valid=([[0]], ["a"]), k=1)
    >>> game[1, 2], list(sg.shapley(game).values())
    (0, [5/6, -1/6, 1/3])
    """
    k, neighbours = whole_number(k, "k", least=1), Neighbours(X, y, valid)
    if (pairs := len(neighbours.points) * len(neighbours.queries)) > MAX_PAIRS:
        raise LimitError(
            f"This game would keep {pairs:,} pairs of a training row and a validation row; the "
            f"limit is {MAX_PAIRS:,}. knn_shapley gives its Shapley value at any size."
        )
    runs = [(order.astype(np.int32), right) for order, right in neighbours.ranked()]
    order, right = map(np.concatenate, zip(*runs, strict=True))
    return NeighbourGame(order, right, k)


def knn_shapley(X: Any, y: Any, valid: Any = None, k: int = 5) -> Array:
    """Return the Shapley value of `knn_game` as floats, for any number of rows.

    It takes one sort of the training rows for each validation row, and only a few validation rows
    are in memory at a time. Rows with wrong labels tend to get the lowest values.

    Parameters
    ----------
    X, y : array or frame of numbers; classes
        The training data. Scale the columns first if their units differ.
    valid : (X, y)
        The data to score on. It is required.
    k : int
        The number of neighbours.

    Returns
    -------
    float array
        A value for each row of X, in order.

    References
    ----------
    Jia, R., et al. (2019). Efficient task-specific data valuation for nearest neighbor algorithms.
    *Proceedings of the VLDB Endowment* 12(11), 1610-1623.

    Examples
    --------
    >>> import shapgame as sg
    >>> sg.knn_shapley([[1], [2], [3]], ["a", "b", "a"], valid=([[0]], ["a"]), k=1).round(3)
    array([ 0.833, -0.167,  0.333])
    """
    k, neighbours = whole_number(k, "k", least=1), Neighbours(X, y, valid)
    count = len(neighbours.points)
    weights = 1 / np.maximum(np.arange(1, count + 1, dtype=np.float64), float(k))
    totals = np.zeros(count, dtype=np.float64)
    for order, right in neighbours.ranked():
        values = _sums_from_the_far_end(weights * _steps(right))
        totals += np.bincount(order.ravel(), values.ravel(), count)
    return totals / len(neighbours.queries)
