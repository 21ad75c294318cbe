import json
import shutil
import subprocess

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import shapgame as sg
from shapgame.classroom.assignment import file_stem
from shapgame.cli import main
from tests.classroom.students import Workbook, set_class, table


def contents(folder):
    return {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*.*")}


def test_the_command_writes_each_students_files(tmp_path, capsys):
    (tmp_path / "r.csv").write_text("id,name\n007,A\n8,B")
    with pytest.raises(SystemExit) as stop:
        main(["assign", f"{tmp_path}/r.csv", "--out", f"{tmp_path}/w", "--concept", "shapley,core"])
    assert stop.value.code == 0
    assert "2 students have 2 questions each" in capsys.readouterr().out
    own = ["sheets/{}.xlsx", "sheets/{}.html", "sheets/{}.tex", "solutions/{}.xlsx"]
    expected = {"assignment.json", "class.tex", *(f.format(x) for f in own for x in ("007", "8"))}
    assert {path.as_posix() for path in contents(tmp_path / "w")} == expected


def test_a_late_student_changes_nobody_elses_sheet(tmp_path):
    week, _ = set_class(tmp_path, ["a", "c"], "tau,tau", seed=5)
    before = contents(week)
    set_class(tmp_path, ["b", "a"])  # the settings are the folder's, and c stays
    after = contents(week)
    assert {path.name for path in before if before[path] != after[path]} == {
        "assignment.json",
        "class.tex",
    }
    whole, _ = set_class(tmp_path, ["a", "c", "b"], "tau,tau", seed=5, folder="whole")
    assert (whole / "assignment.json").read_bytes() == (week / "assignment.json").read_bytes()
    students = json.loads((week / "assignment.json").read_bytes())["students"]
    assert len({str(p["game"]) for student in students for p in student["problems"]}) == 6


@pytest.mark.parametrize(
    ("roster", "options", "message"),
    [
        ("007,Student 007", {"seed": 1}, "its seed is '0'"),
        ("007,Student 007", {"concepts": "core"}, "its concepts are shapley"),
        ("007,Student 007", {"n_players": 4}, "3 players"),
        ("007,Student 007", {"title": "Week 2"}, "its title"),
        ("007,Somebody else", {}, "its student '007'"),
        ("008,Student 008", {}, "none of these students"),
        ("7,Student 007", {}, "the id '007' for '7'"),
    ],
)
def test_a_different_assignment_is_never_overwritten(tmp_path, roster, options, message):
    week, _ = set_class(tmp_path, ["007"])
    before = contents(week)
    (tmp_path / "new.csv").write_text(f"id,name\n{roster}")
    with pytest.raises(sg.InputError, match=message):
        sg.assign(tmp_path / "new.csv", week, **options)
    assert contents(week) == before


def test_sheets_of_unknown_origin_are_left_alone(tmp_path):
    week, _ = set_class(tmp_path, ["a"])
    (week / "assignment.json").unlink()
    with pytest.raises(sg.InputError, match="Give a new folder"):
        set_class(tmp_path, ["a"], seed=2)


@pytest.mark.parametrize("concepts", ["shapley:slip", "shapley:odd", "nothing", [], [3]])
def test_a_question_that_cannot_be_set_writes_nothing(tmp_path, concepts):
    with pytest.raises(sg.ShapgameError):
        set_class(tmp_path, ["a"], concepts)
    assert not (tmp_path / "week").exists()


def test_version_1_is_marked_by_its_own_games_and_layout(tmp_path):
    """The file is typed out, so that a change in the format or in the exercises cannot pass."""
    rows = [["Who", "Index"], *([x, {"field": f"values[{x}]", "is_answer": True}] for x in "ABC")]
    game = {
        "family": "weighted_voting",
        "players": list("ABC"),
        "weights": [50, 49, 1],
        "quota": 51,
    }
    problem = {"concept": "shapley_shubik", "task": "", "game": game, "options": {}, "layout": 0}
    stored = {
        "format": "shapgame assignment",
        "version": 1,
        "questions": [{"concept": "shapley_shubik", "kind": "voting"}],
        "n_players": 3,
        "seed": "0",
        "title": "",
        "id_column": "id",
        "platform": "",
        "points": {},
        "students": [{"id": "a", "name": "", "record": {}, "code": "SG-1", "problems": [problem]}],
        "layouts": [[{"title": "", "rows": rows}]],
    }
    path, answers = tmp_path / "assignment.json", tmp_path / "answers"
    path.write_text(json.dumps(stored))
    answers.mkdir()
    lines = "Sheet code,SG-1\nYour working for question 1\nWho,Index\nA,2/3\nB,1/6\nC,1/6"
    (answers / "work.csv").write_text(lines)
    assert sg.mark(tmp_path, answers).grades["a"].scores == (1,)
    path.write_text(json.dumps(stored | {"version": 2}))
    with pytest.raises(sg.InputError, match="Upgrade shapgame"):
        sg.mark(tmp_path, answers)
    path.write_text("{")
    with pytest.raises(sg.InputError, match="Restore it"):
        sg.mark(tmp_path, answers)


def test_names_stay_text_and_ids_stay_in_the_folder(tmp_path):
    name, title = r"=1+1 <b> \input{x} $&% 名", r"<i>\end{document}"
    (tmp_path / "r.csv").write_text(f"id,name\n../../x,{name}\n=2,B\nNUL,C", encoding="utf-8")
    week = tmp_path / "deep" / "week"
    sg.assign(tmp_path / "r.csv", week, "shapley,core,talmud", title=title)
    assert len(sg.mark(week, week / "solutions").marked) == 3
    assert {path.name for path in tmp_path.iterdir()} == {"r.csv", "deep"}
    assert list(week.parent.iterdir()) == [week]
    for path in week.rglob("*.xlsx"):
        assert all(c.data_type != "f" for row in Workbook(path).sheet.iter_rows() for c in row)
    assert Workbook(week / "sheets" / "%2E.%2F..%2Fx.xlsx").sheet["B3"].value == name
    for path in week.rglob("*.html"):
        assert not any(tag in path.read_text(encoding="utf-8") for tag in ("<b>", "<i>"))
    rows = table(week / "gradebook.csv")
    assert (rows[1][1], rows[2][0]) == (f"'{name}", "'=2")
    command = [shutil.which("pdflatex"), "-halt-on-error", "-interaction=batchmode", "class.tex"]
    assert subprocess.run(command, cwd=week, capture_output=True).returncode == 0
    assert (week / "class.tex").read_text(encoding="utf-8").count(r"\clearpage") == 2


@settings(max_examples=200, derandomize=True, database=None)
@given(st.sets(st.text("./\\%2EF:C ON*é", min_size=1, max_size=4), min_size=2))
def test_each_id_has_a_plain_file_name_of_its_own(ids):
    stems = set(map(file_stem, ids))
    assert len(stems) == len(ids)
    assert not any(stem.startswith(".") or set(stem) & set("/\\:*") for stem in stems)
