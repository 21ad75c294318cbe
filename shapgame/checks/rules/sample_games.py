"""The games that a rule is tried on: many families, sizes, signs and scales, rich in ties."""

import math
from collections.abc import Callable, Iterable, Iterator
from random import Random

import numpy as np
import sympy

from shapgame.checks.rules.classes import GameClass
from shapgame.exact.subsets import halves, membership, sizes, subset_sums, zeta_array
from shapgame.exact.vector import Array, FloatVector, Vector
from shapgame.games import reshaping
from shapgame.games.families.additive import additive
from shapgame.games.families.airport import airport
from shapgame.games.families.bankruptcy import bankruptcy
from shapgame.games.families.glove import glove
from shapgame.games.families.random import draw, letters
from shapgame.games.families.spanning_tree import spanning_tree
from shapgame.games.families.voting import unanimity, weighted_voting
from shapgame.games.game import Game

LARGEST_BITS = 40  # so that an exact payoff never has as many bits as a float
_SCALES = ((1, 1),) * 7 + ((-1, 1), (-1, 1), (1, 3), (1, 100), (1, 10**6), (1000, 1), (10**9, 1))
_SIZE_WEIGHTS = (1, 5, 15, 15, 9, 4)  # of 1 to 6 players; a larger size has weight 1
_CLASS_SIZE_WEIGHTS = (1, 2, 6, 10, 14, 8)  # within a class, few rules fail with few players

Family = Callable[[Random, int], Array]


def _uniform(low: int, high: int) -> Family:
    return lambda rng, n: draw(rng, 1 << n, low, high)


def _convex(rng: Random, n: int) -> Array:
    return zeta_array(draw(rng, 1 << n, 0, 5) * (sizes(n) > 0))


def _unanimities(rng: Random, n: int) -> Array:
    split = np.zeros(1 << n, dtype=np.int64)
    split[draw(rng, 3, 1, (1 << n) - 1)] = draw(rng, 3, -2, 3)
    return zeta_array(split)


def _voting(rng: Random, n: int) -> Array:
    seats = subset_sums(draw(rng, n, 1, 5))
    return np.asarray(2 * seats > seats[-1], dtype=np.int64)


def _by_size(rng: Random, n: int) -> Array:
    return np.asarray(draw(rng, n + 1, -3, 9)[sizes(n)])


def _additive(rng: Random, n: int) -> Array:
    return subset_sums(draw(rng, n, -2, 4))


def _gloves(rng: Random, n: int) -> Array:
    left = draw(rng, n, 0, 1)
    return np.asarray(np.minimum(subset_sums(left), subset_sums(1 - left)))


def _airport(rng: Random, n: int) -> Array:
    return np.asarray((membership(np.arange(1 << n), n) * draw(rng, n, 1, 9)).max(axis=1))


def _with_core(rng: Random, n: int) -> Array:
    slack = draw(rng, 1 << n, 0, 4) * (sizes(n) < n)
    return np.asarray(subset_sums(draw(rng, n, 4, 9)) - slack)


def _near_tie(rng: Random, n: int) -> Array:
    return np.asarray(_by_size(rng, n) * 10**6 + draw(rng, 1 << n, 0, 1))


# The known counterexamples among convex games lie on the faces of their cone, where most of the
# defining inequalities are tight. Sums of a few simple convex games lie there too.


def _unanimity_sum(rng: Random, n: int, carrier_sizes: Iterable[int]) -> Array:
    split = np.zeros(1 << n, dtype=np.int64)
    for size in carrier_sizes:
        carrier = rng.sample(range(n), min(max(size, 1), n))
        split[sum(1 << i for i in carrier)] += rng.randint(1, 5)
    return zeta_array(split)


def _few_projects(rng: Random, n: int) -> Array:
    return _unanimity_sum(rng, n, [rng.randint(2, max(n - 1, 2)) for _ in range(rng.randint(2, 4))])


def _small_and_large_project(rng: Random, n: int) -> Array:
    return _unanimity_sum(rng, n, [2, n - 1])


def _two_bankruptcies(rng: Random, n: int) -> Array:
    claims = (subset_sums(draw(rng, n, 0, 3)) for _ in range(2))
    return np.asarray(sum(np.maximum(c - rng.randint(0, c[-1]), 0) for c in claims))


def _sparse(rng: Random, n: int) -> Array:
    """Give some coalitions a value, and the rest 0."""
    share = rng.choice((2, 5, 10))
    table = draw(rng, 1 << n, 1, rng.choice((1, 3, 9))) * (draw(rng, 1 << n, 1, 10) <= share)
    return np.asarray(table * (sizes(n) >= rng.randint(1, max(n - 1, 1))))


def _monotone(rng: Random, n: int) -> Array:
    """Make each coalition worth as much as its best part."""
    table = _sparse(rng, n)
    for i in range(n):
        without, with_player = halves(table, i)
        np.maximum(without, with_player, out=with_player)
    return table


def _superadditive(rng: Random, n: int) -> Array:
    """Make each coalition worth as much as its best split."""
    table, masks = _sparse(rng, n), np.arange(1 << n)
    for S in range(1, 1 << n):
        parts = masks[masks & S == masks]
        table[S] = (table[parts] + table[S ^ parts]).max()
    return table


def _narrow_core(rng: Random, n: int) -> Array:
    """Let some coalitions make just what one point pays them, and the rest nothing."""
    return np.asarray(subset_sums(draw(rng, n, 0, 3)) * ((_sparse(rng, n) > 0) | (sizes(n) == n)))


def _simple(rng: Random, n: int) -> Array:
    return np.asarray((_monotone(rng, n) > 0) | (sizes(n) == n), dtype=np.int64)


def _any_quota(rng: Random, n: int) -> Array:
    seats = subset_sums(draw(rng, n, 1, 9))
    return np.asarray(seats >= rng.randint(1, seats[-1]), dtype=np.int64)


_CONVEX_FAMILIES = (
    _small_and_large_project, _few_projects, _two_bankruptcies, _convex, _small_and_large_project,
    _two_bankruptcies, _few_projects, _additive, _small_and_large_project,
)  # fmt: skip
_FAMILIES: dict[str | None, tuple[Family, ...]] = {
    None: (
        _uniform(0, 2), _uniform(-9, 9), _uniform(1, 100), _uniform(-1, 1), _convex, _unanimities,
        _voting, _by_size, _additive, _gloves, _airport, _with_core, _near_tie, _superadditive,
        _narrow_core, _small_and_large_project, _two_bankruptcies,
    ),
    "monotone": (_monotone, _superadditive, _airport, _monotone, _any_quota, *_CONVEX_FAMILIES[:4]),
    "superadditive": (*[_superadditive] * 4, _gloves, _voting, *_CONVEX_FAMILIES),
    "convex": _CONVEX_FAMILIES,
    "balanced": (*[_narrow_core, _with_core, _superadditive] * 2, _gloves, *_CONVEX_FAMILIES),
    "simple": (_simple, _any_quota, _simple, _voting, _simple),
    "weighted": (_any_quota, _voting, _any_quota),
}  # fmt: skip


def _table_game(rng: Random, n: int, family: Family, scale: tuple[int, int]) -> Game:
    table = family(rng, n)
    table *= scale[0] if int(np.abs(table).max()) * abs(scale[0]) < 2**LARGEST_BITS else 1
    table[0] = 0
    game = Game.from_vector(Vector.from_integers(table, scale[1]), letters(n))
    while n > 1 and rng.random() < 0.3:  # chance almost never supplies these
        one, other = rng.sample(game.players, 2)
        shape = rng.choice((reshaping.with_null, reshaping.with_dummy, None))
        game = shape(game, one) if shape else reshaping.with_twins(game, one, other)
    return game


def _voting_game(rng: Random, n: int) -> Game:
    weights = draw(rng, n, 1, rng.choice((3, 9))).tolist()
    return weighted_voting(weights, rng.randint(1, sum(weights)), letters(n))


def _family_game(rng: Random, n: int, turn: int) -> Game:
    """Return a game that a rule could recognise, by its type or by its weights or claims."""
    players, amounts = letters(n), draw(rng, n, 0, 4).tolist()
    places, left = draw(rng, n + 1, -5, 5), rng.randint(1, max(n - 1, 1))
    makers: list[Callable[[], Game]] = [
        lambda: _voting_game(rng, n),
        lambda: bankruptcy(rng.randint(0, sum(amounts)), amounts, players),
        lambda: airport(amounts, players),
        lambda: glove(players[:left], players[left:]) if n > 1 else _voting_game(rng, n),
        lambda: unanimity(rng.sample(players, left), players),
        lambda: spanning_tree(np.abs(places[:, None] - places), players),
        lambda: additive(amounts, players),
    ]
    return makers[turn % len(makers)]()


def _with_baseline(rng: Random, game: Game) -> Game:
    """Add a constant of about the size of the values."""
    size = max(map(abs, game.table.tolist())) or 1
    return game + rng.choice((-1, 1, 2)) * size


def _measured(game: Game) -> Game:
    """Scale a game by a factor that no one would type, and keep the floats that come out."""
    return Game.from_vector(FloatVector(game.table.to_float() * math.pi), game.players)


def _nearby(rng: Random, game: Game, other: Game, among: GameClass | None) -> Game:
    """Return a game a little above another, since monotonicity may fail only for small rises."""
    if among and among.is_finite:
        higher = np.maximum(game.table.numerators(), other.table.numerators())
        return reshaping.with_table(game, Vector.from_integers(higher))
    rise = other.net_table
    if rng.random() < 0.5:
        rise = rise.take(np.where(sizes(game.n) == game.n, -1, 0))  # for the grand coalition alone
    return reshaping.with_table(
        game, game.table + rise.scale(sympy.Rational(1, rng.choice((1, 8))))
    )


def sample_sizes(count: int, max_players: int, among: GameClass | None = None) -> list[int]:
    """Return the number of players of each game, rising, so that small counterexamples lead."""
    weights = ((_CLASS_SIZE_WEIGHTS if among else _SIZE_WEIGHTS) + (1,) * max_players)[:max_players]
    pool = [n for n, weight in enumerate(weights, start=1) for _ in range(weight)]
    return [pool[(2 * k + 1) * len(pool) // (2 * count)] for k in range(count)]


def tables(
    rng: Random, counts: Iterable[int], together: int, among: GameClass | None = None
) -> Iterator[list[Game]]:
    """Yield, for each number of players, some profit games of exact numbers with v(∅) = 0.

    Most are of the class, but that is for the caller to test.
    """
    families, scales = _FAMILIES[among.name if among else None], list(_SCALES)
    if among:
        scales = [(1, 1)] if among.is_finite else [s for s in _SCALES if s[0] > 0]
    for k, n in enumerate(counts):
        family, scale = families[k % len(families)], rng.choice(scales)
        games = [_table_game(rng, n, family, scale)]
        for _ in range(together - 1):  # alike most of the time, to stay where a rule is defined
            alike = rng.random() < 0.7
            kind = (family, scale) if alike else (rng.choice(families), rng.choice(scales))
            other = _table_game(rng, n, *kind)
            near = alike and rng.random() < 0.5
            games.append(_nearby(rng, games[0], other, among) if near else other)
        yield games


def samples(
    rng: Random, counts: Iterable[int], together: int, among: GameClass | None = None
) -> Iterator[list[Game]]:
    """Yield `tables`, and among them costs, baselines, floats and the families as themselves."""
    for k, games in enumerate(tables(rng, counts, together, among)):
        if k % 8 == 7:
            member = _family_game(rng, games[0].n, turn=k // 8)
            if among is None or among.holds(member):
                games[0] = member
        elif among and among.name == "weighted" and k % 2:
            games[0] = _voting_game(rng, games[0].n)
        elif k % 8 == 5:
            games = [_with_baseline(rng, game) for game in games]
        elif k % 16 == 10 and not (among and among.is_finite):
            games = [_measured(game) for game in games]
        cost = games[0].cost or (among is None and k % 8 != 7 and k % 5 == 3)
        yield [g if g.cost == cost else Game.from_vector(g.table, g.players, cost) for g in games]
