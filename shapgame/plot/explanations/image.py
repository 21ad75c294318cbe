"""An image with each segment tinted by its value."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np

from shapgame.models.explanation import Explanation
from shapgame.models.maskers.sources import ImageSource
from shapgame.plot.drawing.labels import em, text_width
from shapgame.plot.drawing.layout import WIDTH, axes_size, canvas
from shapgame.plot.drawing.legends import KEY_HEIGHT
from shapgame.plot.drawing.style import frame, write
from shapgame.plot.explanations.inputs import (
    draw_empty,
    headline,
    read_result,
    value_text,
    with_errors,
)
from shapgame.plot.explanations.shading import (
    NOTE_SIZE,
    add_colour_scale,
    base_to_prediction,
    source_of,
    worth_noting,
)
from shapgame.sampling.numerics import Floats

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_NOTED_SEGMENTS = 5


def _rgb(pixels: Any) -> Floats:
    """Return an image as red, green and blue from 0 to 1, whatever its range and channels."""
    pixels = np.nan_to_num(np.atleast_3d(pixels).astype(np.float32), posinf=0, neginf=0)
    pixels = pixels[..., :3] if pixels.shape[2] in (3, 4) else pixels.mean(axis=2, keepdims=True)
    low, high = min(0, pixels.min()), max(1, pixels.max())
    high = 255 if low == 0 and 64 < high < 255 else high
    return np.broadcast_to((pixels - low) / (high - low), (*pixels.shape[:2], 3))


def _outlines(segments: Any) -> Floats:
    """Return the borders between segments as one line, broken by NaN."""
    strokes = []
    for labels, order in ((segments, [0, 1]), (segments.T, [1, 0])):
        border = np.pad(labels[1:] != labels[:-1], ((0, 0), (1, 1)))
        y, x = np.nonzero(border[:, 1:] != border[:, :-1])  # each run's two ends in turn
        ends = np.column_stack([x - 0.5, y + 0.5])[:, order].reshape(-1, 2, 2)
        strokes.append(np.pad(ends, ((0, 0), (0, 1), (0, 0)), constant_values=np.nan))
    return np.concatenate(strokes).reshape(-1, 2)


def image(result: Explanation, *, ax: Axes | None = None) -> Axes:
    """Draw an image, and beside it the same image with each segment tinted by its value.

    The largest values are written on their segments.

    Parameters
    ----------
    result : Explanation
        One row and one output, from `explain(model, image, Superpixels())`.
    ax : matplotlib Axes, optional
        Where to draw. By default, a new figure of the right size.

    Returns
    -------
    matplotlib Axes
        The Axes that were drawn in.

    References
    ----------
    Ribeiro, M. T., Singh, S. and Guestrin, C. (2016). "Why should I trust you?": Explaining the
    predictions of any classifier. *Proceedings of KDD 2016*, 1135-1144.

    Examples
    --------
    >>> import shapgame as sg
    >>> import numpy as np
    >>> def model(images):
    ...     return 2 * images[:, 0, 0] - images[:, 3, 3]
    >>> halves = np.arange(16).reshape(4, 4) // 8
    >>> e = sg.explain(model, np.ones((4, 4)), sg.Superpixels(halves, fill=0))
    >>> [label.get_text() for label in sg.plot.image(e).texts]
    ['+2', '−1']
    """
    full = read_result(result, "image")
    if not full.values.size:
        return draw_empty(ax)
    source = source_of(full, ImageSource, "image", "Superpixels")
    picture, segments = _rgb(source.image), source.segments
    tall, wide = segments.shape
    shift, key = 1.04 * wide, (KEY_HEIGHT + 0.5) * em()
    ax = canvas(ax, min(36, (WIDTH - 3) * tall / (wide + shift)) + key / em(), bottom=1)
    frame(ax)
    # The tint lies on a pale grey copy, in which the picture's own colours cannot pass for values.
    paper = 0.62 + 0.38 * picture.mean(axis=2, keepdims=True)
    tinted = paper * add_colour_scale(ax, full, "white")[:, :3][segments]
    for pixels, left in ((tinted, -0.5), (picture, -0.5 - shift)):
        box = (left, left + wide, tall - 0.5, -0.5)
        colours = np.rint(255 * pixels).astype(np.uint8)
        ax.imshow(colours, extent=box, origin="upper", aspect="auto", interpolation_stage="rgba")
    ax.plot(*_outlines(segments).T, color="white", linewidth=0.5)
    across, up = axes_size(ax)
    zoom = min(across / (wide + shift), max(up - key, up / 3) / tall)  # points to a pixel
    ax.set_xlim((wide - shift - 1 + np.array([-across, across]) / zoom) / 2)
    ax.set_ylim((up - key) / zoom - 0.5, -key / zoom - 0.5)
    ax.set_aspect("equal")

    taken: list[tuple[float, float, float]] = []
    for i in worth_noting(full.values[0, :, 0], _NOTED_SEGMENTS):
        rows, columns = np.nonzero(segments == i)
        if not len(rows):
            continue
        inner = np.hypot(rows - rows.mean(), columns - columns.mean()).argmin()
        note = value_text(full.values[0, i, 0], full.stderr[0, i, 0])
        dx, dy = (text_width(note, NOTE_SIZE) + 0.5 * em()) / 2 / zoom, 0.7 * em() / zoom
        x = np.clip(columns[inner], dx - 0.5, wide - 0.5 - dx)
        y = np.clip(rows[inner], dy - 0.5, tall - 0.5 - dy)
        if all(abs(x - a) > dx + reach or abs(y - b) > 2 * dy for a, b, reach in taken):
            taken.append((x, y, dx))
            plate = {"boxstyle": "round,pad=0.2", "fc": "white", "alpha": 0.85, "lw": 0}
            write(ax, note, (x, y), size=NOTE_SIZE, color="black", bbox=plate)
    headline(ax, full, with_errors(base_to_prediction(full), full))
    return ax
