"""Power indices of simple games that rest on minimal winning coalitions and critical players."""

from collections.abc import Sequence
from math import lcm
from typing import TypeGuard

import numpy as np
import sympy

from shapgame.errors import LimitError
from shapgame.exact.size_sums import graded_sums
from shapgame.exact.subsets import bit_patterns, halves, sizes
from shapgame.exact.vector import Array, Vector
from shapgame.games.coalitions import MAX_PLAYERS, Player
from shapgame.games.families.voting import WeightedVotingGame
from shapgame.games.game import Game
from shapgame.games.properties.predicates import expect_simple
from shapgame.solutions.allocation import Allocation
from shapgame.solutions.power.counting import (
    MAX_STEPS,
    count_critical,
    count_minimal,
    counting_steps,
)

_TINY = 18  # up to this many players, the table is the quickest way
_SHORT = 10


def _countable(game: Game) -> TypeGuard[WeightedVotingGame]:
    """Whether counting by weight is possible, and cheaper than the table."""
    return (
        isinstance(game, WeightedVotingGame)
        and game.n > _TINY
        and counting_steps(game) <= min(MAX_STEPS, 1 << game.n)
    )


def _swings(wins: Array, i: int) -> Array:
    """Return whether each coalition wins with player i and loses without."""
    step, swings = 1 << i, np.zeros_like(wins)
    # One long comparison and a mask are far quicker than many short rows.
    np.greater(wins[step:], wins[:-step], out=swings[step:])
    if i < _SHORT:
        rows = swings.reshape(-1, min(len(wins), 1 << _SHORT))
        rows &= bit_patterns(_SHORT)[i, : rows.shape[1]]
    else:
        halves(swings, i)[0][:] = False
    return swings


def _critical(game: Game, concept: str) -> tuple[Array, Array]:
    """Return whether each coalition wins, and how many of its members it cannot spare."""
    expect_simple(game, concept)
    if game.n > MAX_PLAYERS:
        raise LimitError(
            f"{concept} needs every coalition of this game, which stops at {MAX_PLAYERS} players, "
            f"and there are {game.n:,}. The indices reach further if the weights are small whole "
            "numbers, and shapley and banzhaf further still."
        )
    wins = np.asarray(game.net_table.data != 0)
    critical = np.zeros(len(wins), dtype=np.uint8)
    for i in range(game.n):
        critical += _swings(wins, i).view(np.uint8)
    return wins, critical


def _minimal(game: Game, concept: str) -> Array:
    wins, critical = _critical(game, concept)
    return np.asarray(wins & (critical == sizes(game.n)))


def _minimal_by_size(game: Game, concept: str) -> list[list[int]]:
    if _countable(game):
        return count_minimal(game)
    return graded_sums(Vector(_minimal(game, concept).view(np.int8))).containing


def _critical_by_count(game: Game) -> list[list[int]]:
    wins, critical = _critical(game, "The Johnston index")
    swings = (np.flatnonzero(_swings(wins, i)) for i in range(game.n))
    return [np.bincount(critical[masks]).tolist() for masks in swings]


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
    masks = np.flatnonzero(_minimal(game, "The list of minimal winning coalitions")).tolist()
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
    counts = count_critical(game) if _countable(game) else _critical_by_count(game)
    return _index(game, counts, "Johnston index", shared=True)
