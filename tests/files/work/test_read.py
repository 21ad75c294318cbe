import contextlib
from pathlib import Path

import openpyxl
import pytest
import sympy
from hypothesis import given
from hypothesis import strategies as st

import shapgame as sg
from shapgame.files.work.read import read_work

WORK = [0, 5, 3, 10, 2, 8, 7, 15]
ROW = {"marginals": {("A", "C", "B"): ["5", "7", "3"]}}
VALUES = {"values": {"A": "6.5", "B": "5", "C": "3.5"}}


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    def read(text, game=None):
        path = tmp_path_factory.getbasetemp() / "work.txt"
        path.write_text(text, encoding="utf-8")
        return read_work(path, game or sg.Game.from_array(WORK, "ABC", order="binary"))

    return read


TAXI = sg.Game({"X": 4, "Y": 1, "Z": 6, "X,Y": 9, "X,Z": 12, "Y,Z": 8, "X,Y,Z": 20})


def test_a_whole_answer_with_no_slip(read):
    text = """permutation,X,Y,Z
XYZ,4,5,11
XZY,4,8,8
YXZ,8,1,11
YZX,12,1,7
ZXY,6,8,6
ZYX,12,2,6
Sum,46,25,49
Mean,7.67,4.17,8.17
"""
    assert sg.check_work(TAXI, **read(text, TAXI)).message == "No slip in 24 entries."


def test_a_markdown_answer_with_two_slips_and_a_mean_that_follows(read):
    # Y adds 20 - 12 = 8 in the second row, and X adds 12 - 6 = 6 in the fifth. 7.83 is 47/6.
    text = """| Arrival order | X | Y | Z |
|:--|--:|--:|--:|
| X → Y → Z | 4 | 5 | 11 |
| X → Z → Y | 4 | 3 | 8 |
| Y → X → Z | 8 | 1 | 11 |
| Y → Z → X | 12 | 1 | 7 |
| Z → X → Y | 7 | 8 | 6 |
| Z → Y → X | 12 | 2 | 6 |
| Mean | 7.83 | | |
"""
    report = sg.check_work(TAXI, **read(text, TAXI))
    assert [(f.expected, f.found, f.root) for f in report.findings] == [
        (8, 3, True),
        (6, 7, True),
        (sympy.Rational(23, 3), sympy.Rational(783, 100), False),
    ]


@pytest.mark.parametrize(
    "text",
    [
        "order,A,B,C\nACB,5,7,3",
        "Homework 3\n\n;c;a;b\na > c > b;3;5;7;\n;;;",
        'B,Order,A,C,Note\n7,"A,C,B",5,3,checked 2 times',
        "順序\tA\tB\tC\nA→C→B\t5\t7\t3",
        "ACB,5,7,3",
        "Name: Kim\nDate: 2 January 2026\nStudent ID: 12345\nOrder,A,B,C\nACB,5,7,3",
        "(A, C, B): (5, 7, 3)",
        "A -> C -> B: 5, 7, 3",
        "Order      A  B  C\n---------  -  -  -\nA → C → B  5  7  3",
        "# Week 2.1\n\n|#|Order|Player A|Player B|Player C|\n|-|-|-|-|-|\n|1|ACB|**5**|$7$|3|",
        "Player,ACB,ABC\nA,5,\nB,7,\nC,3,",
        "Order,Marginal of A,Marginal of B,Marginal of C\nACB,5,7,3",
    ],
)
def test_a_row_however_laid_out(read, text):
    assert read(text) == ROW


@pytest.mark.parametrize(
    "text",
    [
        "A = 6.5\nB = 5\nC = 3.5",
        "A = 6.5, B = 5, C = 3.5",
        "Shapley values: A = 6.5; B = 5; C = 3.5.",
        "φ(A) = 6.5\nphi_B(v) = 5\n- $\\phi_{C} = 3.5$",
        "φ = (6.5, 5, 3.5)",
        "A: 6.5\nB: 5\nC: 3.5",
        "So A gets 6.5.\nB gets 5\nThe Shapley value of C is 3.5",
        "player,value\nC,3.5\nA,6.5\nB,5",
        "A,6.5\nB,5\nC,3.5",
        "A,B,C\n6.5,5,3.5",
        "Player,A,B,C\nShapley value,6.5,5,3.5",
        "Mean,6.5,5,3.5",
    ],
)
def test_final_values_however_written(read, text):
    assert read(text) == VALUES


def test_totals_decimal_commas_and_arithmetic(read, work_game):
    work = read("Order;A;B;C;Total\nACB;5;15 - 8 = 6;3;14\nSum;39;29;;\nMean;6,50;29/6 ≈ 4,83;;")
    assert work["totals"] == {("A", "C", "B"): "14"}
    assert work["values"] == {"A": "6,50", "B": ["29/6", "4,83"]}
    assert [f.root for f in sg.check_work(work_game, **work).findings] == [True] + [False] * 3


def test_weights_and_terms(read, work_game):
    assert read("Size,Weight\n0,1/3\n1,1/6") == {"weights": {0: "1/3", 1: "1/6"}}
    assert read("w(0) = 1/3\nw(1) = 1/6") == {"weights": {0: "1/3", 1: "1/6"}}
    work = read(
        "Player A\nCoalition,Marginal,Weight,Term\n{},5,1/6,5/6\nB,7,1/6,7/6\nC,6,1/6,1\n"
        "BC,8,1/3,8/3\nSum,,5/6,17/3"
    )
    findings = sg.check_work(work_game, **work).findings
    assert [(f.subject, f.root) for f in findings] == [
        ("weight", True), ("term", False), ("value", False), ("total", False),
    ]  # fmt: skip
    inside = read("Player,Coalition,v(S),v(S - i),Term\nB,AB,10,5,5/6\n,ABC,15,8,7/3")
    assert inside["terms"] == {"B": {frozenset("A"): "5/6", frozenset("AC"): "7/3"}}
    assert sg.check_work(work_game, **inside).message.startswith("No slip in 6 entries")


@pytest.mark.parametrize("separator", [",", ";", "\t", " | ", "  "])
def test_results_and_equals_signs_do_not_hide_a_table(read, separator):
    table = "Order,A,B,C\nACB,5,15 - 8 = 7,8 - 5 = 3\n".replace(",", separator)
    assert read(table + "A = 39/6 = 6,5\nB: 5\nC = 3,5") == {
        "marginals": {("A", "C", "B"): ["5", ["15 - 8", "7"], ["8 - 5", "3"]]},
        "values": {"A": ["39/6", "6,5"], "B": "5", "C": "3,5"},
    }


def test_the_example_in_the_manual(read, work_game):
    page = (Path(__file__).parents[3] / "docs" / "working.md").read_text(encoding="utf-8")
    work = read(page.split("```text\n")[1].split("```")[0])
    assert sg.check_work(work_game, **work).message == "No slip in 20 entries."


def test_an_order_written_twice_is_marked_twice(read, work_game):
    work = read("Order,A,B,C\nACB,5,6,3\nACB,5,7,3")
    assert [f.found for f in sg.check_work(work_game, **work).findings] == [6]


NAMES = [
    "ABC", [1, 2, 3], [0, 1, 2], ["Ann Lee", "田中", "c"], ["weight", "Total", "value"],
    ["<b>", "a|b", "$x_1$"], ["=1+1", "a: b", "c=d"], ["S", "T", "i"],
]  # fmt: skip


@pytest.mark.parametrize("players", NAMES)
@pytest.mark.parametrize("method", ["permutations", "coalitions", "dividends", "pivots"])
@pytest.mark.parametrize("one", [False, True])
def test_our_own_working_reads_back_and_any_changed_cell_shows(read, players, method, one):
    table = [0, 0, 0, 1, 0, 1, 0, 1] if method == "pivots" else [1, 2, 3, 10, 2, 8, 7, 15.5]
    game = sg.Game.from_array(table, players, order="binary")
    text = sg.derive(game, method, player=game.players[1] if one else None).to_markdown()
    assert sg.check_work(game, **read(text, game)).ok
    if players != "ABC":
        return
    lines = text.splitlines()
    for k, line in enumerate(lines):
        cells = line.split("|")
        for j, cell in enumerate(cells):
            if len(cells) > 1 and cell.strip(" *-")[:1].isdigit():
                changed = "|".join([*cells[:j], "99", *cells[j + 1 :]])
                work = read("\n".join([*lines[:k], changed, *lines[k + 1 :]]), game)
                assert 99 in [f.found for f in sg.check_work(game, **work).findings], changed


@pytest.mark.parametrize("method", ["permutations", "coalitions", "dividends"])
@pytest.mark.parametrize("n", [1, 2, 7])
def test_elided_and_measured_working_reads_back(read, method, n):
    game = sg.Game.from_array([k**1.5 / 7 for k in range(2**n)], order="binary", floats="binary")
    assert sg.check_work(game, **read(sg.derive(game, method, max_rows=5).to_markdown(), game)).ok


def test_every_sheet_of_a_workbook_is_read(tmp_path, work_game):
    book = openpyxl.Workbook()
    for row in (["Order", "A", "B", "C"], ["ACB", 5, 7, 3], ["Mean", 6.333]):
        book.active.append(row)
    book.create_sheet("more").append(["B", 5])
    book.save(tmp_path / "work.xlsx")
    assert read_work(tmp_path / "work.xlsx", work_game) == ROW | {
        "values": {"A": "6.333", "B": "5"}
    }


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "no work"),
        ("Order,A,B,C\nABD,5,5,5", "line 2.*cannot be read"),
        ("Order,A,B,C\nAB,5,5,", "line 2.*cannot be read"),
        ("Order,A,B,C\nABC,5,5,5\n,5,7,3", "line 3"),
        ("Order,A,B,C\nABC,5,five,5", "line 2.*'five' is not a number"),
        ("Order,A,B,C\nABC,5,5,5,15", "line 2.*'15' in column 5"),
        ("A,B,C\n5,5,5\n5,7,3", "line 3.*need labels"),
        ("Order,A,B,D\nABC,5,5,5", "line 2.*column 4"),
        ("Order,A,B,C\nABC,5,5,5\nMedian,6,5,3", "line 3"),
        ("Order,A,B,C\nABC,5,5,5\nThe answer is 6.33", "line 3"),
        ("A = 6.5\nD = 5", "line 2"),
        ("D = 5\nA = 6.5", "line 1"),
        ("ACX 5 7 3\nA = 6.5", "line 1"),
        ("Order,A,B,C\nABC,5,5,5\nACB 5 7 3", "line 3"),
        ("A = 6.5\nB ends up with 5", "line 2"),
        ("Coalition,Term\nB,7/6", "line 2.*whose"),
        ("Order,Coalition,A\nBAC,C,7", "line 2.*A joins {B}"),
        ("Order,Pivot\nABC,D", "line 2.*'D' is not a player"),
        ("Order  A  B  C\nABC  5  5  5\nACB  5  7  3\nMean  5", "line 4.*dash"),
        ("Order\tA\nABC\t1,250", "1250.*1.25"),
        ("A = 1/0", "not a number"),
        ("A = 1e999999999", "exponent"),
    ],
)
def test_work_that_cannot_be_placed_is_refused(read, text, message):
    with pytest.raises(sg.ShapgameError, match=message):
        read(text)


PIECES = [
    "Order", "Coalition", "Player", "Weight", "Term", "Sum", "Mean", "Pivot", "Size", "Dividend",
    "A", "B", "ABC", "CAB", "v(S)", "5", "-", "1/3", "6,5", "(", "=", "", "x", "²",
]  # fmt: skip


@given(
    st.lists(st.lists(st.sampled_from(PIECES), max_size=5), max_size=5),
    st.sampled_from([",", "|", " ", "  ", "=", ":", ""]),
)
def test_any_text_gives_work_or_a_clear_error(read, rows, separator):
    game = sg.Game.from_array(WORK, "ABC", order="binary")
    with contextlib.suppress(sg.ShapgameError):
        report = sg.check_work(game, **read("\n".join(map(separator.join, rows))))
        assert report.verdict in ("right", "wrong", "undecided")


VOTE = sg.weighted_voting([4, 3, 2], 6)
RIGHT = "A = 6.5\nB = 5\nC = 3.5\n"


@pytest.fixture
def mark(tmp_path, work_game):
    def mark(text, game=work_game, concept="shapley"):
        path = tmp_path / "work.txt"
        path.write_text(text, encoding="utf-8")
        return sg.check_work(game, concept=concept, **read_work(path, game, concept=concept))

    return mark


@pytest.mark.parametrize(
    "line",
    [
        "A = *7*", r"$\phi_A = \boxed{7}$", r"$\phi_A = \frac{5+5+7+8+6+7}{6}$", "C = .35",
        "C = about 4", "C → 4", "C = EUR 4", "The Shapley value of the first player is 6.33.",
        "The first player gets 7", "A ends up with seven", "A = seven", "A: ~7", "A 7", "A\t7",
        "| A | 7 |", "1. A = 7", "A = 6.5 (or 7)", "A = 6.5, no, 7", "Answer: 7", "φ = (7, 5)",
        "Q1: A = 7", "Question 1: 7, 5, 3", "Ａ＝７", "A = ½", "# A = 7", "A = 7 # checked",
    ],
)  # fmt: skip
@pytest.mark.parametrize("first", [True, False])
def test_a_wrong_line_is_read_or_named(mark, line, first):
    try:
        assert mark(f"{line}\n{RIGHT}" if first else RIGHT + line).verdict == "wrong"
    except sg.InputError as error:
        assert f"line {1 if first else 4}:" in str(error)


@pytest.mark.parametrize(
    "line",
    [
        "ECON 301, Spring 2026", "Homework 3: the Shapley value", "Name: A. Lee", "# 6 orders",
        "# The value is the mean of each column.", "Student ID: 0012345", "2026-01-02",
    ],
)  # fmt: skip
def test_a_title_is_passed_over(mark, line):
    assert mark(f"{line}\n{RIGHT}").ok


@pytest.mark.parametrize(
    "text",
    [
        "φ = 1/6 (39, 30, 21)",
        r"$\varphi(v) = \frac{1}{6}(39, 30, 21)$",
        "φ = (39, 30, 21)/6 = (6.5, 5, 3.5)",
        "Player,Value,Share\nA,6.5,43.3%\nB,5,33.3%\nC,3.5,23.3%\nTotal,15,100%",
        "Reihenfolge;A;B;C\nABC;5;5;5\nSumme;39;30;21\nMittelwert;6,5;5;3,5",
        ",Order,A,B,C\n0,ABC,5,5,5\n1,ACB,5,7,3\n2,Mean,6.5,5,3.5",
    ],
)
def test_right_work_raises_no_alarm(mark, text):
    assert mark(text).ok


def test_a_share_column_is_marked_as_parts_of_the_whole(mark):
    assert mark("Player,Share\nA,43%\nB,33%\nC,23%").verdict == "undecided"
    assert [f.witness for f in mark("Player,Value,Share\nA,6.5,50%").findings] == ["A"]
    with pytest.raises(sg.InputError, match="'Value' and 'Share' both"):
        mark("Player,Value,Share\nA,6.5,0.43")


@pytest.mark.parametrize("separator", [";", "\t", " | "])
@pytest.mark.parametrize("concept", ["shapley", "shapley_shubik"])
def test_a_voting_textbook_s_pivots(mark, separator, concept):
    rows = zip(["123", "132", "213", "231", "312", "321"], "231111", strict=True)
    lines = [f"<P{a},P{b},P{c}>{separator}P{pivot}" for (a, b, c), pivot in rows]
    text = "\n".join([f"Sequential coalition{separator}Pivotal player", *lines])
    text += "\n\nSS1 = 4\nσ1 = 4/6\nσ2 = 1/6 = 16.7%\nσ_3 = 1/6"
    assert mark(text, VOTE, concept).message == "No slip in 10 entries."
    assert [f.code for f in mark(text.replace("P2\n", "P3\n"), VOTE, concept).findings] == [
        "wrong_pivot"
    ]


def test_a_voting_textbook_s_critical_players(mark):
    text = 'Winning coalition,Weight,Critical players\n"{P1,P2}",7,"P1,P2"\n"{P1,P3}",6,"P1,P3"\n'
    text += '"{P1,P2,P3}",9,P1\n'
    report = mark(text, VOTE, "banzhaf_normalized")
    assert (report.verdict, len(report.missing)) == ("undecided", 3)
    assert mark(text + "B1 = 3\nβ1 = 3/5\nβ2 = 20%\nβ3 = 0.2", VOTE, "banzhaf_normalized").ok
    for row, subject in (('"{P2,P3}",5,', "outcome"), ('"{P1,P2}",7,-', "critical")):
        assert [f.subject for f in mark(text + row, VOTE, "swings").findings] == [subject]
    with pytest.raises(sg.InputError, match="line 5"):
        mark(text + '"{P1,P4}",,P1', VOTE, "swings")


@pytest.mark.parametrize(
    "text",
    [
        "M = (8, 7, 5)\nm = (5, 3, 2)\nλ = 1/2\nτ = (6.5, 5, 3.5)",
        "M_A = 15 - 7 = 8\nm(B) = 3\ntau(A) = 6.5, tau(B) = 5, tau(C) = 3.5",
        "Player,A,B,C\nUtopia payoff,8,7,5\nMinimal right,5,3,2\nTau value,6.5,5,3.5",
        "i\tM\tm\tτ\nA\t8\t5\t6.5\nB\t7\t3\t5\nC\t5\t2\t3.5\nSum\t20\t10\t15",
    ],
)
def test_tau_however_written(mark, text):
    assert mark(text, concept="tau").ok
    assert mark(text.replace("8", "9"), concept="tau").verdict == "wrong"


def test_the_encoding_may_be_named(tmp_path):
    game = sg.Game({"Анна": 5, "Борис": 3, "Анна,Борис": 10})
    (tmp_path / "work.txt").write_text("Анна = 6\nБорис = 4", encoding="cp1251")
    assert sg.check_work(game, **read_work(tmp_path / "work.txt", game, encoding="cp1251")).ok


def test_a_formula_with_no_saved_result_is_named(tmp_path, work_game):
    book = openpyxl.Workbook()
    for row in (["Order", "A", "B", "C"], ["ABC", 5, 5, 5], ["Mean", "=B2", "=C2", "=D2"]):
        book.active.append(row)
    book.save(tmp_path / "work.xlsx")
    with pytest.raises(sg.InputError, match=r"row 3: .*no saved result"):
        read_work(tmp_path / "work.xlsx", work_game)


def test_a_file_as_a_spreadsheet_saves_it(mark):
    assert mark('sep=,\nOrder,A,B,C\nACB,5,7,3\n,,,\nA = 6.5,,,\n"φ = (6.5, 5, 3.5)",,,').ok


VOTING_PIECES = [
    "Winning coalition", "Minimal winning coalitions", "Coalition", "Player", "Weight", "Critical",
    "Role", "Total", "Index", "Quantity", "Result", "P1", "12", "{1,3}", "win", "veto",
    "3/5", "-", "",
]  # fmt: skip


@given(
    st.lists(st.lists(st.sampled_from(VOTING_PIECES), max_size=4), max_size=4),
    st.sampled_from([";", "|", "  ", " = ", ": "]),
    st.sampled_from(
        ["winning", "voter_roles", "deegan_packel", "banzhaf", "shapley_shubik", "tau"]
    ),
)
def test_any_text_gives_any_concept_s_work_or_a_clear_error(
    tmp_path_factory, rows, separator, concept
):
    path = tmp_path_factory.getbasetemp() / "any.txt"
    path.write_text("\n".join(map(separator.join, rows)), encoding="utf-8")
    with contextlib.suppress(sg.ShapgameError):
        report = sg.check_work(VOTE, concept=concept, **read_work(path, VOTE, concept=concept))
        assert 0 <= report.score <= 1 and report.ok == (report.score == 1) and str(report)
