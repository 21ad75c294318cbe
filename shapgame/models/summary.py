"""The local and global views of an explanation, as tables."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

import numpy as np

from shapgame.display import Block, Displayable, Paragraph, Table
from shapgame.exact.vector import Array
from shapgame.models.maskers.sources import TextSource

if TYPE_CHECKING:
    from shapgame.models.explanation import Explanation

_SHOWN_PLAYERS = 20
_SHOWN_OUTPUTS = 5


def count(number: int, noun: str) -> str:
    """Write a number with its noun, in the plural unless it is 1."""
    return f"{number:,} {noun}{'s' * (number != 1)}"


def _cell(value: Any) -> str:
    if isinstance(value, tuple):
        return ", ".join(map(_cell, value[:3])) + ", …" * (len(value) > 3)
    return f"{value:.6g}" if isinstance(value, float | np.floating) else str(value)


def _ranked(sizes: Array, rows: Any) -> list[Any]:
    """Return the table rows of the largest players, given sizes of players by outputs."""
    order = np.argsort(-sizes.sum(axis=1), kind="stable")
    return [rows(i) for i in order[:_SHOWN_PLAYERS]] + [None] * (len(order) > _SHOWN_PLAYERS)


def _titles(titles: Sequence[str], outputs: Sequence[Any]) -> list[str]:
    if len(outputs) == 1:
        return list(titles)
    return [f"{title} ({name})" for name in outputs[:_SHOWN_OUTPUTS] for title in titles]


@dataclass(frozen=True, repr=False, eq=False)
class Importance(Displayable):
    """Each player's mean absolute value and signed mean over the rows.

    `mean_abs` and `mean` are (players,) for one output and (players, outputs) for more. Over
    several texts, the players are the distinct words.
    """

    feature_names: list[Any]
    output_names: list[Any]
    mean_abs: Array
    mean: Array

    def blocks(self) -> Sequence[Block]:
        shape = len(self.feature_names), len(self.output_names)
        both = np.stack([self.mean_abs.reshape(shape), self.mean.reshape(shape)], axis=2)

        def row(i: int) -> list[str]:
            return [str(self.feature_names[i]), *map(_cell, both[i, :_SHOWN_OUTPUTS].flat)]

        header = ["Player", *_titles(["Mean absolute", "Mean"], self.output_names)]
        return [Table(header, _ranked(both[..., 0], row))]

    def __repr__(self) -> str:
        return self.to_text()


def by_word(full: Explanation) -> Explanation:
    """Make the players of several texts their distinct words, wherever each stands in a text."""
    if len(full.sources) < 2 or not isinstance(full.sources[0], TextSource):
        return full
    rows, places = np.nonzero(full.data != "")
    words, columns = np.unique(full.data[rows, places], return_inverse=True)
    values, stderr = np.zeros((2, len(full), len(words), full.shape[2]))
    np.add.at(values, (rows, columns), full.values[rows, places])
    np.add.at(stderr, (rows, columns), full.stderr[rows, places])
    data = np.full(values.shape[:2], np.nan)
    names = words.tolist()
    return replace(full, values=values, stderr=stderr, data=data, feature_names=names, sources=())


def importance(full: Explanation) -> Importance:
    """Average an expanded explanation over its rows."""
    full = by_word(full)
    outputs = 0 if len(full.output_names) == 1 else slice(None)
    values, rows = full.values[:, :, outputs], len(full.values) or np.nan
    sizes, totals = np.abs(values).sum(axis=0), values.sum(axis=0)
    return Importance(full.feature_names, full.output_names, sizes / rows, totals / rows)


def _local(full: Explanation) -> Table:
    values, errors = full.values[0, :, :_SHOWN_OUTPUTS], full.stderr[0, :, :_SHOWN_OUTPUTS]

    def row(i: int) -> list[str]:
        cells = zip(values[i], errors[i], strict=True)
        numbers = [_cell(value) + f" ± {error:.2g}" * bool(error) for value, error in cells]
        own = full.data[0, i]
        return [str(full.feature_names[i]), "" if full.sources else _cell(own), *numbers]

    totals = {"Base value": full.base_values, "Base value + total": full.predictions}
    if full.fidelity is not None:
        totals["Fidelity (R²)"] = full.fidelity
    footer = [[name, "", *map(_cell, row[0, :_SHOWN_OUTPUTS])] for name, row in totals.items()]
    title = "LIME weight" if full.method == "lime" else "Shapley value"
    header = ["Player", "" if full.sources else "Value", *_titles([title], full.output_names)]
    return Table(header, _ranked(np.abs(values), row), footer)


def blocks(full: Explanation) -> list[Block]:
    """Display an expanded explanation: one row by itself, and several by their means."""
    rows, players, outputs = full.shape
    subject = count(rows, "row")
    if outputs == 1 and full.output_names != ["output"]:
        subject += f" for output {full.output_names[0]}"
    parts: list[Block] = [Paragraph(f"Explanation of {subject}: {full.describe()}.")]
    if rows:
        parts += [_local(full)] if rows == 1 else (means := importance(full)).blocks()
        players = players if rows == 1 else len(means.feature_names)
    if rows and players > _SHOWN_PLAYERS:
        parts.append(Paragraph(f"The largest {_SHOWN_PLAYERS} of {players:,} players are shown."))
    if rows and outputs > _SHOWN_OUTPUTS:
        parts.append(Paragraph(f"The first {_SHOWN_OUTPUTS} of {outputs:,} outputs are shown."))
    return parts
