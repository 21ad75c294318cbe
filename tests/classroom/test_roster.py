import csv
import io

import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import shapgame as sg
from shapgame.classroom.roster import read_roster

CLASS = [("007", "Aa Bb"), ("s12", "Çç Dd")]


def read(tmp_path, content, **options):
    path = tmp_path / "roster"
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return [student[:2] for student in read_roster(path, **options).students]


@pytest.mark.parametrize(
    "content",
    [
        "id,name\n007,Aa Bb\ns12,Çç Dd\n",
        "\ufeffName;Student No.\r\nAa Bb;007\r\n;\r\nÇç Dd;s12\r\n",
        "```\nid,name\n007,Aa Bb\ns12,Çç Dd\n```\n",
        "sep=;\nid;name\n007;Aa Bb\ns12;Çç Dd\n",
        "Class list, term 1\n\nSurname\tFirst name\tID\nBb\tAa\t007\nDd\tÇç\ts12".encode("utf-16"),
        "ID,First name,Name,Mark\n007,Aa,Bb,5\nID,First name,Name,Mark\ns12,Çç,Dd\n",
        "| id | name |\n|--|--|\n| 007 | Aa Bb |\n| s12 | Çç Dd |\n",
        "email,id,name\nx@example.org, 007 ,Aa  Bb\n,s12,Çç Dd\n",
    ],
)
def test_a_roster_as_people_save_it(tmp_path, content):
    assert read(tmp_path, content) == CLASS


def test_a_workbook_keeps_the_zeros_that_it_shows(tmp_path):
    book, out = openpyxl.Workbook(), io.BytesIO()
    for row in [("id", "name"), (7, "Aa Bb"), ("0012", "Cc"), (20270001, "Dd")]:
        book.active.append(row)
    book.active["A2"].number_format = "000"
    book.save(out)
    assert [key for key, _ in read(tmp_path, out.getvalue())] == ["007", "0012", "20270001"]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("id,name\n7,A\n8,B\n7,C", "line 4: the id '7' is also on line 2"),
        ("id,name\nab,A\nAB,B", "also on line 2"),
        ("id,name\n7,A\n,B", "line 3: 'B' has no id"),
        ("id,name,email\n,B,b@example.org", "has no id"),
        ("id,name\n7,Bb, Aa", "more cells than the header"),
        ('id,name\n7,"A\n8,B\n9,C', "quote that is not closed"),
        ("id,name\n2.02701E+11,A", "a spreadsheet has left"),
        ("7,A\n8,B", "--id-column"),
        ("id,name\n7,A\nEnd of list", "line 3: 'End of list' seems"),
        ("id,name\n", "no student"),
        ("id,id,name\n1,2,A", "Two columns"),
        (f"id\n{'9' * 65}", "up to 64 bytes"),
        ("", "roster: "),
    ],
)
def test_a_doubtful_roster_is_refused_with_the_cause(tmp_path, content, message):
    with pytest.raises(sg.InputError, match=message):
        read(tmp_path, content)


def test_any_column_can_hold_the_ids(tmp_path):
    assert read(tmp_path, "id,Badge,name\n1,x9,A", id_column="badge") == [("x9", "A")]
    with pytest.raises(sg.InputError, match="No column is headed 'card'"):
        read(tmp_path, "id,name\n1,A", id_column="card")


@settings(max_examples=40, derandomize=True, deadline=None, database=None)
@given(
    st.dictionaries(
        st.text("0123456789xy", min_size=1, max_size=8),
        st.text('Abé,;"|=: ', max_size=12).map(lambda name: " ".join(name.split())),
        min_size=1,
    ),
    st.sampled_from(",;\t"),
)
def test_whatever_csv_writes_reads_back(tmp_path_factory, students, separator):
    out = io.StringIO()
    csv.writer(out, delimiter=separator).writerows([("id", "name"), *students.items()])
    folder = tmp_path_factory.getbasetemp()
    assert read(folder, out.getvalue(), encoding="utf-8") == list(students.items())
