"""What a class has scored."""

import math
import statistics
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from decimal import ROUND_HALF_UP, Decimal
from typing import Any, Literal, NamedTuple

import sympy

from shapgame.classroom.problems import Question
from shapgame.display import Block, Displayable, Heading, Paragraph, Table, exact_text, printable
from shapgame.exact.numbers import Exact
from shapgame.files.workbook import NumberCell
from shapgame.wording import counted, listed

_BANDS = 10
_LONGEST_BAR = 30
_SLIPS_SHOWN = 15


def rounded(score: Exact, places: int = 4) -> str:
    """Write a score as a decimal, with halves rounded up.

    Examples
    --------
    >>> rounded(sympy.Rational(2, 3)), rounded(sympy.Rational(1, 8), 2), rounded(sympy.Integer(10))
    ('0.6667', '0.13', '10')
    """
    decimal = (Decimal(score.p) / score.q).quantize(Decimal(10) ** -places, ROUND_HALF_UP)
    return format(decimal.normalize(), "f")


class Slip(NamedTuple):
    """A student's slip: the question's number, the kind of slip, and what they were told."""

    question: int
    code: str
    message: str


class Grade(NamedTuple):
    """One student's result. Only work that is marked has `scores`, one for each question."""

    id: str
    name: str
    status: Literal["marked", "missing", "unreadable"]
    scores: tuple[Exact, ...] = ()
    slips: tuple[Slip, ...] = ()
    notes: tuple[str, ...] = ()

    @property
    def total(self) -> Exact | None:
        """The sum of the scores, or None if the work is not marked."""
        return sum(self.scores) if self.scores else None


class Unreadable(NamedTuple):
    """A file that is not marked, and why. `id` is its student's, if that can be told."""

    file: str
    id: str | None
    reason: str


@dataclass(frozen=True, repr=False)
class Gradebook(Displayable):
    """A class's results, as `mark` returns them. It displays as the lecturer's summary.

    Attributes
    ----------
    questions : tuple
        The `concept` and `kind` of each question.
    grades : dict
        By id, each student's `name`, `status`, exact `scores` and `total`, and `slips`.
    unreadable : tuple
        Each `file` that is not marked, with its student's `id` and the `reason`.
    written : tuple of str
        The gradebooks that were written, within the assignment's folder.

    Examples
    --------
    >>> import shapgame as sg
    >>> import pathlib, tempfile
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     roster, week = pathlib.Path(folder, "roster.csv"), pathlib.Path(folder, "week1")
    ...     _ = roster.write_text("id,name\\n007,A"), sg.assign(roster, week, "shapley,core")
    ...     grade = sg.mark(week, week / "solutions").grades["007"]
    >>> grade.status, grade.scores, grade.total
    ('marked', (1, 1), 2)
    """

    questions: tuple[Question, ...]
    grades: dict[str, Grade]
    unreadable: tuple[Unreadable, ...]
    written: tuple[str, ...] = ()

    @property
    def marked(self) -> list[Grade]:
        """The grades that have scores."""
        return [grade for grade in self.grades.values() if grade.status == "marked"]

    @property
    def counts(self) -> str:
        """How many students have each status, in a sentence."""
        count = Counter(grade.status for grade in self.grades.values())
        parts = ", ".join(f"{count[s]:,} {s}" for s in ("marked", "missing", "unreadable"))
        return f"{counted(len(self.grades), 'student')}: {parts}."

    def __repr__(self) -> str:
        return f"<Gradebook: {self.counts}>"

    def rows(self) -> list[list[str]]:
        """Return the gradebook's table. Each total is the sum of the scores as they are shown."""
        numbers = [f"q{k + 1}" for k in range(len(self.questions))]
        rows = [["id", "name", *numbers, "total", "status"]]
        for grade in self.grades.values():
            shown: list[str] = [""] * (len(numbers) + 1)
            if grade.scores:
                scores = [sympy.Rational(rounded(score)) for score in grade.scores]
                shown = [NumberCell(rounded(score)) for score in [*scores, sum(scores)]]
            rows.append([grade.id, printable(grade.name), *shown, grade.status])
        return rows

    def to_json(self) -> dict[str, Any]:
        """Return the `questions`, the `grades` and the `unreadable` files as plain data."""
        grades = [
            grade._asdict()
            | {
                "scores": list(map(exact_text, grade.scores)),
                "total": None if grade.total is None else exact_text(grade.total),
                "slips": [slip._asdict() for slip in grade.slips],
                "notes": list(grade.notes),
            }
            for grade in self.grades.values()
        ]
        return {
            "questions": [question._asdict() for question in self.questions],
            "grades": grades,
            "unreadable": [file._asdict() for file in self.unreadable],
        }

    def _spread(self) -> list[Block]:
        marked, most = self.marked, len(self.questions)
        columns = {
            f"{k + 1}. {question.title}": [grade.scores[k] for grade in marked]
            for k, question in enumerate(self.questions)
        }
        totals = columns[f"Total, out of {most}"] = [sum(grade.scores) for grade in marked]
        rows = []
        for name, x in columns.items():
            figures = min(x), statistics.median(x), sum(x) / len(x), max(x)
            rows.append([name, *(rounded(figure, 2) for figure in figures)])
        bands = Counter(min(int(total * _BANDS / most), _BANDS - 1) for total in totals)
        width, tallest = 100 // _BANDS, max(*bands.values(), _LONGEST_BAR)
        bars = [
            [
                f"{k * width}% to {'100' if k == _BANDS - 1 else f'under {(k + 1) * width}'}%",
                f"{bands[k]:,}",
                "█" * math.ceil(bands[k] * _LONGEST_BAR / tallest),
            ]
            for k in reversed(range(_BANDS))
        ]
        return [
            Heading("Scores", 2),
            Table(["Question", "Lowest", "Median", "Mean", "Highest"], rows[:-1], rows[-1:]),
            Table(["Total", "Students", ""], bars, align="lrl"),
        ]

    def _slips(self) -> list[Block]:
        examples: dict[tuple[int, str], str] = {}
        students = Counter[tuple[int, str]]()
        for grade in self.marked:
            own = {(slip.question, slip.code): slip.message for slip in reversed(grade.slips)}
            students.update(sorted(own))
            examples = own | examples
        rows = [
            [str(number), code.replace("_", " "), f"{count:,}", examples[number, code]]
            for (number, code), count in students.most_common(_SLIPS_SHOWN)
        ]
        table = Table(["Question", "Slip", "Students", "For example"], rows, align="llrl")
        return [Heading("The commonest slips", 2), table if rows else Paragraph("There are none.")]

    def blocks(self) -> Sequence[Block]:
        blocks: list[Block] = [Paragraph(self.counts)]
        if self.unreadable:
            rows = [[file, owner or "unknown", reason] for file, owner, reason in self.unreadable]
            table = Table(["File", "Student", "Reason"], rows, align="lll")
            blocks += [Heading("Files that are not marked", 2), table]
        if self.marked:
            blocks += [*self._spread(), *self._slips()]
        if notes := [[g.id, note] for g in self.marked for note in g.notes]:
            blocks += [Heading("To look at", 2), Table(["Student", "Note"], notes, align="ll")]
        if missing := [grade.id for grade in self.grades.values() if grade.status == "missing"]:
            blocks += [Heading("Missing", 2), Paragraph(listed(missing, len(missing)))]
        return blocks
