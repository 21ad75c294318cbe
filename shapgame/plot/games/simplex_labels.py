"""Fitting a triangle or a tetrahedron beside its legend, and finding room for its labels."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from itertools import combinations
from typing import TYPE_CHECKING, Any

import numpy as np

from shapgame.plot.drawing.labels import SMALL, em, shorten, text_width
from shapgame.plot.drawing.layout import axes_size, padded_limits
from shapgame.plot.drawing.style import BLUE, ink, write
from shapgame.plot.games.simplex import Marks, Simplex
from shapgame.sampling.numerics import Floats
from shapgame.wording import named

if TYPE_CHECKING:
    from matplotlib.axes import Axes


def _outward(corners: Floats, halves: Floats, gap: float) -> tuple[Floats, Floats]:
    """Return where each corner's label hangs on the outline, and how far off it is, in points."""
    if len(halves) < 4:
        return corners[: len(halves)], np.array([[0, gap], [0, -gap], [0, -gap]])[: len(halves)]
    # Of a tetrahedron's base, the outer corners have their labels beside them.
    anchors, offsets, aside = corners.copy(), np.zeros((4, 2)), halves[:, 0] + 0.6 * em()
    left, middle, right = 1 + np.argsort(corners[1:, 0])
    offsets[0, 1], offsets[left, 0], offsets[right, 0] = gap, -aside[left], aside[right]
    nearest = min(left, right, key=lambda i: abs(corners[i, 0] - corners[middle, 0]))
    rise, edge = corners[middle, 1] - corners[nearest, 1], corners[0] - corners[nearest]
    if rise <= 1e-9:
        offsets[middle, 1] = -2.5 * em()
    else:  # the middle corner is within the outline, where a label would hide the core
        anchors[middle] = corners[nearest] + max(rise / edge[1], 0.25) * edge
        offsets[middle, 0] = np.sign(offsets[nearest, 0]) * (aside[middle] + 0.6 * em())
    return anchors, offsets


class Labels:
    """Scales the Axes to hold everything beside the legend, and writes labels where there is room.

    Each label that is written takes a box, which is kept as its middle and half-size in points.
    """

    def __init__(self, ax: Axes, simplex: Simplex, marks: Marks, legend: Sequence[float]) -> None:
        self._ax, self._simplex = ax, simplex
        across = axes_size(ax)[0]
        self._scale = min(1, across / em() / 40)
        size, corners = SMALL * self._scale, simplex.corners[:, :2]
        titles = [f"Best for {named(name)}" for name in simplex.names]
        texts = [
            f"{shorten(title, across / 4, size)}\n"
            + shorten(simplex.text(simplex.corner(i)), across / 4, size)
            for i, title in enumerate(titles if simplex.surplus else ["The only imputation"])
        ]
        halves = np.array([[text_width(text, size) / 2, 1.2 * em()] for text in texts])
        anchors, offsets = _outward(corners, halves, (1.2 * size + 1) * em())

        points = simplex.on_page(marks.points)
        sides = np.vstack([np.linspace(*ends, 12) for ends in combinations(corners, 2)])
        self._fit(np.vstack([anchors, points, sides]), offsets, halves, legend)
        self._taken = [(point * self._zoom, np.full(2, 0.7 * em())) for point in points]
        top_right = np.array([ax.get_xlim()[1], ax.get_ylim()[1]])
        self._taken.append((top_right * self._zoom, np.array(legend)))
        for i, text in enumerate(texts):
            write(ax, text, anchors[i], offsets[i], size)
            self._taken.append((anchors[i] * self._zoom + offsets[i], halves[i]))
            if (anchors[i] != corners[i]).any():
                end = anchors[i] + [np.sign(offsets[i, 0]) * em() / self._zoom, 0]
                ax.plot(*np.transpose([corners[i], end]), ":", color=ink(ax, 0.6), linewidth=0.8)

    def _fit(
        self, places: Floats, offsets: Floats, halves: Floats, legend: Sequence[float]
    ) -> None:
        """Set the limits. The first places have labels, and the rest need only a margin."""
        ax, (across, up) = self._ax, axes_size(self._ax)
        before, after = np.full((2, *places.shape), 1.5 * em())
        before[: len(halves)], after[: len(halves)] = halves - offsets, halves + offsets
        bottom, top = padded_limits(places[:, 1], up, before[:, 1].clip(0), after[:, 1].clip(0))
        zoom = up / (top - bottom)
        # Only what is low enough may pass under the legend. A smaller figure is centred, which
        # lifts its base, so the test is made again at each new scale.
        for _ in range(4):
            heights = (places[:, 1] - (bottom + top) / 2) * zoom + up / 2
            beside = heights + after[:, 1] > up - legend[1]
            room = after[:, 0].clip(0) + np.where(beside, legend[0], 0)
            left, right = padded_limits(places[:, 0], across, before[:, 0].clip(0), room, most=0.65)
            zoom = min(zoom, across / (right - left))
        ax.set_xlim((left + right + np.array([-across, across]) / zoom) / 2)
        ax.set_ylim((bottom + top + np.array([-up, up]) / zoom) / 2)
        ax.set_aspect("equal")
        self._zoom = zoom

    def near(self, text: str, point: Floats, ways: Iterable[Floats], **style: Any) -> bool:
        """Write a label beside a point, in the first direction with room. Say if there was one."""
        ax, size = self._ax, 0.8 * self._scale
        low, high = np.transpose([ax.get_xlim(), ax.get_ylim()]) * self._zoom
        half = np.array([text_width(text, size) / 2 + 0.1 * em(), 0.6 * em()])
        for way in ways:
            offset = 0.4 * em() * way + half * way / (np.abs(way).max() or 1)
            middle = point * self._zoom + offset
            inside = (middle - half >= low).all() and (middle + half <= high).all()
            if inside and all(
                (abs(middle - at) >= half + other).any() for at, other in self._taken
            ):
                self._taken.append((middle, half))
                write(ax, text, point, offset, size, **style)
                return True
        return False

    def within(self, text: str, polygon: Floats) -> None:
        """Write a label inside a polygon, as near to its middle as it fits, if it does."""
        from matplotlib.path import Path

        half = np.array([text_width(text, 0.8 * self._scale) / 2, 0.45 * em()]) / self._zoom
        box, middle = half * [[1, 1], [1, -1], [-1, 1], [-1, -1]], polygon.mean(axis=0)
        for place in [middle, *(middle + 0.35 * (polygon - middle))]:
            fits = Path(polygon).contains_points(place + box).all()
            if fits and self.near(text, place, [np.zeros(2)], zorder=3.5):
                return

    def around(self, points: Floats, texts: Sequence[str]) -> None:
        """Label each vertex of the core on its outer side, or as near to that as there is room."""
        plate = {"boxstyle": "round,pad=0.1", "fc": ink(self._ax, 0), "alpha": 0.85, "lw": 0}
        for point, text in zip(points, texts, strict=True):
            dx, dy = point - points.mean(axis=0)
            angles = np.arctan2(dy, dx) + np.array([0, 0.7, -0.7, 1.4, -1.4])
            ways = np.column_stack([np.cos(angles), np.sin(angles)])
            if text:
                self.near(text, point, [*ways, *(2.2 * ways)], color=BLUE, bbox=plate)
