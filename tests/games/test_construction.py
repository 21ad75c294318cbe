"""Tables typed in Python."""

from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import shapgame as sg
from tests import naive


@pytest.mark.parametrize("default", [0, None])
@pytest.mark.parametrize(
    "table",
    [
        {"A": 1, "B": 2, "A+B": 5},
        {"A": 1, "B": 2, "C": 1, "A,C": 3, "B,C": 3, "A & B": 5},
        {"A": 1, "B": 2, "AB": 5},
        {"Ann": 1, "Bo": 2, "Ann Bo": 5},
        {"A+B": 1, "B+C": 2},
        {"AB": 1, "AC": 1, "ABC": 1},
        {"{A}": 1, "{B}": 2, "{A,B}": 5},
    ],
)
def test_a_coalition_is_not_taken_for_a_player(table, default):
    with pytest.raises(sg.InputError, match="would be a player of its own"):
        sg.Game(table, default=default)


def test_players_with_such_names_can_be_meant():
    assert sg.Game({"A": 1, "A+B": 5}, ["A", "A+B"], default=0).n == 2
    assert sg.Game({"A": 1, "A+B": 2, "A,A+B": 5}).n == 2
    assert sg.Game({"R&D": 1, "C++": 2, "North": 1, "N": 1}, default=0).n == 4


def test_a_sum_of_floats_is_the_sum_that_was_meant():
    game = sg.Game({"A": 0.1, "B": 0.7, "A,B": 0.1 + 0.7})
    assert (game["A,B"], sg.core(game).is_empty) == (Fraction(4, 5), False)


@given(st.lists(st.integers(1, 10**4), min_size=2, max_size=7), st.sampled_from([3, 7, 10, 100]))
def test_an_additive_table_of_floats_stays_additive(numerators, q):
    groups = [
        [p for i, p in enumerate(numerators) if mask >> i & 1]
        for mask in range(2 ** len(numerators))
    ]
    floats = np.array([sum(p / q for p in group) for group in groups], dtype=float)
    game = sg.Game.from_array(floats, order="binary")
    assert list(map(naive.fraction, game.table.tolist())) == [Fraction(sum(g), q) for g in groups]


def test_measured_floats_keep_their_last_bits():
    for table, options in [({"B": 2**0.5}, {}), ({"B": 1}, {"floats": "binary"})]:
        game = sg.Game({"A": 0.1 + 0.7, "A,B": 3, **table}, **options)
        assert naive.fraction(game["A"]) == Fraction(0.1 + 0.7)
    assert sg.Game({"A": 1e15 + 1, "B": 0.1 + 0.7, "A,B": 0})["A"] == 10**15 + 1
