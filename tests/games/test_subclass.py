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


def test_an_inherited_shortcut_that_does_not_add_up_is_caught():
    class Cubes(SolvedSquares):
        def compute(self, present):
            return (present @ self.sizes) ** 3

    with pytest.raises(sg.InputError, match="sum to 36, but there is 216"):
        sg.shapley(Cubes([1, 2, 3]))


def test_a_shortcut_s_floats_are_read_as_the_game_s_are():
    class Tenth(sg.Game):
        def compute(self, present):
            return present @ [0.1]

    sg.shortcuts.shapley_formula.register(Tenth, lambda game: [0.1])
    assert sg.shapley(Tenth(players=1, floats="binary"))[1] == Fraction(0.1)


def test_the_mistakes_of_a_first_subclass_are_named():
    class Misspelt(sg.Game):
        def computes(self, present): ...

    class Unstarted(Squares):
        def __init__(self): ...

    with pytest.raises(sg.InputTypeError, match="must define compute"):
        Misspelt(players=2)
    with pytest.raises(sg.InputTypeError, match="must call super"):
        sg.shapley(Unstarted())
    game = Squares([1, 2])
    game.values = [1, 2]
    with pytest.raises(sg.InputTypeError, match="hides that method"):
        sg.shapley(game)
