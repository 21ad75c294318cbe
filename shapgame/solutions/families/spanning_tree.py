"""Spanning tree games: Bird's rule, which the cheapest tree itself gives, is in the core."""

from collections.abc import Sequence

import numpy as np

from shapgame.errors import UndefinedError
from shapgame.exact.numbers import Exact
from shapgame.games.families.spanning_tree import SpanningTreeGame
from shapgame.games.families.symbolic import SymbolicTree
from shapgame.games.game import Game, expect_game
from shapgame.games.unknown_values import holds_unknowns
from shapgame.solutions.allocation import Allocation, Payoffs
from shapgame.solutions.shortcuts import core_point, why_totally_balanced


def bird_by_definition(game: SpanningTreeGame | SymbolicTree) -> Payoffs:
    """Grow the tree from the source, and charge each player the link that joins them to it."""
    costs, paid = game.costs, {}
    tree, waiting = [0], list(range(1, game.n + 1))
    while waiting:
        link, nearest = min((costs[i][j], j) for i in tree for j in waiting)
        paid[game.players[nearest - 1]] = link
        tree.append(nearest)
        waiting.remove(nearest)
    return {player: paid[player] for player in game.players}


@core_point.register
def _own_links(game: SpanningTreeGame) -> Sequence[Exact]:
    """Keep each player's cheapest link to the tree so far, so as not to search all links (Prim)."""
    costs = game.links.numerators().reshape(game.n + 1, -1)
    joined_to = np.zeros(game.n + 1, dtype=np.intp)
    waiting = np.arange(1, game.n + 1)
    while len(waiting):
        nearest = waiting[costs[waiting, joined_to[waiting]].argmin()]
        waiting = waiting[waiting != nearest]
        closer = costs[waiting, nearest] < costs[waiting, joined_to[waiting]]
        joined_to[waiting[closer]] = nearest
    return [game.links[i * (game.n + 1) + joined_to[i]] for i in range(1, game.n + 1)]


def bird(game: Game) -> Allocation:
    """Charge each player the first link on their way to the source, in the cheapest tree.

    These shares are in the core. Where several trees are cheapest, each has shares of its own. The
    one used here grows from the source, and of players equally near it joins the first listed.

    Parameters
    ----------
    game : Game
        A game from `spanning_tree`. Any other raises `UndefinedError`.

    Returns
    -------
    Allocation
        Each player's exact share of the cost.

    References
    ----------
    Bird, C. G. (1976). On cost allocation for a spanning tree: a game theoretic approach.
    *Networks* 6, 335-350.

    Examples
    --------
    >>> import shapgame as sg
    >>> sg.bird(sg.spanning_tree([[0, 5, 9], [5, 0, 2], [9, 2, 0]], players="AB"))
    {'A': 5, 'B': 2}
    """
    expect_game(game)
    if isinstance(game, SymbolicTree) and holds_unknowns(game):
        return Allocation.of(game, bird_by_definition(game).values(), "Bird's rule")
    if not isinstance(game, SpanningTreeGame):
        raise UndefinedError(
            "Bird's rule needs the cost of each link, and this game has only the values of its "
            "coalitions. Build it with spanning_tree(costs)."
        )
    return Allocation.of(game, _own_links(game), "Bird's rule", game.measured)


@why_totally_balanced.register
def _every_subgame(game: SpanningTreeGame) -> str | None:
    return "Bird's rule is in the core of every subgame (Bird, 1976)"
