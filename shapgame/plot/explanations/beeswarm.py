"""Figures with a dot for every row: the beeswarm and the dependence scatter."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np

from shapgame.games.coalitions import Player
from shapgame.models.explanation import Explanation
from shapgame.models.summary import count
from shapgame.plot.drawing.bar_rows import Floats, fold, name_rows, others, span_rows, whiskers
from shapgame.plot.drawing.labels import SMALL, em, fit, literal, width
from shapgame.plot.drawing.layout import canvas, extent, limits
from shapgame.plot.drawing.legends import BLANK, KEY_HEIGHT, colour_scale, legend
from shapgame.plot.drawing.style import (
    BLUE,
    SERIES,
    frame,
    ink,
    low_to_high,
    number_axis,
    value_axis,
)
from shapgame.plot.explanations.feature_values import (
    MISSING,
    as_categories,
    as_numbers,
    holds_dates,
    shades,
)
from shapgame.plot.explanations.inputs import (
    Z95,
    headline,
    nothing,
    own_value,
    quantity,
    read,
    with_errors,
)

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_SHADES = 17
_MOST_VECTOR_DOTS = 5_000  # more would make a PDF or SVG slow to open
_MOST_CATEGORIES = 10


def _diameter(rows: int) -> float:
    return float(np.interp(np.log10(rows), [1.5, 4], [0.5, 0.24])) * em()


def _draw(ax: Axes, x: Floats, y: Floats, codes: Any, palette: Any, diameter: float) -> None:
    from matplotlib.colors import to_rgba_array

    from shapgame.plot.drawing.fast_scatter import Stamps

    dots = Stamps(
        codes,
        sizes=[diameter**2],
        offsets=np.column_stack([x, y]),
        offset_transform=ax.transData,
        facecolors=to_rgba_array(palette)[codes],
        linewidths=0,
        zorder=2.5,
        rasterized=len(x) > _MOST_VECTOR_DOTS,
    )
    ax.add_collection(dots, autolim=False)


def _shaded(ax: Axes, scaled: Floats) -> tuple[Any, list[Any]]:
    """Return colour codes and their palette, whose last colour is for what has no number."""
    codes = np.where(np.isnan(scaled), _SHADES, np.rint(scaled * (_SHADES - 1))).astype(np.intp)
    return codes, [*low_to_high()(np.linspace(0, 1, _SHADES)), ink(ax, BLANK)]


def _swarm(values: Floats, step: float, spacing: float, reach: float) -> Floats:
    """Stack the dots that share a bin of width `step` to both sides, no further than `reach`."""
    shuffled = np.random.default_rng(0).permutation(len(values))  # the rows may come sorted
    bins = np.rint((values[shuffled] - values.min()) / step).astype(np.int16)
    order, counts = np.argsort(bins, kind="stable"), np.bincount(bins)
    middles = np.repeat(counts.cumsum() - (counts + 1) / 2, counts)
    offsets = np.empty(len(values))
    offsets[shuffled[order]] = np.arange(len(values)) - middles
    # A pile at zero would flatten the rest of its row, so that tall piles are squeezed the most.
    sizes = counts[bins[np.argsort(shuffled)]]
    return offsets * np.minimum(spacing, 2 * reach / np.sqrt(sizes * counts.max()))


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
    codes, palette = _shaded(ax, scaled.ravel())
    headroom, dot = 0.0, "category or missing" * bool(blank[: len(shown)].any())
    if not blank.all():
        headroom = colour_scale(ax, low_to_high(), "Feature value", "low", "high", dot)
    span_rows(ax, len(names), headroom)
    reach = Z95 * full.stderr[:, shown, 0].mean(axis=0)
    low, high = limits([x.min(), x.max(), *reach, *-reach], extent(ax)[0])
    ax.set_xlim(low, high)
    number_axis(ax.xaxis)
    (across, up), diameter = extent(ax), _diameter(rows)
    step, spacing = (high - low) * diameter / across, 0.8 * diameter * len(names) / up
    y = np.array([row + _swarm(line, step, spacing, 0.38) for row, line in enumerate(x)])
    ax.hlines(range(len(names)), low, high, color=ink(ax, 0.12), linewidth=0.6, zorder=1)
    ax.vlines(0, -0.5, len(names) - 0.5, color=ink(ax, 0.55), linewidth=0.8, zorder=1)
    _draw(ax, x.ravel(), y.ravel(), codes, palette, diameter)
    whiskers(ax, 0 * reach, np.arange(len(shown), dtype=np.float64), reach)
    label = with_errors(quantity(result, full), full, averaged=True)
    headline(ax, full, f"Contributions in {count(rows, 'row')}", label)
    return ax


def _colours(ax: Axes, full: Explanation, color: Player | None) -> tuple[Any, Any, float]:
    """Return the dots' colour codes, their palette and the height of their key."""
    from matplotlib.lines import Line2D

    if color is None:
        return np.zeros(len(full), dtype=np.intp), [BLUE], 0
    other = full[:, color].expanded()
    name, column = other.feature_names[0], other.data[:, 0]
    if (numbers := as_numbers(column)) is None or np.isnan(numbers).all():
        codes, names = as_categories(column, len(SERIES))
        handles = [Line2D([], [], color=c, marker="o", linestyle="") for c in SERIES[: len(names)]]
        return codes, SERIES, legend(ax, [Line2D([], [], lw=0), *handles], [f"{name}:", *names])
    scaled, low, high = shades(numbers)
    first, last = (own_value(column[np.argmax(numbers == end)]) for end in (low, high))
    first = "≤ " * bool((numbers < low).any()) + first
    last = "≥ " * bool((numbers > high).any()) + last
    dot = MISSING * bool(np.isnan(numbers).any())
    return *_shaded(ax, scaled), colour_scale(ax, low_to_high(), str(name), first, last, dot)


def _category_axis(ax: Axes, names: list[str]) -> None:
    room = 0.92 * extent(ax)[0] / len(names)
    size = SMALL if max(width(name, SMALL) for name in names) <= room else 0.8
    texts = [fit(name, room, size, wrap=True) for name in names]
    ax.set_xticks(range(len(texts)), texts, linespacing=0.95, **literal("".join(texts), size))
    ax.set_xlim(-0.5, len(names) - 0.5)


def _date_axis(ax: Axes) -> None:
    from matplotlib import dates

    calendar: Any = dates  # it has no type information
    locator = calendar.AutoDateLocator(minticks=2, maxticks=6)
    ax.xaxis.set_major_locator(locator)
    ax.xaxis.set_major_formatter(calendar.AutoDateFormatter(locator))


def _numeric_axis(ax: Axes, numbers: Floats, dated: bool) -> tuple[float, float]:
    """Lay out the x axis. Return the middle and half-width of a strip for the missing values."""
    across, missing = extent(ax)[0], np.isnan(numbers)
    known = numbers[~missing]
    strip = min(5 * em(), across / 4) * bool(missing.any())
    low, high = limits(
        [known.min(), known.max()],
        across,
        before=1.2 * strip + 2 * em() * dated,
        after=2 * em() * dated,
    )
    ax.set_xlim(low, high)
    if dated:
        _date_axis(ax)
    else:
        number_axis(ax.xaxis, whole=not (known % 1).any())
    edge = low + (high - low) * strip / across
    if strip or dated:
        first, last = edge + (edge - low) / 5, high - (high - low) * 2 * em() / across * dated
        ticks = [x for x in ax.get_xticks() if first < x <= last]
        texts = ax.xaxis.get_major_formatter().format_ticks(ticks)
        if strip:
            ax.axvspan(low, edge, color=ink(ax, 0.07), linewidth=0, zorder=0)
            ticks, texts = [(low + edge) / 2, *ticks], [MISSING, *texts]
        ax.set_xticks(ticks, texts)
    return (low + edge) / 2, 0.4 * (edge - low)


def scatter(
    result: Explanation,
    *,
    ax: Axes | None = None,
    player: Player | None = None,
    color: Player | None = None,
) -> Axes:
    """Draw a player's value in each row against its feature's own value (a dependence plot).

    Categories each get a swarm, and missing numbers a strip at the left.

    Parameters
    ----------
    player : optional
        A name or position. By default, the player with the largest mean absolute value.
    color : optional
        A second player, whose feature colours the dots and so shows an interaction.

    Examples
    --------
    >>> e = Explanation([[1, -2], [0, 3]], 0, [[30, 1], [20, 9]], ["age", "pay"])
    >>> scatter(e, player="age").collections[0].get_offsets().tolist()
    [[30.0, 1.0], [20.0, 0.0]]
    """
    full = read(result, "scatter", rows=True)
    if not full.values.size:
        return nothing(ax)
    own = full[:, np.abs(full.values).sum(axis=(0, 2)).argmax() if player is None else player]
    own = own.expanded()
    name, column = own.feature_names[0], own.data[:, 0]
    y, reach = own.values[:, 0, 0], Z95 * own.stderr[:, 0, 0]
    ax = canvas(ax, 29, bottom=5)
    frame(ax, "left", "bottom")
    ends = [0, (y - reach).min(), (y + reach).max()]
    value_axis(ax, ends)
    codes, palette, headroom = _colours(ax, full, color)
    (across, up), diameter = extent(ax), _diameter(len(y))
    low, high = limits(ends, up, after=headroom)
    ax.set_ylim(low, high)

    x = as_numbers(column)
    if x is None or np.isnan(x).all() or isinstance(column[0], bool | np.bool_):
        places, names = as_categories(
            column, max(2, min(_MOST_CATEGORIES, int(across / em() / 4.6)))
        )
        _category_axis(ax, names)
        x, swarms = np.zeros(len(y)), [(places == i, float(i), 0.4) for i in range(len(names))]
    else:
        swarms = [(np.isnan(x), *_numeric_axis(ax, x, holds_dates(column)))]
    spacing = 0.8 * diameter * np.ptp(ax.get_xlim()) / across
    for members, middle, half in swarms:
        if members.any():
            x[members] = middle + _swarm(y[members], (high - low) * diameter / up, spacing, half)

    ax.axhline(0, color=ink(ax, 0.3), linewidth=0.8, zorder=1)
    if reach.any():  # one broken line, which is far quicker than a line for each row
        bars = np.column_stack([y - reach, y + reach, y * np.nan])
        ax.plot(x.repeat(3), bars.ravel(), color=ink(ax, 0.3), linewidth=0.6)
    _draw(ax, x, y, codes, palette, diameter)
    title = f"Contribution of {fit(name, across / 3)} in {count(len(y), 'row')}"
    headline(ax, own, title, str(name), with_errors(quantity(result, full), own))
    return ax
