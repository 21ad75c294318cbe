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


def _points(text: str, platform: str) -> Exact | None:
    """Read a platform's maximum, which is written in its user's language.

    Canvas groups the thousands, and gives two decimal places. Moodle groups nothing, and gives as
    many places as the course is set to show, so its `10.000` is ten.
    """
    places = r"\d\d?" if platform == CANVAS else r"\d+"
    whole, decimals = re.split(rf"[.,](?={places}$)|$", text, maxsplit=1)
    return to_exact(f"{re.sub(r'[^0-9]', '', whole) or 0}.{decimals or 0}") or None


def _canvas_column(title: str, existing: Mapping[str, str]) -> tuple[str, Exact | None]:
    """Return the heading `Title (id)` and the points of the course's assignment of this title."""
    for heading, points in existing.items():
        if re.fullmatch(rf"{re.escape(title)} \(\d+\)", heading):
            return heading, _points(points, CANVAS)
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
        most = points or _points(record.get("Maximum Grade", ""), MOODLE_WORKSHEET) or out_of
        score = sum(grade.scores) / len(grade.scores) * most
        rows.append([*(record.get(heading, "") for heading in header), rounded(score, 2)])
    return rows
