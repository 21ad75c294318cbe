"""Writing a game to a file that reads back equal."""

import re
from collections.abc import Callable, Sequence
from pathlib import Path

from shapgame.display import markdown
from shapgame.errors import InputError, LimitError
from shapgame.exact.subsets import lexicographic
from shapgame.files import disk, workbook
from shapgame.files.games.json_format import to_json
from shapgame.files.games.read import from_bytes
from shapgame.files.grid import MAX_LINES, guard, to_csv
from shapgame.files.number_columns import write_column
from shapgame.games.game import Game, expect_game
from shapgame.games.parsing import SEPARATORS
from shapgame.wording import listed, quoted

Entries = Sequence[tuple[str, str]]

_CONTROL = re.compile("[\x00-\x1f\ud800-\udfff\ufffe\uffff]")


def _delimited(entries: Entries, heading: str, separator: str) -> bytes:
    rows = [(guard(label), guard(value)) for label, value in entries]
    if separator == "\t":  # between tabs, 1.250 could have a thousands mark
        rows = [(label, f"{value}0" if value[-4:-3] == "." else value) for label, value in rows]
    text = to_csv([("coalition", heading), *rows], separator)
    return text.encode("utf-8" if text.isascii() else "utf-8-sig")  # Excel needs the signature


def _markdown(entries: Entries, heading: str) -> bytes:
    rows = (f"| {markdown.escape(label)} | {value} |\n" for label, value in entries)
    return f"| coalition | {heading} |\n| :-- | --: |\n{''.join(rows)}".encode()


def _equations(entries: Entries, heading: str) -> bytes:
    function = "cost" if heading == "cost" else "v"
    return "".join(f"{function}({label}) = {value}\n" for label, value in entries).encode()


def _workbook(entries: Entries, heading: str) -> bytes:
    def cell(value: str) -> str:  # a double holds 15 digits; anything else stays text
        return value if "/" in value or len(value) > 15 else workbook.NumberCell(value)

    return workbook.write_sheet([("coalition", heading), *((k, cell(v)) for k, v in entries)])


_FORMATS: dict[str, Callable[[Entries, str], bytes]] = {
    ".csv": lambda entries, heading: _delimited(entries, heading, ","),
    ".tsv": lambda entries, heading: _delimited(entries, heading, "\t"),
    ".md": _markdown,
    ".txt": _equations,
    ".xlsx": _workbook,
}


def _entries(game: Game, suffix: str) -> Entries:
    names = [str(player) for player in game.players]
    if all(isinstance(p, str) and p.lstrip("-").isdigit() for p in game.players):
        names = [f'"{name}"' for name in names]  # or they would come back as integers
    separators = (",", *SEPARATORS) if suffix == ".txt" else SEPARATORS
    joiner = next((s for s in separators if not any(s in name for name in names)), "+")
    labels = [""]
    for name in names:
        labels += [name, *(label + joiner + name for label in labels[1:])]
    labels[0] = "" if suffix == ".txt" else "{}"
    values = write_column(game.table)
    masks = lexicographic(game.n).tolist()
    if game.baseline == 0:
        masks.remove(0)  # the empty coalition has a row only if it is worth something
    return [(labels[mask], values[mask]) for mask in masks]


def _table(game: Game, suffix: str) -> bytes:
    rows = workbook.MAX_ROWS if suffix == ".xlsx" else MAX_LINES
    if (1 << game.n) + int(game.baseline != 0) > rows:
        raise LimitError(f"{game.n} players need more than the {rows:,} rows allowed. Use .json.")

    def encode(game: Game) -> bytes:
        return _FORMATS[suffix](_entries(game, suffix), "cost" if game.cost else "value")

    def survives(data: bytes) -> bool:
        try:
            back = from_bytes(data)
        except InputError:
            return False
        return list(map(repr, back.players)) == list(map(repr, game.players)) and back == game

    if not any(_CONTROL.search(str(player)) for player in game.players):
        data = encode(game)
        disk.check_size(len(data), "The file")
        if survives(data):
            return data
    raise InputError(
        f"The players {listed([quoted(player) for player in game.players])} would not read back "
        f"the same from a {suffix} file. Use .json, which keeps every name and its type."
    )


def write_game(game: Game, path: disk.PathLike) -> None:
    """Write a game as .json, .csv, .tsv, .xlsx, .md or .txt, by the path's suffix.

    What is written reads back equal: a format refuses a game that it cannot hold. JSON holds
    every game of rational numbers. If writing fails, an existing file stays whole.

    Parameters
    ----------
    game : Game
        A game of rational numbers, with no symbols.
    path : str or path
        The file to make or replace.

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
    ...     path = pathlib.Path(folder, "game.txt")
    ...     sg.write_game(sg.Game({"A": 0.5, "B": "1/3", "A,B": 2}), path)
    ...     print(path.read_text())
    v(A) = 0.5
    v(B) = 1/3
    v(A,B) = 2
    """
    expect_game(game)
    with disk.naming(path):
        suffix = Path(path).suffix.lower()
        if suffix == ".json":
            disk.check_size(4 << game.n, "The file")
            data = to_json(game).encode(errors="backslashreplace")
            disk.check_size(len(data), "The file")
        elif suffix in _FORMATS:
            data = _table(game, suffix)
        else:
            raise InputError(f"The suffix picks the format: use .json, {', '.join(_FORMATS)}.")
        disk.write_bytes(path, data)
