import shutil
import subprocess

import pytest
import sympy

import shapgame as sg
from shapgame.display import Document, Number, Paragraph, Table


@pytest.mark.parametrize(
    ("plain", "tex"),
    [
        ("{A, C} and ∅", r"$\{A, C\}$ and $\emptyset $"),
        ("In A → C → B it is 15 − 8 = 7.", r"In $A \to C \to B$ it is $15 - 8 = 7$."),
        ("It is -3/2, on 2026-01-02.", "It is $-3/2$, on 2026-01-02."),
        ("{Ann, B}", r"\{Ann, B\}"),
        (r"\input{x}", r"\textbackslash{}input\{x\}"),
    ],
)
def test_mathematics_is_in_maths_mode_and_names_are_text(plain, tex):
    assert Document([Paragraph(plain)]).to_latex() == tex


def test_rows_of_fractions_get_room():
    def tex(value):
        return Document([Table(["x"], [[Number(sympy.Rational(value))]])]).to_latex()

    assert "{1.6}" in tex("1/3") and "{1.25}" in tex(1)


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="pdflatex is not installed")
def test_a_working_fits_the_width_of_a_slide(work_game, tmp_path):
    body = sg.derive(work_game, "coalitions", player="B").to_latex()
    slide = rf"\documentclass{{beamer}}\begin{{document}}\begin{{frame}}{body}\end{{frame}}"
    (tmp_path / "slide.tex").write_text(slide + r"\end{document}", encoding="utf-8")
    command = ["pdflatex", "-halt-on-error", "-interaction=nonstopmode", "slide.tex"]
    run = subprocess.run(command, cwd=tmp_path, capture_output=True, check=False)
    assert run.returncode == 0 and rb"Overfull \hbox" not in run.stdout, run.stdout[-800:]
