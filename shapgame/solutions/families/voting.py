"""The families' own routes to the Shapley value and the other semivalues."""

from itertools import accumulate
from math import comb, gcd

import numpy as np
import sympy

from shapgame.errors import LimitError
from shapgame.exact.numbers import Exact
from shapgame.exact.subsets import membership, rank, sizes
from shapgame.exact.vector import Array
from shapgame.games.coalitions import MAX_PLAYERS
from shapgame.games.families.classic import AdditiveGame, AirportGame, BankruptcyGame, GloveGame
from shapgame.games.families.voting import UnanimityGame, WeightedVotingGame
from shapgame.games.game import Game
from shapgame.solutions.allocation import Allocation
from shapgame.solutions.engine.marginal_sums import MarginalSums, marginal_sums
from shapgame.solutions.engine.subset_counts import Counter
from shapgame.solutions.values.banzhaf import marginal_totals
from shapgame.solutions.values.shapley import TITLE, fastest_shapley

MAX_HALVED_PLAYERS = 40
MAX_GRADED_PLAYERS = 2_000
_TINY = 10  # up to this many players, the table is the quickest way


def _from_table(game: Game) -> MarginalSums:
    return marginal_sums.dispatch(Game)(game)


def _binomials(game: Game, top: int) -> list[int]:
    """Return C(top, s) for each size s that a player can join."""
    if game.n > MAX_GRADED_PLAYERS:
        raise LimitError(
            f"Summing the marginals of this game by size stops at {MAX_GRADED_PLAYERS:,} players, "
            f"and it has {game.n:,}. estimate_shapley works at any size."
        )
    return list(accumulate(range(game.n - 1), lambda c, s: c * (top - s) // (s + 1), initial=1))


def _too_fine(game: Game, amounts: str, most: int) -> LimitError:
    return LimitError(
        f"These {game.n:,} players are too many to enumerate (the limit is {most}), and counting "
        f"their coalitions by total {amounts} is past its limit too. Round the {amounts} to a "
        "coarser unit, or use estimate_shapley."
    )


def _wins_by_size(mine: Array, theirs: Array, n: int) -> Array:
    """Count the winners that hold each player of one half, then all winners, by size.

    Subsets of this half and of the other win together if mine[A] >= theirs[B].
    """
    half, order = rank(mine), np.argsort(theirs)
    met = np.searchsorted(theirs[order], mine, side="right")
    by_size = np.argsort(sizes(half), kind="stable")
    met, their_sizes = met[by_size], sizes(rank(theirs))[order]
    partners = np.empty((rank(theirs) + 1, len(mine)), dtype=np.int32)
    for size, row in enumerate(partners):
        row[:] = np.cumulative_sum(their_sizes == size, dtype=np.int32, include_initial=True)[met]
    wins, start = np.zeros((half + 1, n + 1), dtype=np.int64), 0
    for size in range(half + 1):
        layer = slice(start, start := start + comb(half, size))
        holds = membership(by_size[layer] | 1 << half, half + 1).astype(np.float64)
        block = partners[:, layer] @ holds  # exact, since no count reaches 2**53
        wins[:, size : size + len(partners)] += block.T.astype(np.int64)
    return wins


def _meet_in_the_middle(game: WeightedVotingGame) -> list[list[int]]:
    low, bar = game.halves()
    wins = np.vstack([_wins_by_size(low, bar, game.n)[:-1], _wins_by_size(-bar, -low, game.n)])
    holding, everyone = wins[:-1], wins[-1]
    return list((holding[:, 1:] - (everyone - holding)[:, :-1]).tolist())


def _swings(game: WeightedVotingGame, by_size: bool) -> list[list[int]]:
    """Count each player's swings in the cheapest way; by size, unless that is spared."""
    if game.n <= _TINY:
        return [list(row) for row in _from_table(game).by_size]
    blocking = sum(game.votes) - game.needed + 1  # the dual game has the same swings, mirrored
    counter = Counter(game.votes, min(game.needed, blocking), 1, by_size)
    steps = counter.steps
    if game.n <= MAX_HALVED_PLAYERS and (steps is None or steps > 50 * game.n << game.n // 2):
        return _meet_in_the_middle(game)
    if steps is None:
        raise _too_fine(game, "weights", MAX_HALVED_PLAYERS)
    rows = counter.marginals()
    return [row[::-1] for row in rows] if blocking < game.needed else rows


def _awards(game: BankruptcyGame, by_size: bool) -> MarginalSums:
    if game.n <= _TINY:
        return _from_table(game)
    amounts = game.amounts
    *claims, estate = numerators = amounts.numerators().tolist()
    unit = gcd(*numerators) or 1
    claims, estate, loss = (
        [c // unit for c in claims],
        estate // unit,
        (sum(claims) - estate) // unit,
    )
    if not min(estate, loss):
        rows = [[c * (not loss) * count for count in _binomials(game, game.n - 1)] for c in claims]
    else:
        counter = Counter(claims, min(estate, loss), 2, by_size)
        steps = counter.steps
        if game.n <= MAX_PLAYERS and (steps is None or steps > 8 << game.n):
            return _from_table(game)
        if steps is None:
            raise _too_fine(game, "claims", MAX_PLAYERS)
        rows = counter.marginals()
        if estate <= loss:  # the game is the dual of min(estate, the claims in S)
            rows = [row[::-1] for row in rows]
        else:  # and it is also the claims in S less min(loss, the claims in S)
            counts = _binomials(game, game.n - 1) if by_size else [1 << (game.n - 1)]
            rows = [
                [claim * count - lost for count, lost in zip(counts, row, strict=True)]
                for claim, row in zip(claims, rows, strict=True)
            ]
    rows = [[unit * total for total in row] for row in rows]
    return MarginalSums(rows, amounts.denominator, amounts.measured)


marginal_sums.register(WeightedVotingGame, lambda game: MarginalSums(_swings(game, True)))
marginal_totals.register(WeightedVotingGame, lambda game: MarginalSums(_swings(game, False)))
marginal_sums.register(BankruptcyGame, lambda game: _awards(game, True))
marginal_totals.register(BankruptcyGame, lambda game: _awards(game, False))


@fastest_shapley.register
def _unanimity_shapley(game: UnanimityGame) -> Allocation:
    return Allocation.of(game, (sympy.Rational(vote, game.needed) for vote in game.votes), TITLE)


@fastest_shapley.register
def _additive_shapley(game: AdditiveGame) -> Allocation:
    return Allocation.of(game, game.worths, TITLE, game.amounts.measured)


@marginal_sums.register
def _additive_sums(game: AdditiveGame) -> MarginalSums:
    counts, amounts = _binomials(game, game.n - 1), game.amounts
    rows = [[worth * count for count in counts] for worth in amounts.numerators().tolist()]
    return MarginalSums(rows, amounts.denominator, amounts.measured)


@marginal_totals.register
def _additive_totals(game: AdditiveGame) -> MarginalSums:
    rows = [[worth * 2 ** (game.n - 1)] for worth in game.amounts.numerators().tolist()]
    return MarginalSums(rows, game.amounts.denominator, game.amounts.measured)


@marginal_sums.register
def _glove_sums(game: GloveGame) -> MarginalSums:
    def side(mine: int, theirs: int) -> list[list[int]]:
        """A glove makes a pair when it joins fewer of its own kind than of the other."""
        own, other, row = _binomials(game, mine - 1), _binomials(game, theirs), [0] * game.n
        for a in range(mine):
            for b in range(a + 1, theirs + 1):
                row[a + b] += own[a] * other[b]
        return [row] * mine

    left, right = len(game.left), len(game.right)
    return MarginalSums(side(left, right) + side(right, left))


def _stretches(game: AirportGame, by_size: bool) -> MarginalSums:
    """A player adds a stretch of runway to the coalitions of those who do not need it."""
    costs = game.amounts.numerators().tolist()
    rows, row, built = [[0]] * game.n, [0] * (game.n if by_size else 1), 0
    for cheaper, i in enumerate(game.ascending()):
        if stretch := costs[i] - built:
            counts = _binomials(game, cheaper) if by_size else [1 << cheaper]
            row = [total + stretch * count for total, count in zip(row, counts, strict=True)]
        rows[i], built = row, costs[i]
    return MarginalSums(rows, game.amounts.denominator, game.amounts.measured)


marginal_sums.register(AirportGame, lambda game: _stretches(game, True))
marginal_totals.register(AirportGame, lambda game: _stretches(game, False))


@fastest_shapley.register
def _airport_shapley(game: AirportGame) -> Allocation:
    """Split each stretch of runway equally among those who need it (Littlechild and Owen)."""
    costs, denominator = game.amounts.numerators().tolist(), game.amounts.denominator
    shares: list[Exact] = [sympy.S.Zero] * game.n
    share, p, q, built = sympy.S.Zero, 0, 1, 0
    for cheaper, i in enumerate(game.ascending()):
        if stretch := costs[i] - built:
            # Shares run to thousands of digits. Adding in lowest terms needs only small gcds.
            users = (game.n - cheaper) * denominator
            cancel = gcd(stretch, users)
            stretch, users = stretch // cancel, users // cancel
            common = gcd(users, q)
            p = p * (users // common) + stretch * (q // common)
            cancel = gcd(common, p)
            p, q = p // cancel, q // common * (users // cancel)
            share = sympy.Rational.from_coprime_ints(p, q)
        shares[i], built = share, costs[i]
    return Allocation.of(game, shares, TITLE, game.amounts.measured)
