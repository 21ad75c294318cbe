"""The games that a rule is tried on: many families, sizes, signs and scales, rich in ties."""

from collections.abc import Callable, Iterator
from random import Random

import numpy as np

from shapgame.exact.subsets import membership, sizes, subset_sums, zeta_array
from shapgame.exact.vector import Array, Vector
from shapgame.games import reshaping
from shapgame.games.families.random import draw, letters
from shapgame.games.game import Game

LARGEST_BITS = 40  # so that an exact payoff never has as many bits as a float
_SCALES = ((1, 1),) * 7 + ((-1, 1), (-1, 1), (1, 3), (1, 100), (1, 10**6), (1000, 1), (10**9, 1))
_SIZE_WEIGHTS = (1, 5, 15, 15, 9, 4)  # of 1 to 6 players; a larger size has weight 1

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


_FAMILIES: tuple[Family, ...] = (
    _uniform(0, 2), _uniform(-9, 9), _uniform(1, 100), _uniform(-1, 1), _convex, _unanimities,
    _voting, _by_size, _additive, _gloves, _airport, _with_core, _near_tie,
)  # fmt: skip


def _game(rng: Random, n: int, family: Family, scale: tuple[int, int]) -> Game:
    table = family(rng, n)
    table *= scale[0] if int(np.abs(table).max()) * scale[0] < 2**LARGEST_BITS else 1
    table[0] = 0
    game = Game.from_vector(Vector.from_integers(table, scale[1]), letters(n))
    while n > 1 and rng.random() < 0.3:  # chance almost never supplies these
        one, other = rng.sample(game.players, 2)
        shape = rng.choice((reshaping.with_null, reshaping.with_dummy, None))
        game = shape(game, one) if shape else reshaping.with_twins(game, one, other)
    return game


def sample_sizes(count: int, max_players: int) -> list[int]:
    """Return the number of players of each game, rising, so that small counterexamples lead."""
    weights = (_SIZE_WEIGHTS + (1,) * max_players)[:max_players]
    pool = [n for n, weight in enumerate(weights, start=1) for _ in range(weight)]
    return [pool[(2 * k + 1) * len(pool) // (2 * count)] for k in range(count)]


def samples(rng: Random, counts: list[int], together: int) -> Iterator[list[Game]]:
    """Yield, for each number of players, some games on those players."""
    for k, n in enumerate(counts):
        family, scale = _FAMILIES[k % len(_FAMILIES)], rng.choice(_SCALES)
        games = [_game(rng, n, family, scale)]
        for _ in range(together - 1):  # alike half the time, to stay where a rule is defined
            alike = rng.random() < 0.5
            other = (family, scale) if alike else (rng.choice(_FAMILIES), rng.choice(_SCALES))
            games.append(_game(rng, n, *other))
        yield games
