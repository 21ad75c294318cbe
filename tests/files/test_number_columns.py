"""Decimal marks and thousands marks."""

import json
from fractions import Fraction

import openpyxl
import pytest

import shapgame as sg
from tests import naive


def values(game):
    return [naive.fraction(v) for v in game.table.tolist()[1:]]


@pytest.mark.parametrize(
    "text",
    [
        "S;v\nA;$ 800\nB;$ 2.500\nA+B;$ 5.000",
        "S,v\nA,$ 800\nB,$ 2.500\nA+B,$ 5.000",
        "|S|v|\n|-|-|\n|A|800 €|\n|B|2.500 €|\n|A+B|5.000 €|",
        "v(A) = 800, v(B) = 2.500, v(AB) = 5.000",
        '{"A": 800, "B": "2.500 €", "A,B": "5.000 €"}',
        '{"order": "binary", "values": ["800", "2.500", "5.000"]}',
    ],
)
def test_a_point_that_may_group_thousands(text):
    with pytest.raises(sg.InputError, match=r"2\.5 with a decimal point and 2500"):
        sg.parse_game(text)
    assert values(sg.parse_game(text, decimal=",")) == [800, 2500, 5000]
    assert values(sg.parse_game(text, decimal=".")) == [800, Fraction(5, 2), 5]


def test_a_stated_mark_beats_the_custom_of_a_currency():
    assert sg.parse_game("A;$1,200\nB;3\nAB;4", decimal=",")["A"] == Fraction(6, 5)
    with pytest.raises(sg.InputError, match="one mark"):
        sg.parse_game("A;0,5\nB;$1,200\nAB;4")
    with pytest.raises(sg.InputError, match="1200"):
        sg.Game({"A": "$ 1.200"})


def test_numbers_in_tex():
    text = r"v(A) = 1\,200; v(B) = 0{,}5; v(A,B) = -2\frac{1}{2}"
    assert values(sg.parse_game(text)) == [1200, Fraction(1, 2), Fraction(-5, 2)]


def test_text_in_a_workbook_has_no_country(tmp_path):
    book = openpyxl.Workbook()
    for row in (["A", "1.250"], ["B", 2000], ["AB", 1.125]):
        book.active.append(row)
    book.save(tmp_path / "g.xlsx")
    with pytest.raises(sg.InputError, match=r"row 1.*1\.25.*1250"):
        sg.read_game(tmp_path / "g.xlsx")
    assert values(sg.read_game(tmp_path / "g.xlsx", decimal=",")) == [1250, 2000, Fraction(9, 8)]


def test_json_numbers_always_have_a_point():
    assert sg.parse_game('{"A": 1.125, "B": 1.250, "AB": 3}', decimal=",")["B"] == Fraction(5, 4)
    typed = json.dumps({"A": 0.1, "B": 0.7, "A,B": 0.1 + 0.7})
    assert sg.parse_game(typed)["A,B"] == Fraction(4, 5)


@pytest.mark.parametrize("suffix", [".json", ".csv", ".xlsx"])
def test_the_decimal_argument_is_checked_for_every_format(tmp_path, work_game, suffix):
    sg.write_game(work_game, tmp_path / f"g{suffix}")
    with pytest.raises(sg.InputError, match="decimal must be"):
        sg.read_game(tmp_path / f"g{suffix}", decimal="comma")
