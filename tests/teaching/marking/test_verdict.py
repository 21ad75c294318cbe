"""The verdict, the rounding rule and the score, which are the same for every concept."""

import json
from itertools import permutations

import pytest
import sympy

import shapgame as sg
from tests.teaching.marking.student import add_up, order_rows, roots

WORK = [0, 5, 3, 10, 2, 8, 7, 15]
VALUES = ["13/2", 5, "7/2"]
VOTE = sg.weighted_voting([4, 3, 2], 6)


@pytest.mark.parametrize(
    ("work", "lacking"),
    [
        ({"worths": {"A": 5}}, "ABC"),
        ({"marginals": order_rows(WORK), "sums": [39, 30, 21]}, "ABC"),
        ({"values": {"A": 6.5, "C": 3.5}}, "B"),
    ],
)
def test_unfinished_work_is_undecided(work_game, work, lacking):
    report = sg.check_work(work_game, **work)
    assert (report.verdict, report.findings) == ("undecided", ())
    assert report.missing == tuple(f"the value for {player}" for player in lacking)
    assert report.missing[0] in report.message and report.score < 1


def test_the_question_may_ask_for_one_player(work_game):
    assert sg.check_work(work_game, values={"B": 5}, player="B").score == 1
    assert sg.check_work(work_game, values={"B": 5}, player="A").missing == ("the value for A",)
    assert sg.check_work(work_game, values={"A": 7, "B": 5}, player="B").verdict == "wrong"


def test_a_sum_of_terms_is_the_value(work_game):
    terms = {"B": {"": 1, "A": "5/6", "C": "5/6", "A,C": "7/3"}}
    assert sg.check_work(work_game, terms=terms, sums={"B": 5}, player="B").ok


@pytest.mark.parametrize(
    ("truth", "written", "verdict"),
    [
        ("1/3", "0.33", "right"), ("1/3", "33%", "right"), ("1/3", "0.3", "undecided"),
        ("1/3", "0.4", "wrong"), ("1/25", "0.04", "right"), ("1/25", "0.0", "undecided"),
        ("1/25", 0.0, "undecided"), ("1/25", 0, "wrong"), ("1/12", "0.08", "undecided"),
        ("1/12", "0.083", "right"), ("1/12", "8%", "undecided"), ("0", "0.0", "right"),
        ("1/3", ["0.3", "1/3"], "right"), ("5", "0.5*3 + 0.5*8", "wrong"),
        ("5", "2.5 + 2.6", "undecided"), ("5", "0.33*3 + 0.17*5 + 0.17*5 + 0.33*7", "right"),
        ("13/2", "39/6 = 6.5", "right"), ("13/2", "38/6 = 6.5", "wrong"),
    ],
)  # fmt: skip
@pytest.mark.parametrize("concept", ["shapley", "banzhaf", "tau"])
def test_one_rounding_rule(concept, truth, written, verdict):
    report = sg.check_work(sg.Game({"A": truth}), concept=concept, values={"A": written})
    assert report.verdict == verdict


def test_zeros_do_not_pass_for_25_equal_voters():
    report = sg.check_work(sg.weighted_voting([1] * 25, 13), values=[0.0] * 25)
    assert (report.verdict, len(report.missing), report.score) == ("undecided", 25, 0)


def test_what_follows_from_coarse_weights_is_missing_too(work_game):
    weights = {0: "0.3", 1: "0.2", 2: "0.3"}  # B gets 0.9 + 1 + 1 + 2.1, and C 0.6 + 1.4 + 1.5
    report = sg.check_work(
        work_game + sg.unanimity("A", "ABC") * 10, weights=weights, values={"A": 16.5}
    )
    assert report.missing == ("the value for B", "the value for C")
    game = sg.Game.from_array([0, 5, 3, 10, 2, 8, 7, 45], "ABC", order="binary")
    report = sg.check_work(game, weights=weights, values={"A": "15.5"}, player="A")  # not 16.5
    assert (report.verdict, report.missing) == ("undecided", ("the value for A",))
    assert "Rounded too far" in str(report)


def test_scores(work_game):
    def score(**work):
        return sg.check_work(work_game, **work).score

    rows = order_rows(WORK)
    one = rows | {tuple("CBA"): [7, 5, 2]}
    two = one | {tuple("ACB"): [5, 5, 3]}
    assert score(values=VALUES) == score(**add_up(rows)) == 1
    assert score(**add_up(one)) == sympy.Rational(4, 5)
    assert score(**add_up(two)) == sympy.Rational(16, 25)
    assert score(marginals=rows) == sympy.Rational(1, 2)
    assert score(values=["13/2", None, None]) == sympy.Rational(1, 3)
    assert score() == score(values=[1, 2, 12]) == score(values=[5, 5, 5]) == 0
    assert score(sums=[0, 0, 0], values=[0, 0, 0]) == score(worths={"A": 5}, values=[1, 2, 3]) == 0


@pytest.mark.parametrize(
    ("concept", "work"),
    [
        (
            "banzhaf_normalized",
            {"critical": {"12": "12", "13": "13", "123": "12"}, "values": ["1/2", "1/3", "1/6"]},
        ),
        ("banzhaf_normalized", {"sums": [3, 2, 1], "values": ["1/2", "1/3", "1/6"]}),
        (
            "shapley",
            {
                "pivots": dict(zip(permutations([1, 2, 3]), [3, 3, 1, 1, 1, 1], strict=True)),
                "values": ["4/6", 0, "2/6"],
            },
        ),
        (
            "shapley",
            {
                "contributions": {
                    1: {"": 0, "2": 1, "3": 1, "2,3": 0},
                    2: {"": 0, "1": 1, "3": 0, "1,3": 0},
                    3: {"": 0, "1": 1, "2": 0, "1,2": 0},
                },
                "values": ["1/3", "1/6", "1/6"],
            },
        ),
    ],
)
def test_sound_working_that_skips_a_step_scores_above_half(concept, work):
    report = sg.check_work(VOTE, concept=concept, **work)
    assert len(roots(report)) == 1 and report.score > sympy.Rational(1, 2)


def test_faults_come_first_and_share_their_code_with_what_follows(work_game):
    rows = order_rows(WORK) | {tuple("BCA"): [3, 4, 8]}
    work = add_up(rows)
    work["values"][2] += 1
    findings = sg.check_work(work_game, **work).findings
    assert [(f.root, f.code) for f in findings[:3]] == [
        (True, "arrival_order"), (True, "wrong_value"), (False, "arrival_order"),
    ]  # fmt: skip
    assert not any(finding.root for finding in findings[2:])


def test_a_marked_report_as_plain_data(work_game):
    data = json.loads(json.dumps(sg.check_work(work_game, values={"A": 6.5, "B": 4}).to_json()))
    assert (data["score"], data["missing"]) == ("0", ["the value for C"])
    assert data["findings"][0]["code"] == "empty_coalition_left_out"


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"concept": "shapely"}, "no working for 'shapely'"),
        ({"utopia": [1, 2, 3]}, "no step 'utopia'"),
        ({"concept": "tau", "marginals": {"ABC": [1, 2, 3]}}, "no step 'marginals'"),
        ({"options": {"unions": []}}, "no option 'unions'"),
        ({"options": "unions"}, "mapping"),
        ({"concept": "banzhaf", "critical": {"A,B": "A"}}, "simple"),
        ({"concept": "tau", "totals": {"nothing": 1}}, "no total"),
        ({"player": "Z"}, "not a player"),
    ],
)
def test_bad_arguments(work_game, arguments, message):
    with pytest.raises(sg.ShapgameError, match=message):
        sg.check_work(work_game, **arguments)


def test_a_large_game_is_refused_at_once():
    with pytest.raises(sg.LimitError, match="12 players"):
        sg.check_work(sg.weighted_voting([1] * 60, 31), concept="banzhaf", values={1: 0})
