"""A core as a display and as plain data: its vertices, or the proof that it is empty."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import sympy

from shapgame.display import Block, Inline, Number, Paragraph, Table, elide, exact_text
from shapgame.games.coalition_worths import net_values
from shapgame.games.coalitions import members
from shapgame.solutions.allocation import Allocation

if TYPE_CHECKING:
    from shapgame.solutions.stability.core import Core

_LISTED_PLAYERS = 6  # vertices are shown up to here, where finding them is quick
_SHOWN_ROWS = 32


def _listed(core: Core) -> tuple[Allocation, ...] | None:
    return core.vertices if core.game.n <= _LISTED_PLAYERS or core.is_empty else None


def proof_table(core: Core) -> Table:
    """Return the balanced collection that shows a core to be empty."""
    game, measured = core.game, core.measured
    masks, weights = zip(*core.balanced_masks().items(), strict=True)
    values = net_values(game, masks).tolist()
    terms = [weight * value for weight, value in zip(weights, values, strict=True)]

    def row(i: int) -> list[Inline]:
        amounts = Number(values[i], measured), Number(terms[i], measured)
        return [game.label(masks[i]), Number(weights[i]), *amounts]

    rows = [None if i is None else row(i) for i in elide(len(masks), _SHOWN_ROWS)]
    totals = {"Total": sympy.Add(*terms), "Grand coalition": game.worth}
    footer = [(name, "", "", Number(total, measured)) for name, total in totals.items()]
    header = ["Coalition", "Weight", "Cost" if game.cost else "Value", "Weighted"]
    return Table(header, rows, footer)


def blocks(core: Core) -> list[Block]:
    """Describe a core's display."""
    opening, point = core.summary(), core.point
    if point is None:
        claim = "will pay less than it costs" if core.game.cost else "claim more than it makes"
        reason = (
            " Each player's weights below sum to 1, so these coalitions cover the grand "
            f"coalition once, and they {claim}."
        )
        return [Paragraph((opening, reason)), proof_table(core)]
    if (vertices := _listed(core)) is None:
        return [Paragraph((opening, " Here is one point in it.")), *point.blocks()]

    def row(i: int) -> list[Inline]:
        return [str(i + 1), *(Number(x, point.measured) for x in vertices[i].values())]

    rows = [None if i is None else row(i) for i in elide(len(vertices), _SHOWN_ROWS)]
    return [Paragraph(opening), Table(["Vertex", *map(str, core.game.players)], rows)]


def to_json(core: Core) -> dict[str, Any]:
    """Return a core as plain data with exact strings."""

    def plain(payoffs: Allocation) -> dict[str, str]:
        return {str(player): exact_text(value) for player, value in payoffs.items()}

    point, vertices, players = core.point, _listed(core), core.game.players
    collection = [
        {"coalition": list(map(str, members(mask, players))), "weight": exact_text(weight)}
        for mask, weight in core.balanced_masks().items()
    ]
    return {
        "is_empty": point is None,
        "epsilon": exact_text(core.epsilon),
        "point": None if point is None else plain(point),
        "vertices": None if vertices is None else list(map(plain, vertices)),
        "balanced_collection": collection or None,
    }
