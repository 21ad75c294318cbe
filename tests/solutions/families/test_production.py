import random

import numpy as np
import pandas as pd
import pytest
from sympy import Rational

import shapgame as sg
from tests.solutions.families.markets import amount, assert_totally_balanced, assert_values, plain


def test_two_products():
    held = {"A": [10, 0], "B": [0, 15], "C": [4, 4]}
    game = sg.production([[1, 2], [3, 1]], [5, 4], held)
    values = [0, 0, Rational(52, 5), 32, 16, 20, Rational(212, 5)]
    assert [game[S] for S in game.coalitions()] == values
    assert sg.core(game).point == {"A": 14, "B": 18, "C": "52/5"}
    assert_totally_balanced(game)
    assert sg.production(game.technology, game.prices, pd.DataFrame(held).T) == game


@pytest.mark.parametrize("seed", range(60))
def test_each_value_is_that_of_the_dual_program(seed):
    rng = random.Random(seed)
    kinds, products, n = rng.randint(1, 4), rng.randint(1, 4), rng.randint(1, 4)
    needs = np.array([[amount(rng, seed) for _ in range(products)] for _ in range(kinds)])
    needs[rng.randrange(kinds)] += 1
    prices = [amount(rng, seed) - 1 for _ in range(products)]
    held = np.array([[amount(rng, seed // 4) for _ in range(kinds)] for _ in range(n)])
    game = sg.production(needs, prices, held)
    no_profit = [(column, ">=", price) for column, price in zip(needs.T, prices, strict=True)]
    signs = [(row, ">=", 0) for row in np.eye(kinds, dtype=int)]
    assert_values(game, lambda S: sg.solve_lp(held[S].sum(axis=0), no_profit + signs).value)
    assert sg.core(game).point in sg.core(plain(game))
    assert_totally_balanced(game)


def test_the_scarce_resource_earns_everything_with_no_table():
    game = sg.production([[1], [1]], [3], [[1, 0]] * 30 + [[0, 1]] * 31)
    assert list(sg.core(game).point.values()) == [3] * 30 + [0] * 31


@pytest.mark.parametrize(
    ("technology", "prices", "resources", "message"),
    [
        ([[1, 0]], [1, 1], [[1]], "Product 2 sells and needs no resource"),
        ([[1, 2]], [1], [[1]], "each of 2 products"),
        ([[1, 2]], [1, 1], [[1, 1]], "each player holds 2"),
        ([[1]], [1], {"A": [-1]}, "Resource 1 of A is -1"),
        ([[1]], [1], {"A": [1], "B": [1, 2]}, "equally long rows"),
        ([[-1]], [1], [[1]], "need of product 1 for resource 1"),
    ],
)
def test_bad_input(technology, prices, resources, message):
    with pytest.raises(sg.InputError, match=message):
        sg.production(technology, prices, resources)
