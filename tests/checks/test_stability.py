import random
from fractions import Fraction

import pytest

import shapgame as sg
from shapgame.checks.stability import check_balanced, check_core, check_nucleolus
from tests.solutions import brute as naive
from tests.solutions.brute import game_of


def test_the_blocking_coalition(work_game):
    assert check_core(work_game, sg.shapley(work_game))
    (finding,) = check_core(work_game, [11, 3, 1]).findings
    assert (finding.witness, finding.expected, finding.found) == ({"B", "C"}, 7, 4)
    assert check_core(work_game, [7, 5, 4]).findings[0].subject == "efficiency"
    report = check_core(sg.airport([1, 5], "AB"), [2, 3])
    assert report.findings[0].message == "{A} pays 2, but would pay 1 alone."


def test_rounding_is_allowed_for_but_a_small_exact_fault_is_not():
    game = sg.additive([0.3, 0.7])
    assert check_core(game, [0.1 + 0.2, 0.7]) and check_nucleolus(game, [0.1 + 0.2, 0.7])
    off = [Fraction(3, 10) + Fraction(1, 10**30), Fraction(7, 10) - Fraction(1, 10**30)]
    assert not check_core(game, off) and not check_nucleolus(game, off)
    assert check_core(game, off, tolerance=1e-9) and check_nucleolus(game, off, tolerance=1e-9)


def test_payoffs_far_larger_than_the_values(work_game):
    for far in (10**6, 10**17, 10**400):
        (finding,) = check_core(work_game, [far, 7 - far, 8]).findings
        assert (finding.witness, finding.found) == ({"B"}, 7 - far)


def test_the_balanced_collection(work_game):
    assert check_balanced(work_game)
    shown = check_balanced(work_game).details[-1]
    assert [row[1].value for row in shown.rows] in sg.core(work_game)
    game = sg.Game({"A": 2, "B": 2, "A,B": 5}, cost=True)
    (finding,) = check_balanced(game).findings
    assert finding.witness == {frozenset("A"): 1, frozenset("B"): 1}
    assert (finding.found, finding.expected) == (4, 5)


@pytest.mark.parametrize("pre", [False, True])
@pytest.mark.parametrize("seed", range(16))
def test_kohlberg_accepts_the_nucleolus_and_nothing_near_it(seed, pre):
    rng, n, sign = random.Random(seed), 3 + seed % 2, (-1) ** (seed // 8)
    table = [rng.randint(0, 4) * (s.bit_count() > 1) for s in range(2**n - 1)] + [2 + seed % 5]
    x, game = naive.nucleolus(table, pre), game_of([sign * v for v in table], cost=sign < 0)
    assert "Kohlberg" in check_nucleolus(game, [sign * share for share in x], pre=pre).message
    for i in range(n):
        near = [
            share + Fraction((j == i) - (j == (i + 1) % n), 10**18) for j, share in enumerate(x)
        ]
        report = check_nucleolus(game, [sign * share for share in near], pre=pre)
        assert report.findings[0].subject in ("Kohlberg", "individual rationality")
        assert [f.expected for f in report.findings if not f.root] == [
            sign * x[j] for j in sorted({i, (i + 1) % n})
        ]


def test_the_classic_mistake_is_caught():
    """(8, 2, 2) also solves the first linear program."""
    game = sg.Game.from_array([4, 3, 2, 10, 11, 5, 12], order="lexicographic")
    assert check_nucleolus(game, [8, 2, 2], pre=True).findings[0].subject == "Kohlberg"
    assert check_nucleolus(game, [7.5, 2, 2.5], pre=True)
    assert check_nucleolus(game, [7.5, 2, 2.5]).findings[0].witness == {2}


def test_one_player_and_many():
    assert check_nucleolus(sg.Game({"A": 3}), [3]) and check_core(sg.Game({"A": 3}), [3])
    game = sg.bankruptcy(100, [2] * 99 + [50])
    assert check_nucleolus(game, [1] * 100) and check_core(game, [1] * 100)
    assert check_nucleolus(game, [0] + [1] * 98 + [2]).findings[0].root
