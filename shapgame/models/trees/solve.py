"""The tree method. numba is loaded only once a model turns out to be made of trees."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

import numpy as np

from shapgame.errors import LimitError, require
from shapgame.exact.collector import collector_paused
from shapgame.exact.vector import Array
from shapgame.games.coalitions import Player
from shapgame.models.libraries.readers import find_reader
from shapgame.models.maskers.tabular import Problem, UnsupportedModelError

if TYPE_CHECKING:
    from shapgame.models.trees.forest import Forest

MAX_INTERACTIONS = 2**28  # numbers in one result


def read_trees(problem: Problem) -> Forest:
    """Read a problem's model, or raise UnsupportedModelError."""
    find_reader(problem.model)
    with collector_paused():  # the first call loads numba and the kernels
        require("numba", "The tree method")
        from shapgame.models.trees.forest import Forest

        return Forest(problem)


def _solve(forest: Forest, pairwise: bool) -> tuple[Array, Array]:
    from shapgame.models.trees.schedule import solve_forest

    return solve_forest(forest, pairwise)


def solve_trees(problem: Problem) -> tuple[Array, Array]:
    """Return (values[rows, players, outputs], base_values[rows, outputs]) for a tree model.

    The game is interventional if the problem has a background, and otherwise path-dependent.
    """
    values, base = _solve(read_trees(problem), pairwise=False)
    return np.ascontiguousarray(values[:, :, 0]), base


def tree_interactions(
    model: Any,
    X: Any,
    background: Any = None,
    *,
    output: str = "raw",
    target: Any = None,
    groups: Mapping[Player, Any] | None = None,
    n_jobs: int | None = None,
) -> Array:
    """Return a tree model's pairwise Shapley interaction values (Lundberg et al., 2020).

    Entries [i, j] and [j, i] each hold half of the Shapley interaction index of players i and j.
    The diagonal holds what is left, so that line i adds up to player i's Shapley value. The
    arguments, the game and the order of the players are those of `explain`.

    Returns
    -------
    array
        (rows, players, players) for one output, and (rows, players, players, outputs) for more.

    Examples
    --------
    >>> from sklearn.tree import DecisionTreeRegressor
    >>> X = [[0, 0], [0, 1], [1, 0], [1, 1]]
    >>> model = DecisionTreeRegressor().fit(X, [0, 0, 2, 10])
    >>> tree_interactions(model, [1, 1], background=[0, 0])
    array([[[2., 4.],
            [4., 0.]]])
    """
    from shapgame.models.parallel import check_jobs
    from shapgame.models.row_batches import TableJob, make_job  # these two import this module

    check_jobs(n_jobs)
    job = make_job(model, X, background, output=output, target=target, groups=groups, n_jobs=n_jobs)
    if not isinstance(job, TableJob) or job.conditional:
        raise UnsupportedModelError(
            f"tree_interactions does not solve the {job.labels()['game']} game. For one row, use "
            "interactions(model_game(...))."
        )
    problem = job.problem
    forest, players = read_trees(problem), len(problem.players)
    each = players**2 * len(forest.offset)
    if max(len(problem.rows), 8) * each > MAX_INTERACTIONS:  # the kernels take eight rows at least
        raise LimitError(
            f"The interactions of {players:,} players are {each:,} numbers for each of "
            f"{len(problem.rows):,} rows, past the limit of {MAX_INTERACTIONS:,} in all. "
            "Pass fewer rows at a time, or fewer players through groups."
        )
    with problem.progress:
        values, _ = _solve(forest, pairwise=True)
    own = np.arange(players, dtype=np.int64)
    shapley = values[:, own, own]
    halves = np.add(values, values.swapaxes(1, 2), order="C")
    halves /= 2
    halves[:, own, own] = 0.0
    halves[:, own, own] = shapley - halves.sum(axis=2)
    return halves[..., 0] if halves.shape[-1] == 1 else halves
