import random

import pytest
import sympy
from sympy import Eq, Rational
from sympy.abc import E, a, b, q

import shapgame as sg
from shapgame.files.games.options import Options
from shapgame.files.games.parameters import Parameters, read_with_parameters

PARAMETERS = Parameters("a, b q,E")


def read(text, **options):
    return read_with_parameters(text, Options(**options), PARAMETERS).game


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("2b-1", 2 * b - 1),
        ("-b", -b),
        ("1 − b/2", 1 - b / 2),
        ("0.5*a + b*3", a / 2 + 3 * b),
        ("1/3b", b / 3),
        ("3(a - b) + 7/2", 3 * a - 3 * b + Rational(7, 2)),
        ("10 - (b+1)/2", 10 - (b + 1) / 2),
    ],
)
def test_an_expression_in_any_layout(text, expected):
    game = sg.Game({"A": 0, "B": b, "A,B": expected})
    assert read(f"v(A)=0, v(B)=b, v(AB)={text}") == game
    assert read(f'coalition,value\nA,0\nB,b\n"A,B",{text}\n') == game
    assert read(f"| S | v |\n|-|-|\n| A | 0 |\n| B | b |\n| AB | {text} |\n") == game


def test_what_sympy_prints_is_read_back():
    rng = random.Random(0)
    for _ in range(100):
        x, y, z = (Rational(rng.randint(-9, 9), rng.randint(1, 4)) for _ in range(3))
        assert PARAMETERS.expression(str(x * a + y * b + z)) == x * a + y * b + z


def test_the_families():
    assert read("[q: 8, 4, a]") == sg.weighted_voting([8, 4, a], q)
    assert read("a, 4, 1", quota="majority") == sg.weighted_voting([a, 4, 1], "majority")
    assert read("100, 200", estate="E") == sg.bankruptcy(E, [100, 200])
    assert read("b, 2", family="airport") == sg.airport([b, 2])
    assert read("0,b\nb,0", family="spanning_tree") == sg.spanning_tree([[0, b], [b, 0]])
    assert read('A,b\n"A,B",1', dividends=True) == sg.Game({"A": b, "B": 0, "A,B": b + 1})


def test_or_binds_looser_than_and_but_tighter_than_a_comma():
    a, b = PARAMETERS.symbols["a"], PARAMETERS.symbols["b"]
    found = PARAMETERS.conditions("b < 0 or b > 1 and a = 2, a >= 0")
    assert found == [(b < 0) | ((b > 1) & sympy.Eq(a, 2)), a >= 0]


def test_conditions():
    assert PARAMETERS.conditions("7 <= q < 13, a≥2b and b = 1") == [
        (Rational(7) <= q), q < 13, a >= 2 * b, Eq(b, 1),
    ]  # fmt: skip


@pytest.mark.parametrize(
    "value", ["b*b", "b^2", "1/b", "a*b", "2 b", "0,5b", "(b", "sin(b)", "b%", "print(1)", "b/0"]
)
def test_anything_else_is_refused(value, capsys):
    with pytest.raises(sg.InputError) as error:
        read(f"v(A)=0; v(B)=0; v(AB)={value}")
    assert "7310" not in str(error.value) and not capsys.readouterr().out


def test_a_player_may_not_have_a_parameters_name():
    with pytest.raises(sg.InputError, match="different names"):
        read("v(a)=0, v(c)=0, v(a,c)=2b")
