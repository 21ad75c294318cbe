"""Properties of games. Each applies to v - v(∅), and keeps its literal meaning in a cost game."""

from collections.abc import Callable, Sequence

import numpy as np
import sympy

from shapgame.display import number_text
from shapgame.errors import UndefinedError
from shapgame.exact.numbers import is_zero
from shapgame.exact.vector import Array, Vector
from shapgame.games.coalition_worths import net_values, stand_alone
from shapgame.games.coalitions import Player
from shapgame.games.game import Game, expect_game
from shapgame.games.properties.search import Pair, Search
from shapgame.games.properties.shortcuts import suspects

_PROBE = 7  # most games that lack a property already lack it among their first few players
_SEARCHES: dict[str, tuple[Callable[[Search], Pair | None], int]] = {
    "monotone": (Search.decrease, 1),
    "convex": (Search.non_convex, 1),
    "concave": (Search.non_convex, -1),
    "superadditive": (Search.non_superadditive, 1),
    "subadditive": (Search.non_superadditive, -1),
}


def _nonzero(values: Vector) -> Array:
    if values.symbolic:
        return np.array([not is_zero(value) for value in values.data], dtype=bool)
    return np.asarray(values.data != 0)


def _not_binary(values: Vector) -> Array:
    values.require_rational()
    one = 1 if values.data.dtype.kind == "f" else values.denominator
    return np.asarray((values.data != 0) & (values.data != one))


def _among(game: Game, name: str, pairs: Sequence[Pair]) -> Pair | None:
    if not pairs:
        return None
    masks = [mask for s, t in pairs for mask in (s, t, s | t, s & t)]
    values = net_values(game, masks)
    first, second, union, common = (values.take(slice(k, None, 4)) for k in range(4))
    if name == "simple":
        broken = _not_binary(second)
    elif name == "constant-sum":
        broken = _nonzero(union - first - second)
    else:
        gap = second - first if name == "monotone" else union + common - first - second
        broken = _SEARCHES[name][1] * gap.numerators() < 0
    return pairs[int(broken.argmax())] if broken.any() else None


def _in_table(table: Vector, name: str) -> Pair | None:
    search, sign = _SEARCHES[name]
    return search(Search(table, sign))


def counterexample(game: Game, name: str) -> Pair | None:
    """Return the masks of two coalitions at which a property fails, or None if it holds.

    For "simple", the second is worth neither 0 nor 1, or less than the first, or is N and loses.
    """
    expect_game(game)
    everyone = (1 << game.n) - 1
    if name == "simple" and game.worth != 1 and game.worth.is_Rational:
        return 0, everyone
    pairs = suspects(game, name) if game.n > _PROBE else None
    if pairs is not None:
        return _among(game, name, pairs)
    if name == "simple":
        broken = _not_binary(game.net_table)
        return (0, int(broken.argmax())) if broken.any() else counterexample(game, "monotone")
    if name == "constant-sum":
        if game.n > _PROBE and (pair := _among(game, name, [(1, everyone - 1)])):
            return pair
        table = game.net_table
        broken = _nonzero(table + table.take(slice(None, None, -1)) - table.take([everyone]))
        return (int(broken.argmax()), everyone - int(broken.argmax())) if broken.any() else None
    if game.n > 2 * _PROBE and (pair := _in_table(net_values(game, range(1 << _PROBE)), name)):
        return pair
    return _in_table(game.table, name)


def is_monotone(game: Game) -> bool:
    """Whether v(S) ≤ v(T) whenever S ⊆ T.

    Examples
    --------
    >>> is_monotone(Game({"A": 5, "B": 3, "A,B": 4}))
    False
    """
    return counterexample(game, "monotone") is None


def is_superadditive(game: Game) -> bool:
    """Whether v(S ∪ T) ≥ v(S) + v(T) for all disjoint S and T.

    Where no shortcut applies this tries 3^n pairs, for up to 22 players.

    Examples
    --------
    >>> is_superadditive(Game({"A": 5, "B": 3, "A,B": 8}))
    True
    """
    return counterexample(game, "superadditive") is None


def is_subadditive(game: Game) -> bool:
    """Whether v(S ∪ T) ≤ v(S) + v(T) for all disjoint S and T.

    Examples
    --------
    >>> is_subadditive(Game({"A": 5, "B": 3, "A,B": 9}))
    False
    """
    return counterexample(game, "subadditive") is None


def is_convex(game: Game) -> bool:
    """Whether v(S ∪ T) + v(S ∩ T) ≥ v(S) + v(T) for all S and T (Shapley, 1971).

    Examples
    --------
    >>> is_convex(Game.from_function(4, lambda coalition: len(coalition) ** 2))
    True
    """
    return counterexample(game, "convex") is None


def is_concave(game: Game) -> bool:
    """Whether v(S ∪ T) + v(S ∩ T) ≤ v(S) + v(T) for all S and T.

    Examples
    --------
    >>> is_concave(Game.from_function(4, lambda coalition: min(len(coalition), 2)))
    True
    """
    return counterexample(game, "concave") is None


def is_simple(game: Game) -> bool:
    """Whether the game is monotone, every value is 0 or 1, and the grand coalition wins.

    Examples
    --------
    >>> is_simple(Game({"A,B": 1, "A,C": 1, "A,B,C": 1}, default=0))
    True
    """
    return counterexample(game, "simple") is None


def is_constant_sum(game: Game) -> bool:
    """Whether v(S) + v(N ∖ S) = v(N) for all S.

    Examples
    --------
    >>> is_constant_sum(Game.from_function(3, lambda coalition: len(coalition) >= 2))
    True
    """
    return counterexample(game, "constant-sum") is None


def is_essential(game: Game) -> bool:
    """Whether v(N) is above the sum of the v({i}). For a cost game, ask this of its `savings`.

    Examples
    --------
    >>> is_essential(Game({"A": 5, "B": 3, "A,B": 8}))
    False
    """
    expect_game(game)
    gain = Vector.from_expressions([game.worth - sympy.Add(*stand_alone(game).tolist())])
    return bool(gain.numerators()[0] > 0)


def expect_simple(game: Game, concept: str) -> None:
    """Refuse a game that is not simple, and say why it is not."""
    if pair := counterexample(game, "simple"):
        values = net_values(game, pair)
        small, large = (
            f"{game.label(mask)} is worth {number_text(value, values.measured)}"
            for mask, value in zip(pair, values.tolist(), strict=True)
        )
        raise UndefinedError(
            f"{concept} is defined only for simple games, which are monotone with values 0 and 1 "
            f"and v(N) = 1. Here {f'{small} but ' if pair[0] else ''}{large}."
        )


def veto_players(game: Game) -> tuple[Player, ...]:
    """Return the players of a simple game without whom no coalition wins.

    Examples
    --------
    >>> veto_players(Game({"A,B": 1, "A,C": 1, "A,B,C": 1}, default=0))
    ('A',)
    """
    expect_simple(game, "A veto player")
    others = net_values(game, [(1 << game.n) - 1 - (1 << i) for i in range(game.n)])
    return tuple(game.players[i] for i in np.flatnonzero(others.data == 0))
