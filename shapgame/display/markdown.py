"""Rendering as Markdown, with pipe tables and TeX between dollar signs."""

import re
from collections.abc import Sequence

from shapgame.display import latex, text
from shapgame.display.blocks import Block, Bold, Correction, Heading, Inline, Math, Number, Table
from shapgame.wording import printable

_SPECIAL = re.compile(r"[\\`*_\[\]|$<~]|&(?=#?\w+;)|\{(?=[:#.]|[^}]*=)")
_ENTITIES = {"<": "&lt;", "&": "&amp;", "~": "&#126;"}  # not every dialect takes a backslash here
_BLOCK_START = re.compile(r"^(\d*)([#>]|[-+.)](?= )|!(?=!!))")


def escape(plain: str) -> str:
    r"""Make text show as typed.

    Examples
    --------
    >>> print(escape("<b> a_b | $5"))
    &lt;b> a\_b \| \$5
    """
    return _SPECIAL.sub(lambda m: _ENTITIES.get(m[0], "\\" + m[0]), printable(plain))


def _formula(tex: str) -> str:
    return "$" + tex.replace("|", r"\vert ").strip() + "$"  # a bar would end a table cell


def inline(item: Inline) -> str:
    """Render running content."""
    match item:
        case tuple():
            return "".join(map(inline, item))
        case Math():
            return _formula(item.tex)
        case Number() if not item.value.is_Rational and latex.has_plain_names(item.value):
            return _formula(latex.formula(item.value))
        case Bold():
            content = inline(item.content)
            return f"**{content}**" if content else ""
        case Correction():
            stars = "**" if item.root else "*"
            return f"~~{inline(item.found)}~~ {stars}{inline(item.expected)}{stars}"
    return escape(text.inline(item))


def _table(table: Table) -> str:
    rows = [table.header, *table.body, *([Bold(cell) for cell in row] for row in table.footer)]
    lines = [[inline(cell) for cell in row] for row in rows]
    lines.insert(1, [":--" if side == "l" else "--:" for side in table.alignment])
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def render(blocks: Sequence[Block]) -> str:
    """Render a document."""
    parts = []
    for block in blocks:
        if isinstance(block, Table):
            parts.append(_table(block))
        elif isinstance(block, Heading):
            parts.append(f"{'#' * block.level} {inline(block.content)}")
        else:
            parts.append(_BLOCK_START.sub(r"\1\\\2", inline(block.content).lstrip()))
    return "\n\n".join(parts)
