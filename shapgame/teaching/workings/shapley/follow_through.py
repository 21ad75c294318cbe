"""Following the writer's own entries through to their dividends, sums and final values."""

from collections.abc import Iterator
from functools import cached_property, partial
from math import comb, factorial
from typing import Any

import sympy

from shapgame.exact.numbers import Exact, divide
from shapgame.exact.weights import shapley_weight
from shapgame.solutions.engine.marginal_sums import MarginalSums, marginal_sums
from shapgame.teaching.marking.entries import READINGS, Entry, Reading, Route, carried
from shapgame.teaching.marking.sheet import Sheet, player_and_joined


class FollowThrough:
    """Each `by_` method gives the ways in which the sheet leads to one player's value."""

    def __init__(self, sheet: Sheet) -> None:
        self.sheet, self.entries, self.n = sheet, sheet.entries, sheet.game.n
        self.orders = factorial(self.n)
        self._blamed = [entry for _, entry in sheet.beliefs.values()]

    @cached_property
    def sums(self) -> MarginalSums:
        """What each player adds to all the coalitions of each size."""
        return marginal_sums(self.sheet.game)

    def _misread(self, i: int) -> dict[int, Exact]:
        """Return how far off the misread coalitions put each of a player's marginals."""
        sheet, bit = self.sheet, 1 << i
        return {
            joined: sheet.believed(joined | bit)
            - sheet.believed(joined)
            - sheet.v.marginal(i, joined)
            for joined in {mask & ~bit for mask in sheet.beliefs}
        }

    def by_orders(self, i: int) -> Iterator[Route]:
        column, share = self.sheet.column("marginal", i), sympy.Rational(1, self.orders)
        routes = carried(self.sheet.payoffs[i], ((share, cell) for cell in column))
        yield from routes
        if misread := self._misread(i):  # the rows that are not written may share the misreading
            shift = sum(shapley_weight(m.bit_count(), self.n) * gap for m, gap in misread.items())
            shift -= share * sum(
                misread.get(player_and_joined("marginal", c.key)[1], 0) for c in column
            )
            yield from (Route(r.value + shift, [*r.sources, *self._blamed]) for r in routes)

    def _weighted(self, i: int, read: Reading, misread: dict[int, Exact]) -> Route:
        sheet, n = self.sheet, self.n
        terms, added = ({e.key[1]: e for e in sheet.column(s, i)} for s in ("term", "contribution"))
        weighted = {m for _, m in self.entries["weight"] if m is not None and not m >> i & 1}
        resized = {s: e for s, e in sheet.size_weights.items() if e.value != e.truth}
        total = sheet.payoffs[i]
        sources = list(self._blamed) if misread else []
        for size, entry in resized.items():
            by_size = divide(self.sums.by_size[i][size], self.sums.denominator)
            total += (read(entry) - entry.truth) * by_size
        for joined in sorted({*terms, *added, *weighted, *misread}):
            size, marginal = joined.bit_count(), sheet.v.marginal(i, joined)
            total -= (
                read(resized[size]) if size in resized else shapley_weight(size, n)
            ) * marginal
            if joined in terms:
                used, term = [terms[joined]], read(terms[joined])
            else:
                used = sheet.weights_for(joined)[:1]
                term = read(used[0]) if used else shapley_weight(size, n)
                term *= (
                    read(added[joined]) if joined in added else marginal + misread.get(joined, 0)
                )
                used += [added[joined]] if joined in added else []
            total += term
            sources += used
        complete = len(terms) == 1 << (n - 1)
        return Route(total, sources if complete else [*sources, *resized.values()])

    def by_weights(self, i: int) -> Iterator[Route]:
        for misread in ({}, self._misread(i)):
            for read in READINGS:
                yield self._weighted(i, read, misread)

    def by_dividends(self, i: int) -> list[Route]:
        shares = {entry.key[1]: (1, entry) for entry in self.sheet.column("share", i)}
        unshared = [
            (sympy.Rational(1, mask.bit_count()), entry)
            for mask, entry in self.entries["dividend"].items()
            if mask >> i & 1 and mask not in shares
        ]
        return carried(self.sheet.payoffs[i], [*shares.values(), *unshared])

    def _dividend(self, entry: Entry) -> Iterator[Route]:
        mask = entry.key
        inside = [(-1, e) for m, e in self.entries["dividend"].items() if m != mask == m | mask]
        for value, sources in self.sheet.readings(mask):  # from the smaller dividends
            for route in carried(entry.truth + value - self.sheet.v[mask], inside):
                yield Route(route.value, [*sources, *route.sources])
        signed = (  # or by inclusion and exclusion
            ((-1) ** (mask ^ m).bit_count(), copy)
            for m, copy in self.entries["worth"].items()
            if m | mask == mask
        )
        yield from carried(entry.truth, signed)

    def _share(self, entry: Entry) -> list[Route]:
        mask = entry.key[1]
        dividend = self.entries["dividend"].get(mask)
        parts = [(sympy.Rational(1, mask.bit_count()), dividend)] if dividend else []
        return carried(entry.truth, parts)

    def sum_scale(self, entry: Entry) -> int:
        """Return n! for the sum of a column of marginals, and 1 for a sum of terms."""
        by_terms = entry.truth == self.sheet.payoffs[entry.key]
        return 1 if by_terms and self.sheet.column("term", entry.key) else self.orders

    def _sum(self, entry: Entry) -> Iterator[Route]:
        scale = self.sum_scale(entry)
        for route in (*self.by_orders(entry.key), *self.by_weights(entry.key)):
            yield Route(route.value * scale, route.sources)

    def _value(self, entry: Entry) -> Iterator[Route]:
        i = entry.key
        if total := self.entries["sum"].get(i):
            for version in total.versions:
                yield from carried(entry.truth, [(sympy.S.One / self.sum_scale(total), version)])
        for routes in (self.by_orders, self.by_weights, self.by_dividends):
            yield from routes(i)

    def _all_weights(self) -> Iterator[Route]:
        sized = self.sheet.size_weights.items()
        yield from carried(sympy.S.One, [(comb(self.n - 1, size), e) for size, e in sized])
        listed = [(m, e) for (_, m), e in self.entries["weight"].items() if m is not None]
        for i in range(self.n):
            yield from carried(sympy.S.One, [(1, e) for m, e in listed if not m >> i & 1])

    def _total(self, entry: Entry) -> Iterator[Route]:
        if entry.key == "weights":
            yield from self._all_weights()
            return
        key, scale = entry.key, self.orders if entry.key == "sums" else 1
        across: list[Any]
        if isinstance(key, str):
            across = list(self.entries[key[:-1]].values())
            totals = self.entries["total"]
            down = [e for order, e in totals.items() if not isinstance(order, str)]
            yield from carried(entry.truth, [(sympy.Rational(scale, self.orders), e) for e in down])
            if key == "values" and "sums" in totals:
                yield from carried(entry.truth, [(sympy.Rational(1, self.orders), totals["sums"])])
        else:
            across = [self.entries["marginal"].get((key, i)) for i in key]
        yield from carried(entry.truth, [(1, part) for part in across if part])
        worth = self.sheet.believed((1 << self.n) - 1) - self.sheet.believed(0)
        yield Route(worth * scale, self._blamed)

    def follow(self, subject: str) -> None:
        """Mark the dividends, shares, sums, values or totals."""
        entries = list(self.entries[subject].values())
        if subject == "dividend":
            entries.sort(key=lambda entry: entry.key.bit_count())
        elif subject == "total":
            entries.sort(key=lambda entry: (entry.key == "values", entry.key == "sums"))
        for entry in entries:
            entry.follow(partial(getattr(self, f"_{subject}"), entry))
