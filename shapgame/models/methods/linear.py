"""The closed form for linear models."""

from typing import Any

import numpy as np

from shapgame.errors import UnsupportedModelError
from shapgame.exact.vector import Array
from shapgame.models.frames.encoding import to_floats
from shapgame.models.maskers.tabular import TabularInput
from shapgame.models.methods import self_check


def solve_linear(tabular: TabularInput) -> tuple[Array, Array]:
    """Give each column its coefficient times its distance from the background's mean.

    The game is additive, so this is each player's marginal contribution to every coalition.

    Examples
    --------
    >>> from sklearn.linear_model import LinearRegression
    >>> from shapgame.models.maskers.tabular import prepare
    >>> model = LinearRegression().fit([[0, 0], [1, 0], [0, 1]], [1, 3, 6])
    >>> values, base = solve_linear(prepare(model, [2, 1], [[0, 0], [1, 0]]))
    >>> values.ravel().round(9), base.ravel().round(9)
    (array([3., 5.]), array([2.]))
    """
    model = tabular.model
    stored, intercept = model.read_linear()
    if tabular.background is None:
        raise UnsupportedModelError("A linear model's game needs a background.")
    players = model.trace_columns(tabular.owners)
    slopes, intercept = model.select(stored.astype(np.float64)), model.select(intercept)
    shape = len(tabular.rows), len(tabular.players), len(intercept)
    if not shape[0]:
        return np.empty(shape), np.empty((0, shape[2]))
    with self_check.model_may_fail():
        rows = to_floats(model.transform(tabular.rows))
        background = to_floats(model.transform(tabular.background))
    if not rows.shape[1] == len(players) == len(slopes):
        raise UnsupportedModelError(f"The model takes {len(slopes)} columns, not {rows.shape[1]}.")
    accuracy = self_check.rounding(len(slopes), single=stored.dtype == np.float32)

    def predict(table: Array) -> Any:
        return table @ slopes + intercept

    def slack(table: Array, _: Array) -> Any:
        return accuracy * (abs(table) @ abs(slopes) + abs(intercept))

    # A linear model has no branches, so a sample vouches for every row that it accepts.
    self_check.check_sample(tabular, predict, slack, players, rows, background)
    # Averaging distances from one row keeps a constant column's mean exact, and so its value 0.
    mean = background[0] + np.average(background - background[0], axis=0, weights=tabular.weights)
    rows -= mean
    if not np.isfinite(rows).all():
        raise UnsupportedModelError(
            "A linear model cannot take NaN or infinity. Impute them first."
        )
    if np.array_equal(players, np.arange(shape[1])):
        values = rows[:, :, None]
        values = np.multiply(values, slopes, out=values if shape[2] == 1 else None)
    else:
        values = np.zeros(shape, dtype=np.float64)
        for player in np.unique(players):
            values[:, player] = rows[:, players == player] @ slopes[players == player]
    return values, np.tile(predict(mean), (len(rows), 1))
