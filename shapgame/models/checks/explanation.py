"""A referee for other explainers."""

from collections.abc import Mapping
from typing import Any, Literal

from shapgame.checks.report import Report
from shapgame.games.coalitions import Player
from shapgame.models.checks.comparison import open_case
from shapgame.models.checks.verdict import judge


def check_explanation(
    values: Any,
    model: Any,
    X: Any,
    background: Any = None,
    output: Literal["raw", "probability"] = "raw",
    *,
    target: Any = None,
    groups: Mapping[Player, Any] | None = None,
    tolerance: float | None = None,
    budget: int | None = None,
    n_jobs: int | None = None,
    seed: int = 0,
) -> Report:
    """Judge anyone's attributions, feature by feature, against the model's own Shapley values.

    The game is the one that `explain` solves with the same arguments. Where only an estimate of
    it is affordable, values far outside its error bars are wrong and the others are undecided.
    Wrong values are compared with the usual suspects: the other tree game, another unit or class,
    reordered columns, features zeroed by selection, a different background and rounded thresholds.

    Parameters
    ----------
    values : array, frame, or an Explanation, shap's or ours
        Shaped as `explain` gives them; a binary classifier's may hold both classes. Names and base
        values are used where it has them.
    tolerance : float, optional
        The absolute error to accept. The default accepts float32 rounding, and no error of a
        thousandth of the output's spread.

    Returns
    -------
    Report
        Its `outcomes` give each feature's verdict, and its findings come largest first.

    Examples
    --------
    >>> model = lambda rows: rows[:, 0] * rows[:, 1] + rows[:, 2]
    >>> check_explanation([3, 3, 1], model, [2, 3, 1], [0, 0, 0]).ok
    True
    >>> report = check_explanation([2, 4, 1], model, [2, 3, 1], [0, 0, 0])
    >>> report.outcomes
    {'x0': 'wrong', 'x1': 'wrong', 'x2': 'right'}
    >>> report.findings[0].message
    'In row 0, x0 is given 2, but its Shapley value is 3.'
    """

    options = {"output": output, "target": target, "groups": groups, "n_jobs": n_jobs}
    return judge(open_case(values, model, X, background, options, tolerance, budget, seed))
