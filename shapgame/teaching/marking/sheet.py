"""A sheet of working: every entry that was written, beside the truth of its cell."""

from collections.abc import Iterator, Mapping
from typing import Any

from shapgame.errors import ShapgameError
from shapgame.teaching.marking.entries import Diagnosis, Entry
from shapgame.teaching.model.arguments import to_cells
from shapgame.teaching.model.kinds import Notation, Numbers
from shapgame.teaching.model.steps import Cell, Rule
from shapgame.teaching.model.working import Working
from shapgame.teaching.model.written import ZERO, Written


class Sheet:
    """`entries` maps each cell that is filled in to its entry, in the order of the steps."""

    def __init__(self, working: Working, work: Mapping[str, Any]) -> None:
        self.working, self._notation = working, Notation(working.game)
        self._given = to_cells(working, work, self._notation)
        working.written = self._given
        self.choices: dict[Cell, Any] = {}
        flaws = self._accept_choices()
        truths = {cell: self.working.value(cell) for cell in self._given}
        self.working.v(working.N)  # so that there is a value to take the scale from
        known = working.known_worths.values()
        self._notation.scale = max(abs(x) if x.is_Rational else ZERO for x in known)
        self._notation.measured = working.measured
        self.entries = {cell: Entry.of(cell, self.writings(cell), truths[cell]) for cell in truths}
        for cell, flaw in flaws.items():
            self.entries[cell].diagnosis = Diagnosis(note=flaw)

    def __iter__(self) -> Iterator[Entry]:
        return (version for entry in self.entries.values() for version in entry.versions)

    def of(self, step: str) -> list[Entry]:
        """Return the entries of one step."""
        return [entry for cell, entry in self.entries.items() if cell.step == step]

    def writings(self, cell: Cell) -> list[Written]:
        """Read all that is written in a cell."""
        kind = self.working.steps[cell.step].holds
        try:
            return [kind.read(one, self._notation) for one in self._given[cell]]
        except ShapgameError as error:
            place = self.working.label(cell)
            raise type(error)(f"{place[0].upper()}{place[1:]}: {error}") from None

    def _judged(self, cell: Cell, written: Written, judge: Rule) -> tuple[Any, str | None]:
        """Return what a writing stands for, and why that will not do, if it will not."""
        truth = self.working.value(cell)
        if written.agrees(truth):
            return truth, None
        flaws = []
        meanings = (written.value, written.unrounded(False), written.unrounded(True))
        for value in dict.fromkeys(meanings):  # weights of 0.33 may be thirds
            if (flaw := judge(self.working, value, *cell.key)) is None:
                return value, None
            flaws.append(flaw)
        return written.value, flaws[0]

    def _accept_choices(self) -> dict[Cell, str]:
        """Where several values are right, take the writer's as the truth, or say why not."""
        flaws = {}
        for cell, given in self._given.items():
            step = self.working.steps[cell.step]
            if step.flaw is None:
                continue
            judged = [self._judged(cell, written, step.flaw) for written in self.writings(cell)]
            if reasons := [flaw for _, flaw in judged if flaw is not None]:
                flaws[cell] = reasons[0]
            valid = [value for value, flaw in judged if flaw is None]
            if valid and valid[0] != self.working.value(cell):
                self.choices[cell] = valid[0]
                self.working = self.working.variant(self.choices)
            if not isinstance(step.holds, Numbers):  # a second counterexample is right as well
                given[:] = [
                    one
                    for one, (value, flaw) in zip(given, judged, strict=True)
                    if flaw is not None or value == valid[0]
                ]
        return flaws
