"""A floating-point guess at the optimal basis, from HiGHS. Nothing here is trusted."""

from collections.abc import Sequence

import numpy as np

from shapgame.exact.subsets import membership
from shapgame.exact.vector import Array
from shapgame.solutions.engine.programs.excess_grid import GRID_BITS, Excesses, Free, Point, Rounded

_ROUNDS = 40
_ITERATIONS = 2_000  # for each round, so that the guide always ends
_TOLERANCE = 1e-7


def guess_basis(
    excesses: Excesses,
    start: Point,
    directions: Sequence[list[int]],
    free: Free,
    pool: Array,
    floors: Sequence[int],
) -> tuple[list[int], Array]:
    """Return the constraints that look tight at the optimum, and the pool with those it met.

    HiGHS solves the dual program, which has a row for each direction and a column for each
    constraint, and columns are added until no coalition's excess seems too large.
    """
    import highspy

    n, unit = excesses.n, 2.0**GRID_BITS
    moves = np.array(directions, dtype=np.float64)[:, :n]
    moves /= np.abs(moves).max(axis=1, keepdims=True)
    origin = excesses.round(start).entries[:n] / unit
    model = highspy.Highs()
    for option in (
        ("output_flag", False),
        ("presolve", "off"),
        ("solver", "simplex"),
        ("simplex_strategy", 4),  # primal, since new columns keep the basis feasible
        ("simplex_iteration_limit", _ITERATIONS),
    ):
        model.setOptionValue(*option)
    target, nothing = np.append(np.zeros(len(moves)), 1.0), np.zeros(0, dtype=np.int32)
    model.addRows(len(target), target, target, 0, nothing, nothing, np.zeros(0))
    names: list[int] = []

    def add(constraints: Array, members: Array, bounds: Array) -> None:
        count = len(constraints)
        matrix = np.column_stack([members @ moves.T, constraints >= 0])
        column, row = np.nonzero(np.abs(matrix) > 1e-9)
        starts = np.searchsorted(column, np.arange(count)).astype(np.int32)
        limits = np.zeros(count), np.full(count, np.inf)
        entries = len(row), starts, row.astype(np.int32), matrix[column, row]
        model.addCols(count, members @ origin - bounds / unit, *limits, *entries)
        names.extend(constraints.tolist())

    if floors:
        add(~np.arange(n), np.eye(n), excesses.round(Point(list(floors), 1)).entries)
    new, basis = pool, []
    for _ in range(_ROUNDS):
        add(new, membership(new, n), excesses.grid[new])
        model.run()
        if model.getModelStatus() != highspy.HighsModelStatus.kOptimal:
            break
        basis = [names[k] for k in model.getBasicVariables()[1].tolist() if k >= 0]
        *steps, t = -np.array(model.getSolution().row_dual)
        point = np.append(origin + np.array(steps) @ moves, t + _TOLERANCE) * unit
        if not np.abs(point).sum() < 2.0**60:
            break
        new = excesses.promising(Rounded(point.astype(np.int64)), free, 3 * n)[0]
        new = new[~np.isin(new, pool)]
        if not len(new):
            break
        pool = np.concatenate([pool, new])
    return basis, pool
