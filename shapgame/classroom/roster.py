"""A class list, as Moodle, Canvas or a spreadsheet exports it."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from shapgame.display import printable
from shapgame.errors import InputError, LimitError
from shapgame.files import disk, workbook
from shapgame.files.grid import Grid, grids, text_grid
from shapgame.wording import listed, quoted

MAX_STUDENTS = 20_000
MAX_ID_BYTES = 64
MAX_NAME = 200
_TITLE_ROWS = 20  # how far down the header may be

# Headings are compared without their case, spaces and punctuation. The best id comes first.
_IDS = (
    r"sisuserid|idnumber|(?:student|candidate|matric(?:ulation)?|roll|reg(?:istration)?)"
    r"(?:id|no|nr|number|idnumber)|matrikel(?:nummer|nr)|学籍番号|学号",
    r"sisloginid",
    r"id|userid",
    r"username|login|loginid|netid",
    r"email|emailaddress",
    r"identifier",
)
_FULL_NAME = r"(?:full|student)?name|student|nom|nombre|氏名|姓名"
_FIRST_NAME = r"(?:first|given|fore)names?|first|vorname|prénom"
_LAST_NAME = r"(?:last|family|sur)name|last|nachname|apellidos?"

CANVAS, MOODLE, MOODLE_WORKSHEET = "canvas", "moodle", "moodle worksheet"
# The columns by which each platform knows a student when it imports grades.
_KEPT = {
    CANVAS: (
        *("Student", "LastName", "FirstName", "ID", "SIS User ID", "SIS Login ID"),
        *("Integration ID", "Root Account", "Section"),
    ),
    MOODLE: ("First name", "Surname", "Last name", "ID number", "Username", "Email address"),
    MOODLE_WORKSHEET: ("Identifier", "Full name", "Maximum Grade", "Last modified (grade)"),
}


class Student(NamedTuple):
    """A student, and their `record`: the cells by which the platform knows them."""

    id: str
    name: str
    record: dict[str, str]


@dataclass(frozen=True)
class Roster:
    """The students, the heading of their ids, and the platform that exported them, if any.

    `points` is what each of a Canvas course's assignments is out of, by its heading.
    """

    students: list[Student]
    id_column: str
    platform: str = ""
    points: dict[str, str] = field(default_factory=dict)


def same_form(text: str) -> str:
    """Return text as a file system may compare it: in one case, and with accents composed."""
    return unicodedata.normalize("NFC", text).casefold()


def letters_of(text: str) -> str:
    """Return the letters and digits of a heading or a name."""
    return re.sub(r"[\W_]", "", same_form(text))


def _columns(header: Sequence[str], pattern: str) -> list[int]:
    return [k for k, heading in enumerate(header) if re.fullmatch(pattern, letters_of(heading))]


def _id_columns(header: Sequence[str], asked: str | None) -> list[int]:
    patterns = _IDS if asked is None else [re.escape(letters_of(asked))]
    return [k for pattern in patterns for k in _columns(header, pattern) if header[k]]


def _name_columns(header: Sequence[str]) -> list[int]:
    full, first, last = (_columns(header, p)[:1] for p in (_FULL_NAME, _FIRST_NAME, _LAST_NAME))
    if first and last:
        return first + last
    if full and letters_of(header[full[0]]) in ("name", "nom", "nombre"):
        return first + full + last  # beside one part of a name, "Name" is the other
    return full or first or last


def _platform(header: Sequence[str]) -> str:
    headings = set(header)
    if header[0] in ("Student", "LastName") and {"ID", "Section"} <= headings:
        return CANVAS
    if {"Identifier", "Grade", "Maximum Grade", "Last modified (grade)"} <= headings:
        return MOODLE_WORKSHEET
    if "First name" in headings and {"Email address", "ID number"} & headings:
        return MOODLE
    return ""


def _tables(data: bytes, encoding: str | None) -> Iterator[list[Grid]]:
    """Yield the ways to cut a file. A roster may hold no number by which to tell the separator."""
    if workbook.is_workbook(data):
        yield grids(data, padded=True)
        return
    text = disk.decode(data, encoding)
    for separator in ",;\t|":
        yield [text_grid(text, separator)]


def _header(data: bytes, asked: str | None, encoding: str | None) -> tuple[Grid, int]:
    """Return the table and the row of its header, which is the widest one to name the ids."""
    best: tuple[int, Grid, int] | None = None
    for sheets in _tables(data, encoding):
        found = []
        for grid in sheets:
            top = enumerate(grid.rows[:_TITLE_ROWS])
            headers = [(-sum(map(bool, row)), k) for k, row in top if _id_columns(row, asked)]
            if headers:
                found.append((min(headers)[0], grid, min(headers)[1]))
        if len(found) > 1:
            names = listed([quoted(grid.sheet) for _, grid, _ in found])
            raise InputError(f"The sheets {names} each list students. Keep one of them.")
        if found and (best is None or found[0][0] < best[0]):
            best = found[0]
    if best is not None:
        return best[1:]
    if asked is not None:
        raise InputError(f"No column is headed {quoted(asked)}, which is to hold the ids.")
    raise InputError(
        "No column is headed as the students' ids are. Put a row such as 'id,name' above the "
        "students, or name the heading with id_column= or --id-column."
    )


def _is_canvas_remark(row: Sequence[str]) -> bool:
    """Whether a row is about the assignments, or is the account with which a teacher previews."""
    if row[0] == "Student, Test" or list(row[:2]) == ["Student", "Test"]:
        return True
    return row[0] == "Points Possible" or not any(row[:3])


def _check(student: Student) -> None:
    if not student.id:
        raise InputError(f"{quoted(student.name)} has no id. Give one, or delete the row.")
    if printable(student.id) != student.id or re.search(r"\n.*[,;\t]", student.name):
        raise InputError("a cell runs over several lines. Look for a quote that is not closed.")
    spoilt = r"\d(?:[.,]\d+)?[eE]\+\d+|the date .*|#[A-Z/0]+[!?]|#N/A"
    if re.fullmatch(spoilt, student.id) or workbook.UNSAVED in (student.id, student.name):
        raise InputError(
            f"a spreadsheet has left {quoted(student.id)} for the id of {quoted(student.name)}. "
            "Export the roster again, or format the column as text and type the ids again."
        )
    if len(student.id.encode()) > MAX_ID_BYTES or len(student.name) > MAX_NAME:
        raise InputError(
            f"an id has up to {MAX_ID_BYTES} bytes, and a name {MAX_NAME} characters. Shorten "
            f"that of {quoted(student.id)}."
        )


def _rows(grid: Grid, top: int) -> dict[int, list[str]]:
    """Return the rows under the header, each as long as it is."""
    header, rows = grid.rows[top], {}
    for k in range(top + 1, len(grid.rows)):
        row = grid.rows[k]
        if any(row[len(header) :]) and grid.separator != "xlsx":
            raise InputError(
                f"{grid.place(k)}: this row has more cells than the header. Put quotes around a "
                f"name that holds {quoted(grid.separator)}."
            )
        # Lists that are pasted together repeat the header, and may have rules between them.
        if row != header and letters_of("".join(row)):
            rows[k] = [*map(str, row), *[""] * len(header)][: len(header)]
    return rows


def _roster(grid: Grid, top: int, asked: str | None) -> Roster:
    header, rows = grid.rows[top], _rows(grid, top)
    platform, points = _platform(header), {}
    if platform == CANVAS:
        for row in rows.values():
            if row[0] == "Points Possible":
                points = {h: x for h, x in zip(header, row, strict=True) if x[:1].isdigit()}
        rows = {k: row for k, row in rows.items() if not _is_canvas_remark(row)}
    if not rows:
        raise InputError("The roster lists no student under its header.")
    if len(rows) > MAX_STUDENTS:
        raise LimitError(f"A class has up to {MAX_STUDENTS:,} students, not {len(rows):,}.")

    columns = _id_columns(header, asked)
    if platform:  # it exports several ids, and leaves blank those that a student lacks
        columns = [c for c in columns if all(row[c] for row in rows.values())] or columns
    column, names = columns[0], _name_columns(header)
    if header.count(header[column]) > 1:
        raise InputError(f"Two columns are headed {quoted(header[column])}. Keep one.")
    kept = {heading: c for c, heading in enumerate(header) if heading in _KEPT.get(platform, ())}

    students, places = [], dict[str, int]()
    for k, row in rows.items():
        name = " ".join(row[c] for c in names)
        student = Student(row[column], name, {heading: row[c] for heading, c in kept.items()})
        try:
            _check(student)
            if names and " " in student.id and not name.strip():
                raise InputError(f"{quoted(student.id)} seems to be no student. Delete the row.")
        except InputError as error:
            raise InputError(f"{grid.place(k)}: {error}") from None
        if (first := places.setdefault(same_form(student.id), k)) != k:
            raise InputError(
                f"{grid.place(k)}: the id {quoted(student.id)} is also on {grid.place(first)}. "
                "Give each student one row, and an id of their own."
            )
        students.append(student._replace(name=" ".join(name.split())))
    return Roster(students, str(header[column]), platform, points)


def read_roster(
    path: disk.PathLike, id_column: str | None = None, encoding: str | None = None
) -> Roster:
    """Read a class list. Titles above the header, and columns of anything else, are skipped."""
    with disk.naming(path):
        grid, top = _header(disk.read_bytes(path), id_column, encoding)
        return _roster(grid, top, id_column)
