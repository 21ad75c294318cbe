"""Reading a worked answer from a file, for `check_work`."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from shapgame.errors import InputError, ShapgameError
from shapgame.exact.numerals import Mark
from shapgame.files import disk
from shapgame.files.grid import (
    Grid,
    Prose,
    expect_decimal_mark,
    grids,
    is_number,
    strip_markup,
    text_grid,
)
from shapgame.files.work.cells import BLANK, numerals, read_writing, writings
from shapgame.files.work.headings import WEIGHT, WORTH, Labels
from shapgame.files.work.rows import FiledCell, WorkTable
from shapgame.files.workbook import is_workbook
from shapgame.games.game import Game, expect_game
from shapgame.games.parsing import Names
from shapgame.teaching.marking.entries import Written
from shapgame.wording import listed, quoted

_LONGEST = 2_000  # characters of a line outside a table
_DECORATION = re.compile(r"^[#>*•\s]+(?=\S)|^- |\*\*|(?<!\\)\$(?![\d.,]+(?:\s|$))|[.;]$")
_LEAD_IN = re.compile(r"^(?:so|thus|hence|therefore|then|answers?:|results?:),? ", re.IGNORECASE)
_STATEMENT = re.compile(
    r"(.+?) ?(?:[=＝≈:：]|\\approx| (?:gets|pays|receives|is) )+ ?([-−(\[$€£]* ?\d.*)"
)
_NEXT = re.compile(r"(?:[,;] ?| and )(?=(?:[^\W\d]|\\)(?:[^,;=()]|\([^()]*\))*[=≈])")
_EFFICIENCY = re.compile(r"Efficiency: the payoffs sum to (\S+), which .* = (\S+)")
_ELISION = re.compile(r"Only [\d,]+ of the [\d,]+ \w+ are shown\. The totals cover all")
_NUMBER = r"[-−]?\d+(?:[./]\d+)?"
_WORK = re.compile(rf"[=≈] ?[-−]?\d|(?<![\w:/.-])(?:{_NUMBER}[\s,;|]+){{2}}{_NUMBER}(?![\w:/-])")
_RESULT = re.compile(rf"(?<![\w./-])(?:-?\d+[.,/]\d+|{_NUMBER}[\s;|]+{_NUMBER})(?![\w/-]|\.\d)")
_RESULT_LINE = re.compile(r"(?:[^,;\t|=:≈()\"\s]| (?! )|\([^()]*\))+(?:[=＝≈]|: )")
_HIDDEN_EQUALS = "\ue000"


def _text_grid(text: str) -> Grid:
    """Cut a text that mixes tables with lines such as `A = 6.5`, which must not choose the cut."""
    lines = re.split(r"\r\n?|\n", text.removeprefix("\ufeff"))
    apart = {k: line.strip() for k, line in enumerate(lines, 1) if _RESULT_LINE.match(line.strip())}
    rest = "\n".join("" if k in apart else line for k, line in enumerate(lines, 1))
    grid = text_grid(
        re.sub("(?<!')=(?!=)", _HIDDEN_EQUALS, rest)
    )  # nor must `15 - 8 = 7` in a cell
    rows: dict[int, list[str]] = {k: [Prose(line)] for k, line in apart.items()}
    for k, row in zip(grid.lines, grid.rows, strict=True):
        rows[k] = [type(cell)(cell.replace(_HIDDEN_EQUALS, "=")) for cell in row]
    return Grid([rows[k] for k in sorted(rows)], sorted(rows), grid.separator)


@contextmanager
def _naming_row(grid: Grid, row: int) -> Iterator[None]:
    try:
        yield
    except ShapgameError as error:
        sheet = f"sheet {quoted(grid.sheet)}, " if grid.sheet else ""
        raise type(error)(f"{sheet}{grid.place(row)}: {error}") from None


class _Reader:
    """Goes down one grid, remembering the latest header and whose working it is."""

    def __init__(self, game: Game, separator: str) -> None:
        self._labels, self._separator = Labels(Names(game.players)), separator
        self._table: WorkTable | None = None
        self._player: int | None = None
        self._started = False
        names = (f"[Pp]layer {p}" if is_number(str(p)) else re.escape(str(p)) for p in game.players)
        self._mention = re.compile(rf"(?<!\w)(?:{'|'.join(names)})(?: [a-z]+){{0,3}}[ ,;]+[-−$]?\d")

    def _labelled(self, label: str, cells: list[str]) -> list[FiledCell] | None:
        """Read a label and its numbers, with no header to go by."""
        labels, n = self._labels, self._labels.n
        if len(cells) == 1:
            if WORTH.fullmatch(label) and (found := labels.names.find(label)) is not None:
                return [FiledCell("worths", sum(1 << i for i in found), cells[0])]
            if (player := labels.player(label)) is not None:
                return [FiledCell("values", player, cells[0])]
            if size := WEIGHT.fullmatch(label):
                return [FiledCell("weights", (int(size[1]),), cells[0])]
            parts = re.split(
                r"; ?|, " if ", " in cells[0] or ";" in cells[0] else r"\s+|,",
                cells[0].strip("()[] "),
            )
            cells = parts if len(parts) == n else cells
        word, order = labels.word(label), labels.order(label)
        if word and word.role == "sum" and len(cells) == 1 < n and not self._table:
            return [FiledCell("totals", "values", cells[0])]
        if len(cells) not in (n, n + 1):
            return None
        keys: list[tuple[str, Any]]
        if order and n > 1:
            keys = [*(("marginals", (order, i)) for i in range(n)), ("totals", order)]
        elif word and word.role in ("sum", "value"):
            keys = [*((f"{word.role}s", i) for i in range(n)), ("totals", f"{word.role}s")]
        else:
            return None
        return [FiledCell(*key, cell) for key, cell in zip(keys, cells, strict=False)]

    def _statement(self, text: str) -> list[FiledCell] | None:
        if not (match := _STATEMENT.fullmatch(text)):
            return None
        label = match[1].strip()
        items = self._labelled(label, [match[2]])
        if items is None and ":" in label:  # "Shapley values: A = 6.5"
            return self._labelled(label.rpartition(":")[2].strip(), [match[2]])
        return items

    def _unreadable(self, text: str) -> InputError:
        players = self._labels.names.players
        return InputError(
            f"{quoted(text, 60)} seems to hold work, and cannot be read. A row starts with an "
            f"order of {listed(players)}, a coalition under a header, Sum or Mean, and a result "
            f"is written as '{players[0]} = 6.5'. Start a remark with '#'."
        )

    def _line(self, line: str) -> list[FiledCell]:
        """Read a line outside any table: results, a player's heading, or a remark."""
        if len(line) > _LONGEST:
            raise self._unreadable(line)
        text = _LEAD_IN.sub("", strip_markup(_DECORATION.sub("", line)))
        if (player := self._labels.player(text.rstrip(":"))) is not None and not is_number(text):
            self._player = player
            return []
        if efficiency := _EFFICIENCY.fullmatch(text):
            return [FiledCell("totals", "values", total) for total in efficiency.groups()]
        statements = [self._statement(part.strip()) for part in _NEXT.split(text)]
        if None not in statements:
            return [item for items in statements for item in items or ()]
        remark = line.startswith("#") or _ELISION.fullmatch(text)
        results = self._started and (_RESULT.search(text) or is_number(text))
        if not remark and (
            any(statements) or results or _WORK.search(text) or self._mention.search(text)
        ):
            raise self._unreadable(line)
        return []

    def _cells(self, cells: list[str]) -> list[FiledCell] | None:
        numbered = self._table and is_number(cells[0])  # a row for player 1, say
        if not numbered and (columns := self._labels.header(cells)):
            self._table = WorkTable(self._labels, columns, self._player)
            return []
        if self._table and (items := self._table.read(cells)) is not None:
            if self._separator == " " and len(cells) < len(self._table):
                raise InputError(
                    f"this row has {len(cells)} cells under a header of {len(self._table)}, and "
                    "spaces do not show which are blank. Put a dash in each blank cell."
                )
            return items
        while not cells[0] or not cells[-1]:
            cells = cells[1:] if not cells[0] else cells[:-1]
        return self._labelled(cells[0], cells[1:]) if len(cells) > 1 else None

    def read(self, row: Sequence[str]) -> list[FiledCell]:
        """File what a row holds."""
        filled = [cell for cell in row if cell not in BLANK]
        if not filled or set("".join(filled)) <= set("─=-+:| "):
            return []
        if self._separator == " " and self._labels.player(" ".join(row)) is not None:
            return self._line(" ".join(row))
        items = self._cells(list(row)) if len(row) > 1 else None
        if items is None:
            tabular = self._separator not in " :" and not isinstance(row[0], Prose)
            text = {" ": " ", ":": ": "}.get(self._separator, ", ").join(filled)
            numbers = tabular and any(map(is_number, filled[1:])) and not text.startswith("#")
            items = self._line(text)
            beyond_title = self._started or self._table or sum(map(is_number, filled)) > 1
            if numbers and beyond_title and not items:
                raise self._unreadable(text)
        self._started |= bool(items)
        return items


def _read_grid(grid: Grid, game: Game, decimal: Mark | None) -> Iterator[tuple[FiledCell, Written]]:
    reader, found = _Reader(game, grid.separator), []
    for row, cells in enumerate(grid.rows):
        with _naming_row(grid, row):
            found += [
                (row, item, text) for item in reader.read(cells) for text in writings(item.cell)
            ]
    mark = decimal or grid.decimal_mark((row, x) for row, _, text in found for x in numerals(text))
    for row, item, text in found:
        with _naming_row(grid, row):
            written = read_writing(text, mark)
        yield item, written


def _arguments(game: Game, entries: dict[tuple[str, Any], list[Written]]) -> dict[str, Any]:
    players, work = game.players, dict[str, Any]()
    for (argument, key), written in entries.items():
        part, entry = work.setdefault(argument, {}), written if len(written) > 1 else written[0]
        match argument:
            case "marginals":
                part.setdefault(tuple(players[i] for i in key[0]), [None] * game.n)[key[1]] = entry
            case "contributions" | "terms" | "shares":
                part.setdefault(players[key[0]], {})[game.coalition(key[1])] = entry
            case "sums" | "values":
                part[players[key]] = entry
            case "totals":
                part[key if isinstance(key, str) else tuple(players[i] for i in key)] = entry
            case _:  # a weight's size comes in a tuple, to tell it from a mask
                part[key[0] if isinstance(key, tuple) else game.coalition(key)] = entry
    return work


def read_work(path: disk.PathLike, game: Game, *, decimal: Mark | None = None) -> dict[str, Any]:
    """Read a worked answer, and return it as keyword arguments for `check_work`.

    The file is CSV, TSV, xlsx, Markdown or text. It may hold tables of orders, pivots, weights,
    terms and dividends, lines such as `A = 6.5`, and titles. Whatever seems to be work and cannot
    be placed is an error that names its line.

    Parameters
    ----------
    path : str or path
        The file, or `"-"` for standard input.
    game : Game
        The game that the work is about. Its players' names tell what the labels mean.
    decimal : {".", ","}, optional
        The decimal mark, for a file whose numbers, such as `1,250`, do not show it.

    Returns
    -------
    dict
        What is written, under the names of `check_work`'s arguments. Each number keeps its
        spelling, which shows how far it was rounded.

    References
    ----------
    The shapgame manual, *Show and mark the working* (docs/working.md).

    Examples
    --------
    >>> import shapgame as sg
    >>> import pathlib, tempfile
    >>> game = sg.Game({"A": 5, "B": 3, "A,B": 10})
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     path = pathlib.Path(folder, "work.csv")
    ...     _ = path.write_text("Order,B,A\\nAB,5,5\\nMean,4,")
    ...     sg.read_work(path, game)
    {'marginals': {('A', 'B'): ['5', '5']}, 'values': {'B': '4'}}
    """
    expect_game(game)
    expect_decimal_mark(decimal)
    entries: dict[tuple[str, Any], list[Written]] = {}
    with disk.naming(path):
        data = disk.read_bytes(path)
        for grid in grids(data) if is_workbook(data) else [_text_grid(disk.decode(data))]:
            for item, written in _read_grid(grid, game, decimal):
                if written not in (same := entries.setdefault((item.argument, item.key), [])):
                    same.append(written)
        if not entries:
            raise InputError(
                f"There is no work to read. Give a table with a row for each order of "
                f"{listed(game.players)}, or lines such as '{game.players[0]} = 6.5'."
            )
    return _arguments(game, entries)
