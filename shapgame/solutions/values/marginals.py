"""The pieces of the working: arrival orders, marginal contributions and their weights.

An order is a tuple of player positions. Nothing here lists more than it is asked for.
"""

from collections.abc import Iterable, Sequence
from itertools import accumulate, pairwise
from math import factorial
from typing import TypeAlias

import numpy as np

from shapgame.exact.numbers import Exact
from shapgame.games.coalitions import Player, nth_mask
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


def order_label(order: Order, players: Sequence[Player]) -> str:
    """Write an order as `A → C → B`."""
    return " → ".join(str(players[i]) for i in order)


def predecessors(order: Order) -> list[int]:
    """Return the mask of those present before each arrival, and after the last."""
    return list(accumulate((1 << i for i in order), initial=0))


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

    def marginal(self, i: int, joined: int) -> Exact:
        """Return v(S ∪ {i}) - v(S)."""
        return self[joined | 1 << i] - self[joined]

    def row(self, order: Order) -> list[Exact]:
        """Return what each player adds in an order, in player order."""
        steps = sorted(zip(order, pairwise(predecessors(order)), strict=True))
        return [self[after] - self[before] for _, (before, after) in steps]
