import io
import json
import zipfile
from fractions import Fraction
from itertools import combinations

import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import shapgame as sg
from tests import naive

WORK = [Fraction(13, 2), 5, Fraction(7, 2)]
VALUES = [5, 3, 2, 10, 8, 7, 15]


def table(row, names="ABC", joiner="+", values=VALUES, header=""):
    labels = [joiner.join(c) for size in (1, 2, 3) for c in combinations(names, size)]
    lines = [row.format(k, v, i=i) for i, (k, v) in enumerate(zip(labels, values, strict=True))]
    return header + "\n".join(lines) + "\n"


def solved(text, **options):
    return naive.fractions(sg.shapley(sg.parse_game(text, **options)))


def indicators(row, header):
    bits = ["100", "010", "001", "110", "101", "011", "111"]
    return header + "\n".join(
        row(i, b, v) for i, (b, v) in enumerate(zip(bits, VALUES, strict=True))
    )


FORMS = {
    "no header": table("{},{}"),
    "quoted commas": table('"{}",{}', joiner=",", header="coalition,value\n"),
    "unquoted commas": table("{},{}", joiner=",", header="coalition,value\n"),
    "unquoted braces": table("{{{}}},{}", joiner=", ", header="S,v(S)\n"),
    "a year in the title": table("{},{}", header="Season,2024\nTEAM,VALUE\n"),
    "code fence": f"```csv\n{table('{},{}')}```",
    "across with remarks": ",one,,,two,,,all,\nS,A,B,C,AB,AC,BC,ABC,Note\nv,5,3,2,10,8,7,15,ok",
    "o for nobody": table("v({{{}}}) = {}", joiner=", ") + "v({o}) = 0",
    "a player O": table("{},{}", "NOP", ""),
    "braces": table("{{{}}}\t{}", joiner=", "),
    "function": table("v({}) = {}", joiner=""),
    "R": table("c({});{}", "123", ","),
    "ampersand": table("{}: {}", joiner=" & "),
    "spaces": table("{},{}", joiner=" "),
    "spaces throughout": table("{} {}", joiner=" ", header="The 2024 season\n"),
    "aligned": table("{:30}{}", ["Ann Lee", "Bo", "Cy"], ", "),
    "digits": table("{},{}", "123", "", header="coalition,value\n"),
    "names with spaces": table("{},{}", ["North Ward", "South Ward", "Old Town"], " "),
    "numbered names": table("{},{}", ["Team 1", "Team 2", "Team 3"], header="Team,Worth\n"),
    "separators in names": table("{}\t{}", ["R&D", "Sales, EU", "I/O"], " + "),
    "a player N": table("{},{}", "NSE", "", header="S,v(S)\n"),
    "a player 0": table('"{}",{}', "012", ","),
    "python sets": table("\"frozenset({{'{}'}})\",{}", joiner="', '"),
    "and": table("{},{}", joiner=" and "),
    "TeX": table(r"$v(\{{{}\}}) = {}$", joiner=", "),
    "bullets": table("- v({}) = {}", joiner=",", header="# The game\n\nThree teams.\n"),
    "markdown": table("| **{}** | ${}$ |", header="Some 3 words.\n\n| S | v |\n|--|--:|\n")
    + "\nA, B.",
    "index column": table("{i},{},{}", header=",coalition,value\n"),
    "notes column": table("{},{},checked", header="coalition,value,note\n"),
    "other numbers": table("{},9,{}", header="coalition,hours,value\n"),
    "value first": table("{1},{0}", header="value,coalition\n"),
    "margin": table(",{},{},,", header=",,,,\n,Progress,,,\n,team,progress,,\n")
    + ",Source: us,,,\n",
    "blank empty coalition": table("{},{}", header="coalition,value\n,0\n"),
    "named empty coalition": table("{},{}") + "{},0\n",
    "baseline": table("v({}) = {}", values=[v + 7 for v in VALUES], header="v() = 7\n"),
    "repeated row": table("{},{}") + "B+A,10.0\n",
    "mixed case": table("{},{}").replace("A+B+C", "a + b + c"),
    "mixed styles": table("{},{}").replace("A+B,", "AB,").replace("A+B+C", "N"),
    "one line": "v(A)=5, v(B)=3, v(C)=2, v(AB)=10, v(AC)=8, v(BC)=7, v(ABC)=15.",
    "across": "S\tA\tB\tC\tAB\tAC\tBC\tABC\nv(S)\t5\t3\t2\t10\t8\t7\t15\n",
    "across in digits": "1,2,3,12,13,23,123\n5,3,2,10,8,7,15\n",
    "indicators": indicators(lambda i, b, v: f"{','.join(b)},{v}", "A,B,C,progress\n"),
    "numbered indicators": indicators(lambda i, b, v: f"{','.join(b)},{v}", "1,2,3,v\n"),
    "indexed indicators": indicators(lambda i, b, v: f"{i},{v},{','.join(b)}", ",v,A,B,C\n"),
    "ticks": indicators(
        lambda i, b, v: ";".join(["x" * int(x) for x in b] + [str(v)]), "Title;;;\nA;B;C;v\n"
    ),
    "json": '{"A": 5, "B": 3.0, "C": "2", "A,B": 10, "AC": 8, "B+C": 7, "N": 15}',
    "json list": json.dumps({"order": "lexicographic", "values": VALUES}),
    "json records": json.dumps(
        [
            {"coalition": key.split("+"), "value": int(value)}
            for key, value in (line.split(",") for line in table("{},{}").split())
        ]
    ),
}


@pytest.mark.parametrize("form", FORMS)
def test_forms_that_people_type(form):
    assert solved(FORMS[form]) == WORK


@pytest.mark.filterwarnings("ignore::UnicodeWarning")
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_encodings_and_line_ends(tmp_path, encoding, end):
    names = ("Jörg", "Bärbel", "Özlem")
    text = table("{};{},0", names, header="Fortschritt;\n;\nKoalition;Wert\n")
    (tmp_path / "g.csv").write_bytes(text.replace("\n", end).encode(encoding))
    game = sg.read_game(tmp_path / "g.csv")
    assert game.players == names
    assert naive.fractions(sg.shapley(game)) == WORK


def test_short_utf8_is_not_taken_for_another_encoding(tmp_path):
    (tmp_path / "g.csv").write_text("Ö,½\nÄ,€2\nÖ+Ä,3\n∅,0\n", encoding="utf-8")
    assert sg.read_game(tmp_path / "g.csv") == sg.Game({"Ö": "1/2", "Ä": 2, "Ö,Ä": 3})


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ('A,"$1,200"\nB,-$90\nA+B,25%', [1200, -90, Fraction(1, 4)]),
        ('A,"1,250"\nB,3\nA+B,4', [1250, 3, 4]),
        ("A\t1,250\nB\t37,5\nA+B\t1.000", [Fraction(5, 4), Fraction(75, 2), 1000]),
        ("A\t1,250\nB\t37.5\nA+B\t1.000", [1250, Fraction(75, 2), 1]),
        ("A;1 2/3\nB;−1\nA+B;1e1", [Fraction(5, 3), -1, 10]),
        ("v(A) = v(B) = 1.125; v(A,B) = (3)", [Fraction(9, 8), Fraction(9, 8), -3]),
        ('{"A": 0.3333333333333333, "B": 1e-1, "A,B": 0.10000000000000000001}',
         [Fraction(1, 3), Fraction(1, 10), Fraction(10**19 + 1, 10**20)]),
    ],
)  # fmt: skip
def test_numbers(text, values):
    assert [naive.fraction(v) for v in sg.parse_game(text).table.tolist()[1:]] == values


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (table("{},{}").replace("A+C,8\n", ""), r"\{A, C\} is missing"),
        ("S,v\nA,5\nB,3\nA+B,10\nB+A,11", r"\{A, B\}.*10 \(line 4\).*11 \(line 5\)"),
        ("S,v\nA,5\nB,\nA+B,10", "line 3.*'B'.*blank"),
        ("A,\nB,3\nA+B,10", "line 1.*blank"),
        ("A,five\nB,3\nAB,10", "line 1.*'five' is not a number"),
        ("∅,x\nA,5\nB,3\nAB,10", "line 1.*'x' is not a number"),
        ("A,5\nB,3\nAB,10\nC,\nAC,\nBC,\nABC,", "line 4"),
        ("A,5\nB,3\nAB,10\nC\nA + C", "line 4"),
        ("AB,?\nBC,?\nB,3", "line"),
        ("A+B+C,15\nA+C,8\nB+C,7\nC,?\nA+B,10\nA,5\nB,3", "line 4"),
        (table("{},{}") + "Total,50", "line 8: 'Total' is in no coalition"),
        ("S,A,B,AB\nv,5,3,x", "line 2.*'x' is not a number"),
        ("A,5\nB,3\nA+D,10", "line 3.*'D'"),
        ("A,5\nB,3\nAD,10", "line 3.*'AD' is not made of the players A, B"),
        ("A,5\nB,3\nA+A,10", "line 3.*twice"),
        ("v(A,B) = 10", "no row of its own"),
        ("A\t1,250\nB\t3\nA+B\t4", "line 1.*1250.*1.25"),
        ("A;1.250\nB;3\nA+B;4", "line 1.*1.25.*1250"),
        ("A;1.5\nB;3,5\nA+B;1,250", "one mark"),
        ("coalition,value\nA,0,5\nB,0,3\nA+B,1,0", "more than one column"),
        ("coalition,value\nA,1,200\nB,3\nA+B,4", "line 2"),
        ("S,2023,2024\nA,1,2\nB,1,2\nA+B,4,5", "more than one column"),
        ("A,B,v\n1,0,5\n0,1,3\n1,2,10\n0,0,0\n0,0,0", "line 4.*neither 0 nor 1"),
        ("A,nan\nB,1\nA+B,2", "not a number"),
        ("A,1/0\nB,1\nA+B,2", "not a number"),
        ("A,1\nB,__import__('os')\nA+B,2", "not a number"),
        ('{"A": 1, "A": 2}', "twice"),
        ('{"A": 1,\n"B" 2}', "line 2"),
        ('{"values": [1, 2, 3]}', "order"),
        ('{"version": 2, "values": []}', "Upgrade"),
        ("A,5\n[3: 2, 1, 1]", "line"),
        ("Dear all,\nplease see,the table\nYours,2024", "line 3"),
        ("5\n3\n10", "order="),
        ("", "empty"),
        ("[5: 1,000, 2]", "one number or two"),
    ],
)
def test_bad_input_names_its_cause(text, message):
    with pytest.raises(sg.InputError, match=message):
        sg.parse_game(text)


def test_the_decimal_mark_can_be_stated():
    assert sg.parse_game("A\t1,250\nB\t3\nA+B\t4", decimal=",")["A"] == Fraction(5, 4)


def test_a_cost_heading_makes_a_cost_game():
    assert sg.parse_game(table("{},{}", header="Towns,Cost (EUR)\n")).cost
    assert not sg.parse_game(FORMS["R"]).cost


def test_twelve_numbered_players_are_not_run_together():
    def label(mask):
        return " ".join(str(i + 1) for i in range(12) if mask >> i & 1)

    game = sg.parse_game("\n".join(f"{label(mask)},{mask}" for mask in range(1, 2**12)))
    assert sg.shapley(game) == {i + 1: 2**i for i in range(12)}


def test_voting_notation():
    assert sg.shapley(sg.parse_game("[51: A=50, B=49, C=1]"))["A"] == Fraction(2, 3)
    assert sg.parse_game("# The 2024 council\r\n\r\n[3: 2, 1, 1]\r\n").n == 3
    assert sg.parse_game("[1.5; 1 0.5 0.25]")[1, 2] == 1


@pytest.mark.parametrize(
    "text",
    [
        "A,1e999999999\nB,1\nA+B,1",
        '{"A": 1e999999999}',
        "A," + "9" * 20_000,
        "[" * 100_000 + "]" * 100_000,
        "\n".join(f"P{i},1" for i in range(40)),
        "\n".join(f"P{i},1" for i in range(40))
        + "\n"
        + "+".join(f"P{i}" for i in range(40))
        + ",9",
        json.dumps({"players": list(range(40)), "order": "binary", "values": [0, 1]}),
    ],
    ids=range(7),
)
def test_input_past_a_limit(text):
    with pytest.raises(sg.LimitError):
        sg.parse_game(text)


def test_deep_nesting_is_refused_on_every_python():
    for text in ("[" * 10_000 + "]" * 10_000, '{"A":' * 10_000 + "1" + "}" * 10_000):
        with pytest.raises(sg.ShapgameError):
            sg.parse_game(text)


def workbook(path, **sheets):
    book = openpyxl.Workbook()
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(path)
    return path


def test_workbooks(tmp_path):
    rows = [["Title"], [], [None, "A", 1 / 3], [None, "B", 0.1 + 0.2], [None, "A+B", "2,5"]]
    path = workbook(tmp_path / "g.xlsx", notes=[["Read me"]], one=rows)
    assert sg.read_game(path) == sg.Game({"A": "1/3", "B": "3/10", "A,B": "5/2"})
    path = workbook(path, one=rows, two=[["A", 1], ["B", 1.125], ["AB", 3]])
    with pytest.raises(sg.InputError, match="'one', 'two'"):
        sg.read_game(path)
    assert sg.read_game(path, sheet="two")["B"] == Fraction(9, 8)


def test_a_fraction_that_excel_made_a_date(tmp_path):
    from datetime import date

    path = workbook(tmp_path / "g.xlsx", one=[["A", 1], ["B", date(2024, 1, 3)], ["AB", 3]])
    with pytest.raises(sg.InputError, match=r"row 2.*date"):
        sg.read_game(path)


@pytest.mark.parametrize(("limit", "message"), [(2**20, "limit of 1 MiB"), (2**28, "200 times")])
def test_a_workbook_that_unpacks_too_far(tmp_path, monkeypatch, limit, message):
    monkeypatch.setattr("shapgame.files.disk.MAX_BYTES", limit)
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/sharedStrings.xml", b" " * 2**24)
    (tmp_path / "g.xlsx").write_bytes(data.getvalue())
    with pytest.raises(sg.LimitError, match=message):
        sg.read_game(tmp_path / "g.xlsx")


def test_unreadable_files(tmp_path):
    with pytest.raises(FileNotFoundError, match=r"absent\.csv"):
        sg.read_game(tmp_path / "absent.csv")
    with pytest.raises(sg.FileError):
        sg.read_game(tmp_path)
    (tmp_path / "g.xlsx").write_bytes(b"PK\x03\x04 broken")
    with pytest.raises(sg.InputError, match="workbook"):
        sg.read_game(tmp_path / "g.xlsx")


PIECES = st.sampled_from(
    [
        *"AB12,;\t\n\n\r|={}()[]\"'+-/.:% \\$#∅N0e",
        "v(",
        "A+B",
        '"values"',
        '"players"',
        "1,250",
        "null",
    ]
)


@settings(max_examples=400)
@given(st.text() | st.lists(PIECES, max_size=30).map("".join))
def test_any_text_gives_a_game_or_our_error(text):
    try:
        game = sg.parse_game(text)
    except sg.ShapgameError as error:
        assert str(error)
    else:
        assert sg.shapley(game).total == game.worth


@settings(max_examples=400)
@given(st.sampled_from(list(FORMS.values())), st.integers(0, 400), st.integers(0, 3), PIECES)
def test_a_damaged_file_gives_a_game_or_our_error(text, at, length, piece):
    at %= len(text)
    test_any_text_gives_a_game_or_our_error.hypothesis.inner_test(
        text[:at] + piece + text[at + length :]
    )


# Each file holds the values of A, B, C, AB, AC, BC and ABC that stand beside it.
TAXI = "4 1 6 9 12 8 20"
SAVED = {
    "quoted.csv": ('group,value\nX,4\nY,1\nZ,6\n"X,Y",9\n"X,Z",12\n"Y,Z",8\n"X,Y,Z",20\n', TAXI),
    "lines.txt": (
        "v(∅) = 0\nv({1}) = 4\nv({2}) = 1\nv({3}) = 6\n"
        "v({2, 1}) = 9\nv({1, 3}) = 12\nv({3, 2}) = 8\nv(N) = 20\n",
        TAXI,
    ),
    "across.tsv": ("S\tX\tY\tZ\tXY\tXZ\tYZ\tXYZ\nv(S)\t4\t1\t6\t9\t12\t8\t20\n", TAXI),
    "flags.csv": (
        "X,Y,Z,sales\n0,0,0,0\n1,0,0,4\n0,1,0,1\n1,1,0,9\n0,0,1,6\n1,0,1,12\n0,1,1,8\n1,1,1,20\n",
        TAXI,
    ),
    "shops.md": (
        "| 店 | 売上 |\n|---|---|\n| X店 | 4 |\n| Y店 | 1 |\n| Z店 | 6 |\n| X店・Y店 | 9 |\n"
        "| X店・Z店 | 12 |\n| Y店・Z店 | 8 |\n| X店・Y店・Z店 | 20 |\n",
        TAXI,
    ),
    "german-spreadsheet.csv": (
        "\ufeffUmsatz der Filialen;\r\n;\r\nGruppe;Wert\r\nKöln;0,4\r\nFürth;0,1\r\nGießen;0,6\r\n"
        "Köln+Fürth;0,9\r\nKöln+Gießen;1,2\r\nFürth+Gießen;0,8\r\nKöln+Fürth+Gießen;2,0\r\n;\r\n",
        "0.4 0.1 0.6 0.9 1.2 0.8 2",
    ),
    "numerals.csv": (
        "group,value\nX,2 1/4\nY,−3\nZ,5/7\nX+Y,0\nX+Z,6.25\nY+Z,2e1\nX+Y+Z,31\n",
        "9/4 -3 5/7 0 25/4 20 31",
    ),
}


@pytest.mark.parametrize("name", SAVED)
def test_files_as_people_save_them(name, tmp_path):
    text, values = SAVED[name]
    (tmp_path / name).write_bytes(text.encode())
    a, b, c, ab, ac, bc, abc = map(Fraction, values.split())
    found = sg.read_game(tmp_path / name).table.tolist()
    assert list(map(naive.fraction, found)) == [0, a, b, ab, c, ac, bc, abc]


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ("X,4\nY,1\nZ,6\nX+Y,9\nX+Z,12\nX+Y+Z,20\n", r"\{Y, Z\}"),
        ("X,4\nY,1\nX+Y,9\nY+X,7\n", r"\{X, Y\}.*line 4.*line 5"),
        ("X,4\nY,\nX+Y,9\n", "line 3"),
    ],
    ids=["missing", "given twice", "blank"],
)
def test_a_faulty_file_is_refused_with_the_place(rows, message, tmp_path):
    (tmp_path / "game.csv").write_text("group,value\n" + rows, encoding="utf-8")
    with pytest.raises(sg.InputError, match=message):
        sg.read_game(tmp_path / "game.csv")
