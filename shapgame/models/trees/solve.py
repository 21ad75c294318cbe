"""The tree method, which solves the two games in `definitions`.

numba is loaded only once a model turns out to be made of trees.
"""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from shapgame.errors import require
from shapgame.exact.vector import Array
from shapgame.models.maskers.tabular import TabularInput
from shapgame.models.trees.orders import Orders

if TYPE_CHECKING:
    from shapgame.models.trees.forest import Forest


def read_trees(tabular: TabularInput) -> Forest:
    """Read a model's trees, or raise UnsupportedModelError."""
    ensemble = tabular.model.read_trees()
    require("numba", "The tree method")
    from shapgame.models.trees.forest import Forest

    return Forest(tabular, ensemble)


def _solve(forest: Forest, pairwise: bool) -> tuple[Array, Array]:
    from shapgame.models.trees.schedule import solve_forest

    return solve_forest(forest, pairwise)


def solve_trees(tabular: TabularInput) -> tuple[Array, Array]:
    """Return (values[rows, players, outputs], base_values[rows, outputs]) for a tree model.

    The game is interventional if there is a background, and otherwise path-dependent.
    """
    values, base = _solve(read_trees(tabular), pairwise=False)
    return np.ascontiguousarray(values[:, :, 0]), base


def read_margins(tabular: TabularInput) -> Forest:
    """Read the trees of all a model's raw outputs, whichever output is explained."""
    return read_trees(replace(tabular, model=tabular.model.margins()))


def solve_through_link(
    tabular: TabularInput, orders: Orders | None, seed: int
) -> tuple[Array, Array, Array | None]:
    """Return what `solve_trees` does and any standard errors, where the output has a link.

    Each background row gets some random `orders`, or with None is solved exactly.
    """
    forest = read_margins(tabular)
    from shapgame.models.trees.linked_game import solve_linked

    return solve_linked(tabular, forest, orders, seed)


def solve_interactions(forest: Forest) -> Array:
    """Return the pairwise interaction values, as (rows, players, players, outputs)."""
    values, _ = _solve(forest, pairwise=True)
    own = np.arange(values.shape[1], dtype=np.int64)
    shapley = values[:, own, own]
    halves: Array = np.add(values, values.swapaxes(1, 2), order="C")
    halves /= 2
    halves[:, own, own] = 0.0
    halves[:, own, own] = shapley - halves.sum(axis=2)
    return halves
