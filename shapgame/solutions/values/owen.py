"""The Owen value, for players who come in unions."""

from collections.abc import Iterable, Sequence
from itertools import groupby, permutations
from typing import Any

from shapgame.errors import LimitError
from shapgame.exact.numbers import Exact
from shapgame.games.coalition_worths import worths
from shapgame.games.coalitions import MAX_PLAYERS, Coalition, Player
from shapgame.games.game import Game, expect_game
from shapgame.games.operations import partition_masks
from shapgame.solutions.allocation import Allocation, Payoffs
from shapgame.solutions.engine.union_sums import game_within_union
from shapgame.solutions.values.shapley import shapley


def owen_by_definition(game: Game, unions: Sequence[Coalition]) -> Payoffs:
    """Average what a player adds over the orders in which each union arrives in one block."""
    v, union_of = worths(game), {i: union for union in unions for i in union}
    orders = [
        o for o in permutations(game.players) if len(list(groupby(o, union_of.get))) == len(unions)
    ]

    def added(i: Player, order: Sequence[Player]) -> Exact:
        S = frozenset(order[: order.index(i)])
        return v[S | {i}] - v[S]

    return {i: sum(added(i, order) for order in orders) / len(orders) for i in game.players}


def owen(game: Game, unions: Iterable[Any]) -> Allocation:
    """Return the mean marginal contribution over the orders that keep unions together.

    Parameters
    ----------
    game : Game
    unions : list of coalitions
        They must hold every player exactly once.

    Returns
    -------
    Allocation
        Each player's exact payoff.

    References
    ----------
    Owen, G. (1977). Values of games with a priori unions. *Mathematical Economics and Game Theory*,
    76-88.

    Examples
    --------
    >>> import shapgame as sg
    >>> game = sg.Game({"A,B": 80, "A,C": 100, "A,B,C": 100}, default=0)
    >>> sg.owen(game, [("A", "B"), ("C",)])
    {'A': 70, 'B': 20, 'C': 10}
    """
    expect_game(game)
    masks = partition_masks(game, unions)
    if len(masks) in (1, game.n):
        parts = [shapley(game)]
    elif (needed := len(masks) - 1 + max(map(int.bit_count, masks))) > MAX_PLAYERS:
        raise LimitError(
            f"The largest union's members and the other unions number {needed:,}; the limit is "
            f"{MAX_PLAYERS}. Use merge_players to solve the game between the unions."
        )
    else:
        parts = [
            shapley(game_within_union(game, m, masks[:k] + masks[k + 1 :]))
            for k, m in enumerate(masks)
        ]
    return Allocation.joined(game, parts, "Owen value")
