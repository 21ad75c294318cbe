"""Any table file as numbered rows of text cells: CSV, TSV, Markdown, equations or a workbook."""

import csv
import html
import io
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import islice

from shapgame.errors import InputError, LimitError
from shapgame.exact.numerals import Mark, both_readings, implied_mark, read_numeral
from shapgame.files import disk, workbook
from shapgame.files.workbook import NumberCell
from shapgame.wording import quoted

MAX_LINES = 2**22 + 1_000  # 22 players, and room for titles
_SAMPLE = 100  # lines that the choice of separator looks at

Rows = Iterable[tuple[int, list[str]]]

_GUARDED = re.compile(r"'+[=+\-@\t\r]")
_MARKUP = re.compile(r"[*_`$\\&]")
_RULE = re.compile(r"[\s|:+=\-─]+")
_HEAD = re.compile(r"(?<![^\W\d])(?:\\nu|cost|[a-zA-Zν]) ?[({（]")


class Prose(str):
    """A line of a Markdown file that is outside its tables."""


@dataclass(frozen=True)
class Grid:
    """The rows that are not blank, each with its line number. Rows may differ in length.

    `separator` is what parted the cells, or "xlsx". `sheet` names the worksheet.
    """

    rows: list[list[str]]
    lines: list[int]
    separator: str
    sheet: str = ""

    def place(self, row: int) -> str:
        """Say where a row is, for a message."""
        return f"{'row' if self.separator == 'xlsx' else 'line'} {self.lines[row]}"

    def decimal_mark(self, cells: Iterable[tuple[int, str]]) -> Mark:
        """Decide between a decimal point and comma from the (row, text) cells that hold numbers.

        One number such as `2,5` settles it for all. Read a `NumberCell` with a point regardless.
        """
        shown: dict[Mark, tuple[int, str]] = {}
        doubtful = []
        for row, text in cells:
            plain = text.isascii() and "," not in text
            if isinstance(text, NumberCell) or (plain and "." not in text):
                continue
            if plain and "." in shown and text[-4:-3] != ".":
                continue  # it can neither tell anything new nor be in doubt
            if mark := implied_mark(text):
                shown.setdefault(mark, (row, text))
            elif read_numeral(text, ".") != read_numeral(text, ","):
                doubtful.append((row, text))
        if len(shown) == 2 and doubtful:
            (row, point_text), (other, comma_text) = shown["."], shown[","]
            raise InputError(
                f"{quoted(point_text)} ({self.place(row)}) has a decimal point and "
                f"{quoted(comma_text)} ({self.place(other)}) a decimal comma, so "
                f"{both_readings(doubtful[0][1])}. Use one mark throughout."
            )
        if shown or self.separator == ",":  # a comma cannot be both separator and decimal mark
            return next(iter(shown), ".")
        for row, text in doubtful:
            # Spreadsheets of every country save with tabs and semicolons; elsewhere 1.250 is maths.
            if "," in text or self.separator in ("\t", ";"):
                raise InputError(
                    f"{self.place(row)}: {both_readings(text)}, and no other number shows which "
                    "is meant. Write it without a thousands mark, or with one more decimal place."
                )
        return "."


def expect_decimal_mark(decimal: Mark | None) -> None:
    """Refuse a `decimal` argument that is neither a point, a comma nor None."""
    if decimal not in (None, ".", ","):
        raise InputError(f"decimal must be '.' or ',', not {quoted(decimal)}.")


def is_number(text: str) -> bool:
    """Whether a cell is a number with either decimal mark."""
    if text.isascii() and text.lstrip("-").replace(".", "", 1).isdigit() and text[:2] != "--":
        return True
    try:
        return bool(read_numeral(text, ".") or read_numeral(text, ","))
    except LimitError:
        return True  # it is refused with its line when it is read


def guard(cell: str) -> str:
    """Put an apostrophe before a CSV cell that a spreadsheet would run as a formula."""
    runs = _GUARDED.match("'" + cell.lstrip(" ")) and not re.fullmatch(r"-\d+(\.\d+)?", cell)
    return "'" + cell if runs else cell


def to_csv(rows: Iterable[Sequence[str]], separator: str = ",") -> str:
    """Write rows whose cells are already guarded."""
    out = io.StringIO()
    csv.writer(out, delimiter=separator, lineterminator="\n").writerows(rows)
    return out.getvalue()


def _delimited(lines: Iterable[str], separator: str) -> Rows:
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    line = 1
    try:
        for cells in reader:
            yield line, cells
            line = reader.line_num + 1
    except csv.Error as error:
        raise InputError(f"line {line}: {error}. Look for a quote that is not closed.") from None


def strip_markup(cell: str) -> str:
    """Take the Markdown and TeX off a cell."""
    cell = cell.strip()
    if not _MARKUP.search(cell):
        return cell
    for _ in range(3):  # as in **$5$**
        if match := re.fullmatch(r"(\*\*|__|\*|`|\$)(.*[^\\])\1", cell):
            cell = match[2].strip()
    cell = re.sub(r"\\[dt]?frac\{(\d+)\}\{(\d+)\}", r" \1/\2", cell)
    return re.sub(r"\\([^\w\s]|_)|&#?\w+;", lambda m: m[1] or html.unescape(m[0]), cell)


def _markdown(lines: Iterable[str]) -> Rows:
    for number, line in enumerate(lines, start=1):
        if "|" not in line:
            yield number, [Prose(line.strip())]
        elif _RULE.fullmatch(line):
            continue
        elif not _MARKUP.search(line):
            yield number, line.strip().removeprefix("|").removesuffix("|").split("|")
        else:
            cells = re.findall(r"((?:\\.|[^|])*)\|", line.strip().removeprefix("|") + "|")
            yield number, [strip_markup(cell) for cell in cells]


def _equations(lines: Iterable[str]) -> Rows:
    """Split `v(A) = 5, v(B) = v(C) = 2` into a row for each coalition."""
    for number, line in enumerate(lines, start=1):
        line = re.sub(r"^\s*[-*•] |\s(?:#|//) .*", "", line) if " " in line else line
        first, *parts = strip_markup(line).replace("＝", "=").replace(":=", "=").split("=")
        head = _HEAD.search(first)
        waiting = [first[head.start() :] if head and ":" in first[: head.start()] else first]
        for i, part in enumerate(parts, start=1):
            head = _HEAD.search(part) if i < len(parts) else None
            value = part[: head.start()] if head else part
            value = value.strip().removesuffix("and").rstrip(" \t,;.·、").strip()
            if value or not head:
                yield from ((number, [coalition, value]) for coalition in waiting)
                waiting = []
            if head:
                waiting.append(part[head.start() :])
            elif i < len(parts):
                raise InputError(
                    f"line {number}: expected v(coalition) = number, and one to a line."
                )
        if not parts:
            yield number, [first]


def _spaced(lines: Iterable[str]) -> Rows:
    for number, line in enumerate(lines, start=1):
        if not _RULE.fullmatch(line):
            yield number, re.split(r"\s{2,}" if "  " in line.strip() else r"\s", line.strip())


_SPLITTERS: dict[str, Callable[[Iterable[str]], Rows]] = {  # a tie goes to the earlier one
    "|": _markdown,
    "=": _equations,
    **{separator: partial(_delimited, separator=separator) for separator in "\t;:,"},
    " ": _spaced,
}


def _score(separator: str, lines: Sequence[str]) -> float:
    """Count the lines that this separator cuts into a number and something else."""
    good = set()
    for number, line in enumerate(lines):
        try:
            rows = list(_SPLITTERS[separator]([line[:5_000]]))
        except InputError:
            continue
        if any(len(row) > 1 and any(is_number(cell.strip()) for cell in row) for _, row in rows):
            good.add(number)
    return len(good) / (2 if separator == " " else 1)  # titles hold spaces too


def _cleaned(rows: Rows, separator: str, sheet: str = "", guarded: bool = False) -> Grid:
    grid = Grid([], [], separator, sheet)
    for line, cells in rows:
        if separator != "xlsx" and not (cells and isinstance(cells[0], Prose)):
            cells = list(map(str.strip, cells))
        if guarded:
            cells = [cell[1:] if _GUARDED.match(cell) else cell for cell in cells]
        if any(cells):
            grid.rows.append(cells)
            grid.lines.append(line)
    return grid


def text_grid(text: str) -> Grid:
    """Cut text into cells at whatever separates them.

    Examples
    --------
    >>> text_grid("v(A) = 5, v(B) = v(C) = 2,5").rows
    [['v(A)', '5'], ['v(B)', '2,5'], ['v(C)', '2,5']]
    """
    if max(text.count("\n"), text.count("\r")) > MAX_LINES:
        raise LimitError(
            f"The file has more than {MAX_LINES:,} lines. Keep a game of more than 22 players "
            "in JSON, or in a numpy array."
        )

    def lines() -> Iterator[str]:
        return iter(io.StringIO(text.removeprefix("\ufeff"), newline=None))

    sample = list(islice(filter(str.strip, lines()), _SAMPLE))
    scores = {s: _score(s, sample) for s in _SPLITTERS if s in text or s == "," or s == "="}
    best = max(scores.values())
    enough = best - 1 if best > 2 else best  # a title may happen to split as well
    separator = next(s for s, score in scores.items() if score >= enough) if best else ","
    return _cleaned(_SPLITTERS[separator](lines()), separator, guarded="'" in text)


def grids(data: bytes) -> list[Grid]:
    """Return a text file's grid, or one for each worksheet that is not empty."""
    if not workbook.is_workbook(data):
        return [text_grid(disk.decode(data))]
    sheets = (_cleaned(rows, "xlsx", name) for name, rows in workbook.read_sheets(data))
    return [grid for grid in sheets if grid.rows] or [Grid([], [], "xlsx")]
