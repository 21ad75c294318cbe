"""The numbers in one cell of working: `7`, `13/2 (6.5)`, `15 − 8 = 7`, `(5 + 7)/2 ≈ 6.0`."""

import re
from collections import deque

from shapgame.errors import InputError
from shapgame.exact.numerals import Mark
from shapgame.files.grid import is_number
from shapgame.files.workbook import NumberCell
from shapgame.teaching.marking.entries import Written, read_written
from shapgame.wording import quoted

BLANK = frozenset(["", "-", "–", "—", "?", "…", "...", "⋮", r"\vdots", "_", "."])

_EQUALS = re.compile(r"[=＝≈~]|\\approx")
_BESIDE = re.compile(r"(.*[\d%]) +\(≈? ?([^()]*\d)\)")
_TOKEN = re.compile(r"\d+(?:[.,]\d+)?|\\times|\\cdot|\S")
_SIGNS = {"−": "-", "–": "-", "×": "*", "·": "*", "x": "*", r"\times": "*", r"\cdot": "*", "÷": "/"}
_LONGEST = 500  # characters of arithmetic, which also bounds the nesting


def writings(cell: str) -> list[str]:
    """Split a cell into the ways in which it writes its number.

    Examples
    --------
    >>> writings("39/6 = 13/2 (6.5)")
    ['39/6', '13/2', '6.5']
    """
    if is_number(cell):
        return [cell]
    found: list[str] = []
    for part in map(str.strip, _EQUALS.split(cell.replace("(≈", "("))):
        beside = _BESIDE.fullmatch(part) if len(part) < _LONGEST else None
        found += beside.groups() if beside else [part]
    return [part for part in found if part not in BLANK]


def numerals(text: str) -> list[str]:
    """Return the numerals in one writing, which show the file's decimal mark."""
    return [text] if is_number(text) else [t for t in _TOKEN.findall(text) if t[0].isdigit()]


class _Arithmetic:
    """Sums, products and brackets. Rounded operands pass on their slack."""

    def __init__(self, text: str, mark: Mark) -> None:
        self._text, self._mark = text, mark
        self._tokens = deque([*(_SIGNS.get(t, t) for t in _TOKEN.findall(text)), "end"])

    def _expect(self, holds: bool) -> None:
        if not holds:
            raise InputError(
                f"{quoted(self._text)} is not a number. Write a number such as 7, 6.5 or 13/2, "
                "or arithmetic such as 15 - 8 = 7."
            )

    def _factor(self) -> Written:
        token = self._tokens.popleft()
        if token == "-":
            inner = self._factor()
            return Written("", -inner.value, inner.slack)
        if token == "(":
            return self.sum(")")
        self._expect(token[0].isdigit())
        return read_written(token, self._mark)

    def _product(self) -> Written:
        left = self._factor()
        while self._tokens[0] in ("*", "/"):
            dividing, right = self._tokens.popleft() == "/", self._factor()
            value, slack = right.value, right.slack
            if dividing:
                self._expect(value != 0)
                value, slack = 1 / value, slack / value**2
            left = Written(
                "", left.value * value, abs(left.value) * slack + abs(value) * left.slack
            )
        return left

    def sum(self, closer: str) -> Written:
        self._expect(len(self._text) < _LONGEST and self._text.count("(") < 50)
        left = self._product()
        while (token := self._tokens.popleft()) in ("+", "-"):
            right = self._product()
            value = left.value + right.value if token == "+" else left.value - right.value
            left = Written("", value, left.slack + right.slack)
        self._expect(token == closer)
        return Written(self._text, left.value, left.slack)


def read_writing(text: str, mark: Mark) -> Written:
    """Read a numeral, or work out a piece of arithmetic. Nothing is evaluated as code.

    Examples
    --------
    >>> read_writing("(5 + 7 − 2,5) / 2", ",").value
    19/4
    """
    if is_number(text):
        return read_written(str(text), "." if isinstance(text, NumberCell) else mark)
    return _Arithmetic(text, mark).sum("end")
