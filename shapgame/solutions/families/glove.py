"""Glove games: semivalues by counting pairs, and a core that pays only the scarcer kind."""

from collections.abc import Sequence

import sympy

from shapgame.exact.numbers import Exact
from shapgame.games.families.glove import GloveGame
from shapgame.solutions.engine.marginal_sums import (
    MarginalSums,
    binomials,
    marginal_sums,
)
from shapgame.solutions.shortcuts import (
    core_nucleolus,
    core_tests,
)


@marginal_sums.register
def _glove_sums(game: GloveGame) -> MarginalSums:
    def side(mine: int, theirs: int) -> list[list[int]]:
        """A glove makes a pair when it joins fewer of its own kind than of the other."""
        own, other, row = binomials(game, mine - 1), binomials(game, theirs), [0] * game.n
        for a in range(mine):
            for b in range(a + 1, theirs + 1):
                row[a + b] += own[a] * other[b]
        return [row] * mine

    left, right = len(game.left), len(game.right)
    return MarginalSums(side(left, right) + side(right, left))


@core_nucleolus.register
def _scarcity(game: GloveGame) -> Sequence[Exact] | None:
    """The scarcer kind takes everything."""
    left, right = len(game.left), len(game.right)
    share = sympy.Rational(1 + (left < right) - (left > right), 2)
    return [share] * left + [1 - share] * right


@core_tests.register
def _cheapest_pair(game: GloveGame, payoffs: Sequence[int]) -> list[int]:
    sides = range(len(game.left)), range(len(game.left), game.n)
    pair = sum(1 << min(side, key=payoffs.__getitem__) for side in sides)
    return [pair, *(1 << i for i in range(game.n))]
