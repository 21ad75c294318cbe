"""Every tutorial runs as a plain script, with the asserts that guard its prose."""

import runpy
import socket
from pathlib import Path

import matplotlib.pyplot as plt
import pytest

ROOT = Path(__file__).resolve().parents[2]
SCRIPTS = sorted((ROOT / "tutorials").glob("[0-9]*.py"))

each_tutorial = pytest.mark.parametrize("script", SCRIPTS, ids=lambda script: script.stem)


@each_tutorial
@pytest.mark.filterwarnings("error::UserWarning", "error::RuntimeWarning", "error::FutureWarning")
def test_runs_with_no_network_and_leaves_no_files(script, monkeypatch, tmp_path, capsys):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(socket.socket, "connect", lambda *_: pytest.fail("used the network"))
    plt.switch_backend("agg")
    monkeypatch.setattr(plt, "show", lambda: plt.close("all"))
    runpy.run_path(str(script), run_name="__main__")
    assert capsys.readouterr().out
    assert list(tmp_path.iterdir()) == []


@each_tutorial
def test_opens_with_a_question_and_ends_with_solved_exercises(script):
    text = script.read_text(encoding="utf-8")
    assert text.split("\n#\n")[1].endswith("?**")
    _, *exercises = text.partition("# ## Exercises")[2].split("# **Exercise ")
    assert len(exercises) >= 2
    assert all('tags=["solution"]' in exercise for exercise in exercises)
