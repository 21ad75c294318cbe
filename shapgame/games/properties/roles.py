"""The players that the axioms speak of: null, dummy and symmetric."""

from collections.abc import Callable

from shapgame.exact.subsets import halves
from shapgame.exact.vector import Array, Vector
from shapgame.games.coalitions import Player
from shapgame.games.game import Game

_PROBE = 2**8  # most candidates fail among the first few coalitions


def _part(table: Vector, select: Callable[[Array], Array], limit: int | None) -> Vector:
    return table.rearrange(
        lambda data: select(data).flat[:limit] if limit else select(data).ravel()
    )


def _limits(table: Vector) -> tuple[int | None, ...]:
    return (_PROBE, None) if len(table) > 4 * _PROBE else (None,)


def _adds_constant(table: Vector, i: int) -> bool:
    alone = table.take([1 << i]) - table.take([0])
    for limit in _limits(table):
        without = _part(table, lambda data: halves(data, i)[0], limit)
        with_i = _part(table, lambda data: halves(data, i)[1], limit)
        if not with_i.equals(without if alone[0] == 0 else without + alone):
            return False
    return True


def _interchangeable(table: Vector, i: int, j: int) -> bool:
    shape = (-1, 2, 1 << (j - i - 1), 2, 1 << i)
    return all(
        _part(table, lambda data: data.reshape(shape)[:, 0, :, 1], limit).equals(
            _part(table, lambda data: data.reshape(shape)[:, 1, :, 0], limit)
        )
        for limit in _limits(table)
    )


def dummy_players(game: Game) -> tuple[Player, ...]:
    """Return the players who add just their stand-alone worth to every coalition.

    Examples
    --------
    >>> dummy_players(Game({"A": 2, "B": 0, "C": 0, "A,B": 2, "A,C": 2, "B,C": 6, "A,B,C": 8}))
    ('A',)
    """
    return tuple(p for i, p in enumerate(game.players) if _adds_constant(game.table, i))


def null_players(game: Game) -> tuple[Player, ...]:
    """Return the players who add nothing to any coalition.

    Examples
    --------
    >>> null_players(Game({"A": 4, "B": 0, "A,B": 4}))
    ('B',)
    """
    table = game.table
    return tuple(
        player
        for i, player in enumerate(game.players)
        if table.take([1 << i]).equals(table.take([0])) and _adds_constant(table, i)
    )


def symmetry_classes(game: Game) -> tuple[tuple[Player, ...], ...]:
    """Group the players who are symmetric: v(S ∪ {i}) = v(S ∪ {j}) for all S without i and j.

    Examples
    --------
    >>> symmetry_classes(Game({"A,B": 1, "A,C": 1, "A,B,C": 1}, default=0))
    (('A',), ('B', 'C'))
    """
    classes: list[list[int]] = []
    for j in range(game.n):  # symmetry is transitive, so one member stands for its class
        home = next((c for c in classes if _interchangeable(game.table, c[0], j)), None)
        if home is None:
            classes.append([j])
        else:
            home.append(j)
    return tuple(tuple(game.players[i] for i in group) for group in classes)
