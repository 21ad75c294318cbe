"""The beeswarm: a dot for every row and player."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from shapgame.models.explanation import Explanation
from shapgame.plot.drawing.bar_rows import fold, name_rows, others, span_rows, whiskers
from shapgame.plot.drawing.dots import dot_diameter, draw_dots, shade_codes, swarm
from shapgame.plot.drawing.layout import canvas, extent, limits
from shapgame.plot.drawing.legends import KEY_HEIGHT, colour_scale
from shapgame.plot.drawing.style import (
    ink,
    low_to_high,
    number_axis,
)
from shapgame.plot.explanations.feature_values import (
    as_numbers,
    shades,
)
from shapgame.plot.explanations.inputs import (
    Z95,
    headline,
    nothing,
    quantity,
    read,
    with_errors,
)
from shapgame.wording import counted

if TYPE_CHECKING:
    from matplotlib.axes import Axes


def beeswarm(result: Explanation, *, ax: Axes | None = None, max_players: int | None = 10) -> Axes:
    """Draw a dot for every row and player, at its value and coloured by the feature's own value.

    Players go by mean absolute value. An estimate's mean 95% interval is drawn about zero.

    Parameters
    ----------
    max_players : int or None
        Beyond this many, the least important are summed into the last row.

    Examples
    --------
    >>> e = Explanation([[1, -2], [0, 3]], 0, [[30, 1], [20, 9]], ["age", "pay"])
    >>> [label.get_text() for label in beeswarm(e).get_yticklabels()]
    ['pay', 'age']
    """
    full = read(result, "beeswarm", rows=True)
    if not full.values.size:
        return nothing(ax)
    values, rows = full.values[..., 0], len(full)
    shown, rest = fold(np.abs(values).mean(axis=0), max_players)
    names = [full.feature_names[i] for i in shown] + others(rest)
    x = np.vstack([values.T[shown], *[values[:, rest].sum(axis=1)] * bool(len(rest))])
    scaled = np.full(x.shape, np.nan)
    for row, i in enumerate(() if full.sources else shown):
        if (numbers := as_numbers(full.data[:, i])) is not None:
            scaled[row] = shades(numbers)[0]

    ax = canvas(ax, 2.9 * max(len(names), 2) + KEY_HEIGHT)
    name_rows(ax, names)
    blank = np.isnan(scaled)
    codes, palette = shade_codes(ax, scaled.ravel())
    headroom, dot = 0.0, "category or missing" * bool(blank[: len(shown)].any())
    if not blank.all():
        headroom = colour_scale(ax, low_to_high(), "Feature value", "low", "high", dot)
    span_rows(ax, len(names), headroom)
    reach = Z95 * full.stderr[:, shown, 0].mean(axis=0)
    low, high = limits([x.min(), x.max(), *reach, *-reach], extent(ax)[0])
    ax.set_xlim(low, high)
    number_axis(ax.xaxis)
    (across, up), diameter = extent(ax), dot_diameter(rows)
    step, spacing = (high - low) * diameter / across, 0.8 * diameter * len(names) / up
    y = np.array([row + swarm(line, step, spacing, 0.38) for row, line in enumerate(x)])
    ax.hlines(range(len(names)), low, high, color=ink(ax, 0.12), linewidth=0.6, zorder=1)
    ax.vlines(0, -0.5, len(names) - 0.5, color=ink(ax, 0.55), linewidth=0.8, zorder=1)
    draw_dots(ax, x.ravel(), y.ravel(), codes, palette, diameter)
    whiskers(ax, 0 * reach, np.arange(len(shown), dtype=np.float64), reach)
    label = with_errors(quantity(result, full), full, averaged=True)
    headline(ax, full, f"Contributions in {counted(rows, 'row')}", label)
    return ax
