"""Bar charts of exact payoffs."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
import sympy

from shapgame.errors import InputError, InputTypeError
from shapgame.exact.numbers import Exact, is_measured, to_float
from shapgame.plot.drawing.bar_rows import Series, bar_rows, fold, others
from shapgame.plot.drawing.labels import decimal, fraction
from shapgame.plot.drawing.layout import caption
from shapgame.plot.drawing.style import SERIES
from shapgame.solutions.allocation import Allocation
from shapgame.wording import listed

if TYPE_CHECKING:
    from matplotlib.axes import Axes


def read_payoffs(payoffs: Any) -> Allocation:
    """Read any mapping from players to numbers as an Allocation."""
    if isinstance(payoffs, Allocation):
        return payoffs
    if not isinstance(payoffs, Mapping):
        raise InputTypeError(
            f"Expected an Allocation such as shapley(game), or a list or dict of them, not "
            f"{type(payoffs).__name__}. plot.bar draws estimates and explanations."
        )
    return Allocation(payoffs, measured=any(map(is_measured, payoffs.values())))


def _named(result: Any) -> list[tuple[str, Allocation]]:
    """Return each allocation with its name for the legend."""
    if isinstance(result, Mapping) and any(isinstance(v, Mapping) for v in result.values()):
        return [(str(name), read_payoffs(payoffs)) for name, payoffs in result.items()]
    several = isinstance(result, list | tuple) and result
    return [(one.title, one) for one in map(read_payoffs, result if several else [result])]


def _label(value: Exact, measured: bool) -> str:
    text = fraction(value, measured)
    return f"{text} ({decimal(to_float(value))})" if "/" in text else text


def allocation(
    result: Mapping[Any, Any] | Sequence[Mapping[Any, Any]],
    *,
    ax: Axes | None = None,
    max_players: int | None = 20,
) -> Axes:
    """Draw each player's payoff as a bar, labelled with the exact fraction.

    Parameters
    ----------
    result : Allocation, or a list or dict of them
        Several stand side by side, named by their titles or by the dict's keys. Any mapping from
        players to numbers will do for an Allocation.
    max_players : int or None
        Beyond this many players, the smallest payoffs are summed into the last row.

    Examples
    --------
    >>> import shapgame as sg
    >>> game = sg.Game({"A": 5, "B": 3, "C": 2, "A,B": 10, "A,C": 8, "B,C": 7, "A,B,C": 15})
    >>> [text.get_text() for text in allocation(sg.shapley(game)).texts]
    ['13/2 (6.5)', '5', '7/2 (3.5)']
    """
    named = _named(result)
    name, first = named[0]
    players = list(first)
    if len(named) > len(SERIES):
        raise InputError(f"At most {len(SERIES)} allocations fit side by side, not {len(named)}.")
    for other, one in named:
        if set(one) != set(players):
            raise InputError(
                f"Allocations side by side need the same players, but {name} has "
                f"{listed(players)} and {other} has {listed(list(one))}."
            )
    sizes = np.abs([[to_float(one[player]) for player in players] for _, one in named])
    shown, rest = fold(sizes.max(axis=0), max_players)
    groups = [[players[i]] for i in sorted(shown)]
    names = [str(player) for (player,) in groups]
    if len(rest):
        groups.append([players[i] for i in rest])
        names += others(rest)
    series = []
    for (other, one), colour in zip(named, SERIES, strict=False):
        sums = [sympy.Add(*(one[player] for player in group)) for group in groups]
        texts = [_label(value, one.measured) for value in sums]
        series.append(Series(other, np.array(list(map(to_float, sums))), texts, colour))
    ax = bar_rows(ax, names, series)
    notes = [
        f"{word} {fraction(values[0], first.measured)}"
        for word, values in (
            ("total", [one.total for _, one in named]),
            ("on top of the baseline", [one.baseline for _, one in named]),
        )
        if len(set(values)) == 1 and (word == "total" or values[0] != 0)
    ]
    caption(ax, name * (len(named) == 1), "Payoff" + f" ({', '.join(notes)})" * bool(notes))
    return ax
