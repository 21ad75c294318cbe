import sympy

import shapgame as sg

GAME = sg.Game({"A": 1, "B": 0, "A,B": "5/3"})


def test_an_allocation_has_a_line_for_each_player():
    frame = sg.shapley(GAME).to_frame()
    assert frame.index.name == "player" and frame["value"].to_dict() == {"A": 4 / 3, "B": 1 / 3}
    assert sg.shapley(GAME).to_frame(exact=True)["value"]["B"] == sympy.Rational(1, 3)


def test_symbols_and_tuples_stay_as_they_are():
    b = sympy.Symbol("b")
    frame = sg.Allocation({(0, 1): b, (0, 2): 1}).to_frame()
    assert frame.index.nlevels == 1 and frame["value"].to_dict() == {(0, 1): b, (0, 2): 1}


def test_interactions_have_a_line_for_each_coalition():
    pair = sg.interactions(GAME).to_frame().loc["A,B"]
    assert pair.to_dict() == {"value": 2 / 3, "size": 2, "players": ("A", "B")}
