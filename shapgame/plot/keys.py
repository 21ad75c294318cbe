"""Legends and colour scales. They lie along the top of the Axes, inside it and above the data."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from shapgame.plot.labels import SMALL, em, fit, literal, width
from shapgame.plot.layout import extent
from shapgame.plot.style import ink

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.colors import Colormap

KEY_HEIGHT = 2.0  # of one line, in ems
BLANK = 0.7  # the strength of ink in a dot that has no place on the colour scale


def legend(ax: Axes, handles: Sequence[Any], names: Sequence[str], **style: Any) -> float:
    """Add a legend in as few lines as fit, and return its height in points."""
    from matplotlib.legend_handler import HandlerTuple

    room, symbol = extent(ax)[0], 3.2 * SMALL * em()
    names = [fit(name, room - symbol, SMALL) for name in names]
    widths = [width(name, SMALL) + symbol for name in names]
    columns = len(names) if sum(widths) <= room else max(1, int(room // max(widths)))
    style = {"loc": "upper left", "ncols": columns, "handlelength": 1.4, **style}
    # Bars of both signs are keyed by a red and a blue patch, not by whichever comes first.
    style["handler_map"] = {tuple: HandlerTuple(ndivide=None, pad=0)}
    box = ax.legend(
        handles,
        [""] * len(names),  # set below, as a name may start with an underscore or hold a $
        frameon=False,
        fontsize=SMALL * em(),
        borderaxespad=0,
        borderpad=0.2,
        columnspacing=1.3,
        handletextpad=0.5,
        **style,
    )
    for text, name in zip(box.get_texts(), names, strict=True):
        text.set(text=name, color=ink(ax), **literal(name, SMALL))
    lines = -(-len(names) // int(style["ncols"]))
    return (KEY_HEIGHT + 1.4 * (lines - 1)) * em()


def colour_scale(
    ax: Axes, colours: Colormap, name: str, low: str, high: str, dot: str = ""
) -> float:
    """Add a colour bar, and a grey dot if that is named. Return the height in points."""
    from matplotlib.collections import QuadMesh
    from matplotlib.offsetbox import AnchoredOffsetbox, DrawingArea, HPacker, TextArea

    def words(text: str, strength: float = 1) -> TextArea:
        return TextArea(text, textprops={"color": ink(ax, strength), **literal(text, SMALL)})

    room = extent(ax)[0] - 2 * em() - width(f"{low} {high} {dot and '● ' + dot}", SMALL)
    length, height, steps = min(8 * em(), room / 3), 0.7 * em(), 32
    corners = np.stack(np.meshgrid(np.linspace(0, length, steps + 1), [0, height]), axis=-1)
    strip = DrawingArea(length, height)
    shades = colours(np.linspace(0, 1, steps))
    strip.add_artist(QuadMesh(corners, antialiased=False, facecolors=shades, edgecolors="none"))
    parts = [words(fit(name, room - length - em(), SMALL) + ":"), words(low), strip, words(high)]
    parts += [words(" ●", BLANK), words(dot)] if dot else []
    line = HPacker(children=parts, align="baseline", pad=0, sep=0.5 * em())
    ax.add_artist(AnchoredOffsetbox("upper right", child=line, frameon=False, pad=0.2, borderpad=0))
    return KEY_HEIGHT * em()
