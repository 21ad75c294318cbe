"""The properties of games, each with its definition.

In a definition, `v` maps every coalition, ∅ included, to its worth, and `N` is the grand coalition.
"""

from collections.abc import Callable
from typing import NamedTuple, TypeAlias

from shapgame.games.coalition_worths import Worths
from shapgame.games.coalitions import Coalition

Pair: TypeAlias = tuple[int, int]
"""The masks of two coalitions."""


class Property(NamedTuple):
    """A property's name as it stands in a sentence, and its plain definition."""

    name: str
    definition: Callable[[Worths, Coalition], bool]


MONOTONE = Property("monotone", lambda v, N: all(v[S] <= v[T] for S in v for T in v if S <= T))
SUPERADDITIVE = Property(
    "superadditive", lambda v, N: all(v[S | T] >= v[S] + v[T] for S in v for T in v if not S & T)
)
SUBADDITIVE = Property(
    "subadditive", lambda v, N: all(v[S | T] <= v[S] + v[T] for S in v for T in v if not S & T)
)
CONVEX = Property(
    "convex", lambda v, N: all(v[S | T] + v[S & T] >= v[S] + v[T] for S in v for T in v)
)
CONCAVE = Property(
    "concave", lambda v, N: all(v[S | T] + v[S & T] <= v[S] + v[T] for S in v for T in v)
)
SIMPLE = Property(
    "simple",
    lambda v, N: all(v[S] in (0, 1) for S in v) and v[N] == 1 and MONOTONE.definition(v, N),
)
CONSTANT_SUM = Property("constant-sum", lambda v, N: all(v[S] + v[N - S] == v[N] for S in v))

PROPERTIES = (MONOTONE, SUPERADDITIVE, SUBADDITIVE, CONVEX, CONCAVE, SIMPLE, CONSTANT_SUM)
