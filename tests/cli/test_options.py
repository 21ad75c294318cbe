import json

import pytest

import shapgame as sg
from shapgame.cli.options import CONCEPTS, solve_all

GAME = sg.weighted_voting([50, 49, 1], 51, "ABC")
TYPED = "v(A)=0, v(B)=0, v(C)=0, v(AB)=1, v(AC)=1, v(BC)=0, v(ABC)=1"
OF_DOMAIN = {
    "any": [TYPED],
    "simple": [TYPED],
    "bankruptcy": ["A=100, B=200, C=300", "--estate", "200"],
    "spanning tree": [
        ",O,A,B,C\nO,0,5,9,7\nA,5,0,2,6\nB,9,2,0,3\nC,7,6,3,0",
        "--family",
        "spanning_tree",
    ],
}


def solve(name, game, options):
    (result,) = solve_all([name], game, options).values()
    return result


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


@pytest.mark.parametrize("style", ["text", "json", "csv", "markdown", "latex"])
@pytest.mark.parametrize("name", CONCEPTS)
def test_the_command_prints_every_concept_with_its_example_options(name, style, run, tmp_path):
    concept = CONCEPTS[name]
    options = [word for p in concept.parameters for word in (f"--{p.option}", p.example)]
    text, *reading = OF_DOMAIN[concept.domain]
    (path := tmp_path / "game.txt").write_text(text)
    status, printed, _ = run(
        "solve", path, *reading, "--concept", name, "--format", style, *options
    )
    assert status == 0 and "A" in printed
    if style == "json":
        assert name in json.loads(printed)
