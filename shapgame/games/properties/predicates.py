"""Properties of games. Each applies to v - v(∅).

All but `is_essential`, which asks whether cooperation pays, keep their meaning in a cost game.
"""

from collections.abc import Callable, Sequence

import numpy as np

from shapgame.display import number_text
from shapgame.errors import UndefinedError
from shapgame.exact.numbers import is_zero
from shapgame.exact.stand_ins import examples
from shapgame.exact.vector import Array, Vector
from shapgame.games.coalition_worths import net_values, stand_alone, worths
from shapgame.games.game import Game, expect_game
from shapgame.games.properties.definitions import (
    CONCAVE,
    CONSTANT_SUM,
    CONVEX,
    MONOTONE,
    SIMPLE,
    SUBADDITIVE,
    SUPERADDITIVE,
    Pair,
    Property,
)
from shapgame.games.properties.search import Search
from shapgame.games.properties.shortcuts import suspects
from shapgame.games.unknown_values import holds_unknowns

_PROBE = 7  # most games that lack a property already lack it among their first few players
_SEARCHES: dict[Property, tuple[Callable[[Search], Pair | None], int]] = {
    MONOTONE: (Search.decrease, 1),
    CONVEX: (Search.non_convex, 1),
    CONCAVE: (Search.non_convex, -1),
    SUPERADDITIVE: (Search.non_superadditive, 1),
    SUBADDITIVE: (Search.non_superadditive, -1),
}


def _nonzero(values: Vector) -> Array:
    if values.symbolic:
        return np.array([not is_zero(value) for value in values.data], dtype=bool)
    return np.asarray(values.data != 0)


def _not_binary(values: Vector) -> Array:
    values.require_rational()
    one = 1 if values.data.dtype.kind == "f" else values.denominator
    return np.asarray((values.data != 0) & (values.data != one))


def _among(game: Game, prop: Property, pairs: Sequence[Pair]) -> Pair | None:
    if not pairs:
        return None
    masks = [mask for s, t in pairs for mask in (s, t, s | t, s & t)]
    values = net_values(game, masks)
    first, second, union, common = (values.take(slice(k, None, 4)) for k in range(4))
    if prop is SIMPLE:
        broken = _not_binary(second)
    elif prop is CONSTANT_SUM:
        broken = _nonzero(union - first - second)
    else:
        gap = second - first if prop is MONOTONE else union + common - first - second
        broken = _SEARCHES[prop][1] * gap.numerators() < 0
    return pairs[int(broken.argmax())] if broken.any() else None


def _in_table(table: Vector, prop: Property) -> Pair | None:
    search, sign = _SEARCHES[prop]
    return search(Search(table, sign))


def counterexample(game: Game, prop: Property) -> Pair | None:
    """Return the masks of two coalitions at which a property fails, or None if it holds.

    For `SIMPLE`, the second is worth neither 0 nor 1, or less than the first, or is N and loses.
    """
    expect_game(game)
    if holds_unknowns(game):  # the definition decides, and an example only names the coalitions
        if prop.definition(worths(game), frozenset(game.players)):
            return None
        return counterexample(Game.from_vector(examples(game.table), game.players), prop)
    everyone = (1 << game.n) - 1
    if prop is SIMPLE and game.worth != 1 and game.worth.is_Rational:
        return 0, everyone
    pairs = suspects(game, prop) if game.n > _PROBE else None
    if pairs is not None:
        return _among(game, prop, pairs)
    if prop is SIMPLE:
        broken = _not_binary(game.net_table)
        return (0, int(broken.argmax())) if broken.any() else counterexample(game, MONOTONE)
    if prop is CONSTANT_SUM:
        if game.n > _PROBE and (pair := _among(game, prop, [(1, everyone - 1)])):
            return pair
        table = game.net_table
        broken = _nonzero(table + table.take(slice(None, None, -1)) - table.take([everyone]))
        return (int(broken.argmax()), everyone - int(broken.argmax())) if broken.any() else None
    if game.n > 2 * _PROBE and (pair := _in_table(net_values(game, range(1 << _PROBE)), prop)):
        return pair
    return _in_table(game.table, prop)


def is_monotone(game: Game) -> bool:
    """Whether v(S) ≤ v(T) whenever S ⊆ T.

    Parameters
    ----------
    game : Game

    Returns
    -------
    bool
        `check_monotone` also names the coalitions at fault.

    References
    ----------
    Peleg, B. and Sudhölter, P. (2007). *Introduction to the Theory of Cooperative Games*, second
    edition. Springer.

    Examples
    --------
    >>> import shapgame as sg
    >>> sg.is_monotone(sg.Game({"A": 5, "B": 3, "A,B": 4}))
    False
    """
    return counterexample(game, MONOTONE) is None


def is_superadditive(game: Game) -> bool:
    """Whether v(S ∪ T) ≥ v(S) + v(T) for all disjoint S and T.

    Where no shortcut applies this tries 3^n pairs, for up to 22 players.

    Parameters
    ----------
    game : Game

    Returns
    -------
    bool
        `check_superadditive` also names the coalitions at fault.

    References
    ----------
    von Neumann, J. and Morgenstern, O. (1944). *Theory of Games and Economic Behavior*. Princeton
    University Press.

    Examples
    --------
    >>> import shapgame as sg
    >>> sg.is_superadditive(sg.Game({"A": 5, "B": 3, "A,B": 8}))
    True
    """
    return counterexample(game, SUPERADDITIVE) is None


def is_subadditive(game: Game) -> bool:
    """Whether v(S ∪ T) ≤ v(S) + v(T) for all disjoint S and T.

    Parameters
    ----------
    game : Game

    Returns
    -------
    bool
        `check_subadditive` also names the coalitions at fault.

    References
    ----------
    Young, H. P. (1994). Cost allocation. *Handbook of Game Theory with Economic Applications* 2,
    1193-1235.

    Examples
    --------
    >>> import shapgame as sg
    >>> sg.is_subadditive(sg.Game({"A": 5, "B": 3, "A,B": 9}))
    False
    """
    return counterexample(game, SUBADDITIVE) is None


def is_convex(game: Game) -> bool:
    """Whether v(S ∪ T) + v(S ∩ T) ≥ v(S) + v(T) for all S and T.

    Parameters
    ----------
    game : Game

    Returns
    -------
    bool
        `check_convex` also names the coalitions at fault.

    References
    ----------
    Shapley, L. S. (1971). Cores of convex games. *International Journal of Game Theory* 1, 11-26.

    Examples
    --------
    >>> import shapgame as sg
    >>> sg.is_convex(sg.Game.from_function(4, lambda coalition: len(coalition) ** 2))
    True
    """
    return counterexample(game, CONVEX) is None


def is_concave(game: Game) -> bool:
    """Whether v(S ∪ T) + v(S ∩ T) ≤ v(S) + v(T) for all S and T.

    Parameters
    ----------
    game : Game

    Returns
    -------
    bool
        `check_concave` also names the coalitions at fault.

    References
    ----------
    Shapley, L. S. (1971). Cores of convex games. *International Journal of Game Theory* 1, 11-26.

    Examples
    --------
    >>> import shapgame as sg
    >>> sg.is_concave(sg.Game.from_function(4, lambda coalition: min(len(coalition), 2)))
    True
    """
    return counterexample(game, CONCAVE) is None


def is_simple(game: Game) -> bool:
    """Whether the game is monotone, every value is 0 or 1, and the grand coalition wins.

    Parameters
    ----------
    game : Game

    Returns
    -------
    bool
        `check_simple` also names the coalitions at fault.

    References
    ----------
    Shapley, L. S. (1962). Simple games: an outline of the descriptive theory. *Behavioral Science*
    7, 59-66.

    Examples
    --------
    >>> import shapgame as sg
    >>> sg.is_simple(sg.Game({"A,B": 1, "A,C": 1, "A,B,C": 1}, default=0))
    True
    """
    return counterexample(game, SIMPLE) is None


def is_constant_sum(game: Game) -> bool:
    """Whether v(S) + v(N ∖ S) = v(N) for all S.

    Parameters
    ----------
    game : Game

    Returns
    -------
    bool
        `check_constant_sum` also names the coalitions at fault.

    References
    ----------
    von Neumann, J. and Morgenstern, O. (1944). *Theory of Games and Economic Behavior*. Princeton
    University Press.

    Examples
    --------
    >>> import shapgame as sg
    >>> sg.is_constant_sum(sg.Game.from_function(3, lambda coalition: len(coalition) >= 2))
    True
    """
    return counterexample(game, CONSTANT_SUM) is None


def is_essential(game: Game) -> bool:
    """Whether v(N) is above the sum of the v({i}), or in a cost game below it.

    Parameters
    ----------
    game : Game

    Returns
    -------
    bool
        `check_essential` also gives the two amounts.

    References
    ----------
    von Neumann, J. and Morgenstern, O. (1944). *Theory of Games and Economic Behavior*. Princeton
    University Press.

    Examples
    --------
    >>> import shapgame as sg
    >>> sg.is_essential(sg.Game({"A": 5, "B": 3, "A,B": 8}))
    False
    """
    expect_game(game)
    gain = Vector.from_expressions([game.worth - sum(stand_alone(game).tolist())])
    if not holds_unknowns(game):
        gain.require_rational()
    return bool(gain[0] < 0 if game.cost else gain[0] > 0)


def expect_simple(game: Game, concept: str) -> None:
    """Refuse a game that is not simple, and say why it is not."""
    if pair := counterexample(game, SIMPLE):
        values = net_values(game, pair)
        small, large = (
            f"{game.label(mask)} is worth {number_text(value, values.measured)}"
            for mask, value in zip(pair, values.tolist(), strict=True)
        )
        raise UndefinedError(
            f"{concept} is defined only for simple games, which are monotone with values 0 and 1 "
            f"and v(N) = 1. Here {f'{small} but ' if pair[0] else ''}{large}."
        )
