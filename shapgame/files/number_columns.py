"""A column of numbers as text, to and from a `Vector`."""

import re
from collections.abc import Sequence

import numpy as np

from shapgame.errors import InputError, LimitError, ShapgameError
from shapgame.exact.numbers import PLAIN_DIGITS
from shapgame.exact.numerals import (
    MAX_DIGITS,
    Mark,
    Ratio,
    digits,
    implied_mark,
    parse_numeral,
    reduced,
)
from shapgame.exact.reading import Describe, from_ratios
from shapgame.exact.vector import Vector
from shapgame.files.workbook import NumberCell

_INTEGERS = re.compile(r"(?:-?\d{1,18}\n)*+", re.ASCII)
_SIMPLE = re.compile(r"(-?\d{1,40})(?:\.(\d{1,40})|/([1-9]\d{0,400}))?", re.ASCII)
_LONG = 10**PLAIN_DIGITS


def read_column(cells: Sequence[str], mark: Mark | None, describe: Describe) -> Vector:
    """Read numbers exactly. Decimals too long to have been typed mark the column as measured."""
    joined = "\n".join(cells) + "\n"
    if joined.count("\n") == len(cells) and _INTEGERS.fullmatch(joined):
        return Vector.from_integers(np.array(list(map(int, cells)), dtype=np.int64))
    ratios: dict[str, Ratio] = {}
    column, measured = [], False
    for i, cell in enumerate(cells):
        pointed = mark != "," or isinstance(cell, NumberCell)
        if pointed and (simple := _SIMPLE.fullmatch(cell)):
            whole, part, below = simple.groups("")
            ratio = int(whole + part), int(below) if below else 10 ** len(part)
            measured = measured or (bool(part) and abs(ratio[0]) >= _LONG and part[-3:] != "000")
        elif cell in ratios and not isinstance(cell, NumberCell):
            ratio = ratios[cell]
        else:
            try:
                if not cell:
                    raise InputError("it is blank. Give it a number; nothing is filled in.")
                own = "." if isinstance(cell, NumberCell) else implied_mark(cell) or mark
                ratio, step = parse_numeral(cell, own)
            except ShapgameError as error:
                raise type(error)(f"{describe(i)}: {error}") from None
            ratios[cell] = ratio
            if step and ratio[1] > 1:
                measured = measured or abs(ratio[0]) * step[1] >= _LONG * step[0] * ratio[1]
        column.append(ratio)
    return from_ratios(column, measured=measured)


def _numeral(p: int, q: int) -> str:
    p, q = reduced(p, q)
    if q == 1:
        return digits(p)
    if _LONG % q or abs(p) * (_LONG // q) >= _LONG**2:
        return f"{digits(p)}/{digits(q)}"
    whole, part = divmod(abs(p) * (_LONG // q), _LONG)
    decimal = f"{whole}.{part:0{PLAIN_DIGITS}}".rstrip("0")
    sign = "-" if p < 0 else ""
    return sign + decimal if len(decimal) <= PLAIN_DIGITS + 1 else f"{p}/{q}"


def write_column(values: Vector) -> list[str]:
    """Write each value exactly: as a decimal if that is short, and else as a fraction."""
    if values.symbolic:
        raise InputError(
            "A file holds rational numbers, and this game has symbols or irrational numbers. "
            "Put numbers in their place with game.subs(...)."
        )
    numerators, q = values.numerators().tolist(), values.denominator
    if q == 1 and values.bits < 2000:
        return list(map(str, numerators))
    cells = [_numeral(p, q) for p in numerators]
    if max(map(len, cells)) > MAX_DIGITS:
        raise LimitError(f"A value has more than {MAX_DIGITS:,} digits, the limit for a file.")
    return cells
