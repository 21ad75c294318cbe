"""Games: tables, functions, algebra, families and properties."""

from shapgame.games.families.classic import additive, airport, bankruptcy, glove
from shapgame.games.families.random import random_game
from shapgame.games.families.spanning_tree import spanning_tree
from shapgame.games.families.voting import unanimity, weighted_voting
from shapgame.games.game import Game
from shapgame.games.operations import (
    dual,
    graph_restricted,
    merge_players,
    savings,
    subgame,
    zero_normalize,
)
from shapgame.games.properties.predicates import (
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
from shapgame.games.properties.roles import dummy_players, null_players, symmetry_classes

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
