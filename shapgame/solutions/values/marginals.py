"""The pieces of the working: arrival orders, the coalitions that a player joins, and their values.

An order is a tuple of player positions. Nothing here lists more than it is asked for.
"""

from collections.abc import Iterable
from math import factorial
from typing import TypeAlias

import numpy as np

from shapgame.exact.numbers import Exact
from shapgame.games.coalitions import nth_mask
from shapgame.games.game import Game

Order: TypeAlias = tuple[int, ...]


def nth_order(place: int, n: int) -> Order:
    """Return the arrival order at a place in dictionary order.

    Examples
    --------
    >>> nth_order(0, 3), nth_order(3, 3)
    ((0, 1, 2), (1, 2, 0))
    """
    waiting, order = list(range(n)), []
    for left in reversed(range(n)):
        index, place = divmod(place, factorial(left))
        order.append(waiting.pop(index))
    return tuple(order)


def nth_joined(place: int, n: int, i: int) -> int:
    """Return the mask at a place among the coalitions without player i, smallest first."""
    mask = nth_mask(place, n - 1)
    return (mask >> i << (i + 1)) | (mask & ((1 << i) - 1))


class KnownWorths(dict[int, Exact]):
    """The values of the masks that some working needs, each evaluated once."""

    def __init__(self, game: Game) -> None:
        self.game, self.measured = game, False

    def fetch(self, masks: Iterable[int]) -> None:
        """Evaluate masks in one batch."""
        if new := list(set(masks) - self.keys()):
            n = self.game.n
            values = self.game.values(np.array([[m >> i & 1 for i in range(n)] for m in new], bool))
            self.measured |= values.measured
            self.update(zip(new, values.tolist(), strict=True))

    def __missing__(self, mask: int) -> Exact:
        self.fetch([mask])
        return self[mask]
