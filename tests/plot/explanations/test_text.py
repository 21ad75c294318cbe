import numpy as np
import pytest
from matplotlib.colors import to_hex

import shapgame as sg
from shapgame.plot.drawing.style import BLUE, RED
from tests.plot.figures import (
    drawn_texts,
    faults,
    labels,
    of_text,
    row_names,
)


def test_text_is_shaded_in_reading_order():
    ax = sg.plot.text(of_text("Good, not $bad$\nat all", [2, 0, -2, 0, 0]))
    assert labels(ax) == ["Good", "+2", ",", "not", "$", "bad", "−2", "$", "at", "all"]
    assert [to_hex(c) for c in ax.collections[0].get_facecolor()[[0, 2]]] == [RED, BLUE]
    boxes = dict(drawn_texts(ax.figure))
    assert boxes["Good"].x1 < boxes["not"].x0 < boxes["bad"].x0 and boxes["at"].y1 < boxes["−2"].y0


def test_a_long_text_wraps_and_folds():
    ax = sg.plot.text(of_text("word " * 10_000, np.ones(10_000)), max_players=61)
    assert labels(ax).count("word") == 60 and labels(ax)[-1] == "… and 9,940 more words: +9,940"
    assert faults(ax.figure) == []


@pytest.mark.parametrize("method", [sg.explain, sg.lime])
def test_a_row_of_several_texts_keeps_its_own_words(method):
    texts = ["A dull start and a dull end", "So good, so good"]
    e = method(lambda batch: [text.count("good") for text in batch], texts, sg.Words())
    assert labels(sg.plot.text(e[1])) == ["So", "good", "+1", ",", "so", "good", "+1"]
    assert set(row_names(sg.plot.waterfall(e[1]))[1:3]) == {"good", "good (2)"}
