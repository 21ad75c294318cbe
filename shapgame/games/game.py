"""The game: players, and a value for each coalition of them."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cached_property
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from shapgame.display import Block, Displayable, Number, Paragraph, Table, elide
from shapgame.errors import InputError, InputTypeError
from shapgame.exact.numbers import Exact, FloatReading, to_exact
from shapgame.exact.reading import read_values
from shapgame.exact.subsets import membership, subset_sums, to_masks
from shapgame.exact.vector import Vector
from shapgame.games import coalitions
from shapgame.games import construction as tables
from shapgame.games.coalitions import Player
from shapgame.wording import listed

_BATCH = 2**16
_SHOWN_ROWS = 32


class Game(Displayable):
    """A cooperative game with transferable utility: a value v(S) for each coalition S.

    A game is immutable and exact. v(∅) is 0 unless given; if given it is the baseline, and
    every concept applies to v - v(∅).

    Parameters
    ----------
    table : mapping
        Coalition to value. A key is `"A,B"`, a tuple or a frozenset. A value is an int, a
        rational, a float, text such as `"7/3"`, or a sympy expression.
    players : sequence, optional
        The players in order. By default, in order of first appearance.
    cost : bool
        Whether values are costs, so that payoffs are cost shares.
    default : number, optional
        The value of every non-empty coalition left out. Without it, a gap is an error.
    floats : {"typed", "binary"}
        By default `0.1` is 1/10 and `1/3` is one third; `"binary"` keeps each float's own value.

    Examples
    --------
    >>> game = Game({"A": 5, "B": 0.1, "A,B": "20/3"})
    >>> game.players, game["B"], game["A", "B"], (3 * game)["A,B"]
    (('A', 'B'), 1/10, 20/3, 20)
    """

    __array_ufunc__ = None  # so that a numpy scalar times a game comes here
    __iter__ = None  # indexing is by coalition, so there is nothing to iterate

    def __init__(
        self,
        table: Mapping[Any, Any],
        players: Iterable[Player] | None = None,
        cost: bool = False,
        default: Any = None,
        *,
        floats: FloatReading = "typed",
    ) -> None:
        players, values = tables.from_mapping(table, players, default, floats)
        self._start(players, cost, values)

    def _start(self, players: tuple[Player, ...], cost: bool, table: Vector | None = None) -> None:
        """Set the fields. A subclass that overrides `_compute` needs no table."""
        self._players, self._cost, self._table = players, bool(cost), table

    @staticmethod
    def from_vector(table: Vector, players: tuple[Player, ...], cost: bool = False) -> Game:
        """Wrap the engine's own form of a table: 2**n values in binary order."""
        game = object.__new__(Game)
        game._start(players, cost, table)
        return game

    @staticmethod
    def from_array(
        values: Any,
        players: Iterable[Player] | None = None,
        *,
        order: Literal["binary", "lexicographic"],
        cost: bool = False,
        floats: FloatReading = "typed",
    ) -> Game:
        """Build a game from 2**n values, or 2**n - 1 without the empty coalition.

        Binary order is A, B, AB, C, AC, BC, ABC. Lexicographic order is A, B, C, AB, AC, BC, ABC.
        Players are 1..n unless named.

        Examples
        --------
        >>> Game.from_array([5, 3, 2, 10, 8, 7, 15], order="lexicographic")[1, 3]
        8
        """
        players, table = tables.from_sequence(values, players, order, floats)
        return Game.from_vector(table, players, cost)

    @staticmethod
    def from_function(
        players: Iterable[Player] | int,
        f: Callable[[frozenset[Any]], Any],
        *,
        cost: bool = False,
        floats: FloatReading = "typed",
    ) -> Game:
        """Build a game from f(frozenset) -> number, which is called on demand, for ∅ too.

        Examples
        --------
        >>> Game.from_function(range(100), lambda coalition: len(coalition) ** 2)[3, 7, 9]
        9
        """
        from shapgame.games.functions import FunctionGame  # it derives from this class

        return FunctionGame(players, f, cost, floats)

    @staticmethod
    def from_batch(
        players: Iterable[Player] | int,
        f: Callable[[NDArray[np.bool_]], Any],
        *,
        cost: bool = False,
    ) -> Game:
        """Build a game from f(bool array, coalitions by players) -> numbers, called on demand.

        FloatReading keep their binary values.

        Examples
        --------
        >>> Game.from_batch(["A", "B"], lambda present: present @ [2, 5])["A", "B"]
        7
        """
        from shapgame.games.functions import BatchGame

        return BatchGame(players, f, cost, "binary")

    @property
    def players(self) -> tuple[Player, ...]:
        """The players, in order."""
        return self._players

    @property
    def n(self) -> int:
        """The number of players."""
        return len(self._players)

    @property
    def cost(self) -> bool:
        """Whether values are costs."""
        return self._cost

    @cached_property
    def baseline(self) -> Exact:
        """v(∅)."""
        return self.at(0)

    @property
    def worth(self) -> Exact:
        """v(N) - v(∅): what there is to share."""
        return self.at((1 << self.n) - 1) - self.baseline

    @cached_property
    def _index(self) -> dict[Any, int]:
        return coalitions.index_of(self._players)

    def position(self, player: Player) -> int:
        """Return a player's place in the order, from 0."""
        return coalitions.position(player, self._index, self._players)

    def mask(self, coalition: Any) -> int:
        """Return a coalition as an integer whose bit i stands for player i."""
        return coalitions.to_mask(coalition, self._index, self._players)

    def coalition(self, mask: int) -> frozenset[Player]:
        """Return the players of a mask."""
        return frozenset(coalitions.members(mask, self._players))

    def label(self, mask: int) -> str:
        """Return a mask as text, such as `{A, C}`."""
        return coalitions.label(mask, self._players)

    def _compute(self, present: NDArray[np.bool_]) -> Vector:
        """Evaluate coalitions where there is no table."""
        raise NotImplementedError

    def _tabulate(self) -> Vector:
        """Evaluate every coalition. A subclass may know a quicker way."""
        size = 1 << self.n
        batches = (np.arange(i, min(i + _BATCH, size)) for i in range(0, size, _BATCH))
        return Vector.concatenate([self._compute(membership(b, self.n)) for b in batches])

    @property
    def table(self) -> Vector:
        """Every value in binary order, baseline included. It is built on first use."""
        if self._table is None:
            coalitions.check_table_size(self.n)
            self._table = self._tabulate()
        return self._table

    @property
    def is_tabulated(self) -> bool:
        """Whether the table exists already, so that using it costs no evaluations."""
        return self._table is not None

    @cached_property
    def net_table(self) -> Vector:
        """The table of v - v(∅)."""
        table = self.table
        return table if table[0] == 0 else table - table.take([0])

    def values(self, present: Any) -> Vector:
        """Return the exact values of the rows of a boolean matrix, coalitions by players."""
        present = np.asarray(present, dtype=bool)
        if present.ndim != 2 or present.shape[1] != self.n:
            raise InputError(f"Coalitions must have shape (rows, {self.n}), not {present.shape}.")
        if self._table is None:
            return self._compute(present)
        return self._table.take(to_masks(present))

    def evaluate(self, present: Any) -> NDArray[np.float64]:
        """Return the values of the rows of a boolean matrix as floats."""
        return self.values(present).to_float()

    def at(self, mask: int) -> Exact:
        """Return the value of a mask."""
        if self._table is not None:
            return self._table[mask]
        return self._compute(np.array([[int(mask) >> i & 1 for i in range(self.n)]], bool))[0]

    def __getitem__(self, coalition: Any) -> Exact:
        return self.at(self.mask(coalition))

    def to_dict(self) -> dict[frozenset[Player], Exact]:
        """Return every coalition with its value, in binary order."""
        table = self.table
        return dict(zip(coalitions.all_subsets(self._players), table.tolist(), strict=True))

    def reorder(self, players: Iterable[Player]) -> Game:
        """Return the same game with its players listed in another order."""
        places = [self.position(player) for player in coalitions.as_players(players, self.n)]
        if places == list(range(self.n)):
            return self
        names, back = tuple(self._players[i] for i in places), np.argsort(places)
        if self._table is None:
            from shapgame.games.functions import DerivedGame

            return DerivedGame(names, self.cost, lambda present: self.values(present[:, back]))
        table = self._table.take(subset_sums([1 << i for i in places]))
        return Game.from_vector(table, names, self.cost)

    def subs(self, substitutions: Mapping[Any, Any]) -> Game:
        """Return a symbolic game with numbers or expressions in place of its symbols."""
        exact = {symbol: to_exact(value) for symbol, value in substitutions.items()}
        values = read_values([value.subs(exact) for value in self.table.tolist()])
        return Game.from_vector(values, self._players, self.cost)

    def _combine(self, other: Any, mine: int, theirs: int) -> Game:
        from shapgame.games.algebra import add

        return add(self, other, mine, theirs)

    def __add__(self, other: Any) -> Game:
        return self._combine(other, 1, 1)

    __radd__ = __add__

    def __sub__(self, other: Any) -> Game:
        return self._combine(other, 1, -1)

    def __rsub__(self, other: Any) -> Game:
        return self._combine(other, -1, 1)

    def __mul__(self, factor: Any) -> Game:
        from shapgame.games.algebra import combination

        if isinstance(factor, Game):
            raise InputTypeError("A game can be multiplied by a number, not by another game.")
        return combination([(to_exact(factor), self)])

    __rmul__ = __mul__

    def __truediv__(self, divisor: Any) -> Game:
        if to_exact(divisor) == 0:
            raise InputError("A game cannot be divided by zero.")
        return self.__mul__(1 / to_exact(divisor))

    def __neg__(self) -> Game:
        return self * -1

    def __eq__(self, other: object) -> bool:
        """Equal games have the same players, in any order, and the same values and kind."""
        if not isinstance(other, Game):
            return NotImplemented
        return self is other or (
            self.cost == other.cost
            and set(self._players) == set(other._players)
            and self.table.equals(other.reorder(self._players).table)
        )

    def __hash__(self) -> int:
        return hash((frozenset(self._players), self.cost))

    def describe(self) -> str:
        """Say what kind of game this is, in a few words."""
        kind = "Cost game" if self.cost else "Game"
        return f"{kind} of {self.n:,} player{'s' * (self.n > 1)}"

    def __repr__(self) -> str:
        return f"<{self.describe()}: {listed(self._players)}>"

    def blocks(self) -> Sequence[Block]:
        count = 1 << self.n
        if self._table is None and count > _SHOWN_ROWS:  # showing a game must not solve it
            return [Paragraph(f"{self.describe()}: {listed(self._players)}.")]
        table = self.table
        first = int(table[0] == 0)
        rows: list[Any] = []
        for place in elide(count - first, _SHOWN_ROWS):
            if place is None:
                rows.append(None)
                continue
            mask = coalitions.nth_mask(place + first, self.n)
            name = self.label(mask) if mask else "∅ (baseline)"
            rows.append([name, Number(table[mask], table.measured, beside=True)])
        shown = f" ({_SHOWN_ROWS} of {count:,} coalitions shown)" * (None in rows)
        header = ["Coalition", "Cost" if self.cost else "Value"]
        return [Paragraph(self.describe() + shown), Table(header, rows)]


def expect_game(game: object) -> None:
    """Catch a table passed where a game belongs."""
    if not isinstance(game, Game):
        raise InputTypeError(
            f"Expected a Game, not {type(game).__name__}. Build one with Game(table), "
            "Game.from_array or read_game."
        )
