from math import factorial

import pytest
import sympy

import shapgame as sg


@pytest.mark.parametrize("n", [1, 2, 3, 5])
def test_the_axioms_force_the_shapley_weights(n):
    solution = sg.solve_axioms(n)
    assert (solution.unknowns, solution.free) == (n * (2**n - 1), 0)
    assert solution.weights == {
        s: sympy.Rational(factorial(s) * factorial(n - s - 1), factorial(n)) for s in range(n)
    }


def test_youngs_axioms_force_them_too():
    young = sg.solve_axioms(3, ["efficiency", "symmetry", "marginality"])
    assert young.weights == sg.solve_axioms(3).weights


def test_fewer_axioms_leave_the_known_families():
    # Ruiz, Valenciano and Zarzuelo (1998): n - 1 parameters without the dummy axiom.
    solution = sg.solve_axioms(4, ["efficiency", "symmetry"])
    assert (solution.free, solution.weights) == (3, None)
    assert "leave 3 free" in str(solution)
    # Dubey, Neyman and Weber (1981): a semivalue has n weights that sum to 1.
    assert sg.solve_axioms(4, ["dummy", "anonymity"]).free == 3


def test_refusals():
    with pytest.raises(sg.LimitError):
        sg.solve_axioms(8)
    with pytest.raises(sg.InputError, match="linear equations"):
        sg.solve_axioms(3, "strong monotonicity")


def test_a_solution_as_plain_data():
    assert sg.solve_axioms(3).to_json() == {
        "n_players": 3,
        "axioms": ["efficiency", "dummy", "symmetry", "additivity"],
        "unknowns": 21,
        "free": 0,
        "weights": {"0": "1/3", "1": "1/6", "2": "1/3"},
    }
    assert sg.solve_axioms(3, "efficiency").to_json()["weights"] is None
