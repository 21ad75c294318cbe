"""The look that every figure shares. It is set on the Axes, never in rcParams."""

from __future__ import annotations

from functools import cache, partial
from typing import TYPE_CHECKING, Any

import numpy as np

from shapgame.plot.drawing.labels import SMALL, em, float_label, text_properties, text_width
from shapgame.plot.drawing.layout import axes_size, make_room, padded_limits

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.axis import Axis
    from matplotlib.colors import Colormap
    from matplotlib.text import Text

# The red leans to orange, so that the pair stays apart under every kind of colour blindness.
# Both are of middle lightness, and so show on white and on black.
RED, BLUE, GREY = "#dc4a32", "#2a7fc4", "#9a9a9a"
SERIES = (BLUE, "#e69f00", "#009e73", "#cc79a7", RED, "#56b4e9", "#8c6d31", "#7a5cc6")


def by_sign(values: Any) -> list[str]:
    """Return red for what raises the output, blue for what lowers it, and grey for zero."""
    return [RED if value > 0 else BLUE if value < 0 else GREY for value in values]


@cache
def low_to_high(middle: Any = "#c4bcc4") -> Colormap:
    """Return the scale from blue to red."""
    from matplotlib.colors import LinearSegmentedColormap

    return LinearSegmentedColormap.from_list("shapgame", [BLUE, middle, RED], N=255)


def ink(ax: Axes, strength: float = 1) -> tuple[float, float, float]:
    """Return a colour between the background (0) and the text (1), on any style."""
    from matplotlib.colors import to_rgb

    text = np.array(to_rgb(ax.xaxis.label.get_color()))
    *colour, opacity = np.asarray(ax.patch.get_facecolor())
    paper = np.array(colour) if opacity else 1 - text.round()
    red, green, blue = (paper + strength * (text - paper)).tolist()
    return red, green, blue


def shifted(ax: Axes, transform: Any, offset: Any) -> Any:
    """Return a transform that moves things by `offset` points."""
    from matplotlib.transforms import ScaledTranslation

    return transform + ScaledTranslation(offset[0] / 72, offset[1] / 72, ax.figure.dpi_scale_trans)


def write(
    ax: Axes, text: str, at: Any, offset: Any = (0, 0), size: float = SMALL, **style: Any
) -> Text:
    """Write a label as typed, `offset` points away from a place in the data."""
    style = {
        "ha": "center",
        "va": "center",
        "color": ink(ax),
        **text_properties(text, size),
        **style,
    }
    transform = shifted(ax, style.pop("transform", ax.transData), offset)
    return ax.text(at[0], at[1], text, transform=transform, **style)


def _tick(axis: Axis, value: float, _: int) -> str:
    low, high = axis.get_view_interval()
    span = abs(high - low)
    text = float_label(value if abs(value) > 1e-9 * span else 0, span)
    if axis is axis.axes.xaxis:  # a long label at the very end would leave the figure
        room = abs(high - value) / span * axes_size(axis.axes)[0] + 1.4 * em()
        return text if 0.3 * len(text) * em() < room else ""
    return text


def number_axis(axis: Axis, whole: bool = False) -> None:
    """Give an axis whose limits are set a few ticks that read on their own, with no offset."""
    from matplotlib.ticker import FuncFormatter, MaxNLocator

    (low, high), (across, up) = axis.get_view_interval(), axes_size(axis.axes)
    longest = max(len(float_label(end, high - low)) for end in (low, high))
    count = across / (0.6 * longest + 1) if axis is axis.axes.xaxis else up / 3
    bins = max(1, min(7, int(count / em())))
    axis.set_major_locator(MaxNLocator(bins, steps=[1, 2, 5, 10], integer=whole, prune="both"))
    axis.set_major_formatter(FuncFormatter(partial(_tick, axis)))


def value_axis(ax: Axes, values: Any) -> None:
    """Make the y axis hold some values, with room at the left for its ticks and label."""
    ax.set_ylim(padded_limits(values, axes_size(ax)[1]))
    number_axis(ax.yaxis)
    texts = [_tick(ax.yaxis, tick, 0) for tick in ax.yaxis.get_majorticklocs()]
    make_room(ax, max(map(text_width, texts)) + 2.6 * em())


def frame(ax: Axes, *sides: str) -> None:
    """Keep only the spines named, and the ticks that stand on them."""
    for side, spine in ax.spines.items():
        spine.set_visible(side in sides)
        spine.set_color(ink(ax, 0.55))
    ax.tick_params(
        left="left" in sides, bottom="bottom" in sides, top=False, right=False, color=ink(ax, 0.55)
    )
    ax.set_axisbelow(True)
    if not sides:
        ax.xaxis.set_visible(False)
        ax.yaxis.set_visible(False)
