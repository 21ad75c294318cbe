from itertools import combinations

import numpy as np
import pytest

import shapgame as sg
from tests.plot.figures import labels, row_names, spans
from tests.voting_systems import POPULATIONS


def test_power_in_the_council_of_1958():
    # The weights and quota are those of the Treaty of Rome (1957), Article 148.
    names = ["France", "Germany", "Italy", "Belgium", "Netherlands", "Luxembourg"]
    ax = sg.plot.power(sg.weighted_voting([4, 4, 4, 2, 2, 1], 12, names))
    assert row_names(ax)[::2] == ["France, Germany, Italy (4 each)", "Luxembourg (1)"]
    shares = [4 / 17, 2 / 17, 1 / 17, 7 / 30, 3 / 20, 0, 5 / 21, 1 / 7, 0]
    assert spans(ax.patches)[:, 1] == pytest.approx(100 * np.array(shares))
    assert labels(ax)[3:6] == ["7/30 (23.3%)", "3/20 (15%)", "0%"]


def test_many_weights_are_drawn_as_points(work_game):
    ax = sg.plot.power(sg.weighted_voting([50, 49, 1], 51), max_players=2)
    expected = [[50, 200 / 3], [49, 100 / 6], [1, 100 / 6]]
    assert ax.lines[1].get_xydata() == pytest.approx(np.array(expected))
    assert ax.lines[2].get_ydata() == pytest.approx([60, 20, 20])
    with pytest.raises(sg.InputTypeError, match="weighted_voting"):
        sg.plot.power(work_game)


def test_points_are_named_where_there_is_room():
    ax = sg.plot.power(sg.weighted_voting(POPULATIONS, "65%"))
    assert labels(ax)[:6] == list(POPULATIONS)[:6]
    assert ax.texts[0].get_position() == pytest.approx(ax.lines[1].get_xydata()[0])
    boxes = [text.get_window_extent() for text in ax.texts]
    assert not any(one.overlaps(other) for one, other in combinations(boxes, 2))
