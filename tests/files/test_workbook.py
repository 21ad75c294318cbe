"""Workbooks. LibreOffice calculated and saved those in `workbooks/`."""

import zipfile
from pathlib import Path

import openpyxl
import pytest

import shapgame as sg
from shapgame.files.workbook import UNSAVED, read_sheets

FOLDER = Path(__file__).parent / "workbooks"


@pytest.mark.parametrize("suffix", [".xlsx", ".xls", ".ods"])
def test_formulas_give_their_saved_results(suffix):
    path = FOLDER / f"calculated{suffix}"
    assert sg.read_game(path, sheet="game") == sg.Game({"A": "1/3", "B": "1/2", "A,B": "5/6"})
    with pytest.raises(sg.InputError, match="row 2: the value of 'A'"):  # it divides by zero
        sg.read_game(path, sheet="faulty")
    with pytest.raises(sg.InputError, match="'game', 'faulty'"):
        sg.read_game(path)


def test_a_formula_whose_result_is_empty_text_is_a_blank():
    (_, rows), _ = read_sheets((FOLDER / "calculated.xlsx").read_bytes())
    assert not any(UNSAVED in cells for _, cells in rows)


@pytest.mark.parametrize("placeholder", [b"<v></v>", b"<v>0</v>"])
def test_a_formula_that_was_never_calculated(tmp_path, placeholder):
    book = openpyxl.Workbook()
    for row in (["S", "Size", "Value"], ["A", 1, 0], ["B", 1, "=1+2"], ["AB", 2, 5]):
        book.active.append(row)
    book.save(tmp_path / "draft.xlsx")
    # Some libraries leave the result out, and others save 0 in its place.
    with (
        zipfile.ZipFile(tmp_path / "draft.xlsx") as draft,
        zipfile.ZipFile(tmp_path / "g.xlsx", "w") as final,
    ):
        for name in draft.namelist():
            part = draft.read(name).replace(b"<v />", b"<v/>").replace(b"<v></v>", b"<v/>")
            final.writestr(name, part.replace(b"<v/>", placeholder))
    with pytest.raises(sg.InputError, match=r"row 3.*no saved result"):
        sg.read_game(tmp_path / "g.xlsx")
