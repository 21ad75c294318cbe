"""An assignment, and `assignment.json`, the stored format that holds it."""

import json
import re
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from hashlib import sha256
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import quote

from shapgame.classroom.problems import BlankTable, Box, Layout, Problem, Question
from shapgame.classroom.roster import Student
from shapgame.display import Block, Displayable, Paragraph, printable
from shapgame.errors import InputError, MissingFileError
from shapgame.files import disk
from shapgame.wording import counted, listed, quoted

FILE_NAME = "assignment.json"
FORMAT, VERSION = "shapgame assignment", 1
_DEVICE = re.compile(r"(?:con|prn|aux|nul|com\d|lpt\d)(?:\.|$)", re.IGNORECASE)  # on Windows


def file_stem(student_id: str) -> str:
    """Return an id as a file's name, with whatever could act in a path written as %XX.

    Examples
    --------
    >>> file_stem("007"), file_stem("../x"), file_stem("CON")
    ('007', '%2E.%2Fx', '%43ON')
    """
    stem = re.sub(r"[^\w@+.\- ]", lambda match: quote(match[0], safe=""), student_id)
    if stem.startswith(".") or _DEVICE.match(stem):
        return f"%{ord(stem[0]):02X}{stem[1:]}"
    return stem


@dataclass(frozen=True)
class Settings:
    """What decides every student's problems, besides their id."""

    questions: tuple[Question, ...]
    n_players: int
    seed: str
    title: str


class Sheet(NamedTuple):
    """One student's problems. The `code` on their workbook tells it from any other."""

    student: Student
    code: str
    problems: tuple[Problem, ...]

    @staticmethod
    def draw(student: Student, settings: Settings) -> "Sheet":
        """Set a student's problems, which depend on nobody else in the class."""
        problems = tuple(
            Problem.draw(question, settings.n_players, json.dumps([settings.seed, student.id, k]))
            for k, question in enumerate(settings.questions)
        )
        content = [student.id, asdict(settings), [[p.game, p.options] for p in problems]]
        return Sheet(
            student, "SG-" + sha256(json.dumps(content).encode()).hexdigest()[:10], problems
        )


@dataclass(frozen=True, repr=False)
class ClassAssignment(Displayable):
    """The problems that a class is set, as `assign` returns them.

    Attributes
    ----------
    settings
        The `questions`, `n_players`, `seed` and `title`.
    sheets : dict
        By id, each one's `student`, the `code` on their workbook, and their `problems`.
    id_column, platform : str
        The roster's heading for the ids, and what exported it, if Moodle or Canvas did.
    points : dict
        What each assignment of a Canvas roster is out of.
    added : tuple of str
        The ids that this call added.

    Examples
    --------
    >>> import shapgame as sg
    >>> import pathlib, tempfile
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     roster = pathlib.Path(folder, "roster.csv")
    ...     _ = roster.write_text("id,name\\n007,A\\n008,B")
    ...     assignment = sg.assign(roster, pathlib.Path(folder, "week1"))
    >>> list(assignment.sheets)
    ['007', '008']
    """

    settings: Settings
    sheets: dict[str, Sheet]
    id_column: str
    platform: str
    points: dict[str, str]
    added: tuple[str, ...] = ()

    @property
    def title(self) -> str:
        """The heading of the sheets: the title that was given, or else the concepts."""
        titles = dict.fromkeys(question.title for question in self.settings.questions)
        return self.settings.title or listed(list(titles), 4)

    def __repr__(self) -> str:
        return printable(f"<ClassAssignment: {self.title}, {counted(len(self.sheets), 'student')}>")

    def blocks(self) -> Sequence[Block]:
        questions = self.settings.questions
        origin = f" of a {self.platform.capitalize()} roster" if self.platform else ""
        text = (
            f"{counted(len(self.sheets), 'student has', 'students have')} "
            f"{counted(len(questions), 'question')} each: {listed([q.title for q in questions])}. "
            f"The ids are from the column {quoted(self.id_column)}{origin}."
        )
        if len(self.added) < len(self.sheets):
            text += f" Added: {listed(self.added) or 'nobody'}."
        return [Paragraph(text)]

    def to_json(self) -> dict[str, Any]:
        """Return what `assignment.json` holds. Students share layouts, so those are numbered."""
        layouts: dict[Layout, int] = {}
        students = []
        for student, code, problems in self.sheets.values():
            stored = [
                {**vars(problem), "layout": layouts.setdefault(problem.layout, len(layouts))}
                for problem in problems
            ]
            students.append({**student._asdict(), "code": code, "problems": stored})
        return {
            "format": FORMAT,
            "version": VERSION,
            **vars(self.settings),
            "questions": [question._asdict() for question in self.settings.questions],
            "id_column": self.id_column,
            "platform": self.platform,
            "points": self.points,
            "students": students,
            "layouts": [list(map(_stored_table, layout)) for layout in layouts],
        }


def _stored_table(table: BlankTable) -> dict[str, Any]:
    rows = [[x._asdict() if isinstance(x, Box) else x for x in row] for row in table.rows]
    return {"title": table.title, "rows": rows}


def _restored_table(data: dict[str, Any]) -> BlankTable:
    rows = (tuple(x if isinstance(x, str) else Box(**x) for x in row) for row in data["rows"])
    return BlankTable(data["title"], tuple(rows))


def _restored(data: dict[str, Any]) -> ClassAssignment:
    layouts = [tuple(map(_restored_table, layout)) for layout in data["layouts"]]
    sheets = {}
    for item in data["students"]:
        problems = (Problem(**p | {"layout": layouts[p["layout"]]}) for p in item["problems"])
        student = Student(item["id"], item["name"], item["record"])
        sheets[student.id] = Sheet(student, item["code"], tuple(problems))
    questions = tuple(Question(**question) for question in data["questions"])
    settings = Settings(questions, data["n_players"], data["seed"], data["title"])
    return ClassAssignment(settings, sheets, data["id_column"], data["platform"], data["points"])


def load(folder: Path) -> ClassAssignment:
    """Read the assignment that is in a folder."""
    path = folder / FILE_NAME
    if not path.exists():
        raise MissingFileError(f"{folder} has no {FILE_NAME}. Give the folder that assign wrote.")
    with disk.naming(path):
        content = disk.read_bytes(path)
        try:
            data = json.loads(content)
            if (data["format"], data["version"]) == (FORMAT, VERSION):
                return _restored(data)
        except (ValueError, LookupError, TypeError):
            raise InputError("This is not as assign wrote it. Restore it from a copy.") from None
        raise InputError(
            f"The file has version {quoted(data['version'])} of {quoted(data['format'])}, and this "
            f"shapgame reads version {VERSION} of {FORMAT!r}. Upgrade shapgame."
        )


def save(assignment: ClassAssignment, folder: Path) -> None:
    """Write an assignment into its folder."""
    write(folder / FILE_NAME, json.dumps(assignment.to_json(), ensure_ascii=False) + "\n")


def write(path: Path, content: str | bytes) -> None:
    """Write one of the folder's files, whole or not at all."""
    with disk.naming(path):
        path.parent.mkdir(parents=True, exist_ok=True)
        disk.write_bytes(path, content.encode() if isinstance(content, str) else content)


def as_folder(path: disk.PathLike) -> Path:
    """Return a folder's path, which need not exist yet."""
    with disk.naming(path):
        if Path(path).is_file():
            raise InputError("This is a file. Give the assignment's folder.")
        return Path(path)
