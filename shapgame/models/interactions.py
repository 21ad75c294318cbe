"""`tree_interactions`: how pairs of features act together in a tree model's predictions."""

from collections.abc import Mapping
from typing import Any

from shapgame.errors import LimitError, UnsupportedModelError
from shapgame.exact.vector import Array
from shapgame.games.coalitions import Player
from shapgame.models.parallel import check_jobs
from shapgame.models.row_batches import TableBatch, make_batch
from shapgame.models.trees.solve import read_trees, solve_interactions

MAX_INTERACTIONS = 2**28  # numbers in one result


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
    game and the order of the players are those of `explain`.

    Parameters
    ----------
    model : object
        A fitted tree model, or a Pipeline that ends in one.
    X : array, frame, or a single row
        The rows that are explained.
    background : array, frame, single row or Background, optional
        The rows that stand in for absent features. Without it, the game is path-dependent.
    output : {"raw", "probability"}
        Which of the model's outputs is explained, as in `explain`.
    target : class or index, optional
        The one output to explain. A binary classifier's is its positive class.
    groups : mapping, optional
        A player's name to its columns. Other columns stay players of their own.
    n_jobs : int, optional
        The threads that share the work. It never changes the result.

    Returns
    -------
    array
        (rows, players, players) for one output, and (rows, players, players, outputs) for more.

    References
    ----------
    Lundberg, S. M., et al. (2020). From local explanations to global understanding with explainable
    AI for trees. *Nature Machine Intelligence*, 2(1), 56-67.

    Examples
    --------
    >>> import shapgame as sg
    >>> from sklearn.tree import DecisionTreeRegressor
    >>> X = [[0, 0], [0, 1], [1, 0], [1, 1]]
    >>> model = DecisionTreeRegressor().fit(X, [0, 0, 2, 10])
    >>> sg.tree_interactions(model, [1, 1], background=[0, 0])
    array([[[2., 4.],
            [4., 0.]]])
    """
    check_jobs(n_jobs)
    batch = make_batch(
        model, X, background, output=output, target=target, groups=groups, n_jobs=n_jobs
    )
    if not isinstance(batch, TableBatch) or batch.conditional:
        raise UnsupportedModelError(
            f"tree_interactions does not solve the {batch.labels()['game']} game. For one row, use "
            "interactions(model_game(...))."
        )
    tabular = batch.tabular
    forest, players = read_trees(tabular), len(tabular.players)
    each = players**2 * len(forest.offset)
    if max(len(tabular.rows), 8) * each > MAX_INTERACTIONS:  # the kernels take eight rows at least
        raise LimitError(
            f"The interactions of {players:,} players are {each:,} numbers for each of "
            f"{len(tabular.rows):,} rows, past the limit of {MAX_INTERACTIONS:,} in all. "
            "Pass fewer rows at a time, or fewer players through groups."
        )
    with tabular.progress:
        values = solve_interactions(forest)
    return values[..., 0] if values.shape[-1] == 1 else values
