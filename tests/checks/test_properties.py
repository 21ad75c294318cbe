import sympy

import shapgame as sg
from shapgame.checks.properties import Properties


def test_the_properties_of_the_majority_game():
    data = Properties(sg.Game.from_function(3, lambda s: len(s) > 1)).to_json()
    holding = {name for name, entry in data.items() if entry["holds"]}
    assert holding == {
        "monotone",
        "superadditive",
        "simple",
        "constant_sum",
        "essential",
        "weighted",
    }
    assert {name for name, entry in data.items() if entry["reason"] is None} == holding


def test_a_property_that_compares_symbols_is_undecided():
    b = sympy.Symbol("b")
    properties = Properties(sg.Game({"A": b, "B": 1, "A,B": b + 2}))
    assert properties.to_json()["monotone"]["holds"] is None
    assert "undecided" in properties.to_text()


def test_total_balancedness_and_weightedness_are_listed():
    data = Properties(sg.simple_game(["A,B", "C,D"])).to_json()
    assert data["weighted"]["holds"] is False and data["totally_balanced"]["holds"] is False
    assert Properties(sg.weighted_voting([4, 3, 2], 6)).to_json()["weighted"]["holds"]
    data = Properties(sg.Game({"A": 2, "B": 2, "A,B": 3, "A,B,C": 9}, default=0)).to_json()
    assert data["balanced"]["holds"] and "weighted" not in data
    assert data["totally_balanced"]["reason"] == "The subgame of {A, B} has an empty core."
