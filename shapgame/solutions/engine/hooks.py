"""What is known of the families' cores and nucleoli, at sizes where no table fits."""

from collections.abc import Sequence
from functools import singledispatch
from itertools import accumulate

import sympy

from shapgame.exact.numbers import Exact
from shapgame.games.families.classic import AdditiveGame, AirportGame, BankruptcyGame, GloveGame
from shapgame.games.families.voting import WeightedVotingGame
from shapgame.games.game import Game


@singledispatch
def core_nucleolus(game: Game) -> Sequence[Exact] | None:
    """Return the nucleolus, if a formula gives it and the core is not empty.

    It is then the prenucleolus too.
    """
    return None


@core_nucleolus.register
def _additive(game: AdditiveGame) -> Sequence[Exact] | None:
    return game.worths


@core_nucleolus.register
def _glove(game: GloveGame) -> Sequence[Exact] | None:
    """The scarcer kind takes everything."""
    left, right = len(game.left), len(game.right)
    share = sympy.Rational(1 + (left < right) - (left > right), 2)
    return [share] * left + [1 - share] * right


@core_nucleolus.register
def _veto(game: WeightedVotingGame) -> Sequence[Exact] | None:
    """The veto players share equally."""
    spare = sum(game.votes) - game.needed
    vetoes = [int(vote > spare) for vote in game.votes]
    return [sympy.Rational(veto, count) for veto in vetoes] if (count := sum(vetoes)) else None


@core_nucleolus.register
def _talmud(game: BankruptcyGame) -> Sequence[Exact] | None:
    """Equal awards up to half of each claim, then equal losses (Aumann and Maschler, 1985)."""
    *claims, estate = game.amounts.numerators().tolist()
    loss = sum(claims) - estate
    left, sharing = 2 * min(estate, loss), game.n  # in halves
    for claim in sorted(claims)[:-1]:
        if claim * sharing >= left:
            break
        left, sharing = left - claim, sharing - 1
    parts = [min(claim * sharing, left) for claim in claims]
    if estate > loss:
        parts = [2 * claim * sharing - part for claim, part in zip(claims, parts, strict=True)]
    return [sympy.Rational(part, 2 * sharing * game.amounts.denominator) for part in parts]


@core_nucleolus.register
def _littlechild(game: AirportGame) -> Sequence[Exact] | None:
    """Charge the cheapest players, block by block, the least mean cost (Littlechild, 1974).

    After the first k have paid p, the next rate is the least (c_j - p)/(j - k + 2) over the later
    players j but the last. That is a tangent to the lower convex hull of their costs.
    """
    order, numerators = game.ascending(), game.amounts.numerators().tolist()
    costs, last = [numerators[i] for i in order], game.n - 1
    onward = [last] * last  # the next corner of the hull that starts at each player
    for i in reversed(range(last - 1)):
        j = i + 1
        while (k := onward[j]) < last and (costs[j] - costs[i]) * (k - i) >= (
            costs[k] - costs[i]
        ) * (j - i):
            j = k
        onward[i] = j
    shares: list[Exact] = []
    p, q, unit = 0, 1, game.amounts.denominator
    while (done := len(shares)) < last:
        j = done
        while (k := onward[j]) < last and (costs[k] * q - p) * (j - done + 2) <= (
            costs[j] * q - p
        ) * (k - done + 2):
            j = k
        rate = sympy.Rational(costs[j] * q - p, q * (j - done + 2))
        shares += [rate / unit] * (j - done + 1)
        p, q = costs[j] * rate.q - rate.p, rate.q
    shares.append(sympy.Rational(costs[last] * q - p, q * unit))
    return [share for _, share in sorted(zip(order, shares, strict=True))]


@singledispatch
def core_tests(game: Game, payoffs: Sequence[int]) -> list[int] | None:
    """Return masks of which one blocks efficient payoffs, if any coalition does."""
    return None


@core_tests.register(AdditiveGame)
@core_tests.register(BankruptcyGame)
@core_tests.register(WeightedVotingGame)
def _alone_or_without_one(game: Game, payoffs: Sequence[int]) -> list[int]:
    singles = [1 << i for i in range(game.n)]
    return singles + [(1 << game.n) - 1 - single for single in singles]


@core_tests.register
def _cheapest_pair(game: GloveGame, payoffs: Sequence[int]) -> list[int]:
    sides = range(len(game.left)), range(len(game.left), game.n)
    pair = sum(1 << min(side, key=payoffs.__getitem__) for side in sides)
    return [pair, *(1 << i for i in range(game.n))]


@core_tests.register
def _cheapest_first(game: AirportGame, payoffs: Sequence[int]) -> list[int]:
    lowest = min(range(game.n), key=payoffs.__getitem__)
    return [(1 << game.n) - 1 - (1 << lowest), *accumulate(1 << i for i in game.ascending())]
