"""The games that a list of weights, claims or costs defines, or a matrix."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from shapgame.display import exact_text
from shapgame.errors import InputError
from shapgame.files.games.entries import mark_of, without_total
from shapgame.files.games.headings import is_value_like, names_total, role
from shapgame.files.games.labels import typed_players
from shapgame.files.games.layouts import Entries
from shapgame.files.games.options import Options, Reading
from shapgame.files.games.table import YEAR, Table, counts_rows, filled, without_notes
from shapgame.files.grid import is_number
from shapgame.files.number_columns import plain_numerals, read_column
from shapgame.games.coalitions import Player
from shapgame.games.families.airport import airport
from shapgame.games.families.assignment import assignment
from shapgame.games.families.bankruptcy import bankruptcy
from shapgame.games.families.spanning_tree import spanning_tree
from shapgame.games.families.voting import weighted_voting
from shapgame.games.parsing import layers, parts, tidy
from shapgame.wording import counted, listed, quoted

_THRESHOLD = re.compile(
    r"(?i)(?:(?:.* for (?:a )?|absolute )?majority(?: needed| required)?|quota|threshold|estate"
    r"|mehrheit|majorité|mayoría):?"
)
_SOURCE = re.compile(r"(?i)source|root|supplier|quelle|0")
_NO_LINK = ("", "-", "–", "—")


def _holds_coalitions(names: list[str]) -> bool:
    """Whether the longest name is made of others, whose every coalition has a row."""
    longest = max(names, key=len, default="")
    members = set(parts(longest) if len(parts(longest)) > 1 else layers(longest)[-1])
    fits = len(members) > 1 and len(names) + 1 in (2 ** len(members), 2 ** len(members) + 1)
    return fits and not counts_rows(names) and members <= {layers(name)[-1] for name in names}


def _players(entries: Entries) -> tuple[Player, ...] | None:
    names = [tidy(label) for label in entries.labels]
    rows: dict[str, int] = {}
    for i, name in enumerate(names):
        if not name:
            raise InputError(
                f"{entries.place(i)}: the name is blank. Name all the players or none."
            )
        if rows.setdefault(name, i) != i:
            raise InputError(
                f"{quoted(name)} is listed twice ({entries.place(rows[name])} and "
                f"{entries.place(i)}). Give each player one row."
            )
    if _holds_coalitions(names):
        last = max(names, key=len)
        raise InputError(
            f"{entries.place(rows[last])}: {quoted(last)} is a coalition, and this file should "
            "have one row for each player. For a table of coalitions, give no option."
        )
    return typed_players(names, "") if names else None


def _numerals(entries: Entries, options: Options, threshold: Any) -> tuple[list[str], Any]:
    """Return the amounts and the quota or estate, read with one decimal mark."""
    count = len(entries.cells)
    typed = isinstance(threshold, str) and is_number(threshold)
    cells = [*entries.cells, threshold] if typed else entries.cells

    def place(i: int) -> str:
        if i < count:
            return entries.place(i)
        return "the estate" if options.quota is None else "the quota"

    def describe(i: int) -> str:
        has_name = i < len(entries.labels)
        return f"{place(i)}: the amount of {quoted(entries.labels[i])}" if has_name else place(i)

    mark = mark_of(entries._replace(cells=cells, place=place), options)
    numerals = plain_numerals(cells, mark, describe)
    return numerals[:count], numerals[count] if typed else threshold


def _without_header(entries: Entries) -> Entries:
    """Deal with a first row whose number may be a heading: pandas's 0, or a year."""
    if entries.heading or len(entries.labels) < 2:
        return entries
    label, (first, *rest) = entries.labels[0], entries.cells
    if first == "0" and (not label or role(label) == "name"):
        return entries.without(0)
    if YEAR.fullmatch(first) and all(len(cell) < 4 for cell in rest):
        raise InputError(
            f"{entries.place(0)}: {first} could be a year, or the amount of {quoted(label)}. Give "
            "the table a header in words, such as party,seats."
        )
    return entries


def from_amounts(entries: Entries, options: Options) -> Reading:
    """Build a voting, bankruptcy or airport game from an amount for each player."""
    entries = _without_header(entries)
    for i, label in enumerate(entries.labels):
        if _THRESHOLD.fullmatch(label):
            if entries.cells[i] not in (str(options.quota), str(options.estate)):
                raise InputError(
                    f"{entries.place(i)}: {quoted(label)} is no player, and its number is not that "
                    f"of {options.flag}. Remove the row, or give the same number."
                )
            entries = entries.without(i)
            break
    numerals, _ = _numerals(
        entries, options, options.estate if options.quota is None else options.quota
    )
    # In [51: Ann=50, …] only a row named Total is one, and coalitions get their own message.
    is_vote = entries.separator == "vote" and not any(map(names_total, entries.labels))
    if not is_vote and not _holds_coalitions(list(entries.labels)):
        entries = without_total(entries, read_column(numerals, ".", entries.place).tolist())
    players = _players(entries)
    if options.quota is not None:
        weights, quota = _numerals(entries, options, options.quota)
        vote = weighted_voting(weights, quota, players)
        return Reading(vote, f"weights, with a quota of {exact_text(vote.quota)}", entries.heading)
    amounts, estate = _numerals(entries, options, options.estate)
    if estate is None:
        return Reading(airport(amounts, players), "costs of an airport game", entries.heading)
    problem = bankruptcy(estate, amounts, players)
    return Reading(problem, f"claims on an estate of {exact_text(problem.estate)}", entries.heading)


def _are_names(cells: Sequence[str], corner_is_free: bool) -> bool:
    """Whether a first row or column holds names. Numbers do if they count on from a free corner."""
    if cells and all(cell and not is_value_like(cell) and cell not in _NO_LINK for cell in cells):
        return True
    numbers = [cell for cell in cells if not _SOURCE.fullmatch(cell)]
    return corner_is_free and bool(numbers) and counts_rows(numbers)


def _is_remarks(column: Sequence[str]) -> bool:
    blank_or_notes = not any(column) or role(column[0]) == "note"
    return blank_or_notes and not _SOURCE.fullmatch(column[0]) and not any(map(is_number, column))


def _without_names(table: Table) -> tuple[Table, list[str], list[str]]:
    """Return a matrix's numbers, and the names of its rows and of its columns if it has them."""
    rows = table.head()
    start = 0
    while start < len(rows) - 1 and len(filled(rows[start])) == 1 and rows[start][0]:
        if is_value_like(rows[start][0]) or len(table.columns) == 1:
            break
        start += 1  # a title
    table = without_notes(table.take(range(start, len(table))), strict=True)
    table = replace(table, columns=[column for column in table.columns if not _is_remarks(column)])
    if not table.columns:
        raise InputError("The file holds no matrix. Give a row of numbers for each player.")
    top, left = table.row(0), table.columns[0]
    if not top[-1] and _are_names(top[:-1], False):  # R, and spaces, leave the corner out
        top = ["", *top[:-1]]
    # A blank corner with a blank below its right is the diagonal of a matrix with no names.
    inner = table.columns[1][1] if len(top) > 1 and len(left) > 1 else ""
    free = not is_number(top[0]) and (
        top[0] not in _NO_LINK or is_number(inner) or top[1:2] == ["0"]
    )
    has_left = _are_names(left[1:] or left, free) and len(top) > 1
    has_top = _are_names(top[1:] or top, free) and len(left) > 1
    if has_top:
        table = table.take(range(1, len(table)))
    row_names, column_names = table.columns[0] if has_left else [], top if has_top else []
    if has_left:
        table = replace(table, columns=table.columns[1:])
        column_names = column_names[1:]
    return table, row_names, column_names


def _in_row_order(table: Table, rows: list[str], columns: list[str]) -> Table:
    """Put the columns of a square matrix in the order of its rows, if both have names."""
    if not (rows and columns):
        return table
    wanted, found = ([name.casefold() for name in names] for names in (rows, columns))
    if sorted(wanted) != sorted(found):
        raise InputError(
            f"The rows are for {listed(rows)}, and the columns for {listed(columns)}. Give each "
            "a row and a column, and remove the rest."
        )
    if wanted == found:
        return table
    return replace(table, columns=[table.columns[found.index(name)] for name in wanted])


def _mirrored(table: Table) -> Table:
    """Fill a triangle of costs from its mirror image, and a blank diagonal with zeros."""
    cells = table.columns
    if len(cells) != len(table):
        raise InputError(
            f"The matrix has {counted(len(table), 'row')} and {counted(len(cells), 'column')}. It "
            "needs one of each for the source, and then for each player."
        )

    def cost(i: int, j: int) -> str:
        if cells[j][i] not in _NO_LINK:
            return cells[j][i]
        return "0" if i == j else cells[i][j]

    size = range(len(cells))
    return replace(table, columns=[[cost(i, j) for i in size] for j in size])


def from_matrix(table: Table, options: Options) -> Reading:
    """Build a spanning-tree or an assignment game from a matrix."""
    if options.column is not None:
        raise InputError("A matrix uses all its columns. Leave out column= (--column).")
    table, rows, columns = _without_names(table)
    if total := next(filter(names_total, rows + columns), None):
        raise InputError(f"{quoted(total)} would be a player. Remove the totals from the matrix.")
    if options.family == "spanning_tree":
        table = _mirrored(_in_row_order(table, rows, columns))
    width = len(table.columns)

    def place(i: int) -> str:
        return f"{table.place(i // width)}, number {i % width + 1}"

    cells = [cell for i in range(len(table)) for cell in table.row(i)]
    numerals, _ = _numerals(Entries([], cells, place, table.separator), options, None)
    matrix = [numerals[i : i + width] for i in range(0, len(numerals), width)]
    if options.family == "assignment":
        if set(rows) & set(columns) and counts_rows(rows):  # both sides are numbered from 1
            rows = columns = []
        game = assignment(matrix, rows or None, columns or None)
        return Reading(game, "gains of pairs, with a row for each buyer")
    names = rows or columns
    source = next((i for i, name in enumerate(names) if _SOURCE.fullmatch(name)), 0)
    order = [source, *(i for i in range(width) if i != source)]
    players = typed_players([names[i] for i in order[1:]], "") if names else None
    tree = spanning_tree([[matrix[i][j] for j in order] for i in order], players)
    where = quoted(names[source]) if names else "the first row"
    return Reading(tree, f"costs of links, with {where} as the source")
