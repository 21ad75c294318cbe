"""The four tables by which a textbook works out the Shapley value."""

from collections.abc import Sequence
from functools import cached_property
from math import factorial
from typing import Any

import sympy

from shapgame.display import (
    Block,
    Bold,
    Heading,
    Inline,
    Math,
    Number,
    Paragraph,
    Table,
    elide,
)
from shapgame.errors import LimitError, UndefinedError
from shapgame.exact.numbers import Exact, divide, is_zero
from shapgame.exact.weights import shapley_weight
from shapgame.games.coalitions import Player
from shapgame.games.game import Game
from shapgame.games.properties.predicates import is_simple
from shapgame.solutions.allocation import Allocation
from shapgame.solutions.values.dividends import dividends
from shapgame.solutions.values.marginals import (
    KnownWorths,
    Order,
    nth_joined,
    nth_order,
    order_label,
    predecessors,
)
from shapgame.solutions.values.shapley import shapley

MAX_CELLS = 1_000_000

_BEFORE = Math("v(S)", "v(S)")
_AFTER = Math("v(S ∪ {i})", r"v(S \cup \{i\})")
_WEIGHT = Math("s!(n−s−1)!/n!", r"\frac{s!\,(n-s-1)!}{n!}")
_WORTH = Math("v(N) − v(∅)", r"v(N) - v(\emptyset)")


class ShapleyTables:
    """`permutations`, `coalitions`, `dividends` and `pivots` each return one way of working.

    A table that shows every row is added up, and its totals are kept in `added`. Where rows are
    left out, `payoff` asks `shapley` instead.
    """

    def __init__(self, game: Game, player: Player | None, max_rows: int | None) -> None:
        self.game, self.max_rows, self.v = game, max_rows, KnownWorths(game)
        self.one_player = player is not None
        self.shown = [game.position(player)] if self.one_player else list(range(game.n))
        self.names = [str(name) for name in game.players]
        self.added: dict[int, Exact] = {}

    @cached_property
    def _solved(self) -> list[Exact]:
        solved = shapley(self.game)
        self.v.measured |= solved.measured
        return list(solved.values())

    def payoff(self, i: int) -> Exact:
        """Return a player's Shapley value, from the table if it was added up."""
        return self.added[i] if i in self.added else self._solved[i]

    def number(self, value: Exact, beside: bool = False) -> Number:
        return Number(value, self.v.measured, beside)

    def _rows_to_show(self, count: int, what: str) -> tuple[list[int | None], list[Block]]:
        """Choose the rows to show, with a note if that is not all of them."""
        rows = min(count, self.max_rows or count)
        if rows * self.game.n > MAX_CELLS:
            raise LimitError(
                f"{rows:,} {what} of {self.game.n} players are past the limit of {MAX_CELLS:,} "
                "cells of working. Pass a smaller max_rows; the totals still cover every row."
            )
        places = elide(count, self.max_rows)
        if rows == count:
            return places, []
        note = Paragraph(f"Only {rows:,} of the {count:,} {what} are shown. The totals cover all.")
        return places, [note]

    def _orders(self) -> tuple[list[Order | None], list[Block]]:
        """Choose the orders to show, and total each player's column."""
        n = self.game.n
        places, note = self._rows_to_show(factorial(n), "orders")
        orders = [None if place is None else nth_order(place, n) for place in places]
        self.v.fetch(room for order in orders if order for room in predecessors(order))
        self.rows = {order: self.v.row(order) for order in orders if order}
        if not note:
            for i, column in enumerate(zip(*self.rows.values(), strict=True)):
                self.added[i] = divide(sympy.Add(*column), factorial(n))
        return orders, note

    def _column_sum(self, i: int) -> Exact:
        return sympy.expand(self.payoff(i) * factorial(self.game.n))

    def _marginal_cells(self, i: int, joined: int) -> list[Inline]:
        values = self.v[joined | 1 << i], self.v[joined], self.v.marginal(i, joined)
        return [self.game.label(joined), *map(self.number, values)]

    def permutations(self) -> list[Block]:
        """Show what each player adds in each arrival order, and the mean of each column."""
        orders, note = self._orders()
        sums, means = (
            [self._column_sum(i) for i in self.shown],
            [self.payoff(i) for i in self.shown],
        )
        header: list[Inline]
        if self.one_player:
            (i,) = self.shown
            header, gap = ["Coalition joined", _AFTER, _BEFORE, self.names[i]], ["", "", ""]
            cells = {
                order: self._marginal_cells(i, predecessors(order)[order.index(i)])
                for order in self.rows
            }
        else:
            header, gap = [*self.names, "Total"], []
            for row in (*self.rows.values(), sums, means):
                row.append(sympy.Add(*row))
            cells = {order: [*map(self.number, row)] for order, row in self.rows.items()}
        table = Table(
            ["Order", *header],
            [[order_label(o, self.names), *cells[o]] if o else None for o in orders],
            [["Sum", *gap, *map(self.number, sums)], ["Mean", *gap, *map(self.number, means)]],
            align="ll" if self.one_player else "l",
        )
        lead = (
            "The players arrive one by one, and each is credited with the change in "
            f"{'cost' if self.game.cost else 'value'} that their arrival makes. The Shapley value "
            "is the mean over all arrival orders."
        )
        return [Paragraph(lead), table, *note]

    def coalitions(self) -> list[Block]:
        """Show each coalition that a player joins, with its marginal, weight and term."""
        n = self.game.n
        places, note = self._rows_to_show(1 << (n - 1), "coalitions")
        joined = {i: [p if p is None else nth_joined(p, n, i) for p in places] for i in self.shown}
        self.v.fetch(m | b for i in joined for m in joined[i] if m is not None for b in (0, 1 << i))
        lead = (
            "Player i joins each coalition S of s others. The marginal contribution is ",
            (_AFTER, " − ", _BEFORE, ", and its weight ", _WEIGHT),
            " is the share of arrival orders in which that happens. The terms add up to the "
            "Shapley value.",
        )
        blocks: list[Block] = [Paragraph(lead)]
        header: list[Inline] = ["Coalition joined", _AFTER, _BEFORE, "Marginal", "Weight", "Term"]
        for i, masks in joined.items():
            weights = {m: shapley_weight(m.bit_count(), n) for m in masks if m is not None}
            terms = {m: sympy.expand(w * self.v.marginal(i, m)) for m, w in weights.items()}
            if not note:
                self.added[i] = sympy.Add(*terms.values())
            footer: list[Inline] = ["Sum", "", "", "", "", self.number(self.payoff(i))]
            rows = [
                None if m is None else
                [*self._marginal_cells(i, m), Number(weights[m]), self.number(terms[m])]
                for m in masks
            ]  # fmt: skip
            blocks += [Heading(f"Player {self.names[i]}", 4), Table(header, rows, [footer])]
        return [*blocks, *note]

    def dividends(self) -> list[Block]:
        """Show each coalition's dividend, and its members' equal shares."""
        game, split = self.game, dividends(self.game)
        note = self._rows_to_show(len(split), "coalitions")[1]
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
            ["Coalition", _BEFORE, "Dividend", *(self.names[i] for i in self.shown)],
            [row(m) if m else None for m in masks],
            [["Sum", "", "", *(self.number(self.payoff(i)) for i in self.shown)]],
        )
        baseline = "the baseline and " if game.baseline != 0 else ""
        lead = (
            f"A coalition's dividend is its {'cost' if game.cost else 'value'}, less "
            f"{baseline}the dividends of the smaller coalitions "
            "inside it. Its members share it equally, and a player's shares add up to the "
            "Shapley value."
        )
        return [Paragraph(lead), table, *note]

    def pivots(self) -> list[Block]:
        """Show who turns a loss into a win in each arrival order, and how often each does."""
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
        counts: list[Any] = [[self.names[i], Number(self._column_sum(i))] for i in self.shown]
        lead = (
            "In each arrival order, the pivot is the player who turns a losing coalition into a "
            "winning one. The Shapley value, or Shapley–Shubik index, is the share of orders in "
            "which a player is the pivot."
        )
        table = Table(["Order", "Pivot"], rows, align="ll")
        return [Paragraph(lead), table, *note, Table(["Player", "Pivots"], counts)]

    def efficiency(self, result: Allocation) -> Sequence[Block]:
        """Show the result, and compare its total with what there is to share."""
        total, worth = result.total, self.game.worth
        relation = "which equals" if is_zero(total - worth) else "which differs from"
        sentence = (
            (Bold("Efficiency:"), " the payoffs sum to ", self.number(total), f", {relation} "),
            (_WORTH, " = ", self.number(worth), "."),
        )
        return [result.to_table(), Paragraph(sentence)]
