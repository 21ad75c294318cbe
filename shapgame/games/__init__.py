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
from shapgame.games.properties import (
    is_concave,
    is_constant_sum,
    is_convex,
    is_essential,
    is_monotone,
    is_simple,
    is_subadditive,
    is_superadditive,
    veto_players,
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
    "is_concave",
    "is_constant_sum",
    "is_convex",
    "is_essential",
    "is_monotone",
    "is_simple",
    "is_subadditive",
    "is_superadditive",
    "merge_players",
    "null_players",
    "random_game",
    "savings",
    "spanning_tree",
    "subgame",
    "symmetry_classes",
    "unanimity",
    "veto_players",
    "weighted_voting",
    "zero_normalize",
]
