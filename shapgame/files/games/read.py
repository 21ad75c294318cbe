"""Reading a game from a file or from text."""

import warnings
from typing import Any

from shapgame.errors import InputTypeError
from shapgame.exact.numerals import Mark
from shapgame.files import disk
from shapgame.files.games.options import Family, Options, Order
from shapgame.files.games.sources import read_file, read_text
from shapgame.games.game import Game
from shapgame.wording import listed, quoted


def parse_game(
    text: str,
    *,
    cost: bool | None = None,
    decimal: Mark | None = None,
    column: str | int | None = None,
    quota: Any = None,
    estate: Any = None,
    family: Family | None = None,
    order: Order | None = None,
    dividends: bool | None = None,
) -> Game:
    """Read a game from text: a table, `v(A,B) = 10` lines, JSON, or a vote `[51: 50, 49, 1]`.

    The text is read as `read_game` reads a file, and is never run as code.

    Parameters
    ----------
    text : str
        Each coalition with its value, or a quota with the voters' weights.
    cost : bool, optional
        Whether the values are costs. By default they are if their heading or function says so, as
        `Annual cost` and `c(A) = 5` do.
    decimal : {".", ","}, optional
        The decimal mark, where the numbers, such as `1,250`, do not show it.
    column : str or int, optional
        The heading of the column of values, or its number from 1, where several could be meant.
    quota : number or str, optional
        Read a list of weights, and return the voting game with this quota: a number of votes, a
        share such as `"2/3"` or `"51%"`, or `"majority"`.
    estate : number or str, optional
        Read a list of claims, and return the bankruptcy game with this estate.
    family : {"airport", "spanning_tree", "assignment"}, optional
        Read a list of costs, a matrix of costs, or a matrix of buyers by sellers.
    order : {"binary", "lexicographic"}, optional
        Read a bare list of values in this order.
    dividends : bool, optional
        Whether each row is a dividend, such as the conversions of exactly that set of channels.
        Those left out are 0. By default the rows are values, but headings such as `conversions`
        need True or False.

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
    >>> sg.parse_game("party,seats\\nRed,50\\nBlue,30\\nGreen,20", quota="majority")["Red", "Green"]
    1
    """
    if not isinstance(text, str):
        raise InputTypeError(
            f"Expected text, not {type(text).__name__}. For a file, use read_game."
        )
    options = Options(
        cost=cost,
        decimal=decimal,
        column=column,
        quota=quota,
        estate=estate,
        family=family,
        order=order,
        dividends=dividends,
    )
    return read_text(text, options).game


def read_game(
    path: disk.PathLike,
    *,
    cost: bool | None = None,
    decimal: Mark | None = None,
    sheet: str | None = None,
    encoding: str | None = None,
    column: str | int | None = None,
    quota: Any = None,
    estate: Any = None,
    family: Family | None = None,
    order: Order | None = None,
    dividends: bool | None = None,
) -> Game:
    """Read a game from CSV, JSON, a workbook, a Markdown or LaTeX table, or `v(A,B) = 10` lines.

    The players are the coalitions of one, in the order of their rows. Every coalition must have
    a value, and whatever can be read in two ways is refused.

    Parameters
    ----------
    path : str or path
        The file, or `"-"` for standard input.
    cost : bool, optional
        Whether the values are costs. By default they are if their heading or function says so, as
        `Annual cost` and `c(A) = 5` do.
    decimal : {".", ","}, optional
        The decimal mark, where the numbers, such as `1,250`, do not show it.
    sheet : str, optional
        The worksheet, for a workbook with several tables.
    encoding : str, optional
        That of a text file, such as `"cp1251"`. By default it is detected, with a warning if the
        file is not Unicode and the players' names depend on the guess.
    column : str or int, optional
        The heading of the column of values, or its number from 1, where several could be meant.
    quota : number or str, optional
        Read a list of weights, and return the voting game with this quota: a number of votes, a
        share such as `"2/3"` or `"51%"`, or `"majority"`.
    estate : number or str, optional
        Read a list of claims, and return the bankruptcy game with this estate.
    family : {"airport", "spanning_tree", "assignment"}, optional
        Read a list of costs, a matrix of costs, or a matrix of buyers by sellers.
    order : {"binary", "lexicographic"}, optional
        Read a bare list of values in this order.
    dividends : bool, optional
        Whether each row is a dividend, such as the conversions of exactly that set of channels.
        Those left out are 0. By default the rows are values, but headings such as `conversions`
        need True or False.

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
    options = Options(
        cost=cost,
        decimal=decimal,
        column=column,
        quota=quota,
        estate=estate,
        family=family,
        order=order,
        dividends=dividends,
        sheet=sheet,
        encoding=encoding,
    )
    reading = read_file(path, options)
    guessed = [quoted(player) for player in reading.game.players if not str(player).isascii()]
    if reading.assumed_encoding and guessed:
        warnings.warn(
            f"{path} is not Unicode, so {reading.assumed_encoding} was assumed. If the names "
            f"{listed(guessed, 3)} are garbled, give encoding=.",
            UnicodeWarning,
            stacklevel=2,
        )
    return reading.game
