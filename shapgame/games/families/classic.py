"""Airport, bankruptcy, glove and additive games. None needs a table until one is asked for."""

from collections.abc import Iterable
from typing import Any

import numpy as np
import sympy
from numpy.typing import NDArray

from shapgame.display import exact_text
from shapgame.errors import InputError
from shapgame.exact.numbers import Exact, is_measured
from shapgame.exact.subsets import subset_sums
from shapgame.exact.vector import Array, Vector
from shapgame.games.coalitions import Player, as_players
from shapgame.games.families.amounts import read_amount, read_amounts, totals
from shapgame.games.game import Game


class AmountsGame(Game):
    """A game given by one amount for each player."""

    def __init__(self, players: tuple[Player, ...], amounts: Vector, cost: bool = False) -> None:
        super().__init__(players=players, cost=cost)
        self._amounts = amounts

    @property
    def amounts(self) -> Vector:
        """The amounts in the engine's own form."""
        return self._amounts

    def _size(self) -> str:
        return f"{self.n:,} player{'s' * (self.n > 1)}"


class AirportGame(AmountsGame):
    """The cost game in which a coalition pays for the longest runway that a member needs."""

    @property
    def costs(self) -> tuple[Exact, ...]:
        """Each player's stand-alone cost."""
        return tuple(self._amounts.tolist())

    def ascending(self) -> list[int]:
        """Return the players' positions from the cheapest to the dearest."""
        return list(np.argsort(self._amounts.data, kind="stable").tolist())

    def compute(self, present: NDArray[np.bool_]) -> Vector:
        return self._amounts.rearrange(lambda costs: np.where(present, costs, 0).max(axis=1))

    def tabulate(self) -> Vector:
        def largest(costs: Array) -> Array:
            table = np.zeros(1 << self.n, dtype=costs.dtype)
            for i in range(self.n):
                np.maximum(table[: 1 << i], costs[i : i + 1], out=table[1 << i : 2 << i])
            return table

        return self._amounts.rearrange(largest)

    def describe(self) -> str:
        return f"Airport cost game of {self._size()}"


class BankruptcyGame(AmountsGame):
    """The game in which a coalition gets what is left once all other claims are met.

    Its `amounts` are the claims and then the estate.
    """

    @property
    def claims(self) -> tuple[Exact, ...]:
        """Each player's claim."""
        return tuple(self._amounts.tolist()[:-1])

    @property
    def estate(self) -> Exact:
        """What there is to divide."""
        return self._amounts[self.n]

    def _left_over(self, total: Any) -> Vector:
        amounts = self._amounts.numerators(self.n.bit_length())
        shortfall = amounts[:-1].sum() - amounts[-1]
        left = np.maximum(total(amounts[:-1]) - shortfall, 0)
        return Vector(left, self._amounts.denominator, measured=self._amounts.measured)

    def compute(self, present: NDArray[np.bool_]) -> Vector:
        return self._left_over(lambda claims: totals(present, claims))

    def tabulate(self) -> Vector:
        return self._left_over(lambda claims: subset_sums(claims, claims.dtype))

    def describe(self) -> str:
        return f"Bankruptcy game of {self._size()} with estate {exact_text(self.estate)}"


class AdditiveGame(AmountsGame):
    """The game in which a coalition is worth the sum of its members' own worths."""

    @property
    def worths(self) -> tuple[Exact, ...]:
        """Each player's own worth."""
        return tuple(self._amounts.tolist())

    def compute(self, present: NDArray[np.bool_]) -> Vector:
        return self._amounts.linear(lambda worths: totals(present, worths), self.n.bit_length())

    def tabulate(self) -> Vector:
        return self._amounts.linear(lambda w: subset_sums(w, w.dtype), self.n.bit_length())

    def describe(self) -> str:
        return f"Additive {'cost ' * self.cost}game of {self._size()}"


class GloveGame(Game):
    """The game in which a coalition is worth the pairs of gloves that it can make."""

    def __init__(self, players: tuple[Player, ...], lefts: int) -> None:
        super().__init__(players=players)
        self._lefts = lefts

    @property
    def left(self) -> tuple[Player, ...]:
        """The players who hold a left glove. They come first."""
        return self.players[: self._lefts]

    @property
    def right(self) -> tuple[Player, ...]:
        """The players who hold a right glove."""
        return self.players[self._lefts :]

    def compute(self, present: NDArray[np.bool_]) -> Vector:
        left, right = (s.sum(axis=1, dtype=np.int64) for s in np.hsplit(present, [self._lefts]))
        return Vector(np.minimum(left, right))

    def tabulate(self) -> Vector:
        left, right = (subset_sums([1] * len(side), np.int8) for side in (self.left, self.right))
        return Vector(np.minimum(left, right[:, None]).ravel())

    def describe(self) -> str:
        return f"Glove game of {len(self.left):,} left and {len(self.right):,} right"


def airport(costs: Any, players: Iterable[Player] | None = None) -> AirportGame:
    """Return the cost game c(S) = the largest cost in S (Littlechild and Owen, 1973).

    Examples
    --------
    >>> game = airport({"small": 8, "medium": 11, "large": 18})
    >>> game["small", "medium"], game.cost
    (11, True)
    """
    return AirportGame(*read_amounts(costs, players, "cost"), cost=True)


def bankruptcy(estate: Any, claims: Any, players: Iterable[Player] | None = None) -> BankruptcyGame:
    """Return the game v(S) = max(0, estate - the claims outside S) (O'Neill, 1982).

    Examples
    --------
    >>> game = bankruptcy(200, [100, 200, 300])
    >>> game[2, 3], game[1, 3]
    (100, 0)
    """
    names, vector = read_amounts(claims, players, "claim")
    amount = read_amount(estate, "The estate")
    total = sympy.Rational(sum(vector.numerators().tolist()), vector.denominator)
    if amount > total:
        raise InputError(
            f"The estate, {exact_text(amount)}, is more than the claims, {exact_text(total)}, so "
            "everyone can be paid in full. A bankruptcy needs an estate of at most the claims."
        )
    last = Vector.from_integers([amount.p], amount.q, measured=is_measured(estate))
    return BankruptcyGame(names, Vector.concatenate([vector, last]))


def additive(
    worths: Any, players: Iterable[Player] | None = None, *, cost: bool = False
) -> AdditiveGame:
    """Return the game v(S) = the sum of the worths in S.

    Examples
    --------
    >>> additive({"A": 2, "B": 0.5})["A", "B"]
    5/2
    """
    return AdditiveGame(*read_amounts(worths, players, "worth", signed=True), cost=cost)


def glove(left: Iterable[Player] | int, right: Iterable[Player] | int) -> GloveGame:
    """Return the game v(S) = min(left gloves in S, right gloves in S).

    Each side is a list of names, or a count, which gives the names L1, L2, ... and R1, R2, ....

    Examples
    --------
    >>> glove(["A"], ["B", "C"])["A", "B", "C"], glove(1, 2).players
    (1, ('L1', 'R1', 'R2'))
    """

    def side(names: Any, letter: str) -> tuple[Player, ...]:
        if isinstance(names, int | np.integer):
            names = [f"{letter}{i + 1}" for i in range(names)]
        elif isinstance(names, str):
            names = [name.strip() for name in names.split(",") if name.strip()]
        if names is None or (hasattr(names, "__len__") and not len(names)):
            raise InputError("A glove game needs at least one left and one right glove.")
        return as_players(names)

    lefts = side(left, "L")
    return GloveGame(as_players(lefts + side(right, "R")), len(lefts))
