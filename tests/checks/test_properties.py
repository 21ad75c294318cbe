import sympy

import shapgame as sg
from shapgame.checks.properties import Properties


def test_the_properties_of_the_majority_game():
    data = Properties(sg.Game.from_function(3, lambda s: len(s) > 1)).to_json()
    holding = {name for name, entry in data.items() if entry["holds"]}
    assert holding == {"monotone", "superadditive", "simple", "constant_sum", "essential"}
    assert {name for name, entry in data.items() if entry["reason"] is None} == holding


def test_a_property_that_compares_symbols_is_undecided():
    b = sympy.Symbol("b")
    properties = Properties(sg.Game({"A": b, "B": 1, "A,B": b + 2}))
    assert properties.to_json()["monotone"]["holds"] is None
    assert "undecided" in properties.to_text()
