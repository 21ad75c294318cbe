"""The command's results in each output format."""

import json
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, Literal, TypeAlias

import sympy

from shapgame.checks.report import Report
from shapgame.display import Block, Displayable, Document, Heading, Number, Table, exact_text
from shapgame.display.text import inline, printable
from shapgame.errors import InputError
from shapgame.files.grid import guard, to_csv
from shapgame.games.game import Game
from shapgame.solutions.allocation import Allocation
from shapgame.solutions.coalition_values import CoalitionValues

Format: TypeAlias = Literal["text", "json", "csv", "markdown", "latex"]
Results: TypeAlias = Mapping[str, Displayable]


def _keys(game: Game) -> list[str]:
    names = [str(player) for player in game.players]
    if len(set(names)) < game.n:
        raise InputError("Two players have the same name as text. Rename one of them.")
    return names


def _exact(value: Any) -> str | None:
    return (
        None
        if value is None
        else exact_text(value)
        if isinstance(value, sympy.Expr)
        else str(value)
    )


def _pairs(game: Game, result: Allocation | CoalitionValues) -> Iterable[tuple[str, str]]:
    """Return every entry as exact text; a coalition's members are joined by commas."""
    names = _keys(game)
    keys = names if isinstance(result, Allocation) else result.joined(names)
    return zip(keys, map(exact_text, result.values()), strict=True)


def _cells(table: Table) -> list[list[str]]:
    def cell(item: Any) -> str:
        return exact_text(item.value) if isinstance(item, Number) else inline(item)

    return [[cell(item) for item in row] for row in (table.header, *table.body, *table.footer)]


def _data(game: Game, result: Any) -> Any:
    if isinstance(result, Allocation | CoalitionValues):
        return dict(_pairs(game, result))
    if isinstance(result, Report):
        findings = [
            {
                "message": f.message,
                "expected": _exact(f.expected),
                "found": _exact(f.found),
                "root": f.root,
            }
            for f in result.findings
        ]
        outcomes = {str(name): outcome for name, outcome in result.outcomes.items()}
        return {
            "verdict": result.verdict,
            "message": result.message,
            "outcomes": outcomes,
            "findings": findings,
        }
    if hasattr(result, "to_json"):
        return result.to_json()
    return [_cells(b) if isinstance(b, Table) else inline(b.content) for b in result.blocks()]


def _rows(game: Game, name: str, result: Any) -> list[list[str]]:
    if isinstance(result, Allocation | CoalitionValues):
        header = ["player" if isinstance(result, Allocation) else "coalition", name]
        return [header, *map(list, _pairs(game, result))]
    if isinstance(result, Report):
        return [
            ["check", "outcome", "expected", "found", "message"],
            [name, result.verdict, "", "", result.message],
            *([str(part), outcome, "", "", ""] for part, outcome in result.outcomes.items()),
            *(
                [f.subject, "fault" if f.root else "consequence", _exact(f.expected) or "",
                 _exact(f.found) or "", f.message]
                for f in result.findings
            ),
        ]  # fmt: skip
    blocks = result.blocks()
    tables = [row for block in blocks if isinstance(block, Table) for row in [[], *_cells(block)]]
    return tables[1:] or [[inline(block.content)] for block in blocks]


def _csv(game: Game, results: Results) -> str:
    """Results with the same first column stand side by side, and others below."""
    rows: list[list[str]] = []
    for name, result in results.items():
        new = _rows(game, name, result)
        if isinstance(result, Allocation) and [r[:1] for r in new] == [r[:1] for r in rows]:
            rows = [old + row[1:] for old, row in zip(rows, new, strict=True)]
        else:
            rows += [[]] * bool(rows) + new
    return to_csv([guard(printable(cell)) for cell in row] for row in rows).removesuffix("\n")


def _blocks(results: Results) -> Sequence[Block]:
    blocks: list[Block] = []
    for name, result in results.items():
        if name == "shapley" and "steps" in results:
            continue  # the working ends with it
        if isinstance(result, Report) and len(results) > 1:
            blocks.append(Heading(name.capitalize()))
        # A notebook elides a long allocation, but the command was asked for every player.
        blocks += [result.to_table()] if isinstance(result, Allocation) else result.blocks()
    return blocks


def typeset(document: Displayable, style: Format, standalone: bool = False) -> str:
    """Render as text, Markdown or LaTeX."""
    if style == "latex":
        return document.to_latex(standalone)
    return document.to_markdown() if style == "markdown" else document.to_text()


def render(game: Game, results: Results, style: Format, standalone: bool = False) -> str:
    """Render named results. JSON and CSV hold exact strings and leave nothing out."""
    if style == "csv":
        return _csv(game, results)
    if style == "json":
        data = {name: _data(game, result) for name, result in results.items()}
        data |= {"players": _keys(game), "cost": game.cost, "baseline": exact_text(game.baseline)}
        return json.dumps(data, indent=2)
    return typeset(Document(_blocks(results)), style, standalone)
