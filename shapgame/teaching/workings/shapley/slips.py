"""Finding the few slips behind many wrong marginals and terms.

A theory predicts what would stand in some entries had one slip been made. The theory that
explains the most is adopted first, unless the entries that it also predicts speak against it.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import pairwise
from typing import Any, NamedTuple

import sympy

from shapgame.display import number_text
from shapgame.exact.numbers import Exact
from shapgame.exact.weights import shapley_weight
from shapgame.solutions.values.marginals import predecessors
from shapgame.teaching.marking.entries import READINGS, Entry, Route
from shapgame.teaching.marking.sheet import Sheet, player_and_joined

EQUAL_WEIGHTS = "Every coalition has the same weight, which gives the Banzhaf value."
VALUES_FOR_MARGINALS = "Coalition values are used in place of marginal contributions."
# A right entry that a theory would make wrong outweighs this many that it explains.
_RIGHT_ENTRY_WEIGHT = 4


class Theory(NamedTuple):
    """A slip, and what it would put in some entries. It must explain `least` of them."""

    note: str
    entries: Sequence[Entry]
    predict: Callable[[Entry], Exact]
    least: int = 2
    belief: tuple[int, Exact] | None = None

    def explained(self) -> list[Entry]:
        """Return the open entries that fit; none, if the evidence is against the theory."""
        fit, against = [], 0
        for entry in self.entries:
            if entry.wrong and not entry.open:
                continue
            if not entry.written.agrees(self.predict(entry)):
                against += 1 if entry.wrong else _RIGHT_ENTRY_WEIGHT
                if against > len(self.entries):
                    return []
            elif entry.open:
                fit.append(entry)
        return fit if len(fit) >= max(self.least, against) else []

    def adopt(self) -> Entry | None:
        """Mark the first entry that fits as the slip, and the others as following from it."""
        fit = self.explained()
        for entry in fit:
            if entry is fit[0]:
                entry.explain(self.predict(entry), note=self.note)
            else:
                entry.explain(self.predict(entry), cause=fit[0])
        return fit[0] if fit else None


def _grouped(entries: Iterable[Entry], key: Callable[[Entry], Any]) -> list[list[Entry]]:
    """Group entries, and keep the groups that hold something unexplained."""
    groups = defaultdict(list)
    for entry in entries:
        groups[key(entry)].append(entry)
    return [group for group in groups.values() if any(entry.open for entry in group)]


def _repeated(note: str, group: list[Entry]) -> Theory:
    first = next(entry for entry in group if entry.open)
    return Theory(note, group, lambda _: first.value)


def mark_weights(sheet: Sheet) -> None:
    """Find the slips among the weights."""
    n, entries = sheet.game.n, list(sheet.entries["weight"].values())
    Theory(EQUAL_WEIGHTS, entries, lambda _: sympy.Rational(2, 2**n)).adopt()
    slipped = "The formula is s!(n−s−1)!/n!, and this is s!(n−s)!/n!."
    Theory(slipped, entries, lambda entry: entry.truth * (n - entry.key[0])).adopt()
    for group in _grouped(entries, lambda entry: (entry.key[0], entry.value)):
        _repeated("", group).adopt()


class _SlipSearch:
    def __init__(self, sheet: Sheet) -> None:
        self.sheet, self.v, self.n = sheet, sheet.v, sheet.game.n
        self.cells, added, terms = (
            list(sheet.entries[subject].values())
            for subject in ("marginal", "contribution", "term")
        )
        self.marginals = self.cells + added
        self.arrivals = {
            entry: player_and_joined(entry.subject, entry.key) for entry in self.marginals + terms
        }
        self.written: dict[tuple[int, int], list[Entry]] = defaultdict(list)
        for entry in self.marginals:
            self.written[self.arrivals[entry]] += entry.versions
        # A term is evidence about a marginal only where that marginal is not written out.
        self.terms = terms
        self.evidence = self.marginals + [t for t in terms if t.key not in self.written]

    def _term_routes(self, term: Entry) -> Iterator[Route]:
        i, joined = term.key
        weights = [Route(shapley_weight(joined.bit_count(), self.n), [])]
        weights += [
            Route(read(e), [e]) for e in self.sheet.weights_for(joined) for read in READINGS
        ]
        marginals = [Route(read(e), [e]) for e in self.written[term.key] for read in READINGS]
        for marginal in marginals + self.sheet.differences(i, joined):
            for w in weights:
                yield Route(w.value * marginal.value, [*marginal.sources, *w.sources])

    def follow(self) -> None:
        for entry in self.marginals:
            if entry.wrong:
                entry.follow(partial(self.sheet.differences, *self.arrivals[entry]))
        for term in self.terms:
            term.follow(partial(self._term_routes, term))

    def _factor(self, entry: Entry) -> Exact:
        if entry.subject != "term":
            return sympy.S.One
        written = self.sheet.weights_for(entry.key[1])
        return written[0].meant if written else shapley_weight(entry.key[1].bit_count(), self.n)

    def _before_and_after(self, entry: Entry) -> tuple[int, int]:
        i, joined = self.arrivals[entry]
        return joined, joined | 1 << i

    def _entry_if_worth(self, mask: int, value: Exact, entry: Entry) -> Exact:
        before, after = (
            value if m == mask else self.sheet.believed(m) for m in self._before_and_after(entry)
        )
        return self._factor(entry) * (after - before)

    def _implied(self, entry: Entry, mask: int) -> list[Exact]:
        """Return the values of a coalition that would make an entry right, roundest first."""
        (before, after), factor = self._before_and_after(entry), self._factor(entry)
        if factor == 0:
            return []
        step = sympy.expand(entry.value / factor)
        believed = self.sheet.believed
        value = believed(before) + step if mask == after else believed(after) - step
        if not (entry.written.slack and value.is_Rational):
            return [value]
        near = (sympy.floor(value * 10**k + sympy.S.Half) / 10**k for k in range(3))
        fits = (x for x in near if entry.written.agrees(self._entry_if_worth(mask, x, entry)))
        return list(dict.fromkeys([*fits, value]))

    def _misread(self, mask: int, value: Exact, entries: Sequence[Entry]) -> Theory:
        shown = (number_text(x, self.v.measured) for x in (value, self.v[mask]))
        note = "v({}) seems to be read as {}, and it is {}."
        note = note.format(self.sheet.game.label(mask), *shown)
        return Theory(
            note, entries, partial(self._entry_if_worth, mask, value), belief=(mask, value)
        )

    def misreadings(self) -> Iterator[Theory]:
        """One coalition's value is wrong wherever it is used."""
        touching = defaultdict(list)
        for entry in self.evidence:
            if entry.open or not entry.wrong:
                for mask in self._before_and_after(entry):
                    touching[mask].append(entry)
        for mask, entries in touching.items():
            votes = Counter(x for e in entries if e.open for x in self._implied(e, mask))
            for value, count in votes.most_common(3):
                if count > 1 and mask not in self.sheet.beliefs:
                    yield self._misread(mask, value, entries)

    def _in_arrival_order(self, cell: Entry) -> Exact:
        order, column = cell.key
        return self.v.marginal(order[column], predecessors(order)[column])

    def named(self) -> Iterator[Theory]:
        """A known misconception holds throughout, or for one player, one row or one entry."""
        rows = _grouped(self.cells, lambda cell: cell.key[0])
        for row in rows:
            yield from self._pivot(row)
        arrival = "The row is written in arrival order, and not under each player's name."
        for group in (self.cells, *rows):
            yield Theory(arrival, group, self._in_arrival_order)
        columns = _grouped(self.evidence, lambda entry: self.arrivals[entry][0])
        for group in (self.evidence, *columns, *rows, *_grouped(self.evidence, id)):
            yield Theory(
                VALUES_FOR_MARGINALS,
                group,
                lambda e: self._factor(e) * self.v[self._before_and_after(e)[1]],
                1,
            )
            yield Theory("The subtraction is the wrong way round.", group, lambda e: -e.truth, 1)

    def _pivot(self, row: list[Entry]) -> Iterator[Theory]:
        truths, values = ([c for c in row if read(c) != 0] for read in (_truth, READINGS[0]))
        if [cell.truth for cell in truths] == [cell.value for cell in values] == [1]:
            pivot, named = (self.sheet.game.players[c.key[1]] for c in truths + values)
            yield Theory(f"The pivot is {pivot}, not {named}.", row, READINGS[0])

    def in_rows(self) -> Iterator[Theory]:
        """Two entries of one row are swapped, or share a value misread in that row alone."""
        players = self.sheet.game.players
        for row in _grouped(self.cells, lambda cell: cell.key[0]):
            off = sorted((c for c in row if c.open), key=lambda c: c.key[0].index(c.key[1]))
            if len(off) == 2:
                one, other = off
                note = (
                    f"The entries of {players[one.key[1]]} and {players[other.key[1]]} are swapped."
                )
                yield Theory(note, off, {one: other.truth, other: one.truth}.__getitem__)
            for one, other in pairwise(off):
                if (mask := self._before_and_after(one)[1]) == self._before_and_after(other)[0]:
                    for value in self._implied(one, mask):
                        yield self._misread(mask, value, [one, other])._replace(belief=None)
        for group in _grouped(self.marginals, self.arrivals.__getitem__):
            yield _repeated("", group)

    def _reweighted(self, factor: Exact, term: Entry) -> Exact:
        return factor * self.v.marginal(*term.key)

    def _copied(self, j: int, term: Entry) -> Exact:
        i, joined = term.key
        mirrored = joined ^ (1 << i | 1 << j) if joined >> j & 1 else joined
        return shapley_weight(joined.bit_count(), self.n) * self.v.marginal(j, mirrored)

    def in_terms(self) -> Iterator[Theory]:
        """Terms have the wrong weights, or belong to another player."""
        columns = _grouped(self.terms, lambda term: term.key[0])
        for group in (self.terms, *columns):
            yield Theory(
                EQUAL_WEIGHTS, group, partial(self._reweighted, sympy.Rational(2, 2**self.n))
            )
            yield Theory("The weights are left out.", group, partial(self._reweighted, 1))
        for column in columns:
            for j, player in enumerate(self.sheet.game.players):
                if j != column[0].key[0]:
                    yield Theory(
                        f"These are the terms of {player}.", column, partial(self._copied, j)
                    )
        for terms in (self.terms, *columns):
            for group in _grouped(terms, lambda term: term.key[1].bit_count()):
                first = next(term for term in group if term.open)
                marginal = self.v.marginal(*first.key)
                if marginal != 0 and (used := first.value / marginal).is_Rational:
                    used = used.limit_denominator(4 * self.n) if first.written.slack else used
                    note = f"The weight used is {used}, not {first.truth / marginal}."
                    yield Theory(note, group, partial(self._reweighted, used))


def _truth(entry: Entry) -> Exact:
    return entry.truth


def mark_steps(sheet: Sheet) -> None:
    """Mark the marginals and terms, and record in the sheet which coalitions were misread."""
    for mask, copy in sheet.entries["worth"].items():
        if copy.wrong:
            sheet.beliefs[mask] = copy.value, copy
    if not any(
        e.open for s in ("marginal", "contribution", "term") for e in sheet.entries[s].values()
    ):
        return
    search = _SlipSearch(sheet)
    while True:
        search.follow()
        theories = [*search.named(), *search.misreadings(), *search.in_rows(), *search.in_terms()]
        # Among theories that explain as much, the sort keeps the likelier first.
        for theory in sorted(theories, key=lambda theory: -len(theory.explained())):
            if (slip := theory.adopt()) and theory.belief:
                sheet.beliefs[theory.belief[0]] = theory.belief[1], slip
                break  # every prediction now starts from what the writer believes
        else:
            return
