"""Rendering for a terminal."""

from collections.abc import Sequence

from shapgame.display.blocks import Block, Bold, Correction, Heading, Inline, Math, Number, Table
from shapgame.display.numbers import exact_text, number_text
from shapgame.wording import printable


def inline(item: Inline) -> str:
    """Render running content."""
    match item:
        case str():
            return printable(item)
        case Number():
            return printable(number_text(item.value, item.measured, item.beside))
        case Math():
            return item.text
        case Bold():
            return inline(item.content)
        case Correction():
            return f"{inline(item.found)} {'✗' if item.root else '→'} {inline(item.expected)}"
    return "".join(map(inline, item))


def cells(table: Table) -> list[list[str]]:
    """Return a table's rows as text, header and footer included, with each number in full."""

    def cell(item: Inline) -> str:
        return exact_text(item.value) if isinstance(item, Number) else inline(item)

    return [[cell(item) for item in row] for row in (table.header, *table.body, *table.footer)]


def _table(table: Table) -> str:
    from rich.cells import cell_len

    header, body, footer = (
        [[inline(cell) for cell in row] for row in part]
        for part in ([table.header], table.body, table.footer)
    )
    widths = [max(map(cell_len, column)) for column in zip(*header, *body, *footer, strict=True)]

    def line(row: Sequence[str]) -> str:
        cells = []
        for cell, width, side in zip(row, widths, table.alignment, strict=True):
            gap = " " * (width - cell_len(cell))
            cells.append(cell + gap if side == "l" else gap + cell)
        return "  ".join(cells).rstrip()

    rule = ["─" * width for width in widths]
    return "\n".join(map(line, [*header, rule, *body, *([rule] if footer else []), *footer]))


def render(blocks: Sequence[Block]) -> str:
    """Render a document."""
    parts = []
    for block in blocks:
        if isinstance(block, Table):
            parts.append(_table(block))
        else:
            text = inline(block.content)
            large = isinstance(block, Heading) and block.level < 3
            parts.append(f"{text}\n{'=' * len(text)}" if large else text)
    return "\n\n".join(parts)
