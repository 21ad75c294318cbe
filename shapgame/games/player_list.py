"""A result that is some of a game's players."""

from collections.abc import Iterable, Sequence
from typing import Self

from shapgame.display import Block, Displayable, Paragraph, Table
from shapgame.games.coalitions import Player


class PlayerList(tuple[Player, ...], Displayable):
    """A tuple of the players who have a role, such as "Veto player", with a result's displays."""

    role: str
    note: str

    def __new__(cls, players: Iterable[Player], role: str = "Player", note: str = "") -> Self:
        self = super().__new__(cls, players)
        self.role, self.note = role, note
        return self

    def __str__(self) -> str:
        return repr(self)

    def blocks(self) -> Sequence[Block]:
        if not self:
            return [Paragraph(f"There is no {self.role.lower()}.")]
        table = Table([self.role], [[name] for name in self.to_json()])
        return [table, Paragraph(self.note)] if self.note else [table]

    def to_json(self) -> list[str]:
        """Return the players' names."""
        return [str(player) for player in self]
