"""Reading a game from a file or from text."""

import re
from collections.abc import Callable, Sequence
from pathlib import Path

from shapgame.errors import InputError, InputTypeError, ShapgameError
from shapgame.exact.numerals import Mark
from shapgame.files import disk, workbook
from shapgame.files.games.json_format import from_json
from shapgame.files.games.labels import (
    LabelError,
    LabelReading,
    check_players,
    parts,
    read_labels,
    typed_players,
)
from shapgame.files.games.layouts import Layout, layouts
from shapgame.files.games.voting import VOTING, from_voting
from shapgame.files.grid import Grid, expect_decimal_mark, grids, is_number, text_grid
from shapgame.files.number_columns import read_column
from shapgame.games import coalitions
from shapgame.games.coalitions import MAX_PLAYERS
from shapgame.games.construction import assemble
from shapgame.games.game import Game
from shapgame.games.parsing import EMPTY, layers
from shapgame.wording import listed, quoted

_JSON = re.compile(r"""\s*(\{\s*"(?:[^"\\]|\\.)*"\s*:|\[\s*[\[{]|\{\s*\}\s*$)""")


def _from_entries(
    labels: Sequence[str],
    cells: Sequence[str],
    cost: bool,
    place: Callable[[int], str],
    mark: Mark | None = None,
    reading: LabelReading | None = None,
) -> Game:
    def describe(i: int) -> str:
        name = coalitions.label(reading.masks[i], reading.names) if reading else quoted(labels[i])
        return f"{place(i)}: the value of {name}"

    if reading and -1 in reading.masks:
        i = reading.masks.index(-1)
        raise InputError(f"{place(i)}: {quoted(labels[i])} is neither 0 nor 1.")
    values = read_column(cells, mark, describe)
    if reading is None:
        try:
            reading = read_labels(labels)
            check_players(reading)
        except LabelError as error:
            raise InputError(f"{place(error.index)}: {error}") from None
    if not reading.names:
        raise InputError("The table names no players.")
    players = coalitions.as_players(typed_players(reading, labels))
    remedy = "Give every coalition a value; nothing is filled in."
    if 1 << len(players) > 64 * len(labels) + 2**16:  # do not allocate a table to find its gaps
        coalitions.check_table_size(len(players))
        raise InputError(
            f"The players {listed(players)} have {(1 << len(players)) - 1:,} "
            f"coalitions, and all but {len(labels):,} are missing. {remedy}"
        )
    table = assemble(players, reading.masks, values, source=place, remedy=remedy)
    return Game.from_vector(table, players, cost)


def _with_first_entries(layout: Layout) -> Layout:
    """Take back the rows above the table that are really coalitions with a bad value."""
    if not layout.above:
        return layout
    longest = max(layout.labels, key=len)
    core = layers(longest)[-1]
    members = set(parts(longest))
    if len(members) == 1:  # "A B C" or "ABC"
        members = set(core if core.isalnum() else core.split())
    members.update(layout.labels[:MAX_PLAYERS])
    pieces = [set(label if label.isupper() and label.isalpha() else parts(label))
              for _, label, _ in layout.above]  # fmt: skip
    # One heading may share a letter with the players by chance, but not two.
    related = [bool(own & members) for own in pieces]
    for (row, label, value), own, shares in zip(layout.above, pieces, related, strict=True):
        is_empty = bool(label) and layers(label)[-1].casefold() in EMPTY
        is_member = label in members or (
            shares and (own <= members or sum(related) > 1 or len(parts(label)) > 1)
        )
        repeated = label in layout.labels and not is_number(value)
        if (is_empty or is_member) and not repeated and "(S)" not in value:
            layout = layout._replace(
                rows=[row, *layout.rows],
                labels=[label, *layout.labels],
                values=[value, *layout.values],
            )
    return layout


def _from_layout(grid: Grid, layout: Layout, decimal: Mark | None) -> Game:
    rows, labels, values, cost, reading, _ = _with_first_entries(layout)
    mark = decimal or grid.decimal_mark(zip(rows, values, strict=True))
    game = _from_entries(labels, values, cost, lambda i: grid.place(rows[i]), mark, reading)
    # Any line with a number is a complete table of one player, so it must be all that is there.
    if game.n == 1 and sum(bool(cell) for row in grid.rows for cell in row) > 2 * len(rows) + 2:
        raise InputError(
            f"{grid.place(rows[0])}: only {quoted(labels[0])} reads as a coalition with a value. "
            "Write each coalition and its value on a row, as in A+B,10."
        )
    return game


def _from_grid(grid: Grid, decimal: Mark | None) -> Game:
    """Return the first layout that makes a complete table, or the likeliest one's error."""
    errors: list[ShapgameError] = []
    try:
        for layout in layouts(grid):
            try:
                return _from_layout(grid, layout, decimal)
            except InputError as error:
                errors.append(error)
    except InputError as error:
        errors.append(error)
    if errors:
        raise errors[0]
    if not grid.rows:
        raise InputError("The file is empty.")
    bare = all(is_number(cell) for row in grid.rows[:100] for cell in row)
    hint = " For a bare list of values, use Game.from_array." if bare else ""
    raise InputError(
        f"{grid.place(0)}: found {quoted(' '.join(grid.rows[0]))}, and no row with a coalition and "
        f"its value, such as A+B,10 or v(A,B) = 10.{hint}"
    )


def _from_sheets(sheets: list[Grid], decimal: Mark | None, sheet: str | None) -> Game:
    names = listed([quoted(grid.sheet) for grid in sheets])
    if sheet is not None:
        sheets = [grid for grid in sheets if grid.sheet == sheet]
        if not sheets:
            raise InputError(f"There is no sheet {quoted(sheet)} with cells in it, only {names}.")
    # A sheet of notes is passed over, but a sheet with a faulty table is not.
    tables = [grid for grid in sheets if _has_table(grid)] or sheets[:1]
    if len(tables) > 1:
        names = listed([quoted(grid.sheet) for grid in tables])
        raise InputError(f"The sheets {names} all hold tables. Choose one with sheet= or --sheet.")
    return _from_grid(tables[0], decimal)


def _has_table(grid: Grid) -> bool:
    numbers = (sum(map(is_number, row[1:])) for row in grid.rows[:100])
    return sum(numbers) >= 3


def parse_game(text: str, *, decimal: Mark | None = None) -> Game:
    """Read a game from text: a table, `v(A,B) = 10` lines, JSON, or a vote `[51: 50, 49, 1]`.

    The text is read as `read_game` reads a file, and is never run as code.

    Parameters
    ----------
    text : str
        Each coalition with its value, or a quota with the voters' weights.
    decimal : {".", ","}, optional
        The decimal mark, for text whose numbers, such as `1,250`, do not show it.

    Returns
    -------
    Game
        Its values are exact: `0.1` is 1/10.

    References
    ----------
    The shapgame manual, *Game files* (docs/files.md).

    Examples
    --------
    >>> import shapgame as sg
    >>> sg.parse_game("v(A) = 5, v(B) = 3, v(AB) = 10")["A", "B"]
    10
    >>> sg.parse_game("[51: 50, 49, 1]")[1, 3]
    1
    """
    if not isinstance(text, str):
        raise InputTypeError(
            f"Expected text, not {type(text).__name__}. For a file, use read_game."
        )
    expect_decimal_mark(decimal)
    text = text.removeprefix("\ufeff")
    if voting := VOTING.fullmatch(text):
        return from_voting(voting)
    if _JSON.match(text):
        return _from_json(text)
    return _from_grid(text_grid(text), decimal)


def _from_json(text: str) -> Game:
    def from_entries(labels: list[str], cells: list[str], cost: bool) -> Game:
        return _from_entries(labels, cells, cost, lambda i: f"entry {i + 1}")

    return from_json(text.removeprefix("\ufeff"), from_entries)


def from_bytes(data: bytes, decimal: Mark | None = None, sheet: str | None = None) -> Game:
    """Read a game from a file's contents."""
    if workbook.is_workbook(data):
        return _from_sheets(grids(data), decimal, sheet)
    if sheet is not None:
        raise InputError("Only a workbook has sheets, and this is a text file.")
    return parse_game(disk.decode(data), decimal=decimal)


def read_game(
    path: disk.PathLike,
    *,
    cost: bool | None = None,
    decimal: Mark | None = None,
    sheet: str | None = None,
) -> Game:
    """Read a game from CSV, TSV, JSON, xlsx, a Markdown table or `v(A,B) = 10` lines.

    The players are the coalitions of one, in the order of their rows. Every coalition must have
    a value, and whatever can be read in two ways is refused.

    Parameters
    ----------
    path : str or path
        The file, or `"-"` for standard input.
    cost : bool, optional
        Whether the values are costs. By default they are if their column is headed "cost".
    decimal : {".", ","}, optional
        The decimal mark, for a file whose numbers, such as `1,250`, do not show it.
    sheet : str, optional
        The worksheet, for a workbook with several tables.

    Returns
    -------
    Game
        Its values are exact: `0.1` is 1/10.

    References
    ----------
    The shapgame manual, *Game files* (docs/files.md).

    Shafranovich, Y. (2005). Common format and MIME type for comma-separated values (CSV) files.
    *RFC 4180*.

    Examples
    --------
    >>> import shapgame as sg
    >>> import pathlib, tempfile
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     path = pathlib.Path(folder, "game.csv")
    ...     _ = path.write_text("team;progress\\nA;0,5\\nB;0,3\\nA+B;1")
    ...     sg.read_game(path)["B"]
    3/10
    """
    with disk.naming(path):
        data = disk.read_bytes(path)
        if Path(path).suffix.lower() == ".json" and sheet is None:
            game = _from_json(disk.decode(data))
        else:
            game = from_bytes(data, decimal, sheet)
    return with_cost(game, cost)


def with_cost(game: Game, cost: bool | None) -> Game:
    """Return the same table as a cost game or a profit game; None leaves it as it is."""
    if cost is None or cost == game.cost:
        return game
    return Game.from_vector(game.table, game.players, cost)
