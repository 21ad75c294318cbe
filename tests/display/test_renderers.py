import shutil
import subprocess
from html.parser import HTMLParser

import markdown
import pytest
import sympy

import shapgame as sg
from shapgame.display import Document, Number, Paragraph, Table, number_text

NAMES = [
    "=1+1", "<script>alert(1)</script>", "[red]", r"\input{x}", "a_b & c", "$5 or $6", "*x* | `y`",
    "[link](x)", "&amp;", "100% #1 ~^", "Jörg Łøß", "さん", "😀", "{: onclick=x}",
]  # fmt: skip
TABLE = Document([Table(["Player", "n"], [[name, "1"] for name in NAMES])])


class Cells(HTMLParser):
    def __init__(self, page):
        super().__init__()
        self.tags, self.texts = set(), []
        self.feed(page)

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)

    def handle_data(self, data):
        self.texts.append(data)


def from_markdown(text):
    return markdown.markdown(text, extensions=["tables", "attr_list", "pymdownx.arithmatex"])


@pytest.mark.parametrize(
    "page", [TABLE.to_html(), from_markdown(TABLE.to_markdown())], ids=["html", "markdown"]
)
def test_names_stay_text_on_a_page(page):
    cells = Cells(page)
    assert cells.tags <= {"div", "table", "thead", "tbody", "tr", "th", "td"}
    assert set(NAMES) <= set(cells.texts)


@pytest.mark.parametrize("text", ["# x", "> x", "- x", "1. x", "+ x"])
def test_a_paragraph_stays_a_paragraph(text):
    assert Cells(from_markdown(Document([Paragraph(text)]).to_markdown())).tags == {"p"}


def test_the_terminal_gets_no_control_codes_and_straight_columns():
    lines = str(Document([Table(["P", "n"], [["\x1b[2J", "1"], ["さん", "2"]])])).splitlines()
    assert lines[2:] == [r"\x1b[2J  1", "さん     2"]


def test_numbers_past_the_length_that_str_allows():
    assert number_text(sympy.Rational(10**5000, 3), beside=True).endswith("000/3 (≈3.33333e+4999)")


@pytest.mark.parametrize("engine", ["pdflatex", "xelatex"])
def test_latex_compiles_whatever_the_names(tmp_path, engine):
    if not shutil.which(engine):
        pytest.skip(f"{engine} is not installed")
    symbol = Paragraph(Number(sympy.Symbol(r"\input{x}") / 2))
    values = sg.shapley(sg.Game.from_function(NAMES[:6], lambda s: len(s) ** 0.5 * 1e-9))
    document = Document([*TABLE.blocks(), symbol, *values.blocks()])
    (tmp_path / "a.tex").write_text(document.to_latex(standalone=True), encoding="utf-8")
    command = [engine, "-interaction=nonstopmode", "-halt-on-error", "a.tex"]
    run = subprocess.run(command, cwd=tmp_path, capture_output=True, errors="replace")
    assert run.returncode == 0, run.stdout
