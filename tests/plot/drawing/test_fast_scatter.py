import numpy as np
import pytest
from matplotlib.colors import to_hex

import shapgame as sg
from tests.plot.figures import (
    TABLE,
    dots,
)


def pixels(ax):
    ax.figure.canvas.draw()
    return np.asarray(ax.figure.canvas.buffer_rgba())[..., :3].astype(int)


def test_dots_are_painted_where_they_are():
    ax = sg.plot.beeswarm(TABLE)
    picture = pixels(ax)
    for place, colour in zip(*dots(ax), strict=True):
        x, y = ax.transData.transform(place).astype(int)
        assert to_hex(picture[-1 - y, x] / 255) == colour


@pytest.mark.parametrize("share", [0.2, 0.5, 0.8])
def test_crowded_dots_show_each_colour_in_proportion(share):
    data = np.random.default_rng(0).random((10_000, 6)) < share
    values = np.random.default_rng(1).random(data.shape)
    red, _, blue = pixels(sg.plot.beeswarm(sg.Explanation(values, 0, data))).T
    reds, blues = (red > blue + 50).sum(), (blue > red + 50).sum()
    assert reds / (reds + blues) == pytest.approx(share, abs=0.07)
