"""The closed form for linear models."""

from typing import Any

import numpy as np

from shapgame.exact.vector import Array
from shapgame.models.libraries.base import is_a
from shapgame.models.libraries.sklearn_pipeline import expect_library_code, numbers, trace
from shapgame.models.maskers.tabular import Problem, UnsupportedModelError
from shapgame.models.methods import self_check as checking

_LINEAR = "LinearModel", "LinearClassifierMixin", "BaseSGDRegressor"


def _is_linear(model: Any) -> bool:
    if is_a(model, "sklearn", "SVR", "NuSVR", "SVC", "NuSVC"):
        return model.kernel == "linear" and len(getattr(model, "classes_", ())) <= 2
    return is_a(model, "sklearn", *_LINEAR)


def solve_linear(problem: Problem) -> tuple[Array, Array]:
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
    model, estimator = problem.model, problem.model.estimator
    if not _is_linear(estimator):
        raise UnsupportedModelError(f"This {type(estimator).__name__} is not a linear model.")
    if model.output == "probability":
        raise UnsupportedModelError(
            "A linear model's probability is not linear; its raw output is."
        )
    if problem.background is None:
        raise UnsupportedModelError("A linear model's game needs a background.")
    expect_library_code(estimator)
    players = trace(model.steps, problem.owners)
    stored = estimator.coef_
    slopes = np.atleast_2d(stored.toarray() if hasattr(stored, "toarray") else stored).T
    intercept = model.select(np.zeros(slopes.shape[1]) + estimator.intercept_)
    slopes = model.select(slopes.astype(np.float64))
    shape = len(problem.rows), len(problem.players), len(intercept)
    if not shape[0]:
        return np.empty(shape), np.empty((0, shape[2]))
    with checking.model_may_fail():
        rows = numbers(model.transform(problem.rows), np.float64)
        background = numbers(model.transform(problem.background), np.float64)
    if not rows.shape[1] == len(players) == len(slopes):
        raise UnsupportedModelError(f"The model takes {len(slopes)} columns, not {rows.shape[1]}.")
    accuracy = checking.rounding(len(slopes), single=stored.dtype == np.float32)

    def predict(table: Array) -> Any:
        return table @ slopes + intercept

    def slack(table: Array, _: Array) -> Any:
        return accuracy * (abs(table) @ abs(slopes) + abs(intercept))

    # These classes have no branches, so a sample vouches for every row that they accept.
    checking.check_sample(problem, predict, slack, players, rows, background)
    # Averaging distances from one row keeps a constant column's mean exact, and so its value 0.
    mean = background[0] + np.average(background - background[0], axis=0, weights=problem.weights)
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
