"""The marked sheet: findings in words, and the tables with their corrections."""

from collections.abc import Iterable, Iterator, Sequence

from shapgame.checks.report import Finding
from shapgame.display import (
    Block,
    Correction,
    Inline,
    Number,
    Paragraph,
    Table,
    number_text,
)
from shapgame.exact.numbers import Exact
from shapgame.solutions.values.marginals import order_label
from shapgame.teaching.marking.entries import Entry
from shapgame.teaching.marking.sheet import Sheet, player_and_joined

_SHOWN_ROWS = 32

Row = tuple[str, Sequence[Entry | None]]


def _subtraction(sheet: Sheet, entry: Entry) -> str:
    def operand(value: Exact) -> str:
        text = number_text(value, sheet.v.measured)
        return f"({text})" if text[0] == "-" or " " in text else text

    i, joined = player_and_joined(entry.subject, entry.key)
    return f"{operand(sheet.v[joined | 1 << i])} − {operand(sheet.v[joined])} = "


def _hint(sheet: Sheet, entry: Entry) -> str:
    if entry.cause:
        relation = "repeats the slip in" if entry.cause.subject == entry.subject else "follows from"
        return f"It {relation} {sheet.place(entry.cause.subject, entry.cause.key)}."
    gap, slack = abs(entry.truth) - abs(entry.value), entry.written.slack
    if not entry.note and gap.is_Rational and slack < gap < 2 * slack:
        return "The decimal is cut off, and not rounded."
    return entry.note


def finding_for(sheet: Sheet, entry: Entry) -> Finding:
    """Put a wrong entry in words."""
    place = sheet.place(entry.subject, entry.key)
    steps = _subtraction(sheet, entry) if entry.subject in ("marginal", "contribution") else ""
    truth = number_text(entry.truth, sheet.v.measured, beside=bool(entry.written.slack))
    if place.startswith("the"):  # v(S) keeps its small letter
        place = "The" + place.removeprefix("the")
    message = f"{place} is {steps}{truth}, not {entry.written}. {_hint(sheet, entry)}".strip()
    witness = sheet.witness(entry.subject, entry.key)
    return Finding(message, entry.truth, entry.value, witness, not entry.cause, entry.subject)


def _cell(sheet: Sheet, entry: Entry | None) -> Inline:
    if entry is None:
        return ""
    wrong = [version for version in entry.versions if version.wrong]
    if not wrong:
        return str(entry.written)
    truth = Number(entry.truth, sheet.v.measured)
    return Correction(", ".join(e.written for e in wrong), truth, any(not e.cause for e in wrong))


def _table(
    sheet: Sheet, header: Sequence[str], rows: Iterable[Row], footer: Iterable[Row] = ()
) -> Iterator[Block]:
    """Lay out entries, without the rows and columns that nobody filled in."""
    body, foot = ([row for row in part if any(row[1])] for part in (rows, footer))
    if not body:
        return
    used = [k for k in range(len(header) - 1) if any(row[k] for _, row in body + foot)]
    count = len(body)
    if count > _SHOWN_ROWS:
        body = [row for row in body if any(e and e.wrong for e in row[1])][:_SHOWN_ROWS]

    def cells(part: list[Row]) -> list[list[Inline]]:
        return [[name, *(_cell(sheet, row[k]) for k in used)] for name, row in part]

    gap = [None] if len(body) < count else []
    yield Table([header[0], *(header[k + 1] for k in used)], [*cells(body), *gap], cells(foot))
    if gap:
        yield Paragraph(f"{len(body)} of the {count:,} rows are shown, for their corrections.")


def marked_tables(sheet: Sheet) -> Iterator[Block]:
    """Show the work with its corrections."""
    game, label = sheet.game, sheet.game.label
    names, everyone = list(map(str, game.players)), range(game.n)
    worths, cells, added, weights, terms, dividends, shares, sums, values, totals = (
        sheet.entries.values()
    )
    yield from _table(
        sheet, ["Coalition", "Value"], ((label(m), [e]) for m, e in worths.items() if e.wrong)
    )
    orders = dict.fromkeys([*(o for o, _ in cells), *(o for o in totals if isinstance(o, tuple))])
    rows = (
        (order_label(o, names), [*(cells.get((o, i)) for i in everyone), totals.get(o)])
        for o in orders
    )
    footer: list[Row] = [
        ("Sum", [*map(sums.get, everyone), totals.get("sums")]),
        ("Mean", [*map(values.get, everyone), totals.get("values")]),
    ]
    yield from _table(sheet, ["Order", *names, "Total"], rows, footer)
    sized = ((f"size {s}" if m is None else label(m), [e]) for (s, m), e in weights.items())
    yield from _table(
        sheet, ["Coalition joined", "Weight"], sized, [("Sum", [totals.get("weights")])]
    )
    for i in everyone:
        joined = dict.fromkeys(m for j, m in (*added, *terms) if j == i)
        steps = ((label(m), [added.get((i, m)), terms.get((i, m))]) for m in joined)
        yield from _table(sheet, [f"{names[i]} joins", "Marginal", "Term"], steps)
    split = (
        (label(m), [dividends.get(m), *(shares.get((i, m)) for i in everyone)])
        for m in dict.fromkeys([*dividends, *(m for _, m in shares)])
    )
    yield from _table(sheet, ["Coalition", "Dividend", *names], split)
    if not orders:
        finals: list[Row] = [(names[i], [sums.get(i), values.get(i)]) for i in everyone]
        finals.append(("Total", [totals.get("sums"), totals.get("values")]))
        yield from _table(sheet, ["Player", "Sum", "Shapley value"], finals)
