"""The weighted-coalition formula, which every semivalue shares."""

from collections.abc import Callable, Sequence
from functools import singledispatch
from operator import mul
from typing import Any, NamedTuple

import sympy

from shapgame.exact.numbers import Exact, divide
from shapgame.exact.size_sums import graded_sums
from shapgame.games.game import Combination, Game
from shapgame.solutions.allocation import Allocation


class MarginalSums(NamedTuple):
    """`by_size[i][s] / denominator` totals what player i adds to the coalitions of size s."""

    by_size: Sequence[Sequence[Any]]
    denominator: int = 1
    measured: bool = False


@singledispatch
def marginal_sums(game: Game) -> MarginalSums:
    """Total each player's marginal contributions by the size of the coalition joined.

    A game with structure registers its own way, and so gains every semivalue.
    """
    totals, containing, denominator = graded_sums(game.table)
    by_size = [
        [inside[s + 1] - (totals[s] - inside[s]) for s in range(game.n)] for inside in containing
    ]
    return MarginalSums(by_size, denominator, game.table.measured)


def weigh(sums: MarginalSums, weights: Sequence[Any], denominator: int) -> list[Exact]:
    """Return the payoffs when each coalition of size s weighs `weights[s] / denominator`."""
    denominator *= sums.denominator
    return [divide(sum(map(mul, weights, row)), denominator) for row in sums.by_size]


def by_linearity(game: Combination, value: Callable[[Game], Allocation]) -> Allocation:
    """Apply a linear value to each term of a sum, so that each keeps its own algorithm."""
    parts = [(factor, value(part)) for factor, part in game.terms]
    payoffs = [sympy.Add(*(factor * part[p] for factor, part in parts)) for p in game.players]
    return Allocation.of(game, payoffs, parts[0][1].title, any(part.measured for _, part in parts))
