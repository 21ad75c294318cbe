"""The core of a four-player game, inside its tetrahedron of imputations."""

from __future__ import annotations

from itertools import combinations
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from shapgame.errors import InputError
from shapgame.games.game import Game
from shapgame.plot.drawing.labels import em
from shapgame.plot.drawing.layout import axes_size, canvas
from shapgame.plot.drawing.legends import side_legend
from shapgame.plot.drawing.style import BLUE, frame, ink
from shapgame.plot.games.simplex import (
    Key,
    Marks,
    Point,
    Simplex,
    draw_flat_core,
    in_turn,
    read_points,
)
from shapgame.plot.games.simplex_labels import Labels
from shapgame.sampling.numerics import Floats
from shapgame.solutions.stability.core import core

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_LETTERS = "abcdefghijkm"  # for the vertices; more would hide the core
_LIGHT = np.array([-0.45, 0.65, 0.6])  # from above the viewer's left shoulder
_HIDDEN = (0, (3, 3))


def _corners(view: Any) -> Floats:
    """Return a regular tetrahedron's corners: to the right, up the page, and towards the viewer."""
    try:
        turn, tilt = np.radians(np.array(view, dtype=float))
    except (TypeError, ValueError):
        turn = tilt = np.nan
    if not (np.isfinite(turn) and abs(tilt) <= np.radians(45)):
        raise InputError(
            "view must be two angles in degrees: any turn, and a tilt from -45 to 45, as in "
            "view=(20, 15)."
        )
    angles = turn + np.radians([-120, 0, 120])
    across = np.append(0, np.sin(angles) / 3**0.5)
    nearness = np.append(0, np.cos(angles) / 3**0.5)
    height = np.array([(2 / 3) ** 0.5, 0, 0, 0])
    up = height * np.cos(tilt) - nearness * np.sin(tilt)
    return np.column_stack([across, up, height * np.sin(tilt) + nearness * np.cos(tilt)])


class _Face(NamedTuple):
    """The vertices at which one coalition gets just its own value."""

    mask: int
    vertices: list[int]
    normal: Floats  # of length 1, away from the side on which the coalition is content

    @property
    def is_in_front(self) -> bool:
        return bool(self.normal[2] > 1e-9)


def _faces(simplex: Simplex, vertices: list[Point]) -> list[_Face]:
    """Return the faces of the core, or of the tetrahedron. Who is on a face is decided exactly."""
    game, faces = simplex.game, []
    for mask in range(1, 15):
        members = [i for i in range(4) if mask >> i & 1]
        paid = [sum(vertex[i] for i in members) for vertex in vertices]
        on_face = [k for k, amount in enumerate(paid) if amount == game.net_table[mask]]
        if len(on_face) > 2:
            # In a regular tetrahedron the plane is square to the line from S to the others.
            inside = simplex.corners[members].mean(axis=0)
            normal = np.delete(simplex.corners, members, axis=0).mean(axis=0) - inside
            faces.append(_Face(mask, on_face, normal / np.linalg.norm(normal)))
    return faces


def _draw_frame(ax: Axes, simplex: Simplex) -> None:
    """Draw the tetrahedron. An edge is hidden if both its faces look away from the viewer."""
    corners = simplex.corners
    in_front = corners[:, 2] < corners[:, 2].mean()  # for the face opposite each corner
    for edge in combinations(range(4), 2):
        seen = np.delete(in_front, edge).any()
        ax.plot(
            *corners[list(edge), :2].T,
            color=ink(ax, 0.8 if seen else 0.5),
            linewidth=1.2 if seen else 0.9,
            linestyle="-" if seen else _HIDDEN,
            zorder=2.5 if seen else 0.5,
            gid="imputations",
        )


def _draw_solid(ax: Axes, places: Floats, faces: list[_Face]) -> Key:
    """Shade the faces in front, and draw the edges: two faces meet in each."""
    from matplotlib.patches import Patch

    for face in faces:
        if face.is_in_front:
            depth = 0.52 - 0.36 * max(float(face.normal @ _LIGHT), 0)
            ax.fill(*in_turn(places[face.vertices]).T, fc=(BLUE, depth), linewidth=0, gid="core")
    for one, other in combinations(faces, 2):
        if len(ends := sorted({*one.vertices} & {*other.vertices})) == 2:
            seen = one.is_in_front or other.is_in_front
            ax.plot(
                *places[ends].T,
                color=BLUE,
                linewidth=1.5 if seen else 0.7,
                linestyle="-" if seen else _HIDDEN,
                zorder=2.6 if seen else 0.8,
                gid="core edge",
            )
    return Patch(fc=(BLUE, 0.3), ec=BLUE), f"Core: {len(places)} vertices, {len(faces)} faces"


def tetrahedron(
    game: Game,
    *,
    ax: Axes | None = None,
    kernel: bool = False,
    points: Any = None,
    view: tuple[float, float] = (22, 16),
) -> Axes:
    """Draw the imputations of a four-player game, with its core, Shapley value and nucleolus.

    At each corner one player takes the whole surplus (or saving). On each face of the core one
    coalition gets just its own value, and it is named there if there is room. Hidden edges are
    dashed. A flat picture cannot show depth, so the legend says which points are in the core.
    It also lists up to 12 vertices.

    Parameters
    ----------
    game : Game
        A game of 4 players that has an imputation.
    ax : matplotlib Axes, optional
        Where to draw: ordinary Axes, not 3D. By default, a new figure of the right size.
    kernel : bool
        Draw the kernel too.
    points : payoffs, or a list or dict of them, optional
        Up to 6 points of your own, named by the dict's keys. Each must add up to v(N).
    view : pair of numbers
        In degrees, how far the tetrahedron is turned about its upright axis, and from how far
        above it is seen, up to 45 either way.

    Returns
    -------
    matplotlib Axes
        The Axes that were drawn in.

    References
    ----------
    Shapley, L. S. (1971). Cores of convex games. *International Journal of Game Theory* 1, 11-26.

    Examples
    --------
    >>> import shapgame as sg
    >>> game = sg.Game.from_function("ABCD", lambda coalition: len(coalition) ** 2)
    >>> [text.get_text() for text in sg.plot.tetrahedron(game).get_legend().get_texts()][:2]
    ['Core: 24 vertices, 14 faces', 'Shapley value (4, 4, 4, 4), in the core']
    """
    simplex = Simplex(game, _corners(view))
    own = read_points(game, points)
    stable = core(game)
    vertices = [list(x.values()) for x in stable.vertices]
    faces, places = _faces(simplex, vertices), simplex.on_page(vertices)
    is_solid = bool(faces) and all(len(face.vertices) < len(vertices) for face in faces)

    ax = canvas(ax, 40, 76, bottom=1)
    frame(ax)
    _draw_frame(ax, simplex)
    key = _draw_solid(ax, places, faces) if is_solid else draw_flat_core(ax, simplex, vertices)
    marks = Marks(ax, simplex, stable if vertices else None)
    marks.add_solutions()
    if kernel:
        marks.add_kernel()
    marks.add_own(own)
    keys = [key, *marks.keys]
    spare_lines = axes_size(ax)[1] / (1.8 * em()) - 1.7 * len(keys)  # those keys may wrap
    letters = ""
    if 1 < len(vertices) <= min(len(_LETTERS), spare_lines):
        letters = _LETTERS[: len(vertices)]
    for letter, vertex, place in zip(letters, vertices, places, strict=False):
        (dot,) = ax.plot(*place, "o", color=BLUE, ms=4, zorder=2.7, gid="vertex")
        keys.append((dot, f"{letter} = {simplex.text(vertex)}"))
    labels = Labels(ax, simplex, marks, side_legend(ax, keys, share=0.28))
    if letters:
        labels.around(places, letters)
    for face in faces:
        if is_solid and face.is_in_front:
            members = [name for i, name in enumerate(simplex.names) if face.mask >> i & 1]
            labels.within("{" + ", ".join(members) + "}", in_turn(places[face.vertices]))
    simplex.set_title(ax)
    return ax
