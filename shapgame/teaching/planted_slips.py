"""Working with one slip in it, carried through to the end, for a student to find."""

from collections.abc import Iterator
from random import Random

from shapgame.checks.report import Report
from shapgame.display import Block
from shapgame.errors import LimitError
from shapgame.teaching.exercise_games import shuffled
from shapgame.teaching.forms import solved_tables
from shapgame.teaching.marking.check_work import check_work
from shapgame.teaching.marking.follow_through import NO_RESULT
from shapgame.teaching.model.arguments import work_of
from shapgame.teaching.model.steps import Cell
from shapgame.teaching.model.working import Working


def slips_at(working: Working, cell: Cell) -> Iterator[Working]:
    """Yield the working as it goes on from each wrong value of a cell, where it can go on."""
    truth = working.value(cell)
    if truth is None:
        return
    for wrong in working.steps[cell.step].holds.others(truth, working.game):
        flawed = working.variant({cell: wrong})
        try:
            work_of(flawed)
        except NO_RESULT:
            continue
        yield flawed


def with_a_slip(rng: Random, working: Working) -> tuple[Working, list[Block], Report]:
    """Return flawed working, its tables and its marking. If it can, the slip spoils the answer."""
    answer = working.answer_cells()
    cells = shuffled(rng, dict.fromkeys(working.cells()))
    cells.sort(key=lambda cell: cell in answer or cell.step == "totals")
    for cell in cells:
        for flawed in slips_at(working, cell):
            if all(flawed.value(part) == working.value(part) for part in answer):
                continue
            report = check_work(
                working.game, concept=working.concept, options=working.options, **work_of(flawed)
            )
            if sum(finding.root for finding in report.findings) == 1:
                return flawed, solved_tables(flawed), report
    raise LimitError(f"No slip can be planted in the working of {working.concept}.")
