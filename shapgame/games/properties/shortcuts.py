"""Where a family's properties can fail, so that they are decided without a table."""

from collections.abc import Callable, Sequence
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


@singledispatch
def dummies(game: Game) -> list[int] | None:
    """Return the positions of the dummy players, in order. Those worth nothing alone are null."""
    return None


@singledispatch
def symmetric_groups(game: Game) -> list[list[int]] | None:
    """Return the positions in each class of symmetric players, in order."""
    return None


def group_by(n: int, symmetric: Callable[[int, int], bool]) -> list[list[int]]:
    """Sort n players into classes. Symmetry is transitive, so one member stands for each."""
    classes: list[list[int]] = []
    for j in range(n):
        home = next((c for c in classes if symmetric(c[0], j)), None)
        if home is None:
            classes.append([j])
        else:
            home.append(j)
    return classes


def each_with_rest(game: Game) -> list[Pair]:
    """Pair each player with all the others."""
    return [(1 << i, (1 << game.n) - 1 - (1 << i)) for i in range(game.n)]


def each_alone(game: Game) -> list[Pair]:
    """Pair ∅ with each player, and with everyone."""
    return [(0, 1 << i) for i in range(game.n)] + [(0, (1 << game.n) - 1)]
