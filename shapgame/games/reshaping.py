"""Reshaping any game into one that an axiom speaks of.

Each shape is linear, reaches every game with its property, and leaves such a game as it is.
"""

import numpy as np

from shapgame.exact.subsets import subset_sums
from shapgame.exact.vector import Array, Vector
from shapgame.games.coalitions import Player
from shapgame.games.game import Game
from shapgame.games.operations import subgame


def _masks(game: Game) -> Array:
    return np.arange(1 << game.n, dtype=np.int64)


def with_table(game: Game, table: Vector) -> Game:
    """Return a game of the same players and kind with another table."""
    return Game.from_vector(table, game.players, game.cost)


def with_null(game: Game, player: Player) -> Game:
    """Make a player add nothing."""
    return with_table(game, game.table.take(_masks(game) & ~(1 << game.position(player))))


def with_dummy(game: Game, player: Player) -> Game:
    """Make a player add just their stand-alone worth."""
    alone = game.net_table.take(_masks(game) & (1 << game.position(player)))
    return with_table(game, with_null(game, player).table + alone)


def with_twins(game: Game, one: Player, other: Player) -> Game:
    """Make the second player interchangeable with the first."""
    masks, second = _masks(game), 1 << game.position(other)
    both = 1 << game.position(one) | second
    return with_table(game, game.table.take(np.where(masks & both == second, masks ^ both, masks)))


def swapped(game: Game, one: Player, other: Player) -> Game:
    """Let two players trade roles."""
    bits = [1 << i for i in range(game.n)]
    i, j = game.position(one), game.position(other)
    bits[i], bits[j] = bits[j], bits[i]
    return with_table(game, game.table.take(subset_sums(bits)))


def without_player(game: Game, player: Player) -> Game:
    """Return the game among the other players."""
    return subgame(game, [p for p in game.players if p != player])
