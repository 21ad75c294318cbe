"""Values painted on what was explained: the words of a text, or the segments of an image."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from shapgame.display import printable
from shapgame.errors import InputError
from shapgame.models.explanation import Explanation
from shapgame.models.maskers.sources import ImageSource, TextSource
from shapgame.models.summary import count
from shapgame.plot.drawing.bar_rows import Floats, fold
from shapgame.plot.drawing.labels import decimal, em, width
from shapgame.plot.drawing.layout import WIDTH, canvas, extent
from shapgame.plot.drawing.legends import KEY_HEIGHT, colour_scale
from shapgame.plot.drawing.style import frame, ink, low_to_high, write
from shapgame.plot.explanations.inputs import (
    headline,
    nothing,
    quantity,
    read,
    value_text,
    with_errors,
)

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_WORD, _NOTE = 1.2, 0.75  # font sizes
_LINE = 3.4  # in ems
_LONGEST_PIECE = 20  # characters; scripts without spaces must break somewhere
_NOTED_WORDS, _NOTED_SEGMENTS = 20, 5


def _source(full: Explanation, kind: type, figure: str, masker: str) -> Any:
    if not isinstance(full.source, kind):
        raise InputError(
            f"{figure} draws a whole row from explain(model, {figure}, {masker}()), and this "
            f"result has no {figure}. Draw it with waterfall or bar."
        )
    return full.source


def _largest(values: Floats, most: int) -> list[int]:
    """Return the players whose values are worth writing out."""
    order = np.argsort(-np.abs(values), kind="stable")[:most]
    return [i for i in order.tolist() if abs(values[i]) > 0.05 * abs(values[order[0]])]


def _scale(ax: Axes, full: Explanation, middle: Any) -> Any:
    """Add the colour scale, which is symmetric about zero, and return each player's colour."""
    values, colours = full.values[0, :, 0], low_to_high(middle)
    top = np.abs(values).max() or 1
    colour_scale(ax, colours, quantity(full, full), decimal(-top), decimal(top, signed=True))
    return colours(0.5 + 0.5 * values / top)


class _Piece(NamedTuple):
    text: str
    player: int | None
    note: str
    left: float  # in points, before any scaling
    width: float
    line: int


def _runs(source: TextSource, players: int) -> Iterator[tuple[str, int | None]]:
    """Cut the text of the first players into words and spaces, each with its owner."""
    place = 0
    end = source.spans[players - 1][1] if players < len(source.spans) else len(source.text)
    for i, (start, stop) in enumerate([*source.spans[:players], (end, end)]):
        for part, owner in ((source.text[place:start], None), (source.text[start:stop], i)):
            for run in re.findall(rf"[ \t\r\n]+|[^ \t\r\n]{{1,{_LONGEST_PIECE}}}", part):
                yield run, owner
        place = max(place, stop)


def _typeset(
    runs: list[tuple[str, int | None]], notes: dict[int, str], room: float
) -> list[_Piece]:
    """Fill lines from left to right. A note goes under its player's first word."""
    pieces, x, line, notes = [], 0.0, 0, dict(notes)
    for run, owner in runs:
        if not run.strip(" \t\r\n"):
            x, line = (0.0, line + 1) if "\n" in run and x else (x + 0.25 * em() * bool(x), line)
            continue
        word, note = printable(run), "" if owner is None else notes.pop(owner, "")
        padding = em() * (0.1 if owner is None else 0.4)
        needed = max(width(word, _WORD), width(note, _NOTE)) + padding
        if x and x + needed > room - 1.5 * em() * (owner is not None):  # keep a comma with its word
            x, line = 0.0, line + 1
        pieces.append(_Piece(word, owner, note, x, needed, line))
        x += needed
    return pieces


def text(result: Explanation, *, ax: Axes | None = None, max_players: int | None = 300) -> Axes:
    """Draw a text with each word shaded by its value, and the largest values written below.

    Parameters
    ----------
    max_players : int or None
        Beyond this many words, the rest of the text is summed into a last line.

    Examples
    --------
    >>> source = TextSource("Not bad!", ((0, 3), (4, 7)))
    >>> e = Explanation([0.5, -0.2], 0, sources=(source,))
    >>> [piece.get_text() for piece in text(e).texts]
    ['Not', '+0.5', 'bad', '−0.2', '!']
    """
    from matplotlib.collections import PolyCollection

    full = read(result, "text")
    if not full.values.size:
        return nothing(ax)
    source, values, errors = (
        _source(full, TextSource, "text", "Words"),
        full.values[0, :, 0],
        full.stderr[0],
    )
    shown, rest = fold(np.zeros(len(values)), max_players)
    runs = list(_runs(source, len(shown)))
    if len(rest):
        tail = f"… and {count(len(rest), 'more word')}: {value_text(values[rest].sum())}"
        runs += [("\n", None), (tail, None)]
    notes = {i: value_text(values[i], errors[i, 0]) for i in _largest(values[shown], _NOTED_WORDS)}

    def lines(room: float) -> int:
        return max((piece.line for piece in _typeset(runs, notes, room)), default=0) + 1

    key = (KEY_HEIGHT + 0.5) * em()
    ax = canvas(ax, lines((WIDTH - 3) * em()) * _LINE + key / em() + 0.1, bottom=1)
    (across, up), scale = extent(ax), 1.0
    while scale > 0.15 and lines(across / scale) * _LINE * em() * scale > up - key:
        scale *= 0.9  # a small Axes gets small type
    frame(ax)
    ax.set_xlim(0, across / scale)
    ax.set_ylim((up - key) / scale, -key / scale)
    colours, boxes, shades = _scale(ax, full, ink(ax, 0.03)), [], []
    for word, owner, note, left, length, line in _typeset(runs, notes, across / scale):
        top, middle, right = line * _LINE * em(), left + length / 2, left + length
        write(ax, word, (middle, top + 1.35 * em()), size=_WORD * scale, va="baseline")
        if note:
            write(ax, note, (middle, top + 2.5 * em()), size=_NOTE * scale, color=ink(ax, 0.75))
        if owner is not None:
            boxes.append(
                [(left, top), (right, top), (right, top + 1.9 * em()), (left, top + 1.9 * em())]
            )
            shades.append(colours[owner])
    ax.add_collection(PolyCollection(boxes, facecolors=shades, linewidths=0), autolim=False)
    headline(ax, full, with_errors(_journey(full), full))
    return ax


def _journey(full: Explanation) -> str:
    span = np.abs(full.values).max()
    start, end = (decimal(float(x[0, 0]), span) for x in (full.base_values, full.predictions))
    if full.method == "lime":
        return f"Intercept {start} → surrogate {end}"
    return f"Base value {start} → prediction {end}"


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

    Examples
    --------
    >>> source = ImageSource(np.eye(4), np.arange(16).reshape(4, 4) // 8)
    >>> e = Explanation([0.5, -0.2], 0, sources=(source,))
    >>> [label.get_text() for label in image(e).texts]
    ['+0.5', '−0.2']
    """
    full = read(result, "image")
    if not full.values.size:
        return nothing(ax)
    source = _source(full, ImageSource, "image", "Superpixels")
    picture, segments = _rgb(source.image), source.segments
    tall, wide = segments.shape
    shift, key = 1.04 * wide, (KEY_HEIGHT + 0.5) * em()
    ax = canvas(ax, min(36, (WIDTH - 3) * tall / (wide + shift)) + key / em(), bottom=1)
    frame(ax)
    # The tint lies on a pale grey copy, in which the picture's own colours cannot pass for values.
    paper = 0.62 + 0.38 * picture.mean(axis=2, keepdims=True)
    tinted = paper * _scale(ax, full, "white")[:, :3][segments]
    for pixels, left in ((tinted, -0.5), (picture, -0.5 - shift)):
        box = (left, left + wide, tall - 0.5, -0.5)
        colours = np.rint(255 * pixels).astype(np.uint8)
        ax.imshow(colours, extent=box, origin="upper", aspect="auto", interpolation_stage="rgba")
    ax.plot(*_outlines(segments).T, color="white", linewidth=0.5)
    across, up = extent(ax)
    zoom = min(across / (wide + shift), max(up - key, up / 3) / tall)  # points to a pixel
    ax.set_xlim((wide - shift - 1 + np.array([-across, across]) / zoom) / 2)
    ax.set_ylim((up - key) / zoom - 0.5, -key / zoom - 0.5)
    ax.set_aspect("equal")

    taken: list[tuple[float, float, float]] = []
    for i in _largest(full.values[0, :, 0], _NOTED_SEGMENTS):
        rows, columns = np.nonzero(segments == i)
        if not len(rows):
            continue
        inner = np.hypot(rows - rows.mean(), columns - columns.mean()).argmin()
        note = value_text(full.values[0, i, 0], full.stderr[0, i, 0])
        dx, dy = (width(note, _NOTE) + 0.5 * em()) / 2 / zoom, 0.7 * em() / zoom
        x = np.clip(columns[inner], dx - 0.5, wide - 0.5 - dx)
        y = np.clip(rows[inner], dy - 0.5, tall - 0.5 - dy)
        if all(abs(x - a) > dx + reach or abs(y - b) > 2 * dy for a, b, reach in taken):
            taken.append((x, y, dx))
            plate = {"boxstyle": "round,pad=0.2", "fc": "white", "alpha": 0.85, "lw": 0}
            write(ax, note, (x, y), size=_NOTE, color="black", bbox=plate)
    headline(ax, full, with_errors(_journey(full), full))
    return ax
