"""A family of games added from outside the package, with public names only."""

from fractions import Fraction

import numpy as np
import pytest

import shapgame as sg
from tests import naive


class Squares(sg.Game):
    """A coalition is worth the square of its total size."""

    def __init__(self, sizes):
        super().__init__(players=len(sizes))
        self.sizes = np.array(sizes)

    def compute(self, present):
        return (present @ self.sizes) ** 2


class SolvedSquares(Squares):
    def tabulate(self):
        raise AssertionError("the shortcuts need no table")


@sg.shortcuts.shapley_formula.register
def shapley_of_squares(game: SolvedSquares):
    return game.sizes * game.sizes.sum()


sg.shortcuts.core_point.register(SolvedSquares, shapley_of_squares)  # the game is convex


@sg.shortcuts.suspects.register
def where_squares_fail(game: SolvedSquares, prop):
    return [] if prop.name in ("monotone", "convex", "superadditive") else None


def test_a_subclass_is_an_ordinary_game():
    game, table = Squares([1, 2, 4]), [size**2 for size in range(8)]
    assert naive.fractions(sg.shapley(game)) == naive.shapley(table)
    assert game == sg.Game.from_array(table, order="binary")
    assert sg.nucleolus(game) in sg.core(game) and sg.check_axioms(game)
    assert sg.subgame(2 * Squares([1, 2, 4]), [1, 3])[1, 3] == 50


def test_its_shortcuts_need_no_table():
    sizes = [1, 2, 4, 7]
    assert sg.shapley(SolvedSquares(sizes)) == sg.shapley(Squares(sizes))
    large = SolvedSquares(range(1, 101))
    assert sg.shapley(large + large)[3] == 2 * 3 * 5050
    assert sg.is_convex(large) and sg.is_balanced(large)


def returning(result):
    class Fixed(sg.Game):
        def compute(self, present):
            return result(present)

    return Fixed(players="AB")


@pytest.mark.parametrize(
    "result",
    [
        lambda present: present.sum(axis=1) / 3,
        lambda present: present.sum(axis=1, keepdims=True, dtype=np.float32) / 3,
        lambda present: [Fraction(int(row.sum()), 3) for row in present],
        lambda present: tuple(f"{row.sum()}/3" for row in present),
    ],
)
def test_any_plain_numbers_may_be_returned(result):
    assert sg.shapley(returning(result)) == {"A": Fraction(1, 3), "B": Fraction(1, 3)}


@pytest.mark.parametrize(
    ("result", "message"),
    [
        (lambda present: [1], "one number for each row"),
        (lambda present: np.where(present[:, 1], np.nan, 0), r"The value of \{B\}"),
    ],
)
def test_a_wrong_return_is_named(result, message):
    with pytest.raises(sg.InputError, match=message):
        sg.shapley(returning(result))
