"""Small games with tidy answers, built from their dividends.

A dividend that is a multiple of its coalition's size leaves every share whole.
"""

from collections.abc import Callable
from random import Random

import numpy as np

from shapgame.exact.subsets import membership, sizes, zeta_array
from shapgame.exact.vector import Array
from shapgame.games.coalitions import Player
from shapgame.games.families.random import draw
from shapgame.games.families.voting import weighted_voting
from shapgame.games.game import Game
from shapgame.games.properties.roles import dummy_players
from shapgame.games.reshaping import with_twins
from shapgame.solutions.values.shapley import shapley

Players = tuple[Player, ...]


def _dividends(rng: Random, n: int, whole: bool = True) -> Array:
    size = sizes(n).astype(np.int64)
    rare = draw(rng, 1 << n, 0, n * n // 4) == 0  # few large coalitions, or the values balloon
    split = draw(rng, 1 << n, 1, 3) * size if whole else draw(rng, 1 << n, 1, 7)
    split = np.where((size == 2) | (size == n) | rare, split, 0)
    return np.where(size == 1, draw(rng, 1 << n, 1, 9), np.where(size > 0, split, 0))


def _game(split: Array, players: Players, cost: bool = False) -> Game:
    return Game.from_array(zeta_array(split), players, order="binary", cost=cost)


def _plain(rng: Random, players: Players) -> Game:
    return _game(_dividends(rng, len(players), whole=False), players)


def _integers(rng: Random, players: Players) -> Game:
    return _game(_dividends(rng, len(players)), players)


def _dummy(rng: Random, players: Players) -> Game:
    n = len(players)
    shared = membership(np.arange(1 << n), n)[:, draw(rng, 1, 0, n - 1)[0]] & (sizes(n) > 1)
    return _game(np.where(shared, 0, _dividends(rng, n)), players)


def _symmetric(rng: Random, players: Players) -> Game:
    i, j = np.argsort(draw(rng, len(players), 0, 10**6), kind="stable")[:2]
    split = Game.from_array(_dividends(rng, len(players)), players, order="binary")
    return _game(with_twins(split, players[i], players[j]).table.numerators(), players)


def _cost(rng: Random, players: Players) -> Game:
    n = len(players)
    split = _dividends(rng, n)
    savings = np.where(sizes(n) > 1, split, 0)
    # Alone, a player pays more than all the savings that they take part in: costs only rise.
    alone = 1 << np.arange(n, dtype=np.int64)
    split[alone] += savings @ membership(np.arange(1 << n), n)
    return _game(split - 2 * savings, players, cost=True)


def _voting(rng: Random, players: Players) -> Game:
    seats = draw(rng, len(players), 1, 9).tolist()
    return weighted_voting(seats, sum(seats) // 2 + 1, players)


BUILDERS: dict[str, Callable[[Random, Players], Game]] = {
    "integers": _integers,
    "dummy": _dummy,
    "symmetric": _symmetric,
    "cost": _cost,
    "slip": _integers,
    "voting": _voting,
    "plain": _plain,
}


def _is_instructive(game: Game, kind: str) -> bool:
    """Whether a game has the feature asked for and no shortcut besides."""
    payoffs = set(shapley(game).values())
    if kind == "voting":
        return len(payoffs) > 1 and max(payoffs) < 1
    distinct = game.n - 1 if kind == "symmetric" else game.n
    dummies = 1 if kind == "dummy" else 0
    return len(payoffs) == distinct and len(dummy_players(game)) == dummies


def exercise_game(rng: Random, players: Players, kind: str) -> Game:
    """Draw games of a kind until one is instructive."""
    while True:
        game = BUILDERS[kind](rng, players)
        if _is_instructive(game, kind):
            return game
