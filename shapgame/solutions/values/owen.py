"""Shapley values for players who differ in weight, union or connections."""

from collections.abc import Iterable
from functools import lru_cache
from itertools import accumulate
from math import comb, factorial, lcm
from typing import Any

import numpy as np
import sympy

from shapgame.errors import InputError, LimitError
from shapgame.exact.numbers import divide
from shapgame.exact.subsets import lexicographic, moebius_array, subset_sums
from shapgame.exact.vector import Array, Vector
from shapgame.exact.weights import order_counts
from shapgame.games.coalitions import MAX_PLAYERS, members
from shapgame.games.families.amounts import read_amounts
from shapgame.games.game import Game, expect_game
from shapgame.games.operations import coalition_masks, graph_restricted, regroup
from shapgame.solutions.allocation import Allocation
from shapgame.solutions.values.shapley import shapley
from shapgame.wording import listed

_MAX_SHARE_BITS = 2**31  # distinct coalition weights times the length of their common multiple


def weighted_shapley(game: Game, weights: Any) -> Allocation:
    """Split each dividend in proportion to its members' weights (Kalai and Samet, 1987).

    Parameters
    ----------
    weights : sequence or mapping
        A positive number for each player.

    Examples
    --------
    >>> weighted_shapley(Game({"A": 5, "B": 3, "A,B": 12}), [3, 1])
    {'A': 8, 'B': 4}
    """
    expect_game(game)
    n, table = game.n, game.table
    if hasattr(weights, "__len__") and not hasattr(weights, "items") and len(weights) != n:
        raise InputError(f"There are {len(weights)} weights for the {n} players.")
    vector = read_amounts(weights, game.players, "weight")[1]
    units = vector.numerators(n.bit_length())
    if not units.all():
        raise InputError(f"The weight of player {game.players[units.argmin()]} must be above 0.")
    weight = subset_sums(units, units.dtype)
    if weight[-1] < 2**16:  # numpy sorts these by radix
        weight = weight.astype(np.uint16)
    order = np.argsort(weight, kind="stable")[1:]
    weight = weight[order]
    starts = np.flatnonzero(np.append(True, weight[1:] != weight[:-1]))
    levels, common = weight[starts].tolist(), 1
    for level in levels:
        common = lcm(common, level)
        if len(levels) * common.bit_length() > _MAX_SHARE_BITS:
            raise LimitError(
                f"These weights give coalitions {len(levels):,} different totals, and exact shares "
                "over all of them are too long to compute. Round the weights to fewer digits."
            )
    masks = order.astype(np.int32)

    def by_level(values: Array) -> Array:
        dividends = moebius_array(values)[order]
        return np.concatenate(
            [np.add.reduceat(dividends * (masks >> i & 1), starts) for i in range(n)]
        )

    totals = table.linear(by_level, (3**n).bit_length())
    parts = np.array([common // level for level in levels], dtype=object)
    sums = totals.data.astype(object).reshape(n, -1) @ parts * units.astype(object)
    payoffs = (divide(total, common * totals.denominator) for total in sums)
    return Allocation.of(game, payoffs, "Weighted Shapley value", table.measured or vector.measured)


@lru_cache(maxsize=2)
def _by_size(n: int) -> tuple[Array, list[int]]:
    """Return the masks by size, and where each size starts."""
    return lexicographic(n), list(accumulate((comb(n, s) for s in range(n)), initial=0))


def _within_union(game: Game, union: int, others: list[int]) -> Allocation:
    """Solve the game among one union's members, averaged over the unions that came before."""
    inside = [1 << i for i in range(game.n) if union >> i & 1]
    count = len(inside) + len(others)
    table = regroup(game, inside + others, tuple(range(count))).table
    order, starts = _by_size(len(others))

    def by_size(values: Array) -> Array:
        return np.add.reduceat(values.reshape(len(order), -1)[order], starts).ravel()

    sums, width = table.linear(by_size, len(others)), 1 << len(inside)
    orders = np.array(order_counts(len(others) + 1), dtype=object)
    total = factorial(len(orders))
    values = sums.numerators(total.bit_length()).reshape(-1, width)
    mean = Vector(
        orders.astype(values.dtype) @ values,
        sums.denominator,
        measured=sums.measured,
        symbolic=sums.symbolic,
    ).scale(sympy.Rational(1, total))
    return shapley(Game.from_vector(mean, members(union, game.players)))


def owen(game: Game, unions: Iterable[Any]) -> Allocation:
    """Return the mean marginal contribution over the orders that keep unions together (1977).

    Parameters
    ----------
    unions : list of coalitions
        They must hold every player exactly once.

    Examples
    --------
    >>> game = Game({"A,B": 80, "A,C": 100, "A,B,C": 100}, default=0)
    >>> owen(game, [("A", "B"), ("C",)])
    {'A': 70, 'B': 20, 'C': 10}
    """
    expect_game(game)
    masks, seen = [mask for mask in coalition_masks(game, unions, "unions") if mask], 0
    for mask in masks:
        if twice := members(mask & seen, game.players):
            raise InputError(f"The unions overlap in {listed(twice)}. Put each player in one.")
        seen |= mask
    if absent := members(~seen, game.players):
        raise InputError(
            f"The unions leave out {listed(absent)}. A player who stands alone is a union of one."
        )
    if len(masks) in (1, game.n):
        parts = [shapley(game)]
    elif (needed := len(masks) - 1 + max(map(int.bit_count, masks))) > MAX_PLAYERS:
        raise LimitError(
            f"The largest union's members and the other unions number {needed:,}; the limit is "
            f"{MAX_PLAYERS}. Use merge_players to solve the game between the unions."
        )
    else:
        parts = [_within_union(game, m, masks[:k] + masks[k + 1 :]) for k, m in enumerate(masks)]
    payoffs = {player: value for part in parts for player, value in part.items()}
    measured = any(part.measured for part in parts)
    return Allocation.of(game, (payoffs[p] for p in game.players), "Owen value", measured)


def myerson(game: Game, edges: Iterable[Any]) -> Allocation:
    """Return the Shapley value when only connected players can cooperate (Myerson, 1977).

    Parameters
    ----------
    edges : list of pairs
        Who can talk to whom.

    Examples
    --------
    >>> game = Game({"A,B": 6, "A,C": 6, "B,C": 6, "A,B,C": 6}, default=0)
    >>> myerson(game, [("A", "B"), ("B", "C")])
    {'A': 1, 'B': 4, 'C': 1}
    """
    value = shapley(graph_restricted(game, edges))
    return Allocation.of(game, value.values(), "Myerson value", value.measured)
