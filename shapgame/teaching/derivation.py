"""The working of a Shapley value, as a textbook prints it."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from math import factorial
from typing import Any, Literal, TypeAlias

import sympy

from shapgame.display import (
    Block,
    Bold,
    Document,
    Heading,
    Inline,
    Math,
    Number,
    Paragraph,
    Table,
    elide,
)
from shapgame.errors import InputError, LimitError, UndefinedError
from shapgame.exact.numbers import Exact, divide, is_zero
from shapgame.games.coalitions import Player
from shapgame.games.game import Game, expect_game
from shapgame.games.properties.predicates import is_simple
from shapgame.solutions.allocation import Allocation
from shapgame.solutions.values.dividends import dividends
from shapgame.solutions.values.marginals import (
    Order,
    Worths,
    nth_joined,
    nth_order,
    order_label,
    rooms,
    weight,
)
from shapgame.solutions.values.shapley import TITLE, shapley
from shapgame.wording import quoted

Method: TypeAlias = Literal["permutations", "coalitions", "dividends", "pivots"]

MAX_DERIVED_PLAYERS = 100
MAX_CELLS = 1_000_000

BEFORE = Math("v(S)", "v(S)")
AFTER = Math("v(S ∪ {i})", r"v(S \cup \{i\})")
_WEIGHT = Math("s!(n−s−1)!/n!", r"\frac{s!\,(n-s-1)!}{n!}")
_WORTH = Math("v(N) − v(∅)", r"v(N) - v(\emptyset)")
_TITLES = {
    "permutations": "arrival orders",
    "coalitions": "weighted coalitions",
    "dividends": "dividends",
    "pivots": "pivots",
}


class Derivation(Document):
    """The working of a Shapley value, with the `result` that it arrives at."""

    def __init__(self, blocks: Iterable[Block], result: Allocation) -> None:
        super().__init__(blocks)
        self.result = result


class _Working:
    """Each method returns its blocks, and puts in `added` the payoffs that it adds up in full."""

    def __init__(self, game: Game, player: Player | None, max_rows: int | None) -> None:
        self.game, self.max_rows, self.v = game, max_rows, Worths(game)
        self.one = player is not None
        self.shown = [game.position(player)] if self.one else list(range(game.n))
        self.names = [str(name) for name in game.players]
        self.added: dict[int, Exact] = {}

    @cached_property
    def _solved(self) -> list[Exact]:
        solved = shapley(self.game)
        self.v.measured |= solved.measured
        return list(solved.values())

    def payoff(self, i: int) -> Exact:
        return self.added[i] if i in self.added else self._solved[i]

    def number(self, value: Exact, beside: bool = False) -> Number:
        return Number(value, self.v.measured, beside)

    def _places(self, count: int, what: str) -> tuple[list[int | None], list[Block]]:
        """Choose the rows to show, with a note if that is not all of them."""
        rows = min(count, self.max_rows or count)
        if rows * self.game.n > MAX_CELLS:
            raise LimitError(
                f"{rows:,} {what} of {self.game.n} players are past the limit of {MAX_CELLS:,} "
                "cells of working. Pass a smaller max_rows; the totals still cover every row."
            )
        note = Paragraph(f"Only {rows:,} of the {count:,} {what} are shown. The totals cover all.")
        return elide(count, self.max_rows), [note] * (rows < count)

    def _orders(self) -> tuple[list[Order | None], list[Block]]:
        """Choose the orders to show, and total each player's column."""
        n = self.game.n
        places, note = self._places(factorial(n), "orders")
        orders = [None if place is None else nth_order(place, n) for place in places]
        self.v.fetch(room for order in orders if order for room in rooms(order))
        self.rows = {order: self.v.row(order) for order in orders if order}
        if not note:
            for i, column in enumerate(zip(*self.rows.values(), strict=True)):
                self.added[i] = divide(sympy.Add(*column), factorial(n))
        return orders, note

    def _count(self, i: int) -> Exact:
        return sympy.expand(self.payoff(i) * factorial(self.game.n))

    def _steps(self, i: int, joined: int) -> list[Inline]:
        values = self.v[joined | 1 << i], self.v[joined], self.v.marginal(i, joined)
        return [self.game.label(joined), *map(self.number, values)]

    def permutations(self) -> list[Block]:
        orders, note = self._orders()
        sums, means = [self._count(i) for i in self.shown], [self.payoff(i) for i in self.shown]
        header: list[Inline]
        if self.one:
            (i,) = self.shown
            header, gap = ["Coalition joined", AFTER, BEFORE, self.names[i]], ["", "", ""]
            cells = {order: self._steps(i, rooms(order)[order.index(i)]) for order in self.rows}
        else:
            header, gap = [*self.names, "Total"], []
            for row in (*self.rows.values(), sums, means):
                row.append(sympy.Add(*row))
            cells = {order: [*map(self.number, row)] for order, row in self.rows.items()}
        table = Table(
            ["Order", *header],
            [[order_label(o, self.names), *cells[o]] if o else None for o in orders],
            [["Sum", *gap, *map(self.number, sums)], ["Mean", *gap, *map(self.number, means)]],
            align="ll" if self.one else "l",
        )
        lead = (
            "The players arrive one by one, and each is credited with the change in "
            f"{'cost' if self.game.cost else 'value'} that their arrival makes. The Shapley value "
            "is the mean over all arrival orders."
        )
        return [Paragraph(lead), table, *note]

    def coalitions(self) -> list[Block]:
        n = self.game.n
        places, note = self._places(1 << (n - 1), "coalitions")
        joined = {i: [p if p is None else nth_joined(p, n, i) for p in places] for i in self.shown}
        self.v.fetch(m | b for i in joined for m in joined[i] if m is not None for b in (0, 1 << i))
        lead = (
            "Player i joins each coalition S of s others. The marginal contribution is ",
            (AFTER, " − ", BEFORE, ", and its weight ", _WEIGHT),
            " is the share of arrival orders in which that happens. The terms add up to the "
            "Shapley value.",
        )
        blocks: list[Block] = [Paragraph(lead)]
        header: list[Inline] = ["Coalition joined", AFTER, BEFORE, "Marginal", "Weight", "Term"]
        for i, masks in joined.items():
            weights = {m: weight(m.bit_count(), n) for m in masks if m is not None}
            terms = {m: sympy.expand(w * self.v.marginal(i, m)) for m, w in weights.items()}
            if not note:
                self.added[i] = sympy.Add(*terms.values())
            footer: list[Inline] = ["Sum", "", "", "", "", self.number(self.payoff(i))]
            rows = [
                None if m is None else
                [*self._steps(i, m), Number(weights[m]), self.number(terms[m])]
                for m in masks
            ]  # fmt: skip
            blocks += [Heading(f"Player {self.names[i]}", 4), Table(header, rows, [footer])]
        return [*blocks, *note]

    def dividends(self) -> list[Block]:
        game, split = self.game, dividends(self.game)
        note = self._places(len(split), "coalitions")[1]
        masks = split.masks(self.max_rows)
        amounts = {m: split[game.coalition(m)] for m in masks if m}
        shares = {m: divide(amount, m.bit_count()) for m, amount in amounts.items()}
        self.v.fetch(amounts)
        if not note:
            for i in range(game.n):
                self.added[i] = sympy.Add(*(share for m, share in shares.items() if m >> i & 1))

        def row(m: int) -> list[Inline]:
            cells: list[Inline] = [self.number(shares[m]) if m >> i & 1 else "" for i in self.shown]
            return [game.label(m), self.number(self.v[m]), self.number(amounts[m]), *cells]

        table = Table(
            ["Coalition", BEFORE, "Dividend", *(self.names[i] for i in self.shown)],
            [row(m) if m else None for m in masks],
            [["Sum", "", "", *(self.number(self.payoff(i)) for i in self.shown)]],
        )
        lead = (
            f"A coalition's dividend is its {'cost' if game.cost else 'value'}, less "
            f"{'the baseline and ' * (game.baseline != 0)}the dividends of the smaller coalitions "
            "inside it. Its members share it equally, and a player's shares add up to the "
            "Shapley value."
        )
        return [Paragraph(lead), table, *note]

    def pivots(self) -> list[Block]:
        if not is_simple(self.game):
            raise UndefinedError(
                "Pivots need a simple game: every coalition is worth 0 or 1, all players together "
                "win, and nobody turns a win into a loss. Use method='permutations' for this game."
            )
        orders, note = self._orders()
        rows = [
            [order_label(o, self.names), self.names[self.rows[o].index(1)]] if o else None
            for o in orders
        ]
        counts: list[Any] = [[self.names[i], Number(self._count(i))] for i in self.shown]
        lead = (
            "In each arrival order, the pivot is the player who turns a losing coalition into a "
            "winning one. The Shapley value, or Shapley–Shubik index, is the share of orders in "
            "which a player is the pivot."
        )
        table = Table(["Order", "Pivot"], rows, align="ll")
        return [Paragraph(lead), table, *note, Table(["Player", "Pivots"], counts)]

    def efficiency(self, result: Allocation) -> Sequence[Block]:
        total, worth = result.total, self.game.worth
        relation = "which equals" if is_zero(total - worth) else "which differs from"
        sentence = (
            (Bold("Efficiency:"), " the payoffs sum to ", self.number(total), f", {relation} "),
            (_WORTH, " = ", self.number(worth), "."),
        )
        return [result.to_table(), Paragraph(sentence)]


def derive(
    game: Game,
    method: Method = "permutations",
    *,
    player: Player | None = None,
    max_rows: int | None = 32,
) -> Derivation:
    """Show the working of the Shapley value, ending with the efficiency check.

    Where every row is shown, the result is the sum of those rows. Rows that are left out are
    never listed: their totals come from `shapley`.

    Parameters
    ----------
    method : {"permutations", "coalitions", "dividends", "pivots"}
        The table of arrival orders; each player's coalitions with marginal, weight and term;
        dividends and their shares; or, for a simple game, the pivot of each order.
    player : optional
        Show this player's working alone.
    max_rows : int or None
        The most rows in a table. None shows them all.

    Returns
    -------
    Derivation
        It prints as text, displays in a notebook, and has `to_markdown`, `to_latex`, `to_html`
        and the `result`.

    Examples
    --------
    >>> print(derive(Game({"A": 5, "B": 3, "A,B": 10})).to_markdown())
    ### Shapley value by arrival orders
    ...
    | Order | A | B | Total |
    | :-- | --: | --: | --: |
    | A → B | 5 | 5 | 10 |
    | B → A | 7 | 3 | 10 |
    | **Sum** | **12** | **8** | **20** |
    | **Mean** | **6** | **4** | **10** |
    ...
    """
    expect_game(game)
    if not isinstance(method, str) or method not in _TITLES:
        raise InputError(
            f"method must be one of {', '.join(map(repr, _TITLES))}, not {quoted(method)}."
        )
    if max_rows is not None and (not isinstance(max_rows, int) or max_rows < 1):
        raise InputError(f"max_rows must be a positive integer or None, not {quoted(max_rows)}.")
    if game.n > MAX_DERIVED_PLAYERS:
        raise LimitError(
            f"The working is shown for up to {MAX_DERIVED_PLAYERS} players, and this game has "
            f"{game.n:,}. shapley(game) gives the result alone."
        )
    working = _Working(game, player, max_rows)
    steps = getattr(working, method)()
    payoffs = [working.payoff(i) for i in range(game.n)]
    result = Allocation.of(game, payoffs, TITLE, working.v.measured)
    heading = Heading(f"{TITLE} by {_TITLES[method]}")
    return Derivation([heading, *steps, *working.efficiency(result)], result)
