"""Explanations as bars: from zero, or end to end in a waterfall."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

import numpy as np

from shapgame.errors import InputError
from shapgame.models.explanation import Explanation
from shapgame.models.summary import count
from shapgame.plot.drawing.bar_rows import (
    ROW,
    Floats,
    Series,
    bar_rows,
    draw_bars,
    fold,
    label_ends,
    name_rows,
    others,
    span_rows,
    stacked_rows,
    whiskers,
)
from shapgame.plot.drawing.labels import SMALL, decimal, em, fraction
from shapgame.plot.drawing.layout import canvas, extent
from shapgame.plot.drawing.style import GREY, SERIES, by_sign, ink
from shapgame.plot.explanations.inputs import (
    Z95,
    headline,
    local_rows,
    nothing,
    player_names,
    quantity,
    read,
    with_errors,
)
from shapgame.sampling.estimate import Estimate
from shapgame.solutions.allocation import Allocation

if TYPE_CHECKING:
    from matplotlib.axes import Axes

Result = Explanation | Estimate | Mapping[Any, Any]

_MOST_OUTPUTS = 4  # side by side for one row


def _ends(result: Result, full: Explanation) -> tuple[str, str]:
    """Name the two ends of a waterfall."""
    if isinstance(result, Explanation):
        return ("Intercept", "Surrogate") if full.method == "lime" else ("Base value", "Prediction")
    return ("Baseline", "Baseline + total") if full.base_values.any() else ("Start", "Total")


def _arrows(ax: Axes, levels: Floats, y: Floats) -> None:
    """Mark the direction of each bar that is long enough, so that colour is not the only sign."""
    lengths = np.diff(levels) / np.ptp(ax.get_xlim()) * extent(ax)[0]
    middles, size = (
        levels[:-1] + np.diff(levels) / 2,
        min(0.6 * em(), 0.3 * extent(ax)[1] / (len(y) + 2)),
    )
    for marker, long in ((">", lengths > 1.4 * em()), ("<", lengths < -1.4 * em())):
        ax.plot(middles[long], y[long], marker, color="white", markersize=size, mew=0, zorder=2.5)


def waterfall(result: Result, *, ax: Axes | None = None, max_players: int | None = 10) -> Axes:
    """Draw one row's values end to end, largest first, from the base value to the prediction.

    Parameters
    ----------
    result : Explanation, Allocation or Estimate
        One row and one output. An Allocation starts from its baseline, and an Estimate from 0.
    max_players : int or None
        Beyond this many, the smallest are summed into one bar.

    Examples
    --------
    >>> e = Explanation([1, -2], 10, [30, 4.5], ["age", "pay"])
    >>> [label.get_text() for label in waterfall(e).get_yticklabels()]
    ['Base value', 'pay = 4.5', 'age = 30', 'Prediction']
    """
    full = read(result, "waterfall")
    if not full.values.size:
        return nothing(ax)
    shown, rest = fold(np.abs(full.values[0, :, 0]), max_players)
    values, reach, texts = local_rows(result, full, shown, rest)
    levels = full.base_values[0, 0] + np.concatenate([[0], values.cumsum()])
    if isinstance(result, Allocation) and not result.measured:
        totals = [fraction(result.baseline), fraction(result.baseline + result.total)]
    else:
        noise = 1e-12 * np.abs(levels).max()  # what is left when values cancel
        totals = [decimal(x * (abs(x) > noise), np.abs(values).max()) for x in levels[[0, -1]]]
    first, last = _ends(result, full)
    names = [first, *player_names(full, shown), *others(rest), last]

    ax = canvas(ax, ROW * len(names))
    size = min(SMALL, name_rows(ax, names))
    span_rows(ax, len(names))
    y, bottom = np.arange(1.0, len(values) + 1), len(names) - 1
    sides = np.where(values < 0, -reach, reach)
    tips, tails = [levels[0], *(levels[1:] + sides), levels[-1]], [*levels, *(levels[1:] - sides)]
    # The ends are labelled on the side with more room.
    rightward = levels <= levels.min() + np.ptp(levels) / 2
    rightward = [rightward[0], *(values >= 0), rightward[-1]]
    texts = [f" {totals[0]} ", *texts, f" {totals[1]} "]
    label_ends(ax, texts, tips, range(len(names)), rightward, size, tails)
    draw_bars(ax, y, levels[:-1], values, 0.64, by_sign(values))
    # Each joint runs past both of its bars, so that a bar too thin to see still has a place.
    tops = np.arange(len(levels))
    ax.vlines(
        levels,
        np.maximum(tops - 0.32, 0),
        np.minimum(tops + 1.32, bottom),
        ink(ax, 0.4),
        linewidth=0.7,
        zorder=1,
    )
    ax.plot(levels[[0, -1]], [0, bottom], "D", color=ink(ax, 0.85), markersize=5)
    whiskers(ax, levels[1:], y, reach)
    _arrows(ax, levels, y)
    for end in (*ax.get_yticklabels()[::bottom], *ax.texts[-len(names) :: bottom]):
        end.set_fontweight("bold")
    title = quantity(result, full, unit=False) + "s" * (not isinstance(result, Mapping))
    label = full.unit[:1].upper() + full.unit[1:] or "Running total"
    headline(ax, full, title, with_errors(label, full))
    return ax


def _local(result: Result, full: Explanation, shown: Any, rest: Any) -> list[Series]:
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
    max_players : int or None
        Beyond this many, the least important are summed into the last row.

    Examples
    --------
    >>> e = Explanation([[1, -2], [0, 3]], 0, feature_names=["age", "pay"])
    >>> [[float(one.get_width()) for one in bars] for bars in bar(e).containers]
    [[2.5, 0.5], [0.5, 0.5]]
    """
    full = read(result, "bar", rows=True, outputs=True)
    if not full.values.size:
        return nothing(ax)
    sizes = np.abs(full.values).mean(axis=0)
    shown, rest = fold(sizes.sum(axis=1), max_players)
    label = quantity(result, full)
    if len(full) == 1:
        names = player_names(full, shown) + others(rest)
        ax = bar_rows(ax, names, _local(result, full, shown, rest))
        headline(ax, full, "Contributions", with_errors(label, full))
        return ax

    def by_row(table: Any, folded: bool = True) -> Any:
        return np.vstack([table[shown], *[table[rest].sum(axis=0) * folded] * bool(len(rest))])

    names = [full.feature_names[i] for i in shown] + others(rest)
    # Rows may share their sampled coalitions, so that their errors need not average out.
    sizes, reach = by_row(sizes), Z95 * by_row(full.stderr.mean(axis=0), folded=False)
    if full.shape[2] > 1:
        ax = stacked_rows(ax, names, sizes, full.output_names, reach.sum(axis=1))
        label = f"Mean absolute {label}"
    else:
        sizes, means, reach = sizes[:, 0], by_row(full.values.mean(axis=0))[:, 0], reach[:, 0]
        means[np.abs(means) < 1e-12 * sizes] = 0  # what is left when values cancel
        signed = [decimal(mean, signed=True) for mean in means]
        series = [
            Series("Mean absolute value", sizes, list(map(decimal, sizes)), GREY, reach),
            Series("Signed mean", means, signed, by_sign(means), reach),
        ]
        ax = bar_rows(ax, names, series)
    title = f"Importance over {count(len(full), 'row')}"
    headline(ax, full, title, with_errors(label, full, averaged=True))
    return ax
