import pytest

import shapgame as sg
from tests.teaching.marking.student import roots

# By hand: M = (2, 3, 3), each remainder is at most 0, so m = 0 and λ = 5/8.
GAME = sg.Game({"A,B": 2, "A,C": 2, "B,C": 3, "A,B,C": 5}, default=0)
VALUES = ["5/4", "15/8", "15/8"]


def mark(game=GAME, **work):
    return sg.check_work(game, concept="tau", **work)


@pytest.mark.parametrize("game", [GAME, GAME + 7])
def test_the_working_whatever_the_baseline(game):
    work = sg.derive(game, concept="tau").work
    assert (list(work["utopia"].values()), 8 * work["fraction"]) == ([2, 3, 3], 5)
    assert mark(game, utopia=[2, 3, 3], minimal_rights=[0, 0, 0], values=VALUES).ok


def test_a_slip_is_followed_through_steps_that_are_not_written():
    report = mark(utopia=[4, 3, 3], values=[2, 1.5, 1.5])
    assert [(f.subject, f.root) for f in report.findings] == [
        ("utopia", True),
        *[("value", False)] * 3,
    ]
    assert report.findings[0].message == "The utopia payoff of A is 5 − 3 = 2, not 4."


def test_a_rounded_fraction_is_carried_forward():
    assert mark(fraction="0.63", values=["1.26", "1.89", "1.89"]).ok
    assert mark(fraction="0.6", values=["1.2", "1.8", "1.8"]).verdict == "undecided"
    assert len(roots(mark(values=["1.26", "1.89", "1.89"]))) == 3


def test_a_remainder_outside_the_coalition_is_a_fault():
    assert "no such thing" in mark(remainders={"A": {"B,C": 0}}).findings[0].message


def test_a_game_with_no_tau_value_is_refused():
    with pytest.raises(sg.UndefinedError, match="quasi-balanced"):
        sg.derive(sg.weighted_voting([1, 1, 1], 2), concept="tau")
