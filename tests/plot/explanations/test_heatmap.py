import numpy as np
import pandas as pd
import pytest
from matplotlib.colors import to_hex
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

import shapgame as sg
from shapgame.plot.drawing.style import BLUE, RED
from tests.plot.figures import labels, row_names

GAME = sg.Game.from_dividends({"A": 1, "B": 2, "C": 3, "A,B": "2/3", "B,C": "-2/3"})
X = pd.DataFrame({"age": [0, 0, 1, 1], "pay": [0, 1, 0, 1]})


def test_a_game_shows_its_pairs_exactly_and_shades_them_by_sign():
    ax = sg.plot.heatmap(GAME)
    assert row_names(ax) == labels(ax)[:3] == ["A", "B", "C"]
    assert labels(ax)[3:] == ["4/3", "2/3", "0", "2/3", "2", "−2/3", "0", "−2/3", "8/3"]
    (mesh,) = ax.collections
    colours = mesh.to_rgba(mesh.get_array())
    assert (to_hex(colours[0, 1]), to_hex(colours[1, 2])) == (RED, BLUE)


def test_only_the_strongest_players_are_kept():
    game = sg.Game.from_dividends({"A": 9, "B,D": 5, "A,C": 1})
    ax = sg.plot.heatmap(sg.interactions(game), max_players=2)
    assert row_names(ax) == ["B", "D"] and "2 of 4 players" in ax.get_title()


def test_trees_show_one_row_signed_and_several_by_their_size():
    model = DecisionTreeRegressor().fit(X, [0, 0, 2, -6])
    one = sg.plot.heatmap(sg.tree_interactions(model, X[3:], background=X[:1]))
    assert labels(one) == ["age", "pay", "2", "−4", "−4", "0"]
    every = sg.plot.heatmap(sg.tree_interactions(model, X, background=X[:1]))
    assert labels(every)[2:] == ["1", "1", "1", "0"] and "4 rows" in every.get_title()


def test_bad_input_names_the_remedy():
    classes = sg.tree_interactions(DecisionTreeClassifier().fit(X, [0, 1, 2, 2]), X)
    for result, message in [
        (classes, "target="),
        (sg.interactions(GAME, 1), "order=2"),
        (sg.shapley(GAME), "not Allocation"),
        (np.full((2, 2), np.nan), "nan"),
    ]:
        with pytest.raises(sg.ShapgameError, match=message):
            sg.plot.heatmap(result)
