"""How many random orders a background row gets, where the output is a link of a sum of trees."""

from typing import NamedTuple

from shapgame.errors import UnsupportedModelError

ROW_ORDERS = 6_400, 11_200  # for an explained row, over its whole background: first, and most
PAIR_ORDERS = 64  # the least for a background row by default, which is one round
FEWEST_ORDERS = 32  # fewer are too few to judge their spread by


class Orders(NamedTuple):
    """How many orders a pair gets on average: at first, and in all if those prove too few."""

    first: int
    most: int


def default_orders(background: int) -> Orders:
    """Return the orders for each of so many background rows.

    Examples
    --------
    >>> default_orders(100), default_orders(5000)
    (Orders(first=64, most=112), Orders(first=64, most=64))
    """
    return Orders(*(max(total // background, PAIR_ORDERS) for total in ROW_ORDERS))


def orders_within(budget: int, players: int) -> Orders:
    """Return the orders that a budget pays for, at a coalition for each arrival."""
    if budget < FEWEST_ORDERS * players:
        raise UnsupportedModelError(
            f"Under a link, the tree method needs a budget of {FEWEST_ORDERS * players:,} for "
            "these rows."
        )
    return Orders(budget // players, budget // players)
