"""Legends and colour scales. They lie along the top of the Axes, inside it and above the data."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from shapgame.plot.drawing.labels import (
    SMALL,
    em,
    shorten,
    size_to_fit,
    text_properties,
    text_width,
)
from shapgame.plot.drawing.layout import axes_size
from shapgame.plot.drawing.style import ink

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.colors import Colormap

KEY_HEIGHT = 2.0  # of one line, in ems
BLANK = 0.55  # the strength of ink in a dot that has no place on the colour scale


def _legend(
    ax: Axes, handles: Sequence[Any], names: Sequence[str], size: float, **style: Any
) -> None:
    from matplotlib.legend_handler import HandlerTuple

    box = ax.legend(
        handles,
        [""] * len(names),  # set below, as a name may start with an underscore or hold a $
        frameon=False,
        fontsize=size * em(),
        borderaxespad=0.1,
        borderpad=0.2,
        columnspacing=1.3,
        handletextpad=0.5,
        handler_map={tuple: HandlerTuple(ndivide=None, pad=0)},  # side by side, not overlaid
        **style,
    )
    for text, name in zip(box.get_texts(), names, strict=True):
        text.set(text=name, color=ink(ax), **text_properties(name, size))


def legend(ax: Axes, handles: Sequence[Any], names: Sequence[str]) -> float:
    """Add a legend in as few lines as fit, and return its height in points."""
    room, symbol = axes_size(ax)[0], 3.2 * SMALL * em()
    longest = room / (2 if len(names) > 3 else 1) - symbol
    names = [shorten(name, longest, SMALL) for name in names]
    widths = [text_width(name, SMALL) + symbol for name in names]
    columns = len(names) if sum(widths) <= room else max(1, int(room // max(widths)))
    _legend(ax, handles, names, SMALL, loc="upper left", ncols=columns, handlelength=1.4)
    return (KEY_HEIGHT + 1.5 * ((len(names) - 1) // columns)) * em()


def side_legend(
    ax: Axes, keys: Sequence[tuple[Any, str]], share: float = 0.4
) -> tuple[float, float]:
    """Add a legend down the right side, and return its width and height in points.

    A text wider than `share` of the Axes is wrapped.
    """
    room = axes_size(ax)[0]
    size = SMALL * min(1, room / em() / 45)
    names = [shorten(name, share * room, size, wrap=True) for _, name in keys]
    handles = [handle for handle, _ in keys]
    _legend(ax, handles, names, size, loc="upper right", handlelength=2.2, labelspacing=0.9)
    lines = sum(2 + 1.3 * name.count("\n") for name in names)
    return max(text_width(name, size) for name in names) + 3.3 * size * em(), lines * size * em()


def colour_scale(
    ax: Axes, colours: Colormap, name: str, low: str, high: str, dot: str = ""
) -> float:
    """Add a colour bar, and a grey dot if that is named. Return the height in points."""
    from matplotlib.collections import QuadMesh
    from matplotlib.offsetbox import AnchoredOffsetbox, DrawingArea, HPacker, TextArea

    size = size_to_fit([f"{name}: {low} {high} ● {dot}"], axes_size(ax)[0] - 8 * em(), SMALL)

    def words(text: str, strength: float = 1) -> TextArea:
        return TextArea(text, textprops={"color": ink(ax, strength), **text_properties(text, size)})

    dot_key = f"● {dot}" if dot else ""
    room = axes_size(ax)[0] - 2 * em() - text_width(f"{low} {high} {dot_key}", size)
    length, height, steps = min(8 * em(), room / 4), 0.7 * em(), 32
    corners = np.stack(np.meshgrid(np.linspace(0, length, steps + 1), [0, height]), axis=-1)
    strip = DrawingArea(length, height)
    shades = colours(np.linspace(0, 1, steps))
    strip.add_artist(QuadMesh(corners, antialiased=False, facecolors=shades, edgecolors="none"))
    parts: list[Any] = [
        words(shorten(name, room - length - em(), size) + ":"),
        words(low),
        strip,
        words(high),
    ]
    if dot:
        parts += [words(" ●", BLANK), words(dot)]
    line = HPacker(children=parts, align="baseline", pad=0, sep=0.5 * em())
    ax.add_artist(AnchoredOffsetbox("upper right", child=line, frameon=False, pad=0.2, borderpad=0))
    return KEY_HEIGHT * em()
