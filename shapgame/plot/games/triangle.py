"""The imputation triangle of a three-player game."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from shapgame.errors import InputError, UndefinedError
from shapgame.exact.numbers import Exact, to_float
from shapgame.games.game import Game, expect_game
from shapgame.plot.drawing.labels import SMALL, em, exact_label, shorten, text_width
from shapgame.plot.drawing.layout import axes_size, canvas, caption, padded_limits
from shapgame.plot.drawing.legends import side_legend
from shapgame.plot.drawing.style import BLUE, RED, SERIES, frame, ink, write
from shapgame.sampling.numerics import Floats
from shapgame.solutions.stability.core import core
from shapgame.solutions.stability.nucleolus import nucleolus
from shapgame.solutions.values.shapley import shapley

if TYPE_CHECKING:
    from matplotlib.axes import Axes

# The first player is at the top, the second at the left and the third at the right.
CORNERS = np.array([[0.5, 0.75**0.5], [0, 0], [1, 0]])
_DASHES = ("--", "-.", ":")
_NAME_WIDTH = 9  # the widest name, in ems


class _Plane:
    """The efficient payoffs, in coordinates that put the imputations on `CORNERS`."""

    def __init__(self, game: Game) -> None:
        self.game, self.alone = game, [game.net_table[1 << i] for i in range(3)]
        self.surplus = game.worth - sum(self.alone)
        self.shapley = list(shapley(game).values())
        # With no surplus the triangle is a point, and only the Shapley value can set a scale.
        gaps = (abs(x - own) for x, own in zip(self.shapley, self.alone, strict=True))
        self._unit = self.surplus or 2 * max(gaps) or 1
        self.corners = CORNERS if self.surplus else 0 * CORNERS

    def place(self, payoffs: Sequence[Exact]) -> Floats:
        shares = [
            to_float((x - own) / self._unit) for x, own in zip(payoffs, self.alone, strict=True)
        ]
        return np.asarray(shares @ CORNERS)

    def corner(self, i: int) -> list[Exact]:
        return [own + self.surplus if i == j else own for j, own in enumerate(self.alone)]

    def text(self, payoffs: Sequence[Exact]) -> str:
        return f"({', '.join(exact_label(x, self.game.table.measured) for x in payoffs)})"


def _refuse_symbols(game: Game) -> None:
    """Raise the error that a value without a float gives, before any value is compared."""
    for value in game.table.tolist():
        to_float(value)


def _expect_triangle(game: Game) -> None:
    expect_game(game)
    if game.n != 3:
        raise InputError(
            f"The imputation triangle is for 3 players, and this game has {game.n:,}. Use subgame "
            "or merge_players, or draw the payoffs with plot.allocation."
        )
    alone = sum(game.net_table[1 << i] for i in range(3))
    surplus = game.worth - alone
    _refuse_symbols(game)
    gain = -surplus if game.cost else surplus
    if gain < 0:
        raise UndefinedError(
            f"This game has no imputations: alone the players {'pay' if game.cost else 'get'} "
            f"{exact_label(alone)} in all, and together {exact_label(game.worth)}. "
            "Draw the payoffs with plot.allocation."
        )


def _draw_pair_lines(ax: Axes, plane: _Plane, names: Sequence[str]) -> list[tuple[Any, str]]:
    """Draw the line on which each pair gets just its own value, where it meets the triangle."""
    game, keys = plane.game, []
    for k, colour, dashes in zip((2, 1, 0), SERIES[1:], _DASHES, strict=False):
        i, j = (other for other in range(3) if other != k)
        value = game.net_table[1 << i | 1 << j]
        share = (game.worth - value - plane.alone[k]) / plane.surplus if plane.surplus else -1
        ends, note = np.empty((0, 2)), ""
        if 0 <= share <= 1:
            ends = float(share) * CORNERS[k] + float(1 - share) * CORNERS[[i, j]]
        elif plane.surplus:
            note = " (always)" if share > 1 else " (never)"
        (line,) = ax.plot(*ends.T, linestyle=dashes, color=colour, linewidth=2.2, zorder=2.2)
        if 0 <= share < 1:  # the pair is content on the side away from the third player's corner
            away = 2.2 * em() * (CORNERS.mean(axis=0) - CORNERS[k])
            arrow = {"arrowstyle": "<|-", "color": colour, "shrinkA": 0, "shrinkB": 0}
            ax.annotate(
                "",
                tuple(ends.mean(axis=0)),
                tuple(away),
                textcoords="offset points",
                arrowprops=arrow,
            )
        sign, amount = "≤" if game.cost else "≥", exact_label(value, game.table.measured)
        keys.append((line, f"x({names[i]}) + x({names[j]}) {sign} {amount}{note}"))
    return keys


def _draw_core(ax: Axes, plane: _Plane, vertices: list[list[Exact]]) -> tuple[Any, str]:
    from matplotlib.patches import Patch

    if not vertices:
        return Patch(fc="none", ec=BLUE), "The core is empty"
    points = np.array([plane.place(vertex) for vertex in vertices])
    if len(points) == 1:
        (dot,) = ax.plot(*points.T, "o", color=BLUE, alpha=0.45, ms=18, mew=0, gid="core")
        return dot, f"Core: only {plane.text(vertices[0])}"
    if len(points) == 2:
        (line,) = ax.plot(
            *points.T, color=BLUE, alpha=0.6, lw=6, solid_capstyle="round", gid="core"
        )
        return line, "Core: a segment"
    dx, dy = (points - points.mean(axis=0)).T
    around = points[np.argsort(np.arctan2(dy, dx))]
    return ax.fill(*around.T, fc=(BLUE, 0.3), linewidth=0, gid="core")[0], "Core"


def _label_vertices(
    ax: Axes, plane: _Plane, vertices: list[list[Exact]], taken: list[Any], zoom: float
) -> None:
    """Write each vertex of the core on its outer side, or as near to that as there is room."""
    points = np.array([plane.place(vertex) for vertex in vertices])
    size = 0.8 * min(1, axes_size(ax)[0] / em() / 40)
    low, high = np.transpose([ax.get_xlim(), ax.get_ylim()]) * zoom
    for vertex, point in zip(vertices, points, strict=True):
        if any(vertex == plane.corner(i) for i in range(3)):
            continue
        text = plane.text(vertex)
        half = np.array([text_width(text, size) / 2 + 0.1 * em(), 0.6 * em()])
        dx, dy = point - points.mean(axis=0)
        for angle in np.arctan2(dy, dx) + np.array([0, 0.7, -0.7, 1.4, -1.4]):
            way = np.array([np.cos(angle), np.sin(angle)])
            offset = 0.4 * em() * way + half * way / np.abs(way).max()
            middle = point * zoom + offset
            inside = (middle - half >= low).all() and (middle + half <= high).all()
            if inside and all((np.abs(middle - at) >= half + other).any() for at, other in taken):
                taken.append((middle, half))
                plate = {"boxstyle": "round,pad=0.1", "fc": ink(ax, 0), "alpha": 0.85, "lw": 0}
                write(ax, text, point, offset, size, color=BLUE, bbox=plate)
                break


def _label_corners(
    ax: Axes, plane: _Plane, names: Sequence[str], marks: Floats, key: Floats
) -> tuple[list[Any], float]:
    """Scale the Axes to hold everything beside the legend, and label the corners.

    Return the middle and half-size of each box that is now taken, and the points to a unit.
    """
    across, up = axes_size(ax)
    size = SMALL * min(1, across / em() / 40)
    titles = [f"Best for {name}" for name in names] if plane.surplus else ["The only imputation"]
    labels = [
        "\n".join(shorten(line, across / 4, size) for line in (title, plane.text(plane.corner(i))))
        for i, title in enumerate(titles)
    ]
    side = max(text_width(label, size) for label in labels) / 2
    # The lower right corner may pass under the legend; the rest keeps to its left.
    x, y = np.vstack([plane.corners[2], plane.corners[:2], marks, [0.3, 0, 0.7] @ plane.corners]).T
    left, right = padded_limits(x, across, side, [side, *[key[0] + max(side / 2, 1.5 * em())] * 5])
    bottom, top = padded_limits(y, up, 3 * em(), 3 * em())
    zoom = min(across / (right - left), up / (top - bottom))
    ax.set_xlim((left + right + np.array([-across, across]) / zoom) / 2)
    ax.set_ylim((bottom + top + np.array([-up, up]) / zoom) / 2)
    ax.set_aspect("equal")

    taken = [(mark * zoom, np.full(2, 0.7 * em())) for mark in marks]
    taken.append((np.array([ax.get_xlim()[1], ax.get_ylim()[1]]) * zoom, key))
    for i, (corner, label) in enumerate(zip(plane.corners, labels, strict=False)):
        offset = np.array([0, 1 if i == 0 else -1]) * (1.2 * size + 1) * em()
        write(ax, label, corner, offset, size)
        taken.append((corner * zoom + offset, np.array([text_width(label, size) / 2, 1.2 * em()])))
    return taken, zoom


def triangle(game: Game, *, ax: Axes | None = None) -> Axes:
    """Draw the imputations of a three-player game, with its core, Shapley value and nucleolus.

    An imputation shares out the grand coalition's worth, and leaves no player worse off than alone.
    At each corner one player takes the whole surplus (or saving), and the others keep their stand-
    alone values. Payoffs are in player order, and come on top of any baseline.

    Parameters
    ----------
    game : Game
        A game of 3 players that has an imputation.
    ax : matplotlib Axes, optional
        Where to draw. By default, a new figure of the right size.

    Returns
    -------
    matplotlib Axes
        The Axes that were drawn in.

    References
    ----------
    Shapley, L. S. (1971). Cores of convex games. *International Journal of Game Theory* 1, 11-26.

    Schmeidler, D. (1969). The nucleolus of a characteristic function game. *SIAM Journal on Applied
    Mathematics* 17, 1163-1170.

    Examples
    --------
    >>> import shapgame as sg
    >>> game = sg.Game({"A": 5, "B": 3, "C": 2, "A,B": 10, "A,C": 8, "B,C": 7, "A,B,C": 15})
    >>> [text.get_text() for text in sg.plot.triangle(game).get_legend().get_texts()][:2]
    ['Core', 'Shapley value (13/2, 5, 7/2)']
    """
    _expect_triangle(game)
    plane, nucleolus_point = _Plane(game), list(nucleolus(game).values())
    stable = core(game)
    vertices = [] if stable.is_empty else [list(x.values()) for x in stable.vertices]
    names = [shorten(player, _NAME_WIDTH * em(), SMALL) for player in game.players]
    ax = canvas(ax, 33, 62, bottom=1)
    frame(ax)
    marks = np.array([plane.place(plane.shapley), plane.place(nucleolus_point)])
    ax.fill(*plane.corners.T, fc=ink(ax, 0.04), ec=ink(ax, 0.8), linewidth=1.2, gid="imputations")
    (dot,) = ax.plot(*marks[0], "o", color=RED, markersize=7, zorder=4, gid="shapley")
    (diamond,) = ax.plot(*marks[1], "D", color=ink(ax), mfc="none", ms=9, zorder=4, gid="nucleolus")
    keys = [
        _draw_core(ax, plane, vertices),
        (dot, f"Shapley value {plane.text(plane.shapley)}"),
        (diamond, f"Nucleolus {plane.text(nucleolus_point)}"),
        *_draw_pair_lines(ax, plane, names),
    ]
    taken, zoom = _label_corners(ax, plane, names, marks, np.array(side_legend(ax, keys)))
    if len(vertices) > 1:
        _label_vertices(ax, plane, vertices, taken, zoom)
    worth = exact_label(game.worth, game.table.measured)
    title = f"Ways to share a cost of {worth}" if game.cost else f"Ways to share {worth}"
    title += f" among ({', '.join(names)})"
    if game.baseline != 0:
        title += f", on top of the baseline {exact_label(game.baseline, game.table.measured)}"
    caption(ax, title)
    return ax
