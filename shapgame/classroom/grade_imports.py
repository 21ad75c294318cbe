"""Grades in the layouts that Moodle and Canvas import.

Only marked students are listed, since a blank would wipe out a grade that was entered by hand.
"""

import re
from collections.abc import Mapping

from shapgame.classroom.assignment import ClassAssignment
from shapgame.classroom.gradebook import Gradebook, rounded
from shapgame.classroom.roster import CANVAS, MOODLE_WORKSHEET
from shapgame.exact.numbers import Exact, to_exact

DEFAULT_POINTS = 100


def _points(text: str) -> Exact:
    """Read a platform's maximum, which has two decimal places in its user's language."""
    whole, decimals = re.split(r"[.,](?=\d\d?$)|$", text, maxsplit=1)
    return to_exact(f"{re.sub(r'[^0-9]', '', whole) or 0}.{decimals or 0}")


def _canvas_column(title: str, existing: Mapping[str, str]) -> tuple[str, Exact | None]:
    """Return the heading `Title (id)` and the points of the course's assignment of this title."""
    for heading, points in existing.items():
        if re.fullmatch(rf"{re.escape(title)} \(\d+\)", heading):
            return heading, _points(points) or None
    return title, None


def import_rows(
    assignment: ClassAssignment, gradebook: Gradebook, title: str, points: Exact | None
) -> list[list[str]]:
    """Return the table for the roster's platform, scaled to `points` or else to its own maximum."""
    header = list(next(iter(assignment.sheets.values())).student.record)
    column, out_of = title, points
    if assignment.platform == CANVAS:
        column, known = _canvas_column(title, assignment.points)
        out_of = points or known
    elif assignment.platform == MOODLE_WORKSHEET:
        column = "Grade"
    out_of = out_of or to_exact(DEFAULT_POINTS)

    rows = [[*header, column]]
    if assignment.platform == CANVAS:
        rows.append(["Points Possible", *[""] * (len(header) - 1), rounded(out_of)])
    for grade in gradebook.marked:
        record = assignment.sheets[grade.id].student.record
        if points is None and "Maximum Grade" in record:
            out_of = _points(record["Maximum Grade"])
        score = sum(grade.scores) / len(grade.scores) * out_of
        rows.append([*(record.get(heading, "") for heading in header), rounded(score, 2)])
    return rows
