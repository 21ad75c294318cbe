"""Text in a figure: users' names shown as typed, cut to fit, and numbers kept short."""

from __future__ import annotations

import math
import re
from collections.abc import Iterable
from functools import cache, lru_cache
from typing import Any

from shapgame.display import decimal_text, exact_text, printable
from shapgame.exact.numbers import Exact

SMALL = 0.9  # the size of labels on the data, as a share of the style's font size
_LONGEST_FRACTION = 17
_MOST_CHARACTERS = 400  # more than any figure has room for, and measuring costs by the character


def em() -> float:
    """Return the style's font size in points. Every length in a figure is a multiple of it."""
    import matplotlib

    return float(matplotlib.rcParams["font.size"])


@cache
def _glyphs(path: str) -> frozenset[int]:
    from matplotlib.font_manager import get_font

    return frozenset(get_font(path).get_charmap())


@cache
def _family_with(character: str) -> str | None:
    """Return an installed font that has a character, preferring matplotlib's own, then any sans."""
    from matplotlib.font_manager import fontManager

    fonts = [f for f in fontManager.ttflist if f.style == "normal" and "Last Resort" not in f.name]
    fonts.sort(key=lambda f: (f.name != "DejaVu Sans", "Sans" not in f.name, "Mono" in f.name))
    return next((font.name for font in fonts if ord(character) in _glyphs(font.fname)), None)


def literal(text: str, size: float = 1) -> dict[str, Any]:
    """Return the Text properties under which `text` is not read as TeX and has all its glyphs."""
    import matplotlib

    families = list(matplotlib.rcParams["font.family"])
    if not text.isascii():
        found = (_family_with(c) for c in dict.fromkeys(text) if not c.isascii())
        families += [name for name in dict.fromkeys(found) if name]
    return {"parse_math": False, "usetex": False, "fontfamily": families, "fontsize": size * em()}


@lru_cache(maxsize=4096)
def _line_width(line: str, font: Any) -> float:
    from matplotlib.textpath import text_to_path

    return float(text_to_path.get_text_width_height_descent(line, font, ismath=False)[0])


def width(text: str, size: float = 1) -> float:
    """Return a text's width in points, with a little to spare for hinting."""
    from matplotlib.font_manager import FontProperties

    font = FontProperties(family=literal(text)["fontfamily"], size=size * em())
    return 1.04 * max(_line_width(printable(line), font) for line in text.split("\n"))


def shrunk(texts: Iterable[str], room: float, size: float = 1) -> float:
    """Return a size at which the texts fit, but no less than three quarters of `size`."""
    widest = max((width(text[:_MOST_CHARACTERS], size) for text in texts), default=0)
    return size if widest <= room else size * max(0.75, 0.97 * room / widest)


def fit(name: object, room: float, size: float = 1, wrap: bool = False, tail: str = "") -> str:
    """Return a name that is at most `room` points wide, on two lines if `wrap` allows.

    What must go is cut from the middle, because long names often differ only at the end. The
    `tail` follows the name, and is never cut.
    """
    text = printable(str(name))
    if len(text) <= _MOST_CHARACTERS and width(text + tail, size) <= room:
        return text + tail
    if wrap:
        middle = (len(text) + len(tail)) // 2
        breaks = [gap.end() for gap in re.finditer(r"[ _/,-]|$", text)]
        cut = min(breaks, key=lambda place: abs(place - middle))
        cut = cut if abs(cut - middle) <= middle // 2 + len(tail) else middle
        lines = fit(text[:cut], room, size), fit(text[cut:], room, size, tail=tail)
        return "\n".join(line.strip() for line in lines)
    keep = min(len(text), _MOST_CHARACTERS) - 1
    while True:
        short = text[: keep - keep // 3] + "…" + text[len(text) - keep // 3 :] + tail
        if keep <= 1 or (found := width(short, size)) <= room:
            return short
        keep = max(1, min(keep - 1, int(keep * room / found)))


def decimal(value: float, span: float | None = None, signed: bool = False) -> str:
    """Write a float to three significant digits, or finely enough to resolve `span`.

    Examples
    --------
    >>> decimal(-0.012345), decimal(48213.7, signed=True), decimal(1000.0421, span=0.1)
    ('−0.0123', '+48,214', '1,000.042')
    """
    if value == 0:
        return "0"
    size = abs(value)
    digits = 3 + (min(13, max(0, _order(size) - _order(span))) if span else 0)
    sign = "−" if value < 0 else "+" * signed
    if 1e-4 <= size < 10.0 ** max(7, digits):
        text = f"{size:,.{max(0, digits - 1 - _order(size))}f}"
        return sign + (text.rstrip("0").rstrip(".") if "." in text else text)
    mantissa, exponent = f"{size:.{digits - 1}e}".split("e")
    return f"{sign}{mantissa.rstrip('0').rstrip('.')}e{int(exponent)}".replace("-", "−")


def _order(size: float) -> int:
    return math.floor(math.log10(size))


def fraction(value: Exact, measured: bool = False, signed: bool = False) -> str:
    """Write an exact value in full. One too long for a label is rounded, and marked as such.

    Examples
    --------
    >>> from sympy import Rational
    >>> fraction(Rational(-13, 2)), fraction(Rational(2**70, 3**44))
    ('−13/2', '≈1.19885')
    """
    text = decimal_text(value) if measured else exact_text(value)
    rounded = not measured and value.is_number and len(text) > _LONGEST_FRACTION
    text = decimal_text(value) if rounded else text
    if not value.is_number:
        return printable(text)
    return "≈" * rounded + "+" * bool(signed and value > 0) + text.replace("-", "−")
