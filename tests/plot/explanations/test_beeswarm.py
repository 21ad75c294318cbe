import numpy as np
import pytest

import shapgame as sg
from shapgame.plot.drawing.style import BLUE, RED
from tests.plot.figures import (
    TABLE,
    dots,
    explanation,
)


def test_a_beeswarm_has_every_value_in_its_row_and_colour():
    ax = sg.plot.beeswarm(TABLE)
    places, colours = dots(ax)
    assert places.tolist() == [[-2, 0], [4, 0], [1, 1], [-3, 1], [0.5, 2], [-0.25, 2]]
    assert colours[:4] == [RED, BLUE, BLUE, RED] and colours[4] == colours[5] not in (RED, BLUE)


def test_a_large_beeswarm_has_few_artists_and_separate_rows():
    e = explanation([f"x{i}" for i in range(30)], rows=10_000)
    ax = sg.plot.beeswarm(e)
    x, y = dots(ax)[0].T.reshape(2, 10, -1)
    assert x.sum(axis=0) == pytest.approx(e.values.sum(axis=1))
    assert 0.3 < np.abs(y - np.arange(10)[:, None]).max() < 0.4
    assert len(ax.get_children()) < 20
