import pytest
from hypothesis import given

import shapgame as sg
from shapgame import testing
from tests.teaching.marking.student import roots

VOTE = sg.weighted_voting([4, 3, 2], 6, "ABC")
CRITICAL = {"A,B": ["A", "B"], "A,C": ["A", "C"], "A,B,C": ["A"]}


def mark(game=VOTE, **work):
    return sg.check_work(game, concept="banzhaf_normalized", **work)


# Homework of courses on voting, with counts that were found by listing every coalition.
@pytest.mark.parametrize(
    ("game", "counts"),
    [
        (VOTE, [3, 1, 1]),
        (sg.simple_game(["A,B", "A,C", "A,D", "B,C,D"]), [6, 2, 2, 2]),
        (sg.weighted_voting([5, 4, 3, 2, 1], 10), [8, 6, 4, 4, 2]),
        (sg.weighted_voting([5, 4, 3, 2, 1], 11), [7, 5, 3, 3, 1]),
        (sg.weighted_voting([5, 4, 3, 2, 1], 12), [5, 5, 3, 1, 1]),
        (sg.weighted_voting([5, 4, 3, 2, 1], 15), [1, 1, 1, 1, 1]),
        (sg.weighted_voting([5, 2, 2, 2, 2, 2], 8), [20, 8, 8, 8, 8, 8]),
    ],
)
def test_course_questions(game, counts):
    for concept in ("swings", "banzhaf", "banzhaf_normalized"):
        assert list(sg.derive(game, concept=concept).work["sums"].values()) == counts
    assert mark(game, sums=counts, values=[f"{count}/{sum(counts)}" for count in counts]).ok


def test_the_textbook_table():
    shown = sg.derive(VOTE, concept="banzhaf_normalized").to_markdown()
    assert "| {A, C} | 6 | win | {A, C} |" in shown and "| {B, C} | 5 | lose | ∅ |" in shown
    assert "| A | 3 | 3/5 (0.6) |" in shown


def test_a_right_banzhaf_answer_is_right():
    assert mark(critical=CRITICAL, sums=[3, 1, 1], values=[0.6, "20%", "1/5"]).ok
    assert sg.check_work(VOTE, concept="banzhaf", values=["3/4", "1/4", "1/4"]).ok


@pytest.mark.parametrize(
    ("work", "code"),
    [
        ({"values": ["4/9", "3/9", "2/9"]}, "share_of_the_votes"),
        ({"values": ["3/4", "1/4", "1/4"]}, "wrong_divisor"),
        ({"values": ["3/7", "2/7", "2/7"]}, "every_member_critical"),
        ({"sums": [6, 2, 2], "values": [0.6, 0.2, 0.2]}, "blocking_counted_too"),
        ({"critical": {"A,B": "AB", "A,B,C": "A"}, "sums": [2, 1, 0]}, "coalition_left_out"),
        ({"weights": {"B,C": 6}, "critical": {"B,C": "BC", "A,B,C": []}}, "wrong_weight"),
    ],
)
def test_one_mistake_is_one_named_fault(work, code):
    assert [finding.code for finding in roots(mark(**work))] == [code]


@given(testing.games(max_players=4))
def test_any_game_is_worked_by_its_marginals(game):
    assert sg.banzhaf(game + 3) == sg.derive(game + 3, concept="banzhaf").work["values"]
