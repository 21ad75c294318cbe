"""Excel workbooks, as rows of text cells."""

import datetime
import io
import warnings
import zipfile
from collections.abc import Iterable, Sequence
from typing import Any

from shapgame.errors import InputError, LimitError, ShapgameError
from shapgame.exact.numbers import nearest_fraction, plain_ratio
from shapgame.files.disk import check_size

MAX_ROWS = 2**20
_MAX_CELLS = 2**25
_MAX_COMPRESSION = 200  # real sheets unpack to about 10 times their size


class NumberCell(str):
    """A cell that the workbook holds as a number, so that its decimal mark is a point."""


def is_workbook(data: bytes) -> bool:
    """Whether bytes are a spreadsheet program's own format, old or new."""
    return data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0"))


def _text(value: Any) -> str:
    if isinstance(value, bool | str) or value is None:
        return "" if value is None else str(value).strip()
    if isinstance(value, datetime.date | datetime.time | datetime.timedelta):
        return f"the date {value}".removesuffix(" 00:00:00")  # what Excel makes of a typed 1/3
    if isinstance(value, float) and abs(value) < float("inf"):
        # Excel shows 15 digits, so the sum of 0.1 and 0.2 is 0.3 to its user.
        shown = f"{value:.15g}"
        if float(f"{value:.12g}") == float(shown):
            return NumberCell(shown)
        if ratio := plain_ratio(value) or _fraction_shown_as(shown):
            return NumberCell("{}/{}".format(*ratio))
    return NumberCell(repr(value))


def _fraction_shown_as(shown: str) -> tuple[int, int] | None:
    """Return the simple fraction with these 15 digits; some programs save no more than that."""
    p, q = nearest_fraction(*float(shown).as_integer_ratio())
    return (p, q) if f"{p / q:.15g}" == shown and abs(p) < 10**9 else None


def read_sheets(data: bytes) -> list[tuple[str, list[tuple[int, list[str]]]]]:
    """Return each visible worksheet's name and numbered rows. A formula gives its saved result."""
    import openpyxl

    sheets, cells = [], 0
    try:
        unpacked = sum(item.file_size for item in zipfile.ZipFile(io.BytesIO(data)).infolist())
        check_size(unpacked, "Unpacked, the workbook")
        if unpacked > _MAX_COMPRESSION * max(len(data), 2**16):
            raise LimitError(
                f"Unpacked, the workbook is more than {_MAX_COMPRESSION} times its size, which no "
                "table is. Copy the table alone into a new workbook."
            )
        with warnings.catch_warnings(action="ignore"):  # they are about styles, which we skip
            book = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True)
            for sheet in (s for s in book.worksheets if s.sheet_state == "visible"):
                sheet.reset_dimensions()  # the size that a file states can be wrong either way
                rows = []
                for number, row in enumerate(sheet.iter_rows(values_only=True), start=1):
                    cells += len(row)
                    if cells > _MAX_CELLS or number > MAX_ROWS:
                        raise LimitError(
                            f"The workbook spans more than {_MAX_CELLS:,} cells or {MAX_ROWS:,} "
                            "rows. Copy the table alone into a new workbook."
                        )
                    if row.count(None) < len(row):
                        rows.append((number, list(map(_text, row))))
                sheets.append((sheet.title, rows))
    except ShapgameError:
        raise
    except Exception as error:  # a damaged archive fails in the zip, XML or cell layer alike
        raise InputError(
            f"This is not a workbook that can be read ({error}). Save it as .xlsx, without a "
            "password, or as CSV."
        ) from None
    return sheets


def write_sheet(rows: Iterable[Sequence[str]]) -> bytes:
    """Return a workbook of one sheet. Only a `NumberCell` becomes anything but text."""
    import openpyxl
    from openpyxl.cell import WriteOnlyCell

    book = openpyxl.Workbook(write_only=True)
    sheet = book.create_sheet("Game")
    sheet.column_dimensions["A"].width = 30

    def cell(text: str) -> Any:
        if isinstance(text, NumberCell):
            return float(text) if "." in text else int(text)
        if text[:1] not in "=#":
            return text
        literal = WriteOnlyCell(sheet, text)
        literal.data_type = "s"  # not a formula, nor an error value
        literal.quotePrefix = True
        return literal

    for row in rows:
        sheet.append([cell(text) for text in row])
    out = io.BytesIO()
    book.save(out)
    return out.getvalue()
