"""The ways that a game lies in a grid: down, across, or as a 0/1 column for each player."""

import re
from collections.abc import Iterator, Sequence
from operator import itemgetter
from typing import NamedTuple

from shapgame.errors import InputError
from shapgame.files.games.labels import LabelReading
from shapgame.files.grid import Grid, Prose, is_number
from shapgame.games.coalitions import check_table_size
from shapgame.games.parsing import tidy
from shapgame.wording import listed, quoted

_SAMPLE = 200
_COST = re.compile(r"(total |joint )?costs?( ?[(\[].*)?|c ?\(s\)|kosten", re.IGNORECASE)
_VALUE = re.compile(r"(values?|worth|payoff|wert)( ?[(\[].*)?|[vuwν] ?\(s\)|v", re.IGNORECASE)
_FLAGS = {
    **dict.fromkeys(["1", "1.0", "1,0", "true", "yes", "y", "x", "✓", "✔", "wahr", "ja"], 1),
    **dict.fromkeys(["0", "0.0", "0,0", "false", "no", "n", "", "-", "falsch", "nein"], 0),
}


class Layout(NamedTuple):
    """One way to take coalitions and values from a grid.

    `rows` gives each entry's row in the grid. `reading` is set where the layout itself says who
    is in each coalition. `above` holds the (row, label, value) of what was taken for headings.
    """

    rows: Sequence[int]
    labels: Sequence[str]
    values: Sequence[str]
    cost: bool = False
    reading: LabelReading | None = None
    above: Sequence[tuple[int, str, str]] = ()


def _without_blank_columns(rows: list[list[str]]) -> list[list[str]]:
    """Make the rows equally long, and drop the columns that hold nothing."""
    lengths = set(map(len, rows))
    if max(lengths) * len(rows) > 2**24 + 4 * sum(map(len, rows)):
        raise InputError("The rows differ too much in length to be one table.")
    if len(lengths) > 1:
        rows = [row + [""] * (max(lengths) - len(row)) for row in rows]
    keep = [j for j in range(len(rows[0])) if any(map(itemgetter(j), rows))]
    return rows if len(keep) == len(rows[0]) else [[row[j] for j in keep] for row in rows]


def _filled(row: Sequence[str]) -> list[str]:
    return [cell for cell in row if cell]


def _is_comment(row: Sequence[str]) -> bool:
    first = row[0]
    return isinstance(first, Prose) or first.startswith(("# ", "//", "```")) or row == ["#"]


def _is_note(row: Sequence[str]) -> bool:
    """Whether a row is a sentence on its own, such as a source under the table."""
    first, *rest = _filled(row)
    return not rest and (": " in first or len(re.findall(r"[^\W\d]{2,} (?![+&])", first)) >= 2)


def _counts_rows(column: Sequence[str]) -> bool:
    start = column[0]
    return start in ("0", "1") and all(
        cell == str(i) for i, cell in enumerate(column[:_SAMPLE], start=int(start))
    )


def _mostly_numbers(column: Sequence[str]) -> bool:
    sample = _filled(column[:_SAMPLE])
    return 2 * sum(map(is_number, sample)) > len(sample)


def _named_value(header: Sequence[str], columns: Sequence[int]) -> list[int]:
    return [j for j in columns if _VALUE.fullmatch(header[j]) or _COST.fullmatch(header[j])]


def _indicators(rows: Sequence[int], table: list[list[str]], start: int) -> Layout | None:
    """Read a header of names over columns of 0 and 1, beside one column of values."""
    if start == 0 and is_number(table[0][-1]):
        return None
    start = max(start, 1)  # a header of numbered players looks like data
    if (
        not is_number(table[start][-1])
        and not set(table[start]) & {"0", ""}
        and table[start][0] == "1"
        and "2" in table[start]
    ):
        start += 1
    header, body = table[start - 1], table[start:]
    if len(body) < 3:
        return None
    columns = dict(enumerate(zip(*body, strict=True)))
    if _counts_rows(columns[0]):
        del columns[0]
    flags = [
        j for j, column in columns.items()
        if 4 * sum(cell.lower() in _FLAGS for cell in column[:_SAMPLE]) > 3 * len(column[:_SAMPLE])
    ]  # fmt: skip
    others = [j for j in columns if j not in flags and _mostly_numbers(columns[j])]
    named = _named_value(header, list(columns))
    choice = named if len(named) == 1 else others or flags[-1:]
    flags = [j for j in flags if j not in choice]
    if len(choice) != 1 or len(flags) < 2 or not all(header[j] for j in flags):
        return None
    check_table_size(len(flags))
    masks, labels = [], []
    for row in body:
        bits = [_FLAGS.get(row[j].lower(), -1) for j in flags]
        masks.append(-1 if -1 in bits else sum(bit << i for i, bit in enumerate(bits)))
        labels.append(row[flags[bits.index(-1)]] if -1 in bits else "")
    reading = LabelReading([tidy(header[j]) for j in flags], masks)
    cost = bool(_COST.fullmatch(header[choice[0]]))
    return Layout(rows[start:], labels, columns[choice[0]], cost, reading)


def _starts(grid: Grid, table: list[list[str]]) -> Iterator[int]:
    """Yield the rows where the entries could begin: at the first number, or below a header."""

    def is_entry(row: Sequence[str]) -> bool:
        cells = _filled(row)
        numbers = cells[-1:] if grid.separator == " " else cells
        return any(map(is_number, numbers)) and (len(cells) > 1 or not row[0])

    entries = [is_entry(row) for row in table[:_SAMPLE]]
    if True in entries:
        yield (first := entries.index(True))
        for i in range(first + 2, min(first + 10, len(entries) - 2)):  # a title may hold a year
            if entries[i] and not entries[i - 1] and len(_filled(table[i - 1])) > 1:
                yield i


def _down(grid: Grid, rows: Sequence[int], table: list[list[str]], start: int) -> Iterator[Layout]:
    """Yield the readings with a coalition to a row, the likeliest first."""
    width = len(table[0])
    end = len(table)
    while end > start + 1 and _is_note(table[end - 1]):
        end -= 1
    if width > 2 and end > start + 1 and (flags := _indicators(rows[:end], table[:end], start)):
        yield flags
    header = table[start - 1] if start and len(_filled(table[start - 1])) > 1 else [""] * width
    kept = [i for i in range(start, end) if table[i] != header]  # pasted tables repeat it
    body, places = [table[i] for i in kept], [rows[i] for i in kept]
    columns = [list(map(itemgetter(j), body)) for j in range(width)]
    numeric = [j for j in range(width) if any(columns[j]) and _mostly_numbers(columns[j])]

    def layout(labels: Sequence[str], values: Sequence[str], name: int, value: int) -> Layout:
        above = [(rows[i], table[i][name], table[i][value]) for i in range(start)]
        cost = any(_COST.fullmatch(cell) for cell in header[value:][:1]) or (
            grid.separator == "=" and all(label.startswith("cost(") for label in labels)
        )
        return Layout(places, labels, values, cost, None, above)

    if width == 2:
        for name, value in ((0, 1), (1, 0)):
            if value in numeric or (value == 1 and not numeric):
                yield layout(columns[name], columns[value], name, value)
        return
    if len({len(_filled(row)) for row in body[:_SAMPLE] + body[-_SAMPLE:]}) > 1 and (
        not all(header) or numeric[-1:] == [width - 1]
    ):  # members spread over cells, as in an unquoted A,B,10
        cells = [_filled(row) for row in body]
        joiner = " " if grid.separator == " " else ","
        lone = [row[:1] == part for row, part in zip(body, cells, strict=True)]
        labels = [joiner.join(c if bare else c[:-1]) for c, bare in zip(cells, lone, strict=True)]
        values = ["" if bare else c[-1] for c, bare in zip(cells, lone, strict=True)]
        yield layout(labels, values, 0, len(_filled(header)) - 1 if any(header) else 1)
    first = 1 if _counts_rows(columns[0]) and len(body) > 2 else 0
    for name in sorted(range(first, width), key=lambda j: j in numeric):
        choices = [j for j in numeric if j != name and j >= first]
        unheaded = [j for j in choices if any(header) and not header[j]]
        if len(choices) > 1 and not unheaded and len(_named_value(header, choices)) == 1:
            choices = _named_value(header, choices)
        if len(choices) > 1:
            titles = listed(
                [quoted(header[j]) if header[j] else f"column {j + 1}" for j in choices]
            )
            raise InputError(
                f"{grid.place(places[0])}: more than one column holds numbers ({titles}). Head "
                "the one to use 'value', and put numbers that contain the separator in quotes."
            )
        if choices:
            yield layout(columns[name], columns[choices[0]], name, choices[0])


def _across(rows: Sequence[int], table: list[list[str]]) -> Layout | None:
    """Read a row of coalitions over a row of values."""
    wide = [i for i, row in enumerate(table[:_SAMPLE]) if len(_filled(row)) > 2]
    if len(wide) < 2 or any(is_number(cell) for i in wide[:-2] for cell in table[i]):
        return None
    pairs = [pair for pair in zip(table[wide[-2]], table[wide[-1]], strict=True) if any(pair)]
    start = 0 if is_number(pairs[0][1]) else 1  # a heading may stand at either end
    stop = len(pairs) if is_number(pairs[-1][1]) else len(pairs) - 1
    labels, values = zip(*pairs[start:stop], strict=True)
    if not _mostly_numbers(values) or any(is_number(c) for r in table[wide[-1] + 1 :] for c in r):
        return None
    headings, row = pairs[:start] + pairs[stop:], rows[wide[-1]]
    cost = any(_COST.fullmatch(value) for _, value in headings)
    return Layout([row] * len(labels), labels, values, cost, None, [(row, *p) for p in headings])


def layouts(grid: Grid) -> Iterator[Layout]:
    """Yield the ways in which the grid could hold a game, the likeliest first."""
    rows = [i for i, row in enumerate(grid.rows) if not _is_comment(row)]
    if not rows:
        return
    table = _without_blank_columns([grid.rows[i] for i in rows])
    if across := _across(rows, table):
        yield across
    if len(table[0]) > 1:
        for start in _starts(grid, table):
            yield from _down(grid, rows, table, start)
