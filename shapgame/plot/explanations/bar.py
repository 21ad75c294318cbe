"""Bars from zero: one row's values, or their means over several rows."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np

from shapgame.errors import InputError
from shapgame.models.explanation import Explanation
from shapgame.plot.drawing.bar_rows import (
    Series,
    bar_rows,
    rest_name,
    row_groups,
    split_players,
    stacked_rows,
)
from shapgame.plot.drawing.labels import float_label
from shapgame.plot.drawing.style import GREY, SERIES, by_sign
from shapgame.plot.explanations.inputs import (
    Z95,
    Result,
    draw_empty,
    headline,
    local_rows,
    player_names,
    quantity,
    read_result,
    with_errors,
)
from shapgame.sampling.numerics import Floats
from shapgame.wording import counted

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_MOST_OUTPUTS = 4  # side by side for one row


def _one_row_series(result: Result, full: Explanation, shown: Any, rest: Any) -> list[Series]:
    outputs = full.output_names
    if len(outputs) > _MOST_OUTPUTS:
        raise InputError(
            f"For one row, bar draws up to {_MOST_OUTPUTS} outputs, and there are "
            f"{len(outputs):,}. Pick some by name or position: e[0][..., [0, 1]]."
        )
    series = []
    for i, name in enumerate(outputs):
        values, reach, texts = local_rows(result, full, shown, rest, i)
        colour = SERIES[i] if len(outputs) > 1 else by_sign(values)
        series.append(Series(str(name), values, texts, colour, reach))
    return series


def bar(result: Result, *, ax: Axes | None = None, max_players: int | None = 10) -> Axes:
    """Draw each player's value in one row, or its mean absolute value over several.

    Over several rows, the signed mean stands beside the mean absolute value; with several outputs,
    their mean absolute values are stacked instead.

    Parameters
    ----------
    result : Explanation, Allocation or Estimate
        Any number of rows. A single row may have up to 4 outputs.
    ax : matplotlib Axes, optional
        Where to draw. By default, a new figure of the right size.
    max_players : int or None
        Beyond this many, the least important are summed into the last row.

    Returns
    -------
    matplotlib Axes
        The Axes that were drawn in.

    References
    ----------
    Lundberg, S. M. et al. (2020). From local explanations to global understanding with explainable
    AI for trees. *Nature Machine Intelligence* 2, 56-67.

    Examples
    --------
    >>> import shapgame as sg
    >>> e = sg.Explanation([[1, -2], [0, 3]], 0, feature_names=["age", "pay"])
    >>> [[float(one.get_width()) for one in bars] for bars in sg.plot.bar(e).containers]
    [[2.5, 0.5], [0.5, 0.5]]
    """
    full = read_result(result, "bar", rows=True, outputs=True)
    if not full.values.size:
        return draw_empty(ax)
    sizes = np.abs(full.values).mean(axis=0)
    shown, rest = split_players(sizes.sum(axis=1), max_players)
    label = quantity(result, full)
    if len(full) == 1:
        names = player_names(full, shown) + rest_name(rest)
        ax = bar_rows(ax, names, _one_row_series(result, full, shown, rest))
        headline(ax, full, "Contributions", with_errors(label, full))
        return ax

    def by_row(table: Floats) -> Floats:
        return np.array([table[group].sum(axis=0) for group in row_groups(shown, rest)])

    names = [full.feature_names[i] for i in shown] + rest_name(rest)
    # Rows may share their sampled coalitions, so that their errors need not average out.
    sizes, reach = by_row(sizes), Z95 * by_row(full.stderr.mean(axis=0))
    reach[len(shown) :] = 0  # a sum of players has no interval
    if full.shape[2] > 1:
        ax = stacked_rows(ax, names, sizes, full.output_names, reach.sum(axis=1))
        label = f"Mean absolute {label}"
    else:
        sizes, means, reach = sizes[:, 0], by_row(full.values.mean(axis=0))[:, 0], reach[:, 0]
        means[np.abs(means) < 1e-12 * sizes] = 0  # what is left when values cancel
        signed = [float_label(mean, signed=True) for mean in means]
        series = [
            Series("Mean absolute value", sizes, list(map(float_label, sizes)), GREY, reach),
            Series("Signed mean", means, signed, by_sign(means), reach),
        ]
        ax = bar_rows(ax, names, series)
    title = f"Importance over {counted(len(full), 'row')}"
    headline(ax, full, title, with_errors(label, full, averaged=True))
    return ax
