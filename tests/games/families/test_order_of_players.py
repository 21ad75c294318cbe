"""Each row, column and payoff belongs to the player whom its label or number names."""

import pandas as pd
import pytest

import shapgame as sg

GAINS = pd.DataFrame([[5, 7], [8, 1]], index=["A", "B"], columns=["X", "Y"])
NEEDS = pd.DataFrame([[1, 2], [3, 1]], index=["wood", "iron"], columns=["chair", "desk"])


def test_numbered_players_come_in_order_of_their_numbers():
    game = sg.simple_game([(2, 3), (1, 3)])
    assert game.players == (1, 2, 3) and [0, 0, 1] in sg.core(game)
    assert sg.simple_game(["10,2", "1,2"]).players == ("1", "2", "10")
    assert (sg.simple_game([(2, 3)]) | sg.simple_game([(1, 3)])).players == (1, 2, 3)
    assert sg.Game.from_dividends({(2, 3): 1, 1: 4}).players == (1, 2, 3)
    pipes = sg.flow([("s", "t", 5, 2), ("s", "t", 1, 1)], "s", "t")
    assert pipes.players == (1, 2) and [1, 5] in sg.core(pipes)


def test_names_and_a_given_order_are_kept():
    assert sg.simple_game(["B,C", "A,C"]).players == ("B", "C", "A")
    assert sg.simple_game([(1, 2)], players=[2, 1]).players == (2, 1)


def test_a_frame_names_its_buyers_and_sellers():
    assert sg.assignment(GAINS).matching == {"A": "Y", "B": "X"}
    turned = sg.assignment(GAINS, buyers="BA", sellers="XY")
    assert turned.players == tuple("BAXY") and (turned["A", "X"], turned["B", "X"]) == (5, 8)
    assert sg.assignment(GAINS, sellers="YX")["A", "Y"] == 7
    assert sg.assignment(pd.DataFrame(GAINS.to_numpy())).players == (1, 2, 3, 4)
    with pytest.raises(sg.UnknownPlayerError, match="'A'"):
        sg.assignment(GAINS, buyers="BC")


def test_prices_and_resources_are_matched_to_the_technology():
    held = pd.DataFrame({"iron": [0, 15], "wood": [10, 0]}, index=["A", "B"])
    for prices in (pd.Series({"desk": 4, "chair": 5}), {"desk": 4, "chair": 5}, pd.Series([5, 4])):
        firms = sg.production(NEEDS, prices, held)
        assert firms.prices == (5, 4) and firms.resources == {"A": (10, 0), "B": (0, 15)}
    with pytest.raises(sg.InputError, match="same labels"):
        sg.production(NEEDS, [5, 4], held.rename(columns={"iron": "steel"}))


def test_a_frame_names_the_nodes_of_a_tree():
    nodes = ["well", "A", "B"]
    links = pd.DataFrame([[0, 5, 9], [5, 0, 2], [9, 2, 0]], index=nodes, columns=nodes)
    for game in (sg.spanning_tree(links[["B", "well", "A"]]), sg.spanning_tree(links, "BA")):
        assert dict(sg.bird(game)) == {"A": 5, "B": 2}
