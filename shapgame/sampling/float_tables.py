"""Shapley values of many floating-point tables at once.

No sum here goes through BLAS, whose result can depend on the number of threads.
"""

from math import comb

import numpy as np

from shapgame.errors import LimitError
from shapgame.exact.subsets import bit_patterns, sizes
from shapgame.exact.vector import Array

MAX_TABLE_CELLS = 2**27
_FEW = 5  # up to this many players, taking every difference is as quick


def check_outputs(outputs: int, n: int) -> None:
    """Refuse tables of n players for more outputs than fit in memory."""
    if outputs << n > MAX_TABLE_CELLS:
        raise LimitError(
            f"Enumerating {n} players for {outputs:,} outputs needs {outputs << n:,} numbers at "
            f"once; the limit is {MAX_TABLE_CELLS:,}. Pass a target, or a budget."
        )


def _weights(n: int) -> Array:
    return np.array([1 / (n * comb(n - 1, s)) for s in range(n)])


def marginals(tables: Array, player: int) -> Array:
    """Return what a player adds to each coalition without it, for tables along the last axis."""
    view = tables.reshape(len(tables), -1, 2, 1 << player)
    return (view[:, :, 1] - view[:, :, 0]).reshape(len(tables), -1)


def _by_sums(tables: Array, n: int) -> Array:
    """Use φ_i = Σ_{S∋i} (w[s-1] + w[s]) v(S) - c, where efficiency gives the constant c."""
    weights, low = _weights(n), (n + 1) // 2
    both = np.append(weights, 0) + np.append(0, weights)
    matrix = tables - tables[:, :1]
    matrix *= both[sizes(n)]
    matrix = matrix.reshape(len(tables), -1, 1 << low)
    halves = (matrix.sum(axis=1), low), (matrix.sum(axis=2), n - low)
    inside = np.hstack([np.einsum("tm,im->ti", sums, bit_patterns(k)[:k]) for sums, k in halves])
    surplus = inside.sum(axis=1) - (tables[:, -1] - tables[:, 0])
    return inside - surplus[:, None] / n  # type: ignore[no-any-return]


def solve_tables(tables: Array, noise: float) -> Array:
    """Return the Shapley values, tables by players, of tables in binary order.

    A value within `noise` of 0 is taken from the differences themselves, so that a null player
    gets exactly 0.

    Examples
    --------
    >>> solve_tables(np.array([[0.0, 5, 3, 10], [0.1, 0.1, 0.6, 0.6]]), 1e-13)
    array([[6. , 4. ],
           [0. , 0.5]])
    """
    n = tables.shape[1].bit_length() - 1
    values = _by_sums(tables, n) if n > _FEW else np.zeros((len(tables), n))
    doubtful = np.abs(values) <= noise
    for player in np.flatnonzero(doubtful.any(axis=0)).tolist():
        chosen = slice(None) if doubtful[:, player].all() else doubtful[:, player]
        terms = marginals(tables[chosen], player) * _weights(n)[sizes(n - 1)]
        values[chosen, player] = terms.sum(axis=1)
    return values
