"""Weighted voting games: power by counting, and a core that belongs to the veto players."""

from collections.abc import Mapping, Sequence

import sympy

from shapgame.exact.numbers import Exact
from shapgame.games.families.voting import UnanimityGame, WeightedVotingGame
from shapgame.solutions.engine.counting.meet_in_the_middle import MAX_HALVED_PLAYERS, swings_by_size
from shapgame.solutions.engine.counting.subsets import TABLE_PLAYERS, SubsetCounter, too_fine
from shapgame.solutions.engine.counting.winning import (
    MAX_STEPS,
    count_critical,
    count_minimal,
    counting_steps,
)
from shapgame.solutions.engine.marginal_sums import (
    MarginalSums,
    marginal_sums,
    marginal_totals,
    sums_from_table,
)
from shapgame.solutions.shortcuts import (
    alone_or_without_one,
    balanced_collection,
    core_nucleolus,
    core_tests,
    critical_counts,
    minimal_counts,
    shapley_formula,
)

_LISTED_PLAYERS = 18  # up to this many players, the table finds minimal coalitions quickest


def _swings(game: WeightedVotingGame, by_size: bool) -> list[list[int]]:
    """Count each player's swings in the cheapest way; by size, unless that is spared."""
    if game.n <= TABLE_PLAYERS:
        return [list(row) for row in sums_from_table(game).by_size]
    blocking = sum(game.votes) - game.needed + 1  # the dual game has the same swings, mirrored
    counter = SubsetCounter(game.votes, min(game.needed, blocking), 1, by_size)
    steps = counter.steps
    if game.n <= MAX_HALVED_PLAYERS and (steps is None or steps > 50 * game.n << game.n // 2):
        return swings_by_size(game)
    if steps is None:
        raise too_fine(game.n, "weights", MAX_HALVED_PLAYERS)
    rows = counter.marginals()
    return [row[::-1] for row in rows] if blocking < game.needed else rows


marginal_sums.register(WeightedVotingGame, lambda game: MarginalSums(_swings(game, True)))
marginal_totals.register(WeightedVotingGame, lambda game: MarginalSums(_swings(game, False)))


@shapley_formula.register
def _equal_shares(game: UnanimityGame) -> Sequence[Exact] | None:
    return [sympy.Rational(vote, game.needed) for vote in game.votes]


def _countable(game: WeightedVotingGame) -> bool:
    """Whether counting by weight is possible, and cheaper than the table."""
    return game.n > _LISTED_PLAYERS and counting_steps(game) <= min(MAX_STEPS, 1 << game.n)


@minimal_counts.register
def _minimal(game: WeightedVotingGame) -> Sequence[Sequence[int]] | None:
    return count_minimal(game) if _countable(game) else None


@critical_counts.register
def _critical(game: WeightedVotingGame) -> Sequence[Sequence[int]] | None:
    return count_critical(game) if _countable(game) else None


@core_nucleolus.register
def _veto(game: WeightedVotingGame) -> Sequence[Exact] | None:
    """The veto players share equally."""
    spare = sum(game.votes) - game.needed
    vetoes = [int(vote > spare) for vote in game.votes]
    return [sympy.Rational(veto, count) for veto in vetoes] if (count := sum(vetoes)) else None


@balanced_collection.register
def _all_but_one(game: WeightedVotingGame) -> Mapping[int, Exact] | None:
    """If nobody has a veto, every coalition of all but one wins."""
    if _veto(game) is not None:
        return None
    everyone = (1 << game.n) - 1
    return {everyone ^ 1 << i: sympy.Rational(1, game.n - 1) for i in range(game.n)}


core_tests.register(WeightedVotingGame, alone_or_without_one)
