"""Spanning tree games: the cheapest tree itself gives a point in the core."""

from collections.abc import Sequence

from shapgame.exact.numbers import Exact
from shapgame.games.families.spanning_tree import SpanningTreeGame
from shapgame.solutions.shortcuts import core_point


@core_point.register
def own_links(game: SpanningTreeGame) -> Sequence[Exact]:
    """Grow the tree from the source, and charge each player the link that joins them (Bird)."""
    costs = game.costs
    waiting = {i: costs[0][i] for i in range(1, game.n + 1)}  # each one's cheapest link to the tree
    paid = {}
    while waiting:
        nearest = min(waiting, key=waiting.__getitem__)
        paid[nearest] = waiting.pop(nearest)
        waiting = {i: min(link, costs[nearest][i]) for i, link in waiting.items()}
    return [paid[i] for i in range(1, game.n + 1)]
