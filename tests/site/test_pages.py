"""Every page of the built site, in a browser."""

import re

import nbformat

from docs.tools.tutorials import SCRIPTS

PHONE = {"width": 360, "height": 740}
PROSE = """() => {
    const article = document.querySelector("article").cloneNode(true);
    article.querySelectorAll("pre, code, script, .katex").forEach((element) => element.remove());
    return article.textContent;
}"""
RAW_MARKUP = re.compile(
    r"\\[a-zA-Z]{2,}|\\[(\[]|\$\$|\$[a-zA-Z][^$\n]{0,30}\$|~~|\s\*\*\w|```|:math:"
)


def test_no_page_has_a_tex_error_a_console_error_or_an_outside_request(built, new_page):
    page, formulas = new_page(viewport=PHONE), 0
    for file in sorted(built.rglob("*.html")):
        path = file.relative_to(built).as_posix()
        page.goto(path)
        formulas += page.locator(".katex").count()
        page.problems += [
            f"{path}: raw {text}" for text in RAW_MARKUP.findall(page.evaluate(PROSE))
        ]
        if page.evaluate("document.documentElement.scrollWidth") > PHONE["width"]:
            page.problems.append(f"{path}: wider than a phone")
    assert page.problems == []
    assert formulas > 100


def test_bad_tex_is_noticed(address, new_page):
    page = new_page()
    page.goto("")
    page.locator("article").evaluate(
        "(article, html) => article.innerHTML = html", r'<p class="arithmatex">\(\nosuch{1}\)</p>'
    )
    page.add_script_tag(url=f"{address}assets/math.js")
    assert ["TeX error" in problem for problem in page.problems] == [True]


def test_a_solution_folds_out(new_page):
    page = new_page()
    page.goto("tutorials/01_work_progress/")
    solution = page.locator("details.success").first
    assert not solution.locator(".output").first.is_visible()
    solution.locator("summary").click()
    assert solution.locator(".output").first.is_visible()


def test_every_tutorial_downloads_as_a_notebook_with_its_results(built):
    for script in SCRIPTS:
        html = (built / "tutorials" / script.stem / "index.html").read_text(encoding="utf-8")
        assert f'href="../{script.stem}.ipynb"' in html
        notebook = nbformat.read(built / "tutorials" / f"{script.stem}.ipynb", 4)
        nbformat.validate(notebook)
        assert any(cell.get("outputs") for cell in notebook.cells)
