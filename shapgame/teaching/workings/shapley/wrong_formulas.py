"""Naming the wrong formula behind a wrong sum or final value."""

from collections.abc import Iterator
from math import comb

import sympy

from shapgame.exact.numbers import Exact, divide
from shapgame.exact.size_sums import sums_by_size
from shapgame.exact.weights import shapley_weight
from shapgame.solutions.values.marginals import nth_joined
from shapgame.teaching.marking.entries import Entry
from shapgame.teaching.workings.shapley.follow_through import FollowThrough
from shapgame.teaching.workings.shapley.slips import VALUES_FOR_MARGINALS
from shapgame.wording import listed

EMPTY_LEFT_OUT = "The empty coalition is left out."
_MOST_TABULATED = 16  # a larger game is not tabulated just to name a mistake


def _omissions(follow_through: FollowThrough, entry: Entry, i: int) -> Iterator[tuple[str, Exact]]:
    """Yield what the entries that are written come to, where some are missing."""
    sheet, n = follow_through.sheet, follow_through.n
    terms, cells = sheet.column("term", i), sheet.column("marginal", i)
    if 0 < len(terms) < 1 << (n - 1) and n <= _MOST_TABULATED:
        every = (nth_joined(place, n, i) for place in range(1 << (n - 1)))
        absent = [sheet.game.label(m) for m in every if (i, m) not in sheet.entries["term"]]
        note = EMPTY_LEFT_OUT if absent == ["∅"] else f"There is no term for {listed(absent, 4)}."
        yield note, sum(term.value for term in terms)
    if 0 < len(cells) < follow_through.orders:
        note = f"Only {len(cells):,} of the {follow_through.orders:,} orders are counted."
        added = sum(cell.value for cell in cells)
        yield note, added / follow_through.orders
        if entry.subject == "value":
            yield note, added / len(cells)


def _formulas(follow_through: FollowThrough, i: int) -> Iterator[tuple[str, Exact]]:
    """Yield what each well-known wrong formula gives player i."""
    sheet, n = follow_through.sheet, follow_through.n
    payoff, worth = sheet.payoffs[i], sheet.game.worth
    yield EMPTY_LEFT_OUT, payoff - sheet.v.marginal(i, 0) / n
    if n <= _MOST_TABULATED:
        sums = follow_through.sums
        swings = [divide(sum(row), sums.denominator) for row in sums.by_size]
        unweighted = "This is the unweighted mean of the marginals, which is the Banzhaf value."
        yield unweighted, swings[i] / 2 ** (n - 1)
        if (all_swings := sympy.Add(*swings)) != 0 and all_swings.is_Rational:
            yield "This is the Banzhaf value, scaled to add up.", swings[i] * worth / all_swings
        totals = sums_by_size(sheet.game.table)
        joined = sum(shapley_weight(s, n) * totals.containing[i][s + 1] for s in range(n))
        yield VALUES_FOR_MARGINALS, joined / totals.denominator
        by_size = sum(divide(x, comb(n - 1, s)) for s, x in enumerate(sums.by_size[i]))
        yield "The means for each size are added, and not averaged.", by_size / sums.denominator
    yield "This is an equal split.", worth / n


def _guesses(follow_through: FollowThrough, entry: Entry) -> Iterator[tuple[str, Exact]]:
    i, sheet, n = entry.key, follow_through.sheet, follow_through.n
    scale = follow_through.sum_scale(entry) if entry.subject == "sum" else 1
    for note, value in (*_omissions(follow_through, entry, i), *_formulas(follow_through, i)):
        yield note, value * scale
    if entry.subject == "value":
        total = sheet.entries["sum"].get(i)
        added = total.value if total else entry.truth * follow_through.orders
        yield f"The sum is not divided by the {follow_through.orders:,} orders.", added
        yield (
            f"The sum is divided by {n}, and there are {follow_through.orders:,} orders.",
            added / n,
        )
    for j, other in sheet.entries[entry.subject].items():
        if other.wrong and other.written.agrees(entry.truth):
            pair = (sheet.game.players[k] for k in sorted((i, j)))
            yield "The entries of {} and {} are swapped.".format(*pair), other.truth


def name_mistakes(follow_through: FollowThrough, subject: str) -> None:
    """Explain the open sums or values. One wrong formula is one slip, however often it is used."""
    fits: dict[str, dict[Entry, Exact]] = {}
    for entry in follow_through.entries[subject].values():
        for note, value in _guesses(follow_through, entry) if entry.open else ():
            if entry.written.agrees(value):
                fits.setdefault(note, {})[entry] = value
    for note, fit in sorted(fits.items(), key=lambda item: -len(item[1])):
        first = None
        for entry, value in fit.items():
            if entry.open:
                entry.explain(value, first, "" if first else note)
                first = first or entry
