"""Games: tables, functions, algebra, families and properties."""

from shapgame.games.families import additive, airport, bankruptcy, glove
from shapgame.games.game import Game
from shapgame.games.operations import (
    dual,
    graph_restricted,
    merge_players,
    savings,
    subgame,
    zero_normalize,
)
from shapgame.games.random_games import random_game
from shapgame.games.roles import dummy_players, null_players, symmetry_classes
from shapgame.games.spanning import spanning_tree
from shapgame.games.voting import unanimity, weighted_voting

__all__ = [
    "Game",
    "additive",
    "airport",
    "bankruptcy",
    "dual",
    "dummy_players",
    "glove",
    "graph_restricted",
    "merge_players",
    "null_players",
    "random_game",
    "savings",
    "spanning_tree",
    "subgame",
    "symmetry_classes",
    "unanimity",
    "weighted_voting",
    "zero_normalize",
]
