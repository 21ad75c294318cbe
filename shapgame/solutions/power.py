"""Power indices of simple games that rest on minimal winning coalitions and critical players."""

from collections.abc import Sequence
from math import lcm

import numpy as np
import sympy

from shapgame.errors import LimitError
from shapgame.exact.graded import graded_sums
from shapgame.exact.subsets import halves, sizes
from shapgame.exact.vector import Array, Vector
from shapgame.games.coalitions import MAX_PLAYERS, Player
from shapgame.games.game import Game
from shapgame.games.properties import expect_simple
from shapgame.solutions.allocation import Allocation


def _critical(game: Game, concept: str) -> tuple[Array, Array]:
    """Return whether each coalition wins, and how many of its members it cannot spare."""
    expect_simple(game, concept)
    if game.n > MAX_PLAYERS:
        raise LimitError(
            f"{concept} needs every coalition, so it stops at {MAX_PLAYERS} players, and this "
            f"game has {game.n:,}. shapley and banzhaf work on larger voting games."
        )
    wins = np.asarray(game.net_table.data != 0)
    critical = np.zeros(len(wins), dtype=np.uint8)
    for i in range(game.n):
        without, with_i = halves(wins, i)
        count = halves(critical, i)[1]
        count += with_i > without
    return wins, critical


def _minimal(game: Game, concept: str) -> Array:
    wins, critical = _critical(game, concept)
    return np.asarray(wins & (critical == sizes(game.n)))


def _minimal_by_size(game: Game, concept: str) -> list[list[int]]:
    return graded_sums(Vector(_minimal(game, concept).view(np.int8))).containing


def _index(game: Game, counts: Sequence[Sequence[int]], title: str, shared: bool) -> Allocation:
    """Normalise counts[i][k], where each counts 1/k if it is `shared`."""
    common = lcm(*range(1, game.n + 1))
    scores = [
        sum(count * (common // k if shared else 1) for k, count in enumerate(row) if k)
        for row in counts
    ]
    total = sum(scores)
    return Allocation.of(game, (sympy.Rational(score, total) for score in scores), title)


def minimal_winning(game: Game) -> list[frozenset[Player]]:
    """Return a simple game's winning coalitions that can spare no member, smallest first.

    Examples
    --------
    >>> game = Game({"A,B": 1, "A,C": 1, "A,B,C": 1}, default=0)
    >>> [sorted(coalition) for coalition in minimal_winning(game)]
    [['A', 'B'], ['A', 'C']]
    """
    masks = np.flatnonzero(_minimal(game, "A minimal winning coalition")).tolist()
    return [game.coalition(mask) for mask in sorted(masks, key=int.bit_count)]


def deegan_packel(game: Game) -> Allocation:
    """Return the mean payoff when a random minimal winning coalition splits 1 equally (1978).

    Examples
    --------
    >>> deegan_packel(Game({"A,B": 1, "A,C": 1, "A,B,C": 1}, default=0))
    {'A': 1/2 (0.5), 'B': 1/4 (0.25), 'C': 1/4 (0.25)}
    """
    counts = _minimal_by_size(game, "The Deegan-Packel index")
    return _index(game, counts, "Deegan-Packel index", shared=True)


def holler(game: Game) -> Allocation:
    """Return the public good index: each player's part of all minimal winning memberships (1982).

    Examples
    --------
    >>> holler(Game({"A,B": 1, "A,C": 1, "A,B,C": 1}, default=0))
    {'A': 1/2 (0.5), 'B': 1/4 (0.25), 'C': 1/4 (0.25)}
    """
    return _index(game, _minimal_by_size(game, "The Holler index"), "Holler index", shared=False)


def johnston(game: Game) -> Allocation:
    """Return the mean payoff when a coalition's critical members split 1 equally (1978).

    The mean is over the winning coalitions that have a critical member.

    Examples
    --------
    >>> johnston(Game({"A,B": 1, "A,C": 1, "A,B,C": 1}, default=0))["A"]
    2/3
    """
    wins, critical = _critical(game, "The Johnston index")
    counts = [
        np.bincount(halves(critical, i)[1][np.less(*halves(wins, i))]).tolist()
        for i in range(game.n)
    ]
    return _index(game, counts, "Johnston index", shared=True)
