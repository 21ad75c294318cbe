"""Pieces of sentences that messages share."""

import re
from collections.abc import Sequence
from typing import Any

# Control codes drive a terminal, direction overrides reorder it, and surrogates cannot be written.
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")


def printable(text: str) -> str:
    r"""Spell out the characters that would act instead of showing.

    Examples
    --------
    >>> print(printable("\x1b[31mA"))
    \x1b[31mA
    """
    return _UNPRINTABLE.sub(lambda match: ascii(match[0])[1:-1], text)


def quoted(text: object, limit: int = 40) -> str:
    """Quote a piece of input for a message, cut short and with control characters escaped."""
    if isinstance(text, str):
        return repr(text if len(text) <= limit else text[:limit] + "…")
    shown = repr(text)
    return shown if len(shown) <= limit else shown[:limit] + "…"


def listed(names: Sequence[Any], limit: int = 12) -> str:
    """Join names with commas, cut short for a message."""
    more = f" and {len(names) - limit:,} more" if len(names) > limit else ""
    return ", ".join(map(str, names[:limit])) + more


def counted(number: int, noun: str, plural: str | None = None) -> str:
    """Write a number with its noun, in the plural unless it is 1.

    Examples
    --------
    >>> counted(1, "player"), counted(1200, "player"), counted(2, "vertex", "vertices")
    ('1 player', '1,200 players', '2 vertices')
    """
    return f"1 {noun}" if number == 1 else f"{number:,} {plural or noun + 's'}"


def named(player: object, start: bool = False) -> str:
    """Name a player in a sentence, where a bare number would read as an amount.

    Examples
    --------
    >>> named("A"), named(1), named(1, start=True)
    ('A', 'player 1', 'Player 1')
    """
    name = str(player)
    if not name.isdigit():
        return name
    return f"Player {name}" if start else f"player {name}"
