"""Weighted voting games, and the unanimity games among them."""

from collections.abc import Iterable
from math import gcd
from typing import Any

import numpy as np
import sympy
from numpy.typing import NDArray

from shapgame.display import exact_text
from shapgame.errors import InputError
from shapgame.exact.numbers import Exact
from shapgame.exact.subsets import subset_sums
from shapgame.exact.vector import WORD, Array, Vector
from shapgame.games.coalitions import Player, as_players, index_of, mask_rows, to_mask
from shapgame.games.families.amounts import read_amount, read_amounts, totals
from shapgame.games.game import Game

_SHOWN_WEIGHTS = 12


class WeightedVotingGame(Game):
    """A game in which a coalition is worth 1 if its weight reaches the quota, and otherwise 0.

    Attributes
    ----------
    votes, needed : tuple of int, int
        Whole weights and a whole quota that give the same game.
    """

    def __init__(self, players: tuple[Player, ...], weights: Vector, quota: Exact) -> None:
        super().__init__(players=players)
        self._weights, self._quota = weights, quota
        needed = -(-quota.p * weights.denominator // quota.q)
        votes = weights.numerators().tolist()
        unit = gcd(*(vote for vote in votes if vote < needed)) or needed
        self._needed: int = -(-needed // unit)
        self._votes = tuple(vote // unit if vote < needed else self._needed for vote in votes)
        self._dtype = np.int64 if sum(self._votes).bit_length() <= WORD else object

    @property
    def weights(self) -> tuple[Exact, ...]:
        """Each player's weight."""
        return tuple(self._weights.tolist())

    @property
    def quota(self) -> Exact:
        """The least weight that wins."""
        return self._quota

    @property
    def votes(self) -> tuple[int, ...]:
        return self._votes

    @property
    def needed(self) -> int:
        return self._needed

    def compute(self, present: NDArray[np.bool_]) -> Vector:
        wins = totals(present, np.array(self._votes, self._dtype)) >= self._needed
        return Vector(wins.astype(np.int16))

    def halves(self) -> tuple[Array, Array]:
        """Return (rank, bar): subsets L and H of the two halves win if rank[L] >= bar[H].

        Only these 2**(n/2) subsets meet the weights, so their size hardly matters.
        """
        half = (self.n + 1) // 2
        low, high = (subset_sums(v, self._dtype) for v in (self._votes[:half], self._votes[half:]))
        levels, rank = np.unique(low, return_inverse=True)
        return rank.astype(np.int32), np.searchsorted(levels, self._needed - high).astype(np.int32)

    def tabulate(self) -> Vector:
        rank, bar = self.halves()
        return Vector((rank >= bar[:, None]).ravel().view(np.int8))

    def describe(self) -> str:
        if self.n > _SHOWN_WEIGHTS:
            return f"Voting game of {self.n:,} players with quota {exact_text(self._quota)}"
        weights = ", ".join(map(exact_text, self.weights))
        return f"Voting game [{exact_text(self._quota)}: {weights}]"


class UnanimityGame(WeightedVotingGame):
    """The game that a coalition wins by holding every member of the carrier."""

    @property
    def carrier(self) -> tuple[Player, ...]:
        """The players who are all needed."""
        return tuple(p for p, vote in zip(self.players, self.votes, strict=True) if vote)

    def describe(self) -> str:
        return f"Unanimity game that needs {self.needed:,} of its {self.n:,} players"


def weighted_voting(
    weights: Any, quota: Any, players: Iterable[Player] | None = None
) -> WeightedVotingGame:
    """Return the game that a coalition wins, for a value of 1, at a total weight ≥ `quota`.

    `weights` is a sequence, or a mapping from each player. The quota is in the weights' own unit.

    Examples
    --------
    >>> game = weighted_voting([50, 49, 1], 51, players="ABC")
    >>> game, game["A", "C"], game["B", "C"]
    (<Voting game [51: 50, 49, 1]: A, B, C>, 1, 0)
    """
    names, vector = read_amounts(weights, players, "weight")
    quota = read_amount(quota, "The quota")
    total = sympy.Rational(sum(vector.numerators().tolist()), vector.denominator)
    if not 0 < quota <= total:
        raise InputError(
            f"The quota is {exact_text(quota)}, so {'no' if quota else 'even the empty'} coalition "
            f"would win. It must be above 0 and at most the total weight, {exact_text(total)}."
        )
    return WeightedVotingGame(names, vector, quota)


def unanimity(coalition: Any, players: Iterable[Player] | int) -> UnanimityGame:
    """Return the game worth 1 to the coalitions that contain `coalition`, and 0 to the rest.

    Examples
    --------
    >>> game = unanimity("A,B", players="ABC")
    >>> game["A", "B"], game["A", "C"], game.carrier
    (1, 0, ('A', 'B'))
    """
    names = as_players(players)
    mask = to_mask(coalition, index_of(names), names)
    if not mask:
        raise InputError("A unanimity game needs a coalition of at least one player.")
    weights = Vector.from_integers(mask_rows([mask], len(names))[0])
    return UnanimityGame(names, weights, sympy.Integer(mask.bit_count()))
