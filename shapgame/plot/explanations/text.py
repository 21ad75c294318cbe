"""A text with each word shaded by its value."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from shapgame.display import printable
from shapgame.models.explanation import Explanation
from shapgame.models.maskers.sources import TextSource
from shapgame.plot.drawing.bar_rows import split_players
from shapgame.plot.drawing.labels import em, text_width
from shapgame.plot.drawing.layout import WIDTH, axes_size, canvas
from shapgame.plot.drawing.legends import KEY_HEIGHT
from shapgame.plot.drawing.style import frame, ink, write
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
from shapgame.wording import counted

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_WORD_SIZE = 1.2  # as a share of the style's font size
_LINE = 3.4  # in ems
_LONGEST_PIECE = 20  # characters; scripts without spaces must break somewhere
_NOTED_WORDS = 20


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
            if x and "\n" in run:
                x, line = 0.0, line + 1
            elif x:
                x += 0.25 * em()
            continue
        word, note = printable(run), "" if owner is None else notes.pop(owner, "")
        padding = em() * (0.1 if owner is None else 0.4)
        needed = max(text_width(word, _WORD_SIZE), text_width(note, NOTE_SIZE)) + padding
        spare = 0 if owner is None else 1.5 * em()  # keeps a comma on the line of its word
        if x and x + needed > room - spare:
            x, line = 0.0, line + 1
        pieces.append(_Piece(word, owner, note, x, needed, line))
        x += needed
    return pieces


def text(result: Explanation, *, ax: Axes | None = None, max_players: int | None = 300) -> Axes:
    """Draw a text with each word shaded by its value, and the largest values written below.

    Parameters
    ----------
    result : Explanation
        One row and one output, from `explain(model, text, Words())`.
    ax : matplotlib Axes, optional
        Where to draw. By default, a new figure of the right size.
    max_players : int or None
        Beyond this many words, the rest of the text is summed into a last line.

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
    >>> def model(texts):
    ...     return [2 * text.count("good") - text.count("Not") for text in texts]
    >>> e = sg.explain(model, "Not good!", sg.Words())
    >>> [piece.get_text() for piece in sg.plot.text(e).texts]
    ['Not', '−1', 'good', '+2', '!']
    """
    from matplotlib.collections import PolyCollection

    full = read_result(result, "text")
    if not full.values.size:
        return draw_empty(ax)
    source = source_of(full, TextSource, "text", "Words")
    values, errors = full.values[0, :, 0], full.stderr[0]
    shown, rest = split_players(np.zeros(len(values)), max_players)
    runs = list(_runs(source, len(shown)))
    if len(rest):
        tail = f"… and {counted(len(rest), 'more word')}: {value_text(values[rest].sum())}"
        runs += [("\n", None), (tail, None)]
    notes = {
        i: value_text(values[i], errors[i, 0]) for i in worth_noting(values[shown], _NOTED_WORDS)
    }

    def lines(room: float) -> int:
        return max((piece.line for piece in _typeset(runs, notes, room)), default=0) + 1

    key = (KEY_HEIGHT + 0.5) * em()
    ax = canvas(ax, lines((WIDTH - 3) * em()) * _LINE + key / em() + 0.1, bottom=1)
    (across, up), scale = axes_size(ax), 1.0
    while scale > 0.15 and lines(across / scale) * _LINE * em() * scale > up - key:
        scale *= 0.9  # a small Axes gets small type
    frame(ax)
    ax.set_xlim(0, across / scale)
    ax.set_ylim((up - key) / scale, -key / scale)
    colours, boxes, shades = add_colour_scale(ax, full, ink(ax, 0.03)), [], []
    for word, owner, note, left, length, line in _typeset(runs, notes, across / scale):
        top, middle, right = line * _LINE * em(), left + length / 2, left + length
        write(ax, word, (middle, top + 1.35 * em()), size=_WORD_SIZE * scale, va="baseline")
        if note:
            write(ax, note, (middle, top + 2.5 * em()), size=NOTE_SIZE * scale, color=ink(ax, 0.75))
        if owner is not None:
            boxes.append(
                [(left, top), (right, top), (right, top + 1.9 * em()), (left, top + 1.9 * em())]
            )
            shades.append(colours[owner])
    ax.add_collection(PolyCollection(boxes, facecolors=shades, linewidths=0), autolim=False)
    headline(ax, full, with_errors(base_to_prediction(full), full))
    return ax
