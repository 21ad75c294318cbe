"""Bending any game into one of a class, so that random values give random members.

Values are raised as little as they must be. So every member can come out, and those on the class's
border often do. Only a weighted game is made anew, from the stand-alone values as weights.
"""

from collections.abc import Callable
from itertools import combinations

from shapgame.exact.linear_program import solve_lp
from shapgame.exact.numbers import Exact
from shapgame.exact.subsets import membership, rank
from shapgame.games.families.voting import weighted_voting
from shapgame.games.game import Game

Floors = Callable[[list[Exact], int], list[Exact]]
"""Takes a table and a mask, and returns what the smaller coalitions ask of its value."""


def _singles(S: int) -> list[int]:
    return [1 << i for i in range(S.bit_length()) if S >> i & 1]


def _core_floor(v: list[Exact], S: int) -> list[Exact]:
    """Ask the grand coalition for the least that satisfies all the others."""
    if len(v) - 1 != S or S == 1:
        return []
    rows = membership(range(1, S), rank(v)).astype(int).tolist()
    demands = [(row, ">=", value) for row, value in zip(rows, v[1:S], strict=True)]
    return [solve_lp([1] * rank(v), demands).value]


_FLOORS: dict[str, Floors] = {
    "monotone": lambda v, S: [v[S - i] for i in _singles(S)],
    "superadditive": lambda v, S: [v[T] + v[S - T] for T in range(1, S) if T & S == T],
    "convex": lambda v, S: [
        v[S - i] + v[S - j] - v[S - i - j] for i, j in combinations(_singles(S), 2)
    ],
    "balanced": _core_floor,
}


def bent_into(game: Game, among: str) -> Game:
    """Return a game of a class on the same players."""
    v = game.table.tolist()
    if among == "weighted":
        whole = [abs(x) for x in game.table.numerators().tolist()]
        weights = [whole[1 << i] for i in range(game.n)]
        if not any(weights):
            weights[0] = 1
        return weighted_voting(weights, 1 + whole[-1] % sum(weights), game.players)
    if among == "simple":  # few should win at first, or soon all would
        top = max(v[1:])
        wins = (len(v) - 1 == S or (S > 0 and value == top > 0) for S, value in enumerate(v))
        v = [int(bool(win)) for win in wins]
    floors = _FLOORS["monotone" if among == "simple" else among]
    for S in range(1, len(v)):  # the parts of a coalition come before it
        v[S] = max([v[S], *floors(v, S)])
    return Game.from_array(v, game.players, order="binary")
