import random
from fractions import Fraction

import pytest
import sympy
from scipy.optimize import linprog

import shapgame as sg

SIGNS = {">=": 1, "<=": -1, "==": 0}


def dot(a, b):
    return sum(sympy.Rational(p) * q for p, q in zip(a, b, strict=True))


def random_program(rng):
    n = rng.randint(1, 4)

    def number():
        return Fraction(rng.randint(-3, 3), rng.choice([1, 1, 2]))

    relations = [rng.choice([">=", ">=", "<=", "<=", "=="]) for _ in range(rng.randint(0, 7))]
    constraints = [([number() for _ in range(n)], relation, number()) for relation in relations]
    return [number() for _ in range(n)], constraints


def has_improving_ray(objective, constraints, direction):
    rows = [
        [-s * float(a) for a in row]
        for row, r, _ in constraints
        for s in {0: (1, -1)}.get(SIGNS[r], (SIGNS[r],))
    ]
    costs = [direction * float(c) for c in objective]
    return linprog(costs, rows or None, [0] * len(rows) or None, bounds=(-1, 1)).fun < -1e-9


def test_every_answer_comes_with_its_certificate():
    """By duality, these certificates prove the answers."""
    rng, seen = random.Random(0), set()
    for k in range(600):
        objective, constraints = random_program(rng)
        direction = (-1) ** k
        found = sg.solve_lp(objective, constraints, maximize=direction < 0)
        seen.add(found.status)
        if found.status == "unbounded":
            assert has_improving_ray(objective, constraints, direction)
            assert sg.solve_lp([0] * len(objective), constraints).status == "optimal"
            continue
        y = list(found.duals.values())
        left = [dot([row[j] for row, _, _ in constraints], y) for j in range(len(objective))]
        right = dot([bound for _, _, bound in constraints], y)
        signs = [SIGNS[r] * dual for (_, r, _), dual in zip(constraints, y, strict=True)]
        if found.status == "infeasible":
            assert not any(left) and right > 0 and min(signs) >= 0
            continue
        assert left == objective and right == found.value == dot(objective, found.point)
        assert all(direction * sign >= 0 for sign in signs)
        for row, relation, bound in constraints:
            slack = dot(row, found.point) - bound
            assert slack == 0 or SIGNS[relation] * slack > 0
    assert seen == {"optimal", "infeasible", "unbounded"}


def test_the_program_on_which_the_textbook_rule_cycles():
    """Beale (1955), as a dual program, so that this solver meets its degenerate pivots."""
    columns = [["1/4", "1/2", 0], [-60, -90, 0], ["-1/25", "-1/50", 1], [9, 3, 0]]
    gains = ["3/4", -150, "1/50", -6]
    rows = [(column, ">=", gain) for column, gain in zip(columns, gains, strict=True)]
    rows += [([int(i == j) for j in range(3)], ">=", 0) for i in range(3)]
    assert sg.solve_lp([0, 0, 1], rows).value == Fraction(1, 20)


@pytest.mark.parametrize(
    "constraint",
    [
        ([1], ">", 0),
        ({1: 0}, ">=", 1),
        ([1, 2], ">=", 0),
        (1, ">=", 0),
        ([1], ">=", sympy.Symbol("b")),
        5,
    ],
)
def test_a_malformed_constraint_is_refused(constraint):
    with pytest.raises(sg.InputError):
        sg.solve_lp([1], [constraint])


def test_a_mapping_is_not_read_as_its_keys():
    with pytest.raises(sg.InputTypeError, match="as a list"):
        sg.solve_lp({1: 5}, [([1], ">=", 1)])
