"""Where a family's properties can fail, so that they are decided without a table."""

from collections.abc import Sequence
from functools import singledispatch

from shapgame.games.game import Game
from shapgame.games.properties.definitions import Pair, Property


@singledispatch
def suspects(game: Game, prop: Property) -> Sequence[Pair] | None:
    """Return pairs of masks such that the property fails at one of them, if it fails at all.

    So an empty list is a theorem. None means that the table must be searched. `prop.name` is
    "monotone", "superadditive", "subadditive", "convex", "concave", "simple" or "constant-sum".
    """
    return None


def each_with_rest(game: Game) -> list[Pair]:
    """Pair each player with all the others."""
    return [(1 << i, (1 << game.n) - 1 - (1 << i)) for i in range(game.n)]


def each_alone(game: Game) -> list[Pair]:
    """Pair ∅ with each player, and with everyone."""
    return [(0, 1 << i) for i in range(game.n)] + [(0, (1 << game.n) - 1)]
