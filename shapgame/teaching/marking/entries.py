"""One number in somebody's working, and the mark that it gets."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from functools import lru_cache
from operator import attrgetter
from typing import Any, NamedTuple, TypeAlias

import sympy

from shapgame.display import exact_text
from shapgame.exact.numbers import Exact, is_float, is_zero, to_exact
from shapgame.exact.numerals import Mark, parse_numeral

ZERO = sympy.S.Zero
_NOISE = sympy.Rational(1, 10**12)  # a calculator's last digits are not the writer's claim


class Written(str):
    """A number as it was printed, with its `value` and the `slack` that its precision allows."""

    value: Exact
    slack: Exact

    def __new__(cls, text: str, value: Exact = ZERO, slack: Exact = ZERO) -> Written:
        self = super().__new__(cls, text)
        self.value, self.slack = value, slack
        return self

    def agrees(self, number: Exact) -> bool:
        """Whether this is the number, as far as it is printed."""
        if self.value == number:
            return True
        gap = self.value - number
        return bool(abs(gap) <= self.slack) if self.slack and gap.is_number else is_zero(gap)


@lru_cache(maxsize=4096)
def read_written(text: str, mark: Mark | None = None) -> Written:
    """Read a numeral. A decimal stands for anything that rounds to it.

    Examples
    --------
    >>> read_written("6.17").agrees(sympy.Rational(37, 6)), read_written("6.33").slack
    (True, 1/200)
    """
    value, step = parse_numeral(text, mark)
    return Written(
        text.strip(), sympy.Rational(*value), sympy.Rational(*step) / 2 if step else ZERO
    )


def as_written(given: Any, scale: Exact, measured: bool) -> Written:
    """Read any number. `scale` is the size of the game's values, which sets their float noise."""
    if isinstance(given, Written):
        written = given
    elif isinstance(given, str):
        written = read_written(given)
    elif is_float(given) or isinstance(given, Decimal):
        to_exact(given)  # refuses NaN
        written = read_written(str(float(given) if isinstance(given, sympy.Float) else given), ".")
    else:
        value = to_exact(given)
        return Written(exact_text(value), value)
    size = abs(written.value) if written.slack or measured else ZERO
    if written.slack and written.slack < _NOISE * size:
        return Written(written, written.value, _NOISE * max(size, scale))
    if measured and not written.slack and "/" not in written:
        # A measured 5.0000001 is displayed, to six digits, as 5.
        return Written(written, written.value, min(size / 200_000, sympy.Rational(1, 200)))
    return written


class Route(NamedTuple):
    """The number that the writer's own earlier entries lead to."""

    value: Exact
    sources: Sequence[Entry]


@dataclass(eq=False, slots=True)
class Entry:
    """A place in the working: what is `written` there, and the `truth`.

    `meant` is the unrounded number behind what is written. An entry is `open` while it is off
    and nothing explains that yet. `cause` is the slip that it follows from. `repeats` are other,
    different numbers written for the same place.
    """

    subject: str
    key: Any
    written: Written
    truth: Exact
    meant: Exact = None
    open: bool = False
    wrong: bool = False
    cause: Entry | None = None
    note: str = ""
    repeats: list[Entry] = field(default_factory=list)

    @staticmethod
    def of(subject: str, key: Any, writings: Sequence[Written], truth: Exact) -> Entry:
        """Make the entry for one or more writings. The first that is off speaks for it."""
        off: list[Entry] = []
        for written in writings:
            if not written.agrees(truth) and not any(
                written.agrees(other.value) or other.written.agrees(written.value) for other in off
            ):
                off.append(Entry(subject, key, written, truth, written.value, True, True))
        if not off:
            return Entry(subject, key, writings[-1], truth, truth)
        off[0].repeats = off[1:]
        return off[0]

    @property
    def value(self) -> Exact:
        return self.written.value

    @property
    def versions(self) -> list[Entry]:
        """This entry and its repeats."""
        return [self, *self.repeats]

    def explain(self, meant: Exact, cause: Entry | None = None, note: str = "") -> None:
        """Close the entry: as a slip of its own, or as following from another."""
        self.open, self.meant, self.note = False, meant, note
        self.cause = cause and (cause.cause or cause)

    def follow(self, routes: Callable[[], Iterable[Route]]) -> None:
        """Give follow-through credit, if a route from earlier entries ends here.

        Where those entries are right, and only rounded, this one is right too.
        """
        for entry in self.versions:
            if not entry.open:
                continue
            causes = {
                next((source for source in route.sources if source.wrong), None): route.value
                for route in routes()
                if entry.written.agrees(route.value)
            }
            if causes:
                cause = None if None in causes else next(iter(causes))
                entry.explain(causes[cause], cause)
                entry.wrong = cause is not None


Reading: TypeAlias = Callable[[Entry], Exact]

READINGS: tuple[Reading, ...] = (attrgetter("value"), attrgetter("meant"))
"""People carry forward either what they wrote, or the unrounded number behind it."""


def carried(truth: Exact, parts: Iterable[tuple[Any, Entry]]) -> list[Route]:
    """Redo a weighted sum with the writer's entries in it. Parts not written count as right."""
    off = [(factor, entry) for factor, entry in parts if entry.value != entry.truth]
    sources = [entry for _, entry in off]
    return [
        Route(sympy.Add(truth, *(f * (read(e) - e.truth) for f, e in off)), sources)
        for read in READINGS
    ]
