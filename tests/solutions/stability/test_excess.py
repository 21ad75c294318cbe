import sympy

import shapgame as sg


def test_excesses_are_shown_largest_first(work_game):
    found = sg.excesses(work_game, [9, 3, 3])
    assert (found["B,C"], found["A"], len(found)) == (1, -4, 7)
    assert repr(found).startswith("{{B, C}: 1, {B}: 0, {A, B, C}: 0, {C}: -1")


def test_a_positive_excess_is_a_complaint_about_costs_too():
    assert sg.excesses(sg.airport([8, 11], "AB"), [9, 2])["A"] == 1


def test_symbols_are_carried():
    x = sympy.Symbol("x")
    found = sg.excesses(sg.Game({"A": 5, "B": 3, "A,B": 10}), [x, 10 - x])
    assert repr(found) == "{{A}: 5 - x, {B}: x - 7, {A, B}: 0}"
