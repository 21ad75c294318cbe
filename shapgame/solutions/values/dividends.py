"""Harsanyi dividends: a game as a sum of unanimity games."""

from math import lcm

import numpy as np

from shapgame.exact.numbers import Exact, divide
from shapgame.exact.subsets import moebius, moebius_array, rank
from shapgame.exact.vector import Array
from shapgame.games.game import Game, expect_game
from shapgame.solutions.coalition_values import CoalitionValues


def dividends(game: Game) -> CoalitionValues:
    """Return each non-empty coalition's dividend: what it makes beyond its proper subsets'.

    d(S) is the sum over T ⊆ S of (-1)^(|S|-|T|) v(T), so that v(S) - v(∅) is the sum of the
    dividends inside S (Harsanyi, 1959).

    Examples
    --------
    >>> dividends(Game({"A": 5, "B": 3, "A,B": 10}))
    {{A}: 5, {B}: 3, {A, B}: 2}
    """
    expect_game(game)
    table = game.table
    return CoalitionValues(game, moebius(table), "Dividend", range(1, game.n + 1), table.measured)


def _fold(by_size: Array) -> Array:
    """Merge the highest player into the size: [size so far, the other players' subsets]."""
    without, with_top = np.split(by_size, 2, axis=1)
    folded = np.zeros((len(by_size) + 1, without.shape[1]), dtype=by_size.dtype)
    folded[:-1] = without
    folded[1:] += with_top
    return folded


def _dividends_by_size(table: Array) -> Array:
    """Return, flat, [i, s]: the total dividend of the coalitions of s + 1 that hold player i."""
    rest, totals = moebius_array(table)[None, :], []
    for _ in range(rank(table)):
        own = np.split(rest, 2, axis=1)[1]
        while own.shape[1] > 1:
            own = _fold(own)
        totals.append(own[:, 0])
        rest = _fold(rest)
    return np.concatenate(totals[::-1])


def shapley_by_dividends(game: Game) -> list[Exact]:
    """Split each coalition's dividend equally among its members."""
    n, common = game.n, lcm(*range(1, game.n + 1))
    totals = game.table.linear(_dividends_by_size, growth=(3**n).bit_length())
    return [
        divide(
            sum(total * (common // size) for size, total in enumerate(row, start=1)),
            common * totals.denominator,
        )
        for row in totals.data.reshape(n, n).tolist()
    ]
