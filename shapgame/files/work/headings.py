"""The words around the numbers in a piece of working: column headings, row labels and prose."""

import re
import unicodedata
from collections.abc import Sequence
from typing import NamedTuple

from shapgame.files.grid import is_number
from shapgame.games.parsing import Names

_OF = r"(?:\b(?:of|for|by|to)\b ?)?(?:(?:the )?(?:player|voter|feature)\b ?)?"
_SYMBOL = r"\\?(?:varphi|phi|sh|sv)(?![a-z])|[φϕΦ]"
_FUNCTION = r"(?:[vcuν]|\\nu) ?\( ?"
_WHO = r"\\?\{? ?(?P<who>.*?) ?\\?\}? ?\)"
_AFTER = rf"{_FUNCTION}s ?(?:∪|\\cup|u|\+) ?"
_BEFORE = rf"{_FUNCTION}s ?(?:\\setminus|\\(?!\{{)|∖|-|−) ?"

# In order of trial. The first few name what a row is about, and the others its numbers.
_ROLES = {
    role: re.compile(pattern, re.IGNORECASE)
    for role, pattern in {
        "order": r"(?:arrival |player )?(?:order(?:ing)?|permutation|sequence)s?(?: of \w+)?|[πσ]",
        "coalition": r"(?:coalition|subset|predecessor)s?(?: joined)?(?: s)?|joins?|s"
        r"|(?P<who>.+) joins",
        "size": r"(?:coalition )?size(?: s)?|\|s\|",
        "player": r"(?:player|voter|feature|name|agent)s?|i",
        "remark": r"#|no\.?|row|notes?|comments?|remarks?",
        "marginal": rf"{_FUNCTION}s[^)]*\) ?[-−] ?{_FUNCTION}s[^)]*\)|(?:contributions?|difference"
        rf"|marginals?(?: contributions?| costs?)?|mc|Δ)(?: {_OF}(?P<who>.+))?",
        "after": rf"after|with|{_AFTER}{_WHO}",
        "before": rf"before|without|{_BEFORE}{_WHO}",
        "worth": rf"worth|{_FUNCTION}s ?\)",
        "weight": r"weights?|probability|w|w ?\(\|?s\|?\)|\W*(?:frac\W)?\|?s\|?!.*n!\}?",
        "term": r"(?:weighted )?terms?|product|weighted(?: marginal)?(?: contribution)?"
        r"|weight ?[×x*·] ?marginal",
        "dividend": r"(?:harsanyi )?dividends?|d ?\(s\)",
        "pivot": r"pivot|pivotal(?: player| voter)?",
        "sum": r"(?:row |column )?(?:sum|total)s?|Σ|pivots|pivot count|times pivotal|合計",
        "value": r"means?|averages?|avg\.?|(?:final |shapley )?values?|payoffs?|(?:cost )?shares?"
        r"|sum ?/ ?\d+|shapley(?:.shubik)?(?: index)?|costs?|results?|answers?|power|平均"
        rf"|(?:{_SYMBOL})(?:_?i)?(?:\(v\))?",
        "baseline": r"baseline",
        "everything": r"baseline \+ total",
    }.items()
}  # fmt: skip
KEYS = ("order", "coalition", "size", "player")

_PAYOFF = re.compile(
    rf"(?:(?:the )?(?:shapley(?: value)?|value|payoff|share|mean)s? {_OF}|player "
    rf"|(?:{_SYMBOL}|x(?=_))_? ?)?(?P<who>.+?)(?: ?\((?:N, ?)?[vc]\))?",
    re.IGNORECASE,
)
WORTH = re.compile(r"(?:[vcuν]|\\nu) ?[({].*")
WEIGHT = re.compile(r"(?:w|weight)(?: for)?(?: size)?[ _]?[({]?(\d{1,3})[)}]?", re.IGNORECASE)


class Column(NamedTuple):
    """What a column holds, and whose it is. A player's own column has the role "own"."""

    role: str
    player: int | None = None
    order: tuple[int, ...] | None = None


class Labels:
    """Reads labels against a game's players."""

    def __init__(self, names: Names) -> None:
        self.names, self.n = names, len(names.players)

    def player(self, text: str) -> int | None:
        """Return the player of `A`, `Player A`, `φ(A)`, `phi_A(v)` or `Shapley value of A`."""
        match = _PAYOFF.fullmatch(text) if len(text) < 200 else None
        for form in (text, match["who"]) if match else (text,):
            found = self.names.find(form)
            if found and len(found) == 1:
                return found[0]
        return None

    def order(self, text: str) -> tuple[int, ...] | None:
        """Return the order that text spells out in full."""
        found = self.names.find(text)
        return tuple(found) if found and len(found) == self.n else None

    def word(self, text: str) -> Column | None:
        """Return the role that a heading names, such as "Weight" or "Marginal of A"."""
        text = " ".join(unicodedata.normalize("NFKC", text).split()).rstrip(":")
        for role, pattern in _ROLES.items():
            if len(text) < 200 and (match := pattern.fullmatch(text)):
                who = match.groupdict().get("who")
                player = self.player(who) if who and who != "i" else None
                if player is not None or not who or role in ("after", "before"):
                    return Column(role, player)
        return None

    def _column(self, text: str, taken: Sequence[Column | None]) -> Column | None:
        word = self.word(text)
        if word and (
            WORTH.fullmatch(text)
            or (word.role in KEYS and not any(taken) and self.player(text) is None)
        ):
            return word
        player = self.player(text)
        if player is not None and Column("own", player) not in taken:
            return Column("own", player)
        order = self.order(text) if self.n > 1 else None
        return word or (order and Column("row", None, order)) or None

    def header(self, cells: Sequence[str]) -> list[Column | None] | None:
        """Return the columns that a row heads, with None for unknown ones; None for other rows."""
        filled = [cell for cell in cells if cell]
        words = [self.word(cell) if cell else None for cell in cells]
        columns: list[Column | None] = []
        for cell in cells:
            columns.append(self._column(cell, columns) if cell else None)
        owners = sum(bool(c and c.role == "own") for c in columns)
        by_player = owners == self.n or any(w and w.role in ("order", "dividend") for w in words)
        if sum(map(bool, words)) == len(filled) > 1 and not by_player:
            return words  # even if a player is called "weight"
        known = [column for column in columns if column]
        if any(not c and is_number(cell) for c, cell in zip(columns, cells, strict=True)):
            return None
        if any(map(is_number, filled)):  # the players are numbers, and so is the working
            first = columns[cells.index(filled[0])]
            labelled = first.role in KEYS if first else self.names.find(filled[0]) is None
            if not (labelled or (owners == len(filled) == self.n and is_number(filled[0]))):
                return None
        roles = {column.role for column in known}
        if "row" in roles:  # the orders run across the top
            return (
                columns if "own" not in roles and sum(c.role == "row" for c in known) > 1 else None
            )
        return columns if len(known) > 1 else None
