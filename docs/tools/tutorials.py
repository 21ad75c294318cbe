"""From a tutorial script to a Markdown page, its figures and a notebook. It needs no MkDocs.

A tutorial is a jupytext percent-format script. A cell may carry:

- `tags=["hidden"]`: it runs, and is left out of the page and the notebook. Asserts that guard
  the prose go here.
- `tags=["solution"]`: a run of such cells folds out under one "Solution".
- `alt="..."`: the description of its figure, which every figure must have.

A cell that ends with `print(result)` shows the result's rich form in the page and the notebook.
"""

import ast
import base64
import os
import re
import shutil
from html import escape
from itertools import groupby
from pathlib import Path

import jupytext
import nbformat
from nbclient import NotebookClient
from nbformat import NotebookNode
from traitlets.config import Config

from docs.tools.cache import ROOT

SCRIPTS = sorted((ROOT / "tutorials").glob("[0-9]*.py"))

_KERNEL = {"name": "python3", "display_name": "Python 3", "language": "python"}
_SHARP_FIGURES = "--InlineBackend.figure_formats=retina"
_LINK = re.compile(r"\[([^\]]+)\]\([\w./-]+\.md(#[\w-]+)?\)")


def heading(script: Path) -> tuple[str, str]:
    """Return a tutorial's title, and the question that it opens with."""
    title, question, *_ = jupytext.read(script).cells[0].source.split("\n\n")
    return title.removeprefix("# "), " ".join(question.strip("*").split())


def _tagged(cell: NotebookNode, tag: str) -> bool:
    return tag in cell.metadata.get("tags", ())


def without_last_print(source: str) -> str:
    """Turn a closing `print(result)` into `result`. Printed text stays printed."""
    match ast.parse(source).body:
        case [*_, ast.Expr(ast.Call(ast.Name("print"), [result], [])) as last]:
            if not isinstance(result, ast.Constant | ast.JoinedStr | ast.Starred):
                before = source.split("\n")[: last.lineno - 1]
                return "\n".join([*before, str(ast.get_source_segment(source, result))])
    return source


def _is_result(output: NotebookNode) -> bool:
    """Tell results from progress bars and notices, which depend on the machine."""
    figure = "image/png" in output.get("data", {})
    return figure or output.output_type == "execute_result" or output.get("name") == "stdout"


def execute(script: Path) -> NotebookNode:
    """Run a tutorial against this checkout, and return the cells that a reader sees."""
    notebook = jupytext.read(script)
    notebook.metadata = {"kernelspec": _KERNEL}
    for cell in notebook.cells:
        if cell.cell_type == "code":
            cell.source = without_last_print(cell.source)
    environment = os.environ | {"PYTHONPATH": str(ROOT)}
    environment.pop("MPLBACKEND", None)  # the kernel's own backend is what captures figures
    client = NotebookClient(
        notebook,
        config=Config(KernelManager={"transport_encryption": "auto"}),
        extra_arguments=[_SHARP_FIGURES],
        record_timing=False,
        coalesce_streams=True,
    )
    client.execute(env=environment)
    notebook.cells = [cell for cell in notebook.cells if not _tagged(cell, "hidden")]
    for cell in notebook.cells:
        if cell.cell_type == "code":
            cell.outputs = list(filter(_is_result, cell.outputs))
    return notebook


def _output(output: NotebookNode, cell: NotebookNode, figures: Path) -> str:
    data = output.get("data", {})
    if "image/png" in data:
        if "alt" not in cell.metadata:
            raise ValueError(f'This cell draws a figure, and needs alt="...":\n{cell.source}')
        figures.mkdir(exist_ok=True)
        file = figures / f"{len(list(figures.iterdir())) + 1}.png"
        file.write_bytes(base64.b64decode(data["image/png"]))
        size = output.metadata["image/png"]
        attributes = f".figure width={size['width']} height={size['height']}"
        return f"![{cell.metadata['alt']}]({figures.name}/{file.name}){{ {attributes} }}"
    if "text/latex" in data:
        content = (
            f'<p><span class="arithmatex">\\({escape(data["text/latex"].strip("$"))}\\)</span></p>'
        )
    elif "text/html" in data:  # the theme styles only tables that have no class
        content = re.sub(r"(?s)<style.*?</style>|(?<=<table)[^>]*", "", data["text/html"])
    else:
        content = f"<pre>{escape(data.get('text/plain', output.get('text')).rstrip())}</pre>"
    return f'<div class="output">{content}</div>'


def _cell(cell: NotebookNode, figures: Path) -> str:
    if cell.cell_type == "markdown":
        return str(cell.source)
    outputs = (_output(output, cell, figures) for output in cell.outputs)
    return "\n\n".join([f"```python\n{cell.source}\n```", *outputs])


def to_markdown(notebook: NotebookNode, figures: Path) -> str:
    """Return the page, and write its figures into a folder that is named like the tutorial."""
    parts = []
    for folded, cells in groupby(notebook.cells, lambda cell: _tagged(cell, "solution")):
        text = "\n\n".join(_cell(cell, figures) for cell in cells)
        if folded:
            summary = '<details class="success" markdown="1">\n<summary>Solution</summary>'
            text = f"{summary}\n\n{text}\n\n</details>"
        parts.append(text)
    title, body = "\n\n".join(parts).split("\n\n", 1)
    notebook_link, script_link = (
        f'[{kind}]({figures.name}{suffix}){{ download="{figures.name}{suffix}" }}'
        for kind, suffix in [("notebook", ".ipynb"), ("script", ".py")]
    )
    links = f"Download as a {notebook_link} or a {script_link}.\n{{ .downloads }}"
    return f"{title}\n\n{links}\n\n{body}\n"


def _stand_alone(notebook: NotebookNode) -> None:
    """Fold the solutions as Jupyter does it, and drop the links that only work in the site."""
    for cell in notebook.cells:
        folded = _tagged(cell, "solution")
        if cell.cell_type == "markdown":
            cell.source = _LINK.sub(r"\1", cell.source)
            if folded:
                cell.source = f"<details><summary>Solution</summary>\n\n{cell.source}\n\n</details>"
        elif folded:
            cell.metadata["jupyter"] = {"source_hidden": True, "outputs_hidden": True}


def publish(script: Path, folder: Path) -> None:
    """Run a tutorial, and write its page, figures, notebook and script into a folder."""
    notebook = execute(script)
    page = to_markdown(notebook, folder / script.stem)
    (folder / f"{script.stem}.md").write_text(page, encoding="utf-8")
    _stand_alone(notebook)
    nbformat.write(notebook, folder / f"{script.stem}.ipynb")
    shutil.copy(script, folder)


def contents() -> str:
    """Return a Markdown table of the tutorials and their questions."""
    rows = ["| Tutorial | The question |", "|---|---|"]
    for script in SCRIPTS:
        title, question = heading(script)
        rows.append(f"| [{title}]({script.stem}.md) | {question} |")
    return "\n".join(rows)
