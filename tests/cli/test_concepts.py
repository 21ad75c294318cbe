import json

import pytest

import shapgame as sg
from shapgame.cli.concepts import CONCEPTS, solve

GAME = sg.weighted_voting([50, 49, 1], 51, "ABC")
OPTIONS = {"weights": "1/4, 1/4, 1/4", "unions": "A,B;C", "edges": "A-B;B-C"}


@pytest.mark.parametrize("name", CONCEPTS)
def test_every_concept_displays_and_has_plain_data(name):
    result = solve(name, GAME, {option: OPTIONS[option] for option in CONCEPTS[name].needs})
    assert "A" in result.to_text()
    if not isinstance(result, sg.Allocation | sg.CoalitionValues):
        assert json.loads(json.dumps(result.to_json())) == result.to_json()


def test_spellings_of_the_options():
    for text in ("1,2,3", "1 2 3", "[1, 2, 3]", "0,5; 1; 1,5", "C=3, A=1, B=2"):
        assert solve("weighted-shapley", GAME, {"weights": text}) == sg.weighted_shapley(
            GAME, [1, 2, 3]
        )
    for text in ("A,C;B", "AC|B", "{A, C}, {B}"):
        assert solve("owen", GAME, {"unions": text}) == sg.owen(GAME, ["A,C", "B"])
    for text in ("A-B;B-C", "A-B, B-C", "A,B;B,C"):
        assert solve("myerson", GAME, {"edges": text}) == sg.myerson(GAME, ["A,B", "B,C"])
    options = {"order": "3", "index": "Shapley-Taylor"}
    assert solve("interactions", GAME, options) == sg.dividends(GAME)


def test_properties_past_a_limit_are_undecided():
    found = solve("properties", sg.Game.from_function(40, lambda s: len(s) ** 2), {}).to_json()
    assert (found["convex"]["holds"], found["concave"]["holds"]) == (None, False)


@pytest.mark.parametrize(
    ("name", "options", "message"),
    [
        ("nucleolis", {}, "Did you mean nucleolus"),
        ("owen", {}, "needs --unions"),
        ("shapley", {"edges": "A-B"}, "which is for myerson"),
        ("interactions", {"order": "two"}, "whole number"),
        ("myerson", {"edges": "A-D"}, "not made of the players"),
        ("weighted_shapley", {"weights": "A=1, A=2, B=1, C=1"}, "one new player"),
    ],
)
def test_errors_say_why(name, options, message):
    with pytest.raises(sg.InputError, match=message):
        solve(name, GAME, options)
