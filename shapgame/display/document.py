"""The display methods that every result shares."""

from collections.abc import Iterable, Sequence
from typing import Any

from shapgame.display import html, latex, markdown, text
from shapgame.display.blocks import Block, Table


class Displayable:
    """Gives a class its text, Markdown, LaTeX and notebook forms from one list of blocks."""

    __slots__ = ()

    def blocks(self) -> Sequence[Block]:
        """Describe the display."""
        raise NotImplementedError

    def to_text(self) -> str:
        """Return plain text with aligned columns."""
        return text.render(self.blocks())

    def to_markdown(self) -> str:
        """Return Markdown."""
        return markdown.render(self.blocks())

    def to_latex(self, standalone: bool = False) -> str:
        """Return a LaTeX fragment, or with `standalone` a whole document."""
        return latex.render(self.blocks(), standalone)

    def to_html(self) -> str:
        """Return an HTML fragment."""
        return html.render(self.blocks())

    def to_json(self) -> Any:
        """Return plain data that `json.dumps` takes, with exact numbers as text such as "13/2".

        Unless a result has a form of its own, each paragraph is a string and each table its rows.
        """
        return [
            text.cells(block) if isinstance(block, Table) else text.inline(block.content)
            for block in self.blocks()
        ]

    def __str__(self) -> str:
        return self.to_text()

    def _repr_html_(self) -> str:
        return self.to_html()

    def _repr_pretty_(self, printer: Any, cycle: bool) -> None:
        printer.text(self.to_text())


class Document(Displayable):
    """A fixed list of blocks.

    Examples
    --------
    >>> from shapgame.display import Table
    >>> print(Document([Table(["Player", "Seats"], [["A", "12"]])]).to_markdown())
    | Player | Seats |
    | :-- | --: |
    | A | 12 |
    """

    def __init__(self, blocks: Iterable[Block]) -> None:
        self._blocks = tuple(blocks)

    def blocks(self) -> Sequence[Block]:
        return self._blocks

    def __repr__(self) -> str:
        return self.to_text()
