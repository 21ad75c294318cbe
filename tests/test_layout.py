"""The package stays in a shape that a newcomer can find their way in."""

import ast
import graphlib
import os
import subprocess
import sys
from pathlib import Path

import grimp
import pytest

import shapgame as sg

PACKAGE = Path(sg.__file__).parent
MOST_MODULES = 16


def test_no_import_circle():
    graph = grimp.build_graph("shapgame", cache_dir=None)
    imports = {module: graph.find_modules_directly_imported_by(module) for module in graph.modules}
    order = list(graphlib.TopologicalSorter(imports).static_order())  # raises on a circle
    assert order.index("shapgame.games.game") < order.index("shapgame.solutions.catalogue")


def test_no_folder_is_crowded():
    folders = {init.parent for init in PACKAGE.rglob("__init__.py")}
    sizes = {str(folder): len(list(folder.glob("[!_]*.py"))) for folder in folders}
    assert {name: size for name, size in sizes.items() if size > MOST_MODULES} == {}


def test_no_module_imports_fractions_or_the_collector():
    for path in PACKAGE.rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.Import | ast.ImportFrom):
                names = {getattr(node, "module", None), *(alias.name for alias in node.names)}
                assert not names & {"fractions", "gc", "*"}, path


@pytest.mark.parametrize(("expected", "status"), [("no torch", 0), ("no TeX", 1)])
def test_a_skip_that_is_not_expected_fails(expected, status, tmp_path):
    test = tmp_path / "test_skips.py"
    test.write_text("import pytest\ndef test(): pytest.skip('no torch')")
    command = [
        sys.executable,
        "-m",
        "pytest",
        "-p",
        "tests.conftest",
        f"--expected-skips={expected}",
    ]
    run = subprocess.run(
        [*command, "-c", os.devnull, test], cwd=PACKAGE.parent, capture_output=True
    )
    assert run.returncode == status
