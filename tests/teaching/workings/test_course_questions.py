"""Questions from real courses, each answered with the working that its course expects.

The answers are published or were computed twice. The steps are worked out from the definitions.
"""

import pytest
from sympy import Rational

import shapgame as sg


def assert_shown_and_marked(game, concept, options=None, **work):
    """The work is right, and the working that is shown has every step of it."""
    report = sg.check_work(game, concept=concept, options=options, **work)
    assert (report.verdict, report.score) == ("right", 1), str(report)
    shown = sg.derive(game, concept=concept, options=options).work
    assert set(work) <= set(shown)
    assert sg.check_work(game, concept=concept, options=options, **{**shown, **work}).ok
    return shown


@pytest.mark.parametrize(
    ("triple", "tight"),
    [
        (2, {(0, 1, 1, 0): "A; D; AB; AC; AD; BD; CD; ABC; ABD; ACD"}),
        (1, {(0, 1, 1, 0): "A; D; AB; AC; AD; BD; CD; ABD; ACD", (1, 0, 0, 1): None}),
    ],
)
def test_a_core_of_one_point_and_of_a_segment(triple, tight):
    # tutorsglobe.com, question 51732468
    values = dict.fromkeys(["A", "B", "C", "D", "A,D", "B,C"], 0)
    values |= dict.fromkeys(["A,B", "A,C", "B,D", "C,D", "A,B,D", "A,C,D", "B,C,D"], 1)
    game = sg.Game(values | {"A,B,C": triple, "A,B,C,D": 2})
    shown = assert_shown_and_marked(game, "core", vertices=list(tight), tight=tight)
    assert shown["vertices"] == set(tight)


def test_the_runway():
    # answerhappy.com, topic 127080: concavity, the core, the Shapley value and the nucleolus
    game = sg.airport([12, 18, 24, 36], "ABCD")
    assert_shown_and_marked(
        game, "concave", together={"A,B": {"A,C": 36}}, apart={"A,B": {"A,C": 42}}, verdict="yes"
    )
    vertices = [(0, 0, 0, 36), (0, 0, 24, 12), (0, 18, 0, 18), (0, 18, 6, 12)]
    vertices += [(12, 0, 0, 24), (12, 0, 12, 12), (12, 6, 0, 18), (12, 6, 6, 12)]
    assert_shown_and_marked(game, "core", sign="<=", bounds={"A,B": 18}, vertices=vertices)
    assert_shown_and_marked(
        game,
        "airport",
        extra_costs={1: 12, 2: 6, 3: 6, 4: 12},
        users={1: 4, 2: 3, 3: 2, 4: 1},
        per_user={1: 3, 2: 2, 3: 3, 4: 12},
        values=[3, 5, 8, 20],
    )
    assert_shown_and_marked(game, "nucleolus", levels={1: -6}, values=[6, 6, 6, 18])


@pytest.mark.parametrize("concept", ["nucleolus", "prenucleolus"])
def test_the_nucleolus_of_a_majority_game(concept):
    # math.techqa.club/nucleolus-and-prenucleolus-of-a-weighted-majority-game-3709717
    game = sg.weighted_voting([2, 2, 1, 1, 1], 4, "ABCDE")
    minimal = ["AB", "ACD", "ACE", "ADE", "BCD", "BCE", "BDE"]
    values = ["2/7", "2/7", "1/7", "1/7", "1/7"]
    shown = assert_shown_and_marked(
        game, concept, levels={1: "3/7"}, fixed={1: minimal}, values=values, excesses={"AB": "3/7"}
    )
    assert shown["levels"] == {1: Rational(3, 7)}


def test_whether_a_point_is_a_vertex():
    # wiskundeoptiu.nl, extreme-punten-core-voor-n3-college/opgave-1
    game = sg.Game({"A": 10, "B": 0, "C": 5, "A,B": 20, "A,C": 15, "B,C": 15, "A,B,C": 30})
    vertices = [(10, 10, 10), (10, 15, 5), (15, 5, 10), (15, 10, 5)]
    assert_shown_and_marked(game, "core", vertices=vertices, tight={(10, 15, 5): ["A", "C", "A,C"]})
    options = {"x": [10, 15, 5]}
    excesses = {"A": 0, "B": -15, "A,B": -5, "C": 0, "A,C": 0, "B,C": -5}
    assert_shown_and_marked(game, "excesses", options, excesses=excesses)
    assert str(sg.derive(game, concept="excesses", options=options)).endswith("this is a vertex.")


# tutorsglobe.com, question 51968470; then york.cuny.edu/~malk/modeling/practice-bankruptcy.html.
# Each rule has its λ and its awards.
@pytest.mark.parametrize(
    ("estate", "claims", "awards", "losses", "proportional", "talmud"),
    [
        (100, [80, 140], (50, 50, 50), (60, 20, 80), ("5/11", "400/11", "700/11"), (60, 40, 60)),
        (120, [150, 90], (60, 60, 60), (60, 90, 30), ("1/2", 75, 45), (75, 75, 45)),
        (210, [150, 90], (120, 120, 90), (15, 135, 75), ("7/8", "525/4", "315/4"), (15, 135, 75)),
        (100, [150, 90], (50, 50, 50), (70, 80, 20), ("5/12", "125/2", "75/2"), (55, 55, 45)),
    ],
)
def test_dividing_an_estate(estate, claims, awards, losses, proportional, talmud):
    game = sg.bankruptcy(estate, claims, "AB")
    rules = {"constrained_equal_awards": awards, "constrained_equal_losses": losses}
    for concept, (common, *values) in {**rules, "talmud": talmud}.items():
        assert_shown_and_marked(game, concept, common=common, values=values)
    fraction, *values = proportional
    assert_shown_and_marked(game, "proportional_division", fraction=fraction, values=values)
    assert_shown_and_marked(game, "shapley", values=talmud[1:])
