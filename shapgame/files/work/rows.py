"""Filing the cells of one row of working under the arguments of `check_work`."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from shapgame.errors import InputError
from shapgame.files.work.cells import BLANK
from shapgame.files.work.headings import KEYS, Column, Labels
from shapgame.games.coalitions import label
from shapgame.solutions.values.marginals import predecessors
from shapgame.wording import listed, quoted

_FOOTERS = ("sum", "value", "baseline", "everything")


class FiledCell(NamedTuple):
    """A cell, and where it goes: an argument, and a key of positions, masks and orders."""

    argument: str
    key: Any
    cell: str


@dataclass
class _Keys:
    """What a row is about. `player` may also come from a heading."""

    order: tuple[int, ...] | None = None
    coalition: int | None = None
    size: int | None = None
    player: int | None = None
    footer: str = ""


class WorkTable:
    """A table under a header."""

    def __init__(
        self, labels: Labels, columns: Sequence[Column | None], player: int | None
    ) -> None:
        self._labels, self._columns = labels, list(columns)
        roles = {column.role for column in columns if column}
        if roles.isdisjoint(KEYS) and None in columns:  # a corner that is blank, or in any language
            key = (
                "order"
                if roles & {"own", "pivot"}
                else "player"
                if roles <= {"row", "sum", "value"}
                else "coalition"
            )
            self._columns[self._columns.index(None)] = Column(key)
            roles.add(key)
        self._roles = roles
        owners = {column.player for column in columns if column and column.player is not None}
        self._player = owners.pop() if len(owners) == 1 else player
        self._seen: set[int] = set()
        self._rows = 0

    def __len__(self) -> int:
        return len(self._columns)

    def _key(self, keys: _Keys, role: str, cell: str) -> bool:
        labels = self._labels
        if role == "player" and (i := labels.player(cell)) is not None:
            word = labels.word(cell)
            if not (word and word.role in _FOOTERS and i in self._seen):  # a player called Total
                keys.player = self._player = i
                self._seen.add(i)
                return True
        elif role == "order" and (order := labels.order(cell)):
            keys.order = order
            return True
        if (word := labels.word(cell)) and word.role in _FOOTERS:
            keys.footer = word.role
        elif role == "size" and cell.isdecimal() and len(cell) < 5:
            keys.size = int(cell)
        elif role == "coalition" and (found := labels.names.find(cell)) is not None:
            keys.coalition = sum(1 << i for i in found)
        elif role == "player" and (order := labels.order(cell)):  # a corner that heads the players
            keys.order = order
        else:
            return False
        return True

    def _keys(self, cells: Sequence[str]) -> _Keys | None:
        keys = _Keys(player=self._player, footer="value" if self._roles.isdisjoint(KEYS) else "")
        named = [
            (c.role, x) for c, x in zip(self._columns, cells, strict=False) if c and c.role in KEYS
        ]
        for role, cell in named:
            if cell and not self._key(keys, role, cell):
                return None
        if not keys.footer and ("coalition", "") in named and keys.size is None and not keys.order:
            keys.coalition = 0
        if keys.order and keys.player is not None:
            joined = predecessors(keys.order)[keys.order.index(keys.player)]
            if keys.coalition not in (None, joined, joined | 1 << keys.player):
                players = self._labels.names.players
                raise InputError(
                    f"in this order {players[keys.player]} joins {label(joined, players)}, not "
                    f"{label(keys.coalition or 0, players)}. Correct the coalition or the order."
                )
            keys.coalition = joined if keys.coalition is None else keys.coalition
        if keys.coalition is not None and keys.size not in (None, keys.coalition.bit_count()):
            raise InputError(f"the size is {keys.coalition.bit_count()}, not {keys.size}.")
        return keys

    def _footer(self, keys: _Keys, column: Column) -> tuple[str, Any] | None:
        role, summed = column.role, keys.footer == "sum"
        who = keys.player if column.player is None else column.player
        if keys.footer in ("baseline", "everything"):
            return "worths", (1 << self._labels.n) - 1 if keys.footer == "everything" else 0
        if role == "row":
            return ("totals", column.order) if summed else None
        if role == "own" or (role == "marginal" and "order" in self._roles):
            return "sums" if summed and "dividend" not in self._roles else "values", who
        if role == "term":
            return "values", who
        if role == "sum":
            return "totals", "sums" if summed else "values"
        totals = {"value": "values", "dividend": "values", "weight": "weights"}
        return ("totals", totals[role]) if summed and role in totals else None

    def _place(self, keys: _Keys, column: Column) -> tuple[str, Any] | None:
        role, mask = column.role, keys.coalition
        who = keys.player if column.player is None else column.player
        if keys.footer:
            return self._footer(keys, column)
        if order := column.order or keys.order:
            if role in ("own", "row", "marginal"):
                return "marginals", (order, who)
            if role == "sum":
                return "totals", order
        if mask is None:
            if role == "weight" and keys.size is not None:
                return "weights", (keys.size,)
            by_player = "player" in self._roles and role in ("sum", "value", "own")
            return ("sums" if role == "sum" else "values", who) if by_player else None
        # Some books list the coalition with the player in it.
        bit = 0 if who is None else 1 << who
        return {
            "worth": ("worths", mask),
            "value": ("worths", mask),
            "before": ("worths", mask & ~bit),
            "after": ("worths", mask | bit if bit else None),
            "weight": ("weights", mask & ~bit),
            "marginal": ("contributions", (who, mask & ~bit)),
            "term": ("terms", (who, mask & ~bit)),
            "dividend": ("dividends", mask),
            "own": ("shares", (who, mask)) if "dividend" in self._roles else None,
        }.get(role)

    def _pivot(self, order: tuple[int, ...], cell: str) -> Iterator[FiledCell]:
        pivot = self._labels.player(cell)
        if pivot is None:
            players = listed(self._labels.names.players)
            raise InputError(f"the pivot {quoted(cell)} is not one of the players {players}.")
        yield from (FiledCell("marginals", (order, i), str(int(i == pivot))) for i in order)

    def read(self, cells: Sequence[str]) -> list[FiledCell] | None:
        """File a row's cells; None if the row is not one of this table's."""
        keys = self._keys(cells)
        if keys is None:
            return None
        if self._roles.isdisjoint(KEYS) and self._rows:
            raise InputError("the rows of this table need labels. Add a column headed 'Order'.")
        self._rows += 1
        items: list[FiledCell] = []
        for number, cell in enumerate(cells):
            column = self._columns[number] if number < len(self) else None
            if cell in BLANK or (column and column.role in (*KEYS, "remark")):
                continue
            if column and column.role == "pivot" and keys.order:
                items += self._pivot(keys.order, cell)
            elif column and (place := self._place(keys, column)):
                if place[1] is None or (isinstance(place[1], tuple) and None in place[1]):
                    raise InputError(
                        "it is not said whose working this is. Put a line such as "
                        f"'Player {self._labels.names.players[0]}' above the table."
                    )
                items.append(FiledCell(*place, cell))
            elif any(map(str.isdigit, cell)):
                raise InputError(
                    f"it is not clear what {quoted(cell)} in column {number + 1} is. Label its row "
                    "and column (such as Order, a player, Weight, Term or Sum), or head the "
                    "column 'Note' to leave it unmarked."
                )
        return items
