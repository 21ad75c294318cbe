"""The coalition lattice."""

from __future__ import annotations

from itertools import combinations
from math import comb
from typing import TYPE_CHECKING

import numpy as np
import sympy

from shapgame.errors import LimitError
from shapgame.games.coalitions import Player, label, members
from shapgame.games.game import Game, expect_game
from shapgame.plot.drawing.labels import SMALL, em, fit, fraction, shrunk, width
from shapgame.plot.drawing.layout import WIDTH, canvas, caption, extent
from shapgame.plot.drawing.style import BLUE, GREY, RED, frame, ink, write
from shapgame.solutions.values.shapley import shapley

if TYPE_CHECKING:
    from matplotlib.axes import Axes

MAX_PLAYERS = 5
_NODE = 10  # the widest label, in ems
_WEIGHTS = 7  # the width of the column of weights, in ems


def _places(n: int, bit: int) -> dict[int, tuple[float, int]]:
    """Place each coalition. Those with the player go first, so that its edges never cross."""
    places: dict[int, tuple[float, int]] = {}
    for size in range(n + 1):
        level = [sum(1 << i for i in chosen) for chosen in combinations(range(n), size)]
        level.sort(key=lambda mask: not mask & bit)
        places |= {mask: (i - (len(level) - 1) / 2, size) for i, mask in enumerate(level)}
    return places


def _node_texts(game: Game) -> list[str]:
    """Return each coalition above its value; long names go one to a line."""
    names = [fit(player, _NODE * em(), SMALL) for player in game.players]
    stacked = width(label((1 << game.n) - 1, names), SMALL) > 1.6 * _NODE * em()
    table = game.table
    return [
        ("\n".join(map(str, members(mask, names))) if stacked and mask else label(mask, names))
        + "\n"
        + fit(fraction(table[mask], table.measured), 1.6 * _NODE * em(), SMALL)
        for mask in range(1 << game.n)
    ]


def _called(player: Player) -> str:
    """Name a player in a sentence, where a bare number would read as a value."""
    return "player " * isinstance(player, int) + fit(player, _NODE * em())


def _sum_text(game: Game, player: Player, marginals: dict[int, str], room: float) -> str:
    """Write the Shapley value, with its working if there is room."""
    value = fraction(shapley(game)[player], game.table.measured)
    terms = []
    for size in range(game.n):
        parts = [text for mask, text in marginals.items() if mask.bit_count() == size]
        inner = " + ".join(parts).replace("+ −", "− ").replace("+ -", "- ")
        bare = inner.replace(".", "").isdigit()
        terms.append(f"{_weight(game.n, size)} × {inner if bare else f'({inner})'}")
    start = f"Shapley value of {_called(player)} = "
    full = f"{start}{' + '.join(terms)} = {value}"
    return full if width(full, 0.8) <= room else start + value


def _weight(n: int, size: int) -> str:
    return fraction(sympy.Rational(1, n * comb(n - 1, size)))


def lattice(game: Game, *, ax: Axes | None = None, player: Player | None = None) -> Axes:
    """Draw every coalition with its value, joined to those with one player more.

    Each path from ∅ up to the grand coalition is an arrival order. The limit is 5 players.

    Parameters
    ----------
    player : optional
        Mark the edges on which this player joins with its marginal contributions, and give their
        weights and the weighted sum, which is its Shapley value.

    Examples
    --------
    >>> game = Game({"A": 5, "B": 3, "C": 2, "A,B": 10, "A,C": 8, "B,C": 7, "A,B,C": 15})
    >>> lattice(game, player="A").texts[-1].get_text()
    'Shapley value of A = 1/3 × 5 + 1/6 × (7 + 6) + 1/3 × 8 = 13/2'
    """
    from matplotlib.collections import LineCollection

    expect_game(game)
    n = game.n
    if n > MAX_PLAYERS:
        raise LimitError(
            f"The lattice of {n:,} players has 2^{n} coalitions, too many to read; the limit is "
            f"{MAX_PLAYERS} players. derive(game, method='coalitions') lists the marginals."
        )
    bit = 0 if player is None else 1 << game.position(player)
    places, texts, table = _places(n, bit), _node_texts(game), game.table
    gains = {mask: table[mask | bit] - table[mask] for mask in places if bit & ~mask}
    signed = {m: fit(fraction(g, table.measured, True), _NODE * em()) for m, g in gains.items()}

    # The size that the labels need, in ems. A smaller Axes gets smaller text.
    crowded = [text for mask, text in enumerate(texts) if n == 1 or mask.bit_count() < n]
    pitch = max(width(text, SMALL) for text in [*crowded, *signed.values()]) / em() + 1.6
    columns, margin = max(comb(n, n // 2), 2), _WEIGHTS * bool(bit)
    node = 1.1 * (texts[-1].count("\n") + 1) + 1
    footer = 2.5 * bool(bit)
    wide, tall = columns * pitch + margin, n * (node + max(4, n + 1)) + node + footer
    ax = canvas(ax, tall, max(0.9 * WIDTH, wide + 3), bottom=1)
    across, up = (length / em() for length in extent(ax))
    scale = min(1, across / wide, up / tall)
    column = min((across - margin * scale) / columns, 2.2 * pitch)
    level = (up - (node + footer) * scale) / n
    half = (across - margin * scale) / 2
    ax.set_xlim(-half / column, (across - half) / column)
    ax.set_ylim(-(node / 2 + footer) * scale / level, n + node / 2 * scale / level)
    frame(ax)

    def edge(lower: int, upper: int) -> list[tuple[float, float]]:
        """Run from the top of one box to the bottom of the other, so as to pass behind none."""
        reach = [(0.5 * texts[m].count("\n") + 0.7) * scale / level for m in (lower, upper)]
        (x0, y0), (x1, y1) = places[lower], places[upper]
        return [(x0, y0 + reach[0]), (x1, y1 - reach[1])]

    steps = [(mask, 1 << i) for mask in places for i in range(n) if not mask >> i & 1]
    plain = [edge(mask, mask | step) for mask, step in steps if step != bit]
    ax.add_collection(LineCollection(plain, colors=ink(ax, 0.22 if bit else 0.45), linewidths=0.8))
    for mask, place in places.items():
        inside = bool(mask & bit)
        box = {"fc": ink(ax, 0.08 * inside), "ec": ink(ax, 0.8 if inside else 0.4), "lw": 0.9}
        write(
            ax, texts[mask], place, size=SMALL * scale, bbox={"boxstyle": "round,pad=0.35", **box}
        )
    if not bit:
        caption(ax, f"Coalitions and their {'costs' if game.cost else 'values'}")
        return ax

    edges = np.array([edge(mask, mask | bit) for mask in gains])
    colours = [GREY if g == 0 else BLUE if g.is_negative else RED for g in gains.values()]
    ax.add_collection(LineCollection(list(edges), colors=colours, linewidths=2))
    for text, middle, colour in zip(signed.values(), edges.mean(axis=1), colours, strict=True):
        box = {"boxstyle": "round,pad=0.25,rounding_size=0.6", "fc": colour, "lw": 0}
        write(ax, text, middle, size=SMALL * scale, color="white", weight="bold", bbox=box)
    for size in range(n):
        at, text = (ax.get_xlim()[1], size + 0.5), f"weight {_weight(n, size)}"
        write(ax, text, at, size=SMALL * scale, ha="right", color=ink(ax, 0.7))
    marginals = {mask: fraction(gain, table.measured) for mask, gain in gains.items()}
    room, who = across * em() / scale, game.players[bit.bit_length() - 1]
    total = _sum_text(game, who, marginals, room)
    small = shrunk([total], room)
    write(
        ax,
        fit(total, room, small),
        (0.5, 0),
        size=small * scale,
        va="bottom",
        transform=ax.transAxes,
    )
    caption(ax, f"What {_called(who)} adds to {'the cost of ' * game.cost}each coalition")
    return ax
