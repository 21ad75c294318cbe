"""Games: tables, functions, algebra, families and properties."""

from shapgame.games.game import Game
from shapgame.games.roles import dummy_players, null_players, symmetry_classes

__all__ = ["Game", "dummy_players", "null_players", "symmetry_classes"]
