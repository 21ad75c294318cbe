"""Tables and formulas, described once and rendered as text, Markdown, LaTeX and HTML."""

from shapgame.display.blocks import (
    Block,
    Bold,
    Correction,
    Heading,
    Inline,
    Math,
    Number,
    Paragraph,
    Table,
    elide,
)
from shapgame.display.document import Displayable, Document
from shapgame.display.numbers import decimal_text, exact_text, number_text
from shapgame.wording import printable

__all__ = [
    "Block",
    "Bold",
    "Correction",
    "Displayable",
    "Document",
    "Heading",
    "Inline",
    "Math",
    "Number",
    "Paragraph",
    "Table",
    "decimal_text",
    "elide",
    "exact_text",
    "number_text",
    "printable",
]
