"""Domination, on which the stable sets of von Neumann and Morgenstern rest."""

from collections.abc import Iterator, Sequence
from itertools import count
from typing import Any

import numpy as np
import sympy

from shapgame.errors import LimitError
from shapgame.exact.numbers import Exact
from shapgame.exact.subsets import halves, sizes
from shapgame.exact.vector import Array
from shapgame.games.game import Game
from shapgame.games.operations import subgame
from shapgame.solutions.allocation import Allocation, Payoffs
from shapgame.solutions.stability.excess import excess, excess_table
from shapgame.solutions.stability.imputations import Imputations
from shapgame.solutions.stability.polytope import rational_payoffs

MAX_STABLE_PLAYERS = 12
MAX_STABLE_ALLOCATIONS = 1_000
MAX_REGIONS = 100_000


def dominates_by_definition(game: Game, x: Payoffs, y: Payoffs) -> bool:
    """Whether some coalition can afford its part of x, and all its members prefer that to y."""
    return any(
        excess(game, x, S) >= 0 and all(x[i] < y[i] if game.cost else x[i] > y[i] for i in S)
        for S in game.coalitions()
    )


def dominates(game: Game, x: Any, y: Any) -> bool:
    """Whether x dominates y: some coalition S has x(S) ≤ v(S), and x_i > y_i for each member.

    In a cost game both inequalities are reversed.

    Parameters
    ----------
    game : Game
    x, y : mapping or sequence
        A payoff for each player. They are usually imputations, but need not be.

    Returns
    -------
    bool

    References
    ----------
    von Neumann, J. and Morgenstern, O. (1944). *Theory of Games and Economic Behavior*.
    Princeton University Press.

    Examples
    --------
    >>> import shapgame as sg
    >>> majority = sg.weighted_voting([1, 1, 1], quota=2)
    >>> sg.dominates(majority, ["1/2", "1/2", 0], ["1/3", "1/3", "1/3"])
    True
    """
    x, y, sign = rational_payoffs(game, x), rational_payoffs(game, y), -1 if game.cost else 1
    gainers = {i: x[i] for i in game.players if sign * (x[i] - y[i]) > 0}
    if not gainers:
        return False
    excesses = excess_table(subgame(game, list(gainers)), gainers)
    excesses.require_rational()
    return bool((excesses.data[1:] >= 0).any())


def check_stable_set_size(game: Game, allocations: int) -> None:
    """Refuse a search for undominated imputations that could not end soon."""
    if game.n > MAX_STABLE_PLAYERS or allocations > MAX_STABLE_ALLOCATIONS:
        raise LimitError(
            f"A stable set is checked for up to {MAX_STABLE_PLAYERS} players and "
            f"{MAX_STABLE_ALLOCATIONS:,} allocations, not {game.n:,} and {allocations:,}. Use "
            "dominates to compare two allocations."
        )


class Domination:
    """What some imputations dominate.

    Only the order of a player's payoffs matters, so each is kept as its place among that player's
    levels, from the stand-alone worth at place 0 to the best.
    """

    def __init__(self, game: Game, allocations: Sequence[Allocation]) -> None:
        self._game, n = game, game.n
        self._members = {tuple(x.values()) for x in allocations}
        self._imputations, self._sign = Imputations(game), -1 if game.cost else 1
        self._levels = [
            sorted({alone, *(x[player] for x in allocations)}, reverse=game.cost)
            for player, alone in zip(game.players, self._imputations.alone, strict=True)
        ]
        places = [list(map(list.index, self._levels, x.values())) for x in allocations]
        self._places = np.array(places, dtype=np.int64).reshape(-1, n)
        # For each allocation and set of players: the smallest coalition of them that can afford
        # its part, written as size·2^n + mask so that the least number is the smallest coalition.
        self._nobody = (n + 1) << n
        self._able = np.full((len(allocations), 1 << n), self._nobody, dtype=np.int32)
        codes = sizes(n).astype(np.int32) << n | np.arange(1 << n, dtype=np.int32)
        for row, x in zip(self._able, allocations, strict=True):
            excesses = excess_table(game, x)
            excesses.require_rational()
            affordable = np.flatnonzero(excesses.data >= 0)[1:]
            row[affordable] = codes[affordable]
        for i in range(n):
            without, with_i = halves(self._able, i)
            np.minimum(with_i, without, out=with_i)

    def _dominator(self, places: Any) -> tuple[int, int] | None:
        """Return an allocation that dominates the payoffs at some places, and the coalition."""
        gainers: Array = (self._places > places) @ (1 << np.arange(self._game.n))
        codes = self._able[np.arange(len(gainers)), gainers]
        if codes.min(initial=self._nobody) == self._nobody:
            return None
        return int(codes.argmin()), int(codes.min()) % (1 << self._game.n)

    def within(self) -> Iterator[tuple[int, int, int]]:
        """Yield (a, b, mask) for each allocation b that another, a, dominates through the mask."""
        for b, places in enumerate(self._places):
            if (found := self._dominator(places)) is not None:
                yield found[0], b, found[1]

    def undominated_outsider(self) -> Allocation | None:
        """Return an imputation that is none of the allocations, and that none of them dominates.

        Start with the region above the stand-alone worths. If x dominates the region's corner
        through S, then whatever escapes x gives some member of S at least as much as x does: look
        in each of those smaller regions. If nothing dominates the corner, all the region escapes.
        """
        waiting = [(0,) * self._game.n]
        seen = set(waiting)
        while waiting:
            places = waiting.pop()
            corner = [levels[place] for levels, place in zip(self._levels, places, strict=True)]
            left = self._game.worth - sum(corner)
            if self._sign * left < 0:
                continue
            if (found := self._dominator(places)) is None:
                if (outsider := self._outsider(corner, left)) is not None:
                    return outsider
                continue
            x, S = self._places[found[0]].tolist(), found[1]
            regions = ((*places[:k], x[k], *places[k + 1 :]) for k in range(len(x)) if S >> k & 1)
            new = [region for region in regions if region not in seen]
            seen.update(new)
            waiting += new
            if len(seen) > MAX_REGIONS:
                raise LimitError(
                    f"These allocations cut the imputations into more than {MAX_REGIONS:,} "
                    "regions, which is past the limit. Use dominates to compare two allocations."
                )
        return None

    def _outsider(self, corner: Sequence[Exact], left: Exact) -> Allocation | None:
        """Share what is left above a corner so as to miss every allocation, if that can be."""
        n, measured = self._game.n, self._imputations.measured
        for first in count(1):  # the first player takes ever more shares, and each other one
            shares = [sympy.Rational(share, first + n - 1) for share in [first] + [1] * (n - 1)]
            point = tuple(low + left * share for low, share in zip(corner, shares, strict=True))
            if point not in self._members:
                return Allocation.of(self._game, point, "Payoff", measured)
            if left == 0 or n == 1:
                break
        return None
