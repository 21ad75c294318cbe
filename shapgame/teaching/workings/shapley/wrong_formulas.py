"""Naming the wrong formula behind a wrong sum or final value."""

from collections.abc import Iterator
from math import comb

import sympy

from shapgame.exact.numbers import Exact, divide
from shapgame.exact.size_sums import sums_by_size
from shapgame.exact.weights import shapley_weight
from shapgame.games.coalitions import Player, all_subsets
from shapgame.teaching.marking.entries import UNNAMED, Diagnosis, Entry
from shapgame.teaching.model.working import NOBODY
from shapgame.teaching.workings.shapley.follow_through import FollowThrough
from shapgame.teaching.workings.shapley.slips import VALUES_FOR_MARGINALS, swapped
from shapgame.wording import listed

EMPTY_LEFT_OUT = Diagnosis("empty_coalition_left_out", "The empty coalition is left out.")
Guess = tuple[Diagnosis, Exact]
_MOST_TABULATED = 16  # a larger game is not tabulated just to name a mistake


def _omissions(follow_through: FollowThrough, entry: Entry, i: Player) -> Iterator[Guess]:
    """Yield what the entries that are written come to, where some are missing."""
    sheet, n = follow_through.sheet, follow_through.n
    terms, cells = sheet.column("terms", i), sheet.column("marginals", i)
    if 0 < len(terms) < 1 << (n - 1) and n <= _MOST_TABULATED:
        every = sorted(all_subsets([j for j in sheet.game.players if j != i]), key=len)
        absent = [sheet.label(T) for T in every if (i, T) not in sheet.entries["terms"]]
        left_out = Diagnosis("terms_left_out", f"There is no term for {listed(absent, 4)}.")
        yield EMPTY_LEFT_OUT if absent == ["∅"] else left_out, sum(term.value for term in terms)
    pivots = sheet.entries["pivots"].values()
    added = [cell.value for cell in cells] or [sympy.Integer(int(e.value == i)) for e in pivots]
    if 0 < len(added) < follow_through.orders:
        note = f"Only {len(added):,} of the {follow_through.orders:,} orders are counted."
        left_out = Diagnosis("orders_left_out", note)
        yield left_out, sum(added) / follow_through.orders
        if entry.step == "values":
            yield left_out, sum(added) / len(added)


def _formulas(follow_through: FollowThrough, i: Player) -> Iterator[Guess]:
    """Yield what each well-known wrong formula gives player i."""
    sheet, n = follow_through.sheet, follow_through.n
    payoff, worth, place = sheet.payoff(i), sheet.game.worth, sheet.game.position(i)
    yield EMPTY_LEFT_OUT, payoff - sheet.marginal(i, NOBODY) / n
    if n <= _MOST_TABULATED:
        sums = follow_through.sums
        swings = [divide(sum(row), sums.denominator) for row in sums.by_size]
        unweighted = "This is the unweighted mean of the marginals, which is the Banzhaf value."
        yield Diagnosis("equal_weights", unweighted), swings[place] / 2 ** (n - 1)
        if (all_swings := sympy.Add(*swings)) != 0 and all_swings.is_Rational:
            scaled = Diagnosis("scaled_banzhaf", "This is the Banzhaf value, scaled to add up.")
            yield scaled, swings[place] * worth / all_swings
        totals = sums_by_size(sheet.game.table)
        joined = sum(shapley_weight(s, n) * totals.containing[place][s + 1] for s in range(n))
        yield VALUES_FOR_MARGINALS, joined / totals.denominator
        by_size = sum(divide(x, comb(n - 1, s)) for s, x in enumerate(sums.by_size[place]))
        note = "The means for each size are added, and not averaged."
        yield Diagnosis("sizes_not_averaged", note), by_size / sums.denominator
    yield Diagnosis("equal_split", "This is an equal split."), worth / n


def _guesses(follow_through: FollowThrough, entry: Entry) -> Iterator[Guess]:
    i, sheet, n = entry.key, follow_through.sheet, follow_through.n
    scale = follow_through.sum_scale(entry) if entry.step == "sums" else 1
    for diagnosis, value in (*_omissions(follow_through, entry, i), *_formulas(follow_through, i)):
        yield diagnosis, value * scale
    if entry.step == "values":
        total = sheet.entries["sums"].get(i)
        added = total.value if total else entry.truth * follow_through.orders
        note = f"The sum is not divided by the {follow_through.orders:,} orders."
        yield Diagnosis("not_divided", note), added
        note = f"The sum is divided by {n}, and there are {follow_through.orders:,} orders."
        yield Diagnosis("divided_by_players", note), added / n
    for j, other in sheet.entries[entry.step].items():
        if other.wrong and other.written.agrees(entry.truth):
            yield swapped(*sorted((i, j), key=sheet.game.position)), other.truth


def name_mistakes(follow_through: FollowThrough, step: str) -> None:
    """Explain the open sums or values. One wrong formula is one slip, however often it is used."""
    fits: dict[Diagnosis, dict[Entry, Exact]] = {}
    for entry in follow_through.entries[step].values():
        for diagnosis, value in _guesses(follow_through, entry) if entry.open else ():
            if entry.written.agrees(value):
                fits.setdefault(diagnosis, {})[entry] = value
    for diagnosis, fit in sorted(fits.items(), key=lambda item: -len(item[1])):
        first = None
        for entry, value in fit.items():
            if entry.open:
                entry.explain(value, first, UNNAMED if first else diagnosis)
                first = first or entry
