"""Tables as pandas, spreadsheets, election results and web analytics give them."""

import json

import pandas as pd
import pytest

import shapgame as sg

FRAME = pd.DataFrame({"coalition": ["A", "B", "A+B"], "value": [0, 3.5, -10]})
ROWS = "A,5\nB,3\nA+B,6"
SEATS = "Red,50\nBlue,30\nGreen,20"


@pytest.mark.parametrize(
    "text",
    [
        *(FRAME.to_json(orient=orient) for orient in ("columns", "index", "split", "records")),
        FRAME.set_index("coalition").to_json(),
        json.dumps(FRAME.to_dict("list")),
        str(FRAME.set_index("coalition")["value"]),
        "{'A': np.int64(0), 'B': np.float64(3.5), ('A', 'B'): np.float64(-10.0)}",
        "S,v\nA, $ -   \nB, $ 3.50 \nA+B, $ (10.00)",
        "1. v(A) = 0\n2. v(B) = 3.5\n3. v(AB) = -10",
        "Let v(A) = 0, v(B) = 3.5 and v(AB) = -10. Find the core.",
        "A=0, B=3.5, A+B=-10",
    ],
)
def test_one_game_in_many_exports(text):
    assert sg.parse_game(text) == sg.Game({"A": 0, "B": "7/2", "A,B": -10})


@pytest.mark.parametrize(
    "text",
    [
        f"Costs of the runway\nS,value\n{ROWS}",
        f"# A cost game\n{ROWS}",
        "Costs\nS,A,B,AB\nEUR,5,3,6",
        "The costs are:\n\n|S|v|\n|-|-|\n|A|5|\n|B|3|\n|AB|6|",
        "\\caption{Costs}\n\\begin{tabular}{lr} S&value\\\\ A&5\\\\ B&3\\\\ AB&6\\end{tabular}",
        str(pd.Series({"A": 5, "B": 3, "AB": 6}, name="cost")),
    ],
)
def test_costs_that_only_the_words_around_a_table_mention(text):
    with pytest.raises(sg.InputError, match="costs or gains"):
        sg.parse_game(text)
    assert sg.parse_game(text, cost=True) == sg.Game({"A": 5, "B": 3, "A,B": 6}, cost=True)


def test_a_heading_outweighs_a_title():
    assert not sg.parse_game(f"Sharing costs\nS,Savings\n{ROWS}").cost
    assert sg.parse_game('{"costs": {"A": 5, "B": 3, "AB": 6}}').cost


@pytest.mark.parametrize(
    "text",
    [f"{SEATS}\nTotal seats,100", f"{SEATS}\nTotaal,100", f",0\n{SEATS}", f"party,0\n{SEATS}"],
)
def test_rows_that_are_no_parties(text):
    game = sg.parse_game(text, quota="majority")
    assert (game.players, game.weights) == (("Red", "Blue", "Green"), (50, 30, 20))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (f"{SEATS}\nYhteensä,100", "sum of the other rows"),
        (f"Bundestag,100\n{SEATS}", "sum of the other rows"),
        ("Red,50\nBlue,30\nGovernment total,80\nGreen,20", "the total is 80"),
        (f"{SEATS}\nNeeded for a majority,51", "is no player"),
        (f"Fraktion,2021\n{SEATS}", "could be a year"),
        ("3\n50\n30\n20", "could count the players"),
        ("Party,Votes,MPs\nRed,5000,5\nBlue,3000,3", "'Votes', 'MPs'"),
        ("Party,Seats contested,Won\nRed,50,5\nBlue,50,3", "'Seats contested', 'Won'"),
        ("party,members,founded\nRed,50,1900\nBlue,30,1950", "'members', 'founded'"),
        ("party,size,position\nRed,50,4\nBlue,30,7", "'size', 'position'"),
    ],
)
def test_weights_with_two_readings(text, message):
    with pytest.raises(sg.InputError, match=message):
        sg.parse_game(text, quota="majority")


def test_lists_that_only_resemble_a_total_or_a_count():
    assert sg.parse_game("Ann,100\nBea,200\nCyd,300", estate=200).n == 3
    assert sg.parse_game("3\n2\n1\n1", quota=4).weights == (3, 2, 1, 1)


def test_the_stated_decimal_mark_says_what_a_comma_is():
    assert sg.parse_game("1,50\n2,30\n3,20", quota=51, decimal=".").weights == (50, 30, 20)
    halves = sg.parse_game("1,50\n2,50", quota=2, decimal=",")
    assert [2 * weight for weight in halves.weights] == [3, 5]


def test_a_count_above_a_column_of_values_is_no_baseline():
    with pytest.raises(sg.InputError, match="could count the players"):
        sg.parse_game("2\n5\n3\n10", order="binary")
    assert sg.parse_game("n = 2\n5\n3\n10", order="binary").table.tolist() == [0, 5, 3, 10]
    assert sg.parse_game("value\n2\n5\n3\n10", order="binary").table.tolist() == [2, 5, 3, 10]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("A,$5\nB,€3\nA+B,$10", "one currency"),
        ("Let $N=\\{1,2,3\\}$, $v(1)=5$, $v(2)=3$ and $v(N)=10$.", "gives 3 players"),
        ("S,v\n10,5\n01,3\n11,10", "which digit is which player"),
    ],
)
def test_tables_that_do_not_add_up(text, message):
    with pytest.raises(sg.InputError, match=message):
        sg.parse_game(text)


@pytest.mark.parametrize("arrow", [">", "->", "-->", "=>", ">>", "→"])
def test_arrows(arrow):
    game = sg.parse_game(f"path,conversions\nmail {arrow} TV,4\nmail,5", dividends=True)
    assert dict(sg.shapley(game)) == {"mail": 7, "TV": 2}


@pytest.mark.parametrize(
    "rows", ["mail,5\nmail_TV,4", 'mail > TV,5\n"TV, radio",4', "mail,5\nTV,3\nAll,4"]
)
def test_a_channel_that_could_be_several(rows):
    with pytest.raises(sg.InputError, match="one player or several"):
        sg.parse_game(f"channels,conversions\n{rows}", dividends=True)


def test_channels_whose_names_hold_signs():
    paid, direct = "google / cpc", "(direct) / (none)"
    text = f"path,conversions\n{paid},2\n{direct} > {paid} > {direct},4\n{direct} × 2,1"
    assert dict(sg.shapley(sg.parse_game(text, dividends=True))) == {paid: 4, direct: 3}
    with pytest.raises(sg.InputError, match="one player or several"):
        sg.parse_game(f"path,conversions\n{paid},2\nbing / cpc,1", dividends=True)
