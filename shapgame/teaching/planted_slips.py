"""Working with one slip in it, carried through to the end, for a student to find."""

from collections.abc import Iterator
from random import Random

from shapgame.checks.report import Report
from shapgame.display import Block
from shapgame.errors import LimitError
from shapgame.teaching.exercise_games import pick, shuffled
from shapgame.teaching.forms import solved_tables
from shapgame.teaching.marking.check_work import check_work
from shapgame.teaching.marking.follow_through import NO_RESULT
from shapgame.teaching.model.arguments import work_of
from shapgame.teaching.model.steps import Cell
from shapgame.teaching.model.working import Working

_MOST_CELLS = 200


def _goes_on(flawed: Working) -> bool:
    """Whether the rules still give a result after a slip."""
    try:
        work_of(flawed)
    except NO_RESULT:
        return False
    return True


def slips_at(working: Working, cell: Cell) -> Iterator[Working]:
    """Yield the working as it goes on from each wrong value of a cell, where it can go on."""
    truth = working.value(cell)
    if truth is None:
        return
    for wrong in working.steps[cell.step].holds.others(truth, working.game):
        if _goes_on(flawed := working.variant({cell: wrong})):
            yield flawed


def _flawed(rng: Random, working: Working) -> Iterator[Working]:
    """Yield flawed working, the likeliest first. A third of the time that is a typical mistake."""
    if pick(rng, 1, 3) == 1:
        for mistake in shuffled(rng, working.mistakes):
            if _goes_on(flawed := working.variant(mistake=mistake)):
                yield flawed
    answer, cells = working.answer_cells(), shuffled(rng, dict.fromkeys(working.cells()))
    cells.sort(key=lambda cell: cell in answer or working.value(cell) == frozenset())
    for cell in cells:
        yield from slips_at(working, cell)


def with_a_slip(rng: Random, working: Working) -> tuple[Working, list[Block], Report]:
    """Return working with one slip that spoils its answer, with its tables and its marking."""
    game = working.game
    if len(set(working.cells())) > _MOST_CELLS:  # one player's part fills a page
        player = game.players[pick(rng, 0, game.n - 1)]
        working = type(working)(game, working.options, working.method, player)
    answer = working.answer_cells()
    for flawed in _flawed(rng, working):
        if any(flawed.value(cell) != working.value(cell) for cell in answer):
            work = work_of(flawed)
            report = check_work(game, concept=working.concept, options=working.options, **work)
            if sum(finding.root for finding in report.findings) == 1:
                return flawed, solved_tables(flawed), report
    raise LimitError(f"No slip can be planted in the working of {working.concept}.")
