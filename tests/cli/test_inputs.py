import json
import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

import shapgame as sg
from shapgame.cli.inputs import parse_amounts

GAME = sg.Game.from_function("ABC", len)


@pytest.mark.parametrize(
    ("text", "amounts"),
    [
        ("1,2,3", ["1", "2", "3"]),
        ("1 2 3", ["1", "2", "3"]),
        (" [1, 2, 3] ", ["1", "2", "3"]),
        ("(6.5,5,7/2)", ["6.5", "5", "7/2"]),
        ("1,  2,3", ["1", "2", "3"]),
        ("0,5, 1, 1,5", ["0,5", "1", "1,5"]),
        ("6,5; 5; 3 1/2", ["6,5", "5", "3 1/2"]),
        ("0,5; 1,5", ["0,5", "1,5"]),
        ("C = 3, a=1,B=2", {"C": "3", "A": "1", "B": "2"}),
        ("A=0,5, B=1, C=1,5", {"A": "0,5", "B": "1", "C": "1,5"}),
        ("{'A': 1, 'B': 2, 'C': 3}", {"A": "1", "B": "2", "C": "3"}),
    ],
)
def test_the_ways_to_type_a_list(text, amounts):
    assert parse_amounts(text, GAME, "--weights") == amounts


@given(
    st.lists(st.from_regex(r"-?[0-9]{1,3}([.,/][1-9])?", fullmatch=True), min_size=2, max_size=6),
    st.sampled_from([", ", ";", "; "]),
)
def test_a_list_with_a_number_for_each_player_comes_back_whole(numbers, separator):
    game = sg.Game.from_function(len(numbers), len)
    assert parse_amounts(separator.join(numbers), game, "--weights") == numbers
    named = dict(zip(game.players, numbers, strict=True))
    text = separator.join(f"{player}={number}" for player, number in named.items())
    assert parse_amounts(text, game, "--weights") == named


@pytest.mark.parametrize("text", ["A=1, A=2, C=3", "A=1, 2, C=3", "AB=1, C=3"])
def test_an_error_names_the_option(text):
    with pytest.raises(sg.InputError, match=r"In --allocation, .* one new player"):
        parse_amounts(text, GAME, "--allocation")


def test_both_options_read_decimal_commas():
    def run(*arguments):
        command = [sys.executable, "-m", "shapgame", *arguments, "--format", "json"]
        return subprocess.run(command, capture_output=True, text=True, check=True).stdout

    # The three share one dividend of 3, which the weighted value splits as the weights.
    game = "v(A)=0, v(B)=0, v(C)=0, v(AB)=0, v(AC)=0, v(BC)=0, v(ABC)=3"
    solved = run("solve", game, "--concept", "weighted_shapley", "--weights", "0,5, 1, 1,5")
    assert json.loads(solved)["weighted_shapley"] == {"A": "1/2", "B": "1", "C": "3/2"}
    additive = "v(A)=1/2, v(B)=1, v(C)=3/2, v(AB)=3/2, v(AC)=2, v(BC)=5/2, v(ABC)=3"
    assert '"verdict": "right"' in run("check", additive, "--allocation", "0,5, 1, 1,5")
