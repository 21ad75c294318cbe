"""Rendering as LaTeX that compiles with pdfLaTeX, XeLaTeX and LuaLaTeX, whatever the names."""

import re
import unicodedata
from collections.abc import Sequence

import sympy
from sympy.core.function import AppliedUndef

from shapgame.display import text
from shapgame.display.blocks import Block, Bold, Correction, Heading, Inline, Math, Number, Table
from shapgame.display.numbers import decimal_beside, decimal_text
from shapgame.exact.numbers import Exact
from shapgame.exact.numerals import digits
from shapgame.wording import printable

_SIGNS = {
    **{sign: "\\" + sign for sign in "#$%&_{}"},
    **{sign: "{" + sign + "}" for sign in "[]*`"},  # these would join a preceding \\ or !
    **dict(zip("ßøØæÆœŒłŁ", (rf"\{name}{{}}" for name in
        ("ss", "o", "O", "ae", "AE", "oe", "OE", "l", "L")), strict=True)),
    **{sign: rf"\ensuremath{{{tex}}}" for sign, tex in {
        "→": r"\to", "∅": r"\emptyset", "∪": r"\cup", "∩": r"\cap", "∈": r"\in", "≈": r"\approx",
        "≠": r"\neq", "≤": r"\leq", "≥": r"\geq", "×": r"\times", "·": r"\cdot", "−": "-",
        "±": r"\pm", "φ": r"\varphi", "τ": r"\tau", "ε": r"\varepsilon", "Σ": r"\Sigma",
        "λ": r"\lambda", "σ": r"\sigma", "β": r"\beta", "ν": r"\nu", "∖": r"\setminus",
        "<": "<", ">": ">", "|": "|",
    }.items()},
    "\\": r"\textbackslash{}", "^": r"\textasciicircum{}", "~": r"\textasciitilde{}",
    '"': r"\texttt{\char34}", "…": r"\dots{}",
    "–": r"\textendash{}", "—": r"\textemdash{}", "’": "'", "£": r"\pounds{}",
    "€": r"\texteuro{}", "\xa0": "~",
}  # fmt: skip
_ACCENTS = dict(zip("\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0327",
                    "`'^~=u.\"rHvc", strict=True))  # fmt: skip

# A character that the engine or its font lacks shows as its code point, and never stops the run.
_UNICHAR = (
    r"\providecommand{\unichar}[2]{\ifdefined\Umathcode"
    r'\iffontchar\font"#1 #2\else[U+#1]\fi\else[U+#1]\fi}'
)
_WIDE_FONT = (
    r"\ifdefined\Umathcode\usepackage{fontspec}"
    r"\IfFontExistsTF{Noto Serif CJK JP}{\setmainfont{Noto Serif CJK JP}}{}\fi"
)
# Only names of one letter, or numbers, go into maths mode. Nothing in them can act as TeX.
_NAME = r"(?:[A-Za-z]|[0-9]+)"
_AMOUNT = r"-?[0-9]+(?:[./][0-9]+)?"
_SET = rf"(?:\{{{_NAME}(?:, {_NAME})*\}}|∅)"
_TERM = rf"(?:[vcx]\({_SET}\)|{_AMOUNT}|\({_AMOUNT}\))"
_MATHEMATICS = re.compile(
    rf"(?<![\w\\.,/-])({_TERM}(?: [−+=×≤≥<>] {_TERM})+|[vcx]\({_SET}\)|{_SET}"
    rf"|{_NAME}(?: → {_NAME})+"
    r"|-[0-9]+(?:[./][0-9]+)?)(?![\w/]|[.,][0-9])"
)
_LONE = re.compile(rf"[A-Z]|{_AMOUNT}")
_MATH_SIGNS = str.maketrans({
    "{": r"\{", "}": r"\}", "∅": r"\emptyset ", "→": r"\to", "−": "-", "×": r"\times", "≤": r"\leq",
    "≥": r"\geq",
})  # fmt: skip
_COLUMNS = 48  # characters that surely fit on a line of a slide
_SHRINK = (  # to the line's width, where graphicx is loaded; a slide cannot define a macro
    "\n" r"\csname\ifdefined\resizebox resizebox\else @gobbletwo\fi\endcsname"
    r"{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{%"
)  # fmt: skip
_PAGE_ROWS = 36  # a longer table is cut into several, as a tabular cannot break across pages


def _character(char: str) -> str:
    if char in _SIGNS:
        return _SIGNS[char]
    if char.isascii():
        return char
    base, *marks = list(unicodedata.normalize("NFD", char))
    if base.isascii() and base.isalpha() and len(marks) == 1 and marks[0] in _ACCENTS:
        return rf"\{_ACCENTS[marks[0]]}{{{base}}}"
    return rf"\unichar{{{ord(char):04X}}}{{{char}}}"


def escape(plain: str) -> str:
    r"""Make text show as typed.

    Examples
    --------
    >>> print(escape(r"\input{x} & Jörg"))
    \textbackslash{}input\{x\} \& J\"{o}rg
    """
    return re.sub("-(?=-)", "-{}", "".join(map(_character, printable(plain))))


def _with_mathematics(plain: str) -> str:
    r"""Escape text, with its coalitions, orders and arithmetic in maths mode.

    Examples
    --------
    >>> print(_with_mathematics("v({A, B}) is 15 − 8 = 7, and {Ann} is text."))
    $v(\{A, B\})$ is $15 - 8 = 7$, and \{Ann\} is text.
    """
    if _LONE.fullmatch(plain):
        return f"${plain.translate(_MATH_SIGNS)}$"
    parts = _MATHEMATICS.split(plain)  # every second part is a match
    return "".join(
        f"${part.translate(_MATH_SIGNS)}$" if k % 2 else escape(part)
        for k, part in enumerate(parts)
    )


def has_plain_names(value: Exact) -> bool:
    """Whether an expression's names are safe for sympy, which passes them to TeX unescaped."""
    named = value.atoms(sympy.Symbol, AppliedUndef)
    return all(re.fullmatch(r"[A-Za-z][A-Za-z0-9]*(_[A-Za-z0-9]+)*", item.name) for item in named)


def formula(value: Exact) -> str:
    """Return the TeX of a rational, or of an expression with plain names."""
    if not value.is_Rational:
        return str(sympy.latex(value))
    top, sign = digits(abs(value.p)), "-" if value.p < 0 else ""
    return sign + (top if value.q == 1 else rf"\frac{{{top}}}{{{digits(value.q)}}}")


def _decimal(plain: str) -> str:
    return re.sub(r"e\+?(-?\d+)$", r"\\times10^{\1}", plain)


def _number(number: Number) -> str:
    value = number.value
    if not value.is_Rational and not has_plain_names(value):
        return escape(str(value))
    if number.measured and value.is_number:
        return f"${_decimal(decimal_text(value))}$"
    if number.beside and (decimal := decimal_beside(value)):
        relation = "=" if decimal[0] == "=" else r"\approx"
        return f"${formula(value)} {relation} {_decimal(decimal[1])}$"
    return f"${formula(value)}$"


def inline(item: Inline) -> str:
    """Render running content."""
    match item:
        case str():
            return _with_mathematics(item)
        case Number():
            return _number(item)
        case Math():
            return f"${item.tex}$"
        case Bold():
            return rf"\textbf{{\boldmath {inline(item.content)}}}"
        case Correction():
            found, expected = inline(item.found), inline(item.expected)
            return rf"\fbox{{{found}}} {expected}" if item.root else f"({found}) {expected}"
    return "{}".join(map(inline, item))


def _table(table: Table, is_introduced: bool) -> str:
    def lines(rows: Sequence[Sequence[Inline]]) -> list[str]:
        typeset = [" & ".join(map(inline, row)) + r" \\" for row in rows]
        return [*typeset, r"\hline"] if rows else []

    body, parts = table.body, []
    columns = zip(table.header, *body, *table.footer, strict=True)
    wide = sum(max(len(text.inline(cell)) for cell in column) + 3 for column in columns) > _COLUMNS
    opening, closing = (_SHRINK, "}") if wide else ("", "")
    # Fractions in neighbouring rows would touch at the usual spacing.
    has_fractions = any(r"\frac" in line for line in lines([*body, *table.footer]))
    stretch, page_rows = ("1.6", _PAGE_ROWS * 3 // 4) if has_fractions else ("1.25", _PAGE_ROWS)
    for start in range(0, max(len(body), 1), page_rows):
        lead = r"\par\nopagebreak\smallskip" if is_introduced and not start else r"\par"
        parts += [
            lead + rf"{{\centering\renewcommand{{\arraystretch}}{{{stretch}}}" + opening,
            rf"\begin{{tabular}}[b]{{{table.alignment}}}",
            r"\hline",
            *lines([table.header]),
            *lines(body[start : start + page_rows]),
            *lines(table.footer if start + page_rows >= len(body) else ()),
            r"\end{tabular}" + closing + r"\par}\medskip",
        ]
    return "\n".join(parts)


def render(blocks: Sequence[Block], standalone: bool = False) -> str:
    """Render a fragment that needs only amsmath, or a whole document."""
    parts = []
    for k, block in enumerate(blocks):
        if isinstance(block, Table):  # it stays with the sentence that leads in
            parts.append(_table(block, k > 0 and not isinstance(blocks[k - 1], Table)))
        elif isinstance(block, Heading) and block.level > 2:  # a slide would not show a section
            size = r"\large " if block.level == 3 else ""
            parts.append(
                rf"\par\medskip\noindent{{{size}{inline(Bold(block.content))}}}\par\nopagebreak"
            )
        elif isinstance(block, Heading):
            parts.append(rf"\{'sub' * (block.level - 1)}section*{{{inline(block.content)}}}")
        else:
            parts.append(inline(block.content))
    body = "\n\n".join(parts)
    wide = r"\unichar" in body
    if wide:
        body = f"{_UNICHAR}\n{body}"
    if not standalone:
        return body
    preamble = [
        r"\documentclass{article}",
        r"\usepackage{amsmath,graphicx}",
        r"\usepackage[margin=2cm]{geometry}",
        *([_WIDE_FONT] if wide else []),
        r"\setlength{\parindent}{0pt}\setlength{\parskip}{1ex}",
    ]
    return "\n".join([*preamble, r"\begin{document}", body, r"\end{document}", ""])
