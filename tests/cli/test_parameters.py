import json

import pytest

GAME = "v(A)=0, v(B)=0, v(AB)=2b-1"


def test_the_core_by_cases(run):
    status, out, _ = run("solve", GAME, "--parameters", "b", "--concept", "core")
    assert status == 0
    assert "b ≥ 1/2  v(A) + v(B) ≤ v(A,B)" in out and "2*b - 1" in out


def test_a_file_with_what_is_given_as_json(run, tmp_path):
    path = tmp_path / "seats.csv"
    path.write_text("party,seats\nA,8\nB,4\nC,1\n")
    options = ["--quota", "q", "--parameters", "q", "--given", "9 < q <= 12", "--format", "json"]
    status, out, _ = run("solve", path, "--concept", "voter_roles,properties", *options)
    data = json.loads(out)
    assert status == 0 and data["properties"]["convex"] == "True"
    roles = {"A": "veto", "B": "veto", "C": "null"}
    assert data["voter_roles"] == [{"when": "(q <= 12) & (q > 9)", "result": roles}]


def test_a_figure(run, tmp_path):
    options = ["--estate", "E", "--parameters", "E", "--plot", tmp_path / "awards.svg"]
    assert run("solve", "100, 200, 300", "--concept", "talmud", *options)[0] == 0
    assert "<svg" in (tmp_path / "awards.svg").read_text()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--parameters", "b,c"], "does not hold c"),
        (["--parameters", "b+"], "Parameters are names"),
        (["--parameters", "b", "--given", "b"], "no comparison"),
        (["--parameters", "b", "--given", "exit() > 0"], "not linear"),
        (["--parameters", "b", "--steps"], "needs numbers"),
        (["--parameters", "b", "--weights", "1,2"], "does not take --weights"),
    ],
)
def test_errors_say_why(run, options, message):
    status, _, error = run("solve", GAME, *options)
    assert status == 2 and message in error
