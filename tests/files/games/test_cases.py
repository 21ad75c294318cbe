"""Games in LaTeX's cases environment."""

import pytest

import shapgame as sg

PLAYERS = "Let $N = \\{1, 2, 3\\}$.\n"


def cases(rows, function="v"):
    return rf"\[ {function}(S) = \begin{{cases}} {rows} \end{{cases}} \]"


@pytest.mark.parametrize(
    ("rows", "values"),  # in binary order
    [
        (r"1 & \text{if } |S| \geq 2 \\ 0 & \text{otherwise.}", [0, 0, 0, 1, 0, 1, 1, 1]),
        (r"5, & |S| \le 2, \\[2pt] 7, & S = N.", [0, 5, 5, 5, 5, 5, 5, 7]),
        (
            r"1 & \text{si } S \in \{ \{1,3\}, \{2,3\}, N \} \\ 0 & \text{en otro caso}",
            [0, 0, 0, 0, 0, 1, 1, 1],
        ),
        (r"4 & S = \{2, 1\} \text{ or } S = N \\ 1 & \text{else}", [0, 1, 1, 4, 1, 1, 1, 4]),
    ],
)
def test_conditions(rows, values):
    assert sg.parse_game(PLAYERS + cases(rows)) == sg.Game.from_array(values, order="binary")


def test_listed_coalitions_need_no_set_of_players():
    rows = r"0 & S = \emptyset \\ \frac{1}{2} & S = \{A\}, \{B\} \\ 3 & S = \{A, B\} \\"
    assert sg.parse_game(cases(rows, "c")) == sg.Game({"A": "1/2", "B": "1/2", "A,B": 3}, cost=True)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (cases(r"1 & S = \{1, 2\} \\ 0 & \text{otherwise}"), "who the players are"),
        (PLAYERS + cases("1 & |S| = 3 \\\\\n 2 & 1 \\in S"), "line 3: cannot read the condition"),
        (PLAYERS + cases(r"1 & |S| \geq 1 \\ 2 & S = N"), "given twice"),
        (PLAYERS + cases(r"|S| & |S| \geq 1"), "not a number"),
        (PLAYERS + cases(r"1 & |S| \geq 2"), "no row of its own"),
        (PLAYERS + cases(r"1 & |S| \geq 1") + "\nv(N) = 5", "Keep one game"),
    ],
)
def test_refusals(text, message):
    with pytest.raises(sg.InputError, match=message):
        sg.parse_game(text)
