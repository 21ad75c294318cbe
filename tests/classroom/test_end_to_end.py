"""A class from roster to gradebook. The scores follow from the rule in docs/working.md."""

import shutil
import subprocess
import zipfile

import pytest

import shapgame as sg
from shapgame.cli import main
from tests.classroom.students import Workbook, set_class, table

EXPECTED = {  # a slip leaves 4/5, working with no answer earns 1/2, and a bare value 1/3
    "001": ["1", "1", "2", "marked"],
    "002": ["0.8", "1", "1.8", "marked"],
    "003": ["0.5", "0.6667", "1.1667", "marked"],
    "004": ["0", "0", "0", "marked"],
    "005": ["", "", "", "unreadable"],
    "006": ["", "", "", "missing"],
    "007": ["0.8", "1", "1.8", "marked"],
    "008": ["1", "0.3333", "1.3333", "marked"],
    "009": ["", "", "", "unreadable"],
    "010": ["", "", "", "unreadable"],
    "011": ["1", "0", "1", "marked"],
    "012": ["0.8", "0.5", "1.3", "marked"],
    "013": ["1", "0.8", "1.8", "marked"],
    "014": ["1", "1", "2", "marked"],
}
WORK = {
    "002": [{"slip": True}, {}],
    "003": [{"values": ""}, {"working": False, "values": "AB"}],
    "004": [{"working": False, "values": ""}] * 2,
    "007": [{"slip": True}, {}],
    "008": [{}, {"working": False, "values": "C"}],
    "012": [{"slip": True}, {"values": ""}],
    "013": [{}, {"slip": True}],
}


def convert(files, ending, out, profile):
    command = ["soffice", f"-env:UserInstallation={profile.as_uri()}", "--headless"]
    arguments = ["--convert-to", ending, "--outdir", out, *files]
    subprocess.run([*command, *arguments], check=True, capture_output=True, timeout=300)


@pytest.fixture(scope="module")
def marked(tmp_path_factory):
    root = tmp_path_factory.mktemp("class")
    concepts = "shapley:plain,shapley:cost"
    other, _ = set_class(root, ["010"], concepts, folder="other", seed=2)
    week, answers = set_class(root, EXPECTED, concepts, seed=1)
    for key in EXPECTED.keys() - {"005", "006", "010", "011"}:
        book = Workbook(week / "sheets" / f"{key}.xlsx")
        for question, how in enumerate(WORK.get(key, [{}, {}]), start=1):
            values = book.solve(question, **how)
        if key == "008":  # LibreOffice works this out, and saves the result
            cell = book.rows(2)["C"][0]
            cell.value, cell.number_format = f"={values['C']}", "General"
        book.save((root if key in ("007", "008", "012") else answers) / f"{key}.xlsx")
    convert([root / f"{key}.xlsx" for key in ("007", "008", "012")], "xlsx", answers, root / "lo")

    (answers / "001.xlsx").rename(answers / "my homework.xlsx")
    (answers / "005.xlsx").write_bytes((week / "sheets" / "005.xlsx").read_bytes()[:2000])
    shutil.copy(answers / "009.xlsx", answers / "009 (1).xlsx")
    shutil.copy(other / "solutions" / "010.xlsx", answers)
    values = Workbook(week / "sheets" / "011.xlsx").solve(1)
    lines = ["Question 1", *(f"{player} = {x}" for player, x in values.items())]
    (answers / "011.txt").write_text("\n".join(lines))
    rows = Workbook(answers / "014.xlsx").sheet.iter_rows(values_only=True)
    saved = "\r\n".join(";".join(cell or "" for cell in row) for row in rows)
    (answers / "014.xlsx").unlink()
    (answers / "as text.csv").write_text(saved, encoding="utf-8-sig")
    (answers / "stray.txt").write_text("A = 1")
    (answers / ".DS_Store").write_bytes(b"\0")
    return week, answers, sg.mark(week, answers)


def test_the_gradebook_has_the_scores_worked_out_beforehand(marked):
    header, *rows = table(marked[0] / "gradebook.csv")
    assert header == ["id", "name", "q1", "q2", "total", "status"]
    assert {row[0]: row[2:] for row in rows} == EXPECTED


def test_libreoffice_saved_some_of_the_workbooks(marked):
    assert b"LibreOffice" in zipfile.ZipFile(marked[1] / "007.xlsx").read("docProps/app.xml")


def test_each_unreadable_file_has_its_reason(marked):
    reasons = {(file.file, file.id): file.reason for file in marked[2].unreadable}
    assert len(reasons) == 5
    assert "not a workbook that can be read" in reasons["005.xlsx", "005"]
    assert "has 2 files" in reasons["009.xlsx", "009"] == reasons["009 (1).xlsx", "009"]
    assert "another assignment" in reasons["010.xlsx", "010"]
    assert "whose it is" in reasons["stray.txt", None]


def test_feedback_shows_the_slip_in_the_students_own_table(marked):
    feedback = marked[0] / "feedback"
    text = (feedback / "002.html").read_text(encoding="utf-8")
    typed = Workbook(marked[1] / "002.xlsx").rows(1)["C → B → A"][0].value
    assert f">{typed}</del> <strong>{int(typed) - 100}</strong>" in text
    assert "Total: 1.8 out of 2" in text
    assert "<del" not in (feedback / "001.html").read_text(encoding="utf-8")
    assert "no score" in (feedback / "005.html").read_text(encoding="utf-8")
    assert not (feedback / "006.html").exists()


def test_the_summary_counts_scores_and_slips(marked):
    week, _, gradebook = marked
    tables = [block for block in gradebook.blocks() if hasattr(block, "rows")]
    _, spread, bands, slips, _ = tables
    assert spread.footer == [["Total, out of 2", "0", "1.57", "1.42", "2"]]
    assert [int(row[1]) for row in bands.rows] == [5, 0, 0, 2, 2, 0, 0, 0, 0, 1]
    assert [(row[0], row[2]) for row in slips.rows] == [("1", "3"), ("2", "1")]
    assert "10 marked, 1 missing, 3 unreadable" in (week / "summary.html").read_text("utf-8")
    assert gradebook.to_json()["grades"][2]["total"] == "7/6"


def test_the_command_marks_a_zip_alike_and_changes_nothing(marked, tmp_path, capsys):
    week, answers, _ = marked
    before = {path: path.read_bytes() for path in week.rglob("*.*")}
    with pytest.raises(SystemExit) as stop:
        main(["mark", str(week), shutil.make_archive(tmp_path / "all", "zip", answers)])
    assert stop.value.code == 0
    assert "Not marked: 010.xlsx: This sheet is from another" in capsys.readouterr().out
    assert {path: path.read_bytes() for path in week.rglob("*.*")} == before
