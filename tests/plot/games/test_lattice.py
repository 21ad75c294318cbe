import numpy as np
import pytest
import sympy

import shapgame as sg
from tests.plot.figures import faults, labels


def test_the_lattice_puts_each_marginal_on_its_edge(work_game):
    ax = sg.plot.lattice(work_game, player="B")
    at = {text.get_text(): np.array(text.get_position()) for text in ax.texts}
    steps = {
        "+3": ("∅\n0", "{B}\n3"),
        "+7": ("{A, C}\n8", "{A, B, C}\n15"),
    }
    for gain, (lower, upper) in steps.items():
        assert at[gain] == pytest.approx((at[lower] + at[upper]) / 2, abs=0.02)
    assert [len(lines.get_segments()) for lines in ax.collections] == [8, 4]
    assert [at[f"weight {w}"][1] for w in ("1/6", "1/3")] == [1.5, 2.5]
    assert labels(ax)[-1] == "Shapley value of B = 1/3 × 3 + 1/6 × (5 + 5) + 1/3 × 7 = 5"


@pytest.mark.parametrize("n", [1, 2, 4, 5])
def test_lattices_of_every_size_are_legible(n):
    game = sg.Game.from_function(n, lambda members: sympy.Rational(sum(members) ** 2 % 17 + 1, 3))
    ax = sg.plot.lattice(game, player=n)
    assert faults(ax.figure) == []
    assert labels(ax)[-1].startswith(f"Shapley value of player {n} = ")
    assert sum(len(lines.get_segments()) for lines in ax.collections) == n * 2 ** (n - 1)


def test_a_symbolic_lattice():
    a, b = sympy.symbols("a b")
    ax = sg.plot.lattice(sg.Game({"A": a, "B": 0, "A,B": b}), player="B")
    assert "-a + b" in labels(ax) and labels(ax)[-1].endswith("= -a/2 + b/2")


def test_a_large_lattice_is_refused_before_any_evaluation():
    game = sg.Game.from_function(40, lambda members: pytest.fail("evaluated"))
    with pytest.raises(sg.LimitError, match="limit is 5"):
        sg.plot.lattice(game)
