"""A scatter that is quick to draw. Importing this module imports matplotlib.

With matplotlib's own scatter, a beeswarm of many rows takes several times as long to draw.
"""

from typing import Any

import numpy as np
from matplotlib.artist import allow_rasterization
from matplotlib.collections import PathCollection
from matplotlib.path import Path
from matplotlib.transforms import Affine2D, IdentityTransform
from numpy.typing import NDArray

_LAYERS = 12
_LAYER_DECAY = 1.5  # layers, over which the number of dots falls by a factor of e


class FastScatter(PathCollection):
    """Equal dots in a few colours, drawn a colour at a time.

    A renderer traces each dot of a many-coloured scatter anew, but stamps the dots of one colour
    from a single bitmap. One pass for each colour would bury the first colours under the last.
    So the dots go in layers, each with the colours in its own order, and thinner towards the top.
    """

    def __init__(self, codes: NDArray[np.intp], **style: Any) -> None:
        super().__init__([Path.unit_circle().transformed(Affine2D().scale(0.5))], **style)
        self.set_transform(IdentityTransform())
        rng, colours = np.random.default_rng(0), int(codes.max(initial=0)) + 1
        layers = np.minimum(rng.exponential(_LAYER_DECAY, len(codes)).astype(np.intp), _LAYERS - 1)
        turns = rng.permuted(np.tile(np.arange(colours), (_LAYERS, 1)), axis=1)
        passes = (layers * colours + turns[layers, codes]).astype(np.int16)
        order = np.argsort(passes, kind="stable")
        self._passes = np.split(order, np.flatnonzero(np.diff(passes[order])) + 1)

    @allow_rasterization  # type: ignore[untyped-decorator]
    def draw(self, renderer: Any) -> None:
        offsets, colours = np.asarray(self.get_offsets()), np.asarray(self.get_facecolor())
        if not self.get_visible() or not len(offsets):
            return
        places = self.get_offset_transform().transform(offsets)
        colours = np.broadcast_to(colours, (len(places), 4))
        size = Affine2D().scale(renderer.points_to_pixels(self.get_sizes()[0] ** 0.5))
        dot, same, pen = self.get_paths()[0], IdentityTransform(), renderer.new_gc()
        pen.set_clip_rectangle(self.get_clip_box() if self.get_clip_on() else None)
        pen.set_linewidth(0)
        pen.set_snap(False)
        for members in self._passes:
            renderer.draw_markers(
                pen, dot, size, Path(places[members]), same, tuple(colours[members[0]])
            )
        pen.restore()
        self.stale = False
