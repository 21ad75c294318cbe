"""The tau value."""

import sympy

from shapgame.display import number_text
from shapgame.errors import UndefinedError
from shapgame.exact.numbers import Exact
from shapgame.exact.vector import Vector
from shapgame.games.coalition_worths import net_values
from shapgame.games.game import Game, expect_game
from shapgame.games.properties.shortcuts import suspects
from shapgame.solutions.allocation import Allocation
from shapgame.solutions.engine.excess_grid import Excesses, Point


def _bounds(game: Game) -> tuple[list[int], list[int], int, Vector]:
    """Return minimal rights, utopia payoffs and v(N), as a profit game's, and their source."""
    n, everyone, sign = game.n, (1 << game.n) - 1, -1 if game.cost else 1
    if suspects(game, "concave" if game.cost else "convex") == []:
        singles = [1 << i for i in range(n)]  # here a minimal right is the stand-alone worth
        values = net_values(game, [everyone, *singles, *(everyone - s for s in singles)])
        values.require_rational()
        worth, *rest = (sign * value for value in values.numerators().tolist())
        return rest[:n], [worth - value for value in rest[n:]], worth, values
    excesses = Excesses.of(game)
    worth = excesses.value(everyone)
    utopia = [worth - excesses.value(everyone ^ 1 << i) for i in range(n)]
    tops = excesses.top_by_player(Point([*utopia, 0], 1))
    return (
        [most + top for most, top in zip(utopia, tops, strict=True)],
        utopia,
        worth,
        excesses.table,
    )


def tau(game: Game) -> Allocation:
    """Return the efficient point between the minimal rights and the utopia payoffs (Tijs, 1981).

    The utopia payoff is M_i = v(N) - v(N ∖ {i}). The minimal right m_i is the most that i can
    keep in a coalition after paying its other members their M. The game must be quasi-balanced:
    m ≤ M, and v(N) lies between their sums. In a cost game the inequalities are reversed.

    Examples
    --------
    >>> tau(Game({"A,B": 2, "A,C": 2, "B,C": 3, "A,B,C": 5}, default=0))
    {'A': 5/4 (1.25), 'B': 15/8 (1.875), 'C': 15/8 (1.875)}
    """
    expect_game(game)
    rights, utopia, worth, source = _bounds(game)

    def exact(numerator: int, denominator: int = 1) -> Exact:
        return sympy.Rational(
            -numerator if game.cost else numerator, denominator * source.denominator
        )

    def refuse(first: str, low: int, second: str, high: int) -> UndefinedError:
        one, other = (number_text(exact(amount), source.measured) for amount in (low, high))
        return UndefinedError(
            f"The game is not quasi-balanced, and so has no tau value: {first}, {one}, is "
            f"{'below' if game.cost else 'above'} {second}, {other}."
        )

    # With S = N, m_i ≤ M_i already says that v(N) is at most the sum of M.
    for player, least, most in zip(game.players, rights, utopia, strict=True):
        if least > most:
            raise refuse(f"the minimal right of {player}", least, "their utopia payoff", most)
    left, room = worth - sum(rights), sum(utopia) - sum(rights) or 1
    if left < 0:
        raise refuse("the sum of the minimal rights", sum(rights), "what there is to share", worth)
    payoffs = (exact(m * room + left * (u - m), room) for m, u in zip(rights, utopia, strict=True))
    return Allocation.of(game, payoffs, "Tau value", source.measured)
