"""Code that runs on unknowns gives, in each case, what it gives on the numbers of that case."""

import math
import random

import pytest
from sympy import Rational

import shapgame as sg
from shapgame.checks.cases.explore import explore
from shapgame.checks.cases.linear_forms import LinearForm, Point, condition, tightest
from shapgame.checks.cases.solver import Budget, GaveUp, Logic
from shapgame.checks.cases.unknowns import Refused


def cases_of(function, max_cases=500):
    def code(run):
        return [run.form(y) for y in function(*map(run.variable, "abc"))]

    return list(explore(code, Logic(), Budget(max_cases, 600)))


def program(a, b, c):
    """Every point of a segment is optimal here, so the pivots decide which one is returned."""
    rows = [([1, 1], ">=", a), ([1, 0], ">=", b), ([0, 1], ">=", c), ([1, 0], "<=", 2)]
    return sg.solve_lp([1, 1], rows).point or []


@pytest.mark.parametrize(
    "function",
    [
        lambda a, b, c: sorted([a, b, c]),
        lambda a, b, c: [abs(a - b) + min(c, 1), max(-math.inf, a, b / 2)],
        lambda a, b, c: [a if a == b + 1 else c if b else 7],
        lambda a, b, c: [a * b / c if c else a**2],
        program,
    ],
)
def test_the_cases_are_disjoint_and_give_what_numbers_give(function):
    cases, rng = cases_of(function), random.Random(0)
    for _ in range(100):
        numbers = [Rational(rng.randint(-4, 6), 2) for _ in range(3)]
        point = Point(dict(zip("abc", numbers, strict=True)))
        (case,) = [case for case in cases if all(map(point.meets, case.conditions))]
        assert [point.value(form) for form in case.result] == list(function(*numbers))


def test_three_numbers_have_six_orders():
    orders = {tuple(case.result) for case in cases_of(lambda *numbers: sorted(numbers))}
    assert len(orders) == math.factorial(3)


def test_endless_cases_run_into_the_budget():
    def remainder(a, b, c):
        while a >= 1:
            a -= 1
        return [a]

    with pytest.raises(GaveUp, match="more than 5 cases"):
        cases_of(remainder, max_cases=5)


def test_an_unknown_of_an_earlier_case_is_refused():
    remembered = {}
    with pytest.raises(Refused, match="from one call to the next"):
        cases_of(lambda a, b, c: [remembered.setdefault("largest", max(a, b))])


def test_dropping_parallel_conditions_keeps_the_region():
    rng = random.Random(0)
    for _ in range(300):
        stated = [
            condition(LinearForm({"b": rng.choice((-2, -1, 1, 2)), None: rng.randint(-3, 3)}), sign)
            for sign in rng.choices((">", ">=", "!=", "=="), (3, 3, 2, 1), k=3)
        ]
        for point in (Point({"b": Rational(k, 4)}) for k in range(-14, 15)):
            assert all(map(point.meets, tightest(stated))) == all(map(point.meets, stated))
    above = [condition(LinearForm({"b": 1, None: -k}), ">") for k in (1, 3, 2)]
    assert tightest(above) == [above[1]]
