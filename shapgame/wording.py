"""Pieces of sentences that messages share."""

from collections.abc import Sequence
from typing import Any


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
