import numpy as np
import pytest
from matplotlib.colors import to_hex

import shapgame as sg
from shapgame.plot.drawing.style import BLUE, RED
from tests.plot.figures import (
    labels,
    of_image,
)


@pytest.mark.parametrize(
    "white", [np.ones((16, 24)), np.full((16, 24, 3), 255, np.uint8), np.ones((16, 24, 4))]
)
def test_an_image_is_tinted_segment_by_segment(white):
    ax = sg.plot.image(of_image([0, 3, -3, 0], white))
    tinted, original = (np.asarray(picture.get_array()) / 255 for picture in ax.images)
    quadrants = [to_hex(tinted[y, x, :3]) for y in (0, -1) for x in (0, -1)]
    assert quadrants == ["#ffffff", RED, BLUE, "#ffffff"] and original.min() == 1
    (x, y), (other_x, other_y) = (text.get_position() for text in ax.texts)
    assert labels(ax) == ["+3", "−3"] and other_x < 12 < x and y < 8 < other_y


def test_an_image_with_its_channels_first():
    segments = np.arange(20).reshape(4, 5) // 10
    masker = sg.Superpixels(segments, fill=0, channel_axis=0)
    ax = sg.plot.image(sg.explain(lambda batch: batch[:, 0, 3, 0], np.ones((3, 4, 5)), masker))
    tinted = np.asarray(ax.images[0].get_array()) / 255
    assert [to_hex(colour) for colour in tinted[:, 0]] == ["#ffffff", "#ffffff", RED, RED]
