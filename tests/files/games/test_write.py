import csv
import json
import os
from fractions import Fraction

import numpy as np
import openpyxl
import pytest
import sympy
from hypothesis import given
from hypothesis import strategies as st

import shapgame as sg

SUFFIXES = [".json", ".csv", ".tsv", ".md", ".txt", ".xlsx"]
AWKWARD = [7, Fraction(-1, 3), 1.125, 2**53 + 1, -(10**700), 0.1, 2**0.5, Fraction(1, 10**20)]


def round_trip(game, path):
    sg.write_game(game, path)
    back = sg.read_game(path)
    assert back == game
    assert (back.players, back.cost) == (game.players, game.cost)
    return back


@pytest.mark.parametrize("suffix", SUFFIXES)
@pytest.mark.parametrize(
    "players",
    ["CAB", [1, 2, 3], ["1", "2", "3"], ["Old Town", "Jörg", "さん"], ["R&D", "a_b*", "<b>"]],
)
def test_ordinary_games_read_back_equal(tmp_path, suffix, players):
    path = tmp_path / f"g{suffix}"
    round_trip(sg.Game.from_array(AWKWARD, players, order="binary", cost=True), path)
    round_trip(sg.Game.from_array([1.125] * 7, players, order="binary"), path)


@pytest.mark.parametrize("suffix", SUFFIXES)
@given(
    players=st.lists(st.text(max_size=4) | st.text("AB ,+|'\"=N0{}()", max_size=3), min_size=2,
                     max_size=2, unique=True),
    values=st.lists(st.fractions() | st.floats(-1e9, 1e9), min_size=4, max_size=4),
)  # fmt: skip
def test_whatever_is_written_reads_back_equal(tmp_path_factory, suffix, players, values):
    path = tmp_path_factory.mktemp("games") / f"g{suffix}"
    try:
        round_trip(sg.Game.from_array(values, players, order="binary"), path)
    except sg.InputError as error:
        assert suffix != ".json"
        assert "would not read back" in str(error)
        assert not path.exists()


def test_json_keeps_types_and_measured_floats(tmp_path):
    values = np.r_[np.random.default_rng(0).normal(size=13), 0.1, 1e300, 5e-324]
    game = sg.Game.from_array(values, [1, "1.0", (2, "x"), 2.5], order="binary", floats="binary")
    assert round_trip(game, tmp_path / "g.json").table.measured


def test_format_version_1_opens():
    text = """{"format": "shapgame", "version": 1, "players": ["B", 7], "cost": true,
               "measured": false, "order": "binary", "values": ["1", "0.5", "-1/3", "10"]}"""
    assert sg.parse_game(text) == sg.Game(
        {(): 1, "B": "1/2", 7: "-1/3", ("B", 7): 10}, ["B", 7], cost=True
    )


def test_names_are_not_formulas(tmp_path):
    game = sg.Game.from_array([-1, "-1/3", 2], ["=1+1", "@x"], order="binary")
    round_trip(game, tmp_path / "g.csv")
    rows = list(csv.reader((tmp_path / "g.csv").read_text().splitlines()))
    assert rows[1:3] == [["'=1+1", "-1"], ["'@x", "'-1/3"]]
    round_trip(game, tmp_path / "g.xlsx")
    cell = openpyxl.load_workbook(tmp_path / "g.xlsx").active["A2"]
    assert (cell.value, cell.data_type) == ("=1+1", "s")


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_a_refusal_leaves_the_old_file_whole(tmp_path, suffix):
    path = tmp_path / f"g{suffix}"
    path.write_text("old")
    with pytest.raises(sg.InputError, match="symbols"):
        sg.write_game(sg.Game({"A": sympy.Symbol("a")}), path)
    assert path.read_text() == "old"


def test_a_full_disk_leaves_the_old_file_whole(tmp_path, work_game, monkeypatch):
    def full(_):
        raise OSError(28, "No space left on device")

    path = tmp_path / "g.csv"
    path.write_text("old")
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(sg.FileError, match="No space"):
        sg.write_game(work_game, path)
    assert [(p.name, p.read_text()) for p in tmp_path.iterdir()] == [("g.csv", "old")]


def test_overwriting_keeps_permissions(tmp_path, work_game):
    path = tmp_path / "g.csv"
    path.touch(mode=0o600)
    sg.write_game(work_game, path)
    assert path.stat().st_mode & 0o777 == 0o600


def test_what_cannot_be_written(tmp_path, work_game):
    with pytest.raises(sg.InputError, match=r"\.json"):
        sg.write_game(work_game, tmp_path / "g.pdf")
    for suffix in SUFFIXES:
        with pytest.raises(sg.LimitError):
            sg.write_game(sg.Game.from_function(40, len), tmp_path / f"g{suffix}")


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_one_player(tmp_path, suffix):
    round_trip(sg.Game({"": 1, "A": 3}), tmp_path / f"g{suffix}")


@pytest.mark.parametrize("players", ["ABC", [1, 2, 3], ["1", "2", "3"], [(1, "x"), 2.5, None]])
@pytest.mark.parametrize("values", [AWKWARD, np.random.default_rng(0).normal(size=8)])
def test_to_json_reads_back_as_the_same_game(tmp_path, players, values):
    game = sg.Game.from_array(values, players, order="binary", cost=True)
    with open(tmp_path / "g.json", "w") as file:
        json.dump(game.to_json(), file)
    back = sg.read_game(tmp_path / "g.json")
    assert (back, back.players, back.measured) == (game, game.players, game.measured)


@pytest.mark.parametrize("suffix", [".csv", ".tsv", ".md", ".txt"])
@pytest.mark.parametrize("unit", [1, Fraction(1, 8), Fraction(1, 3)])
def test_a_long_table_with_names_that_are_also_headings(tmp_path, suffix, unit):
    players = ["n", "N", "S", "v", "cost", "Total", "note", "A", "B", "AB", "all"]
    values = np.random.default_rng(0).integers(-(10**5), 10**5, 2**11)
    round_trip(sg.Game.from_array(values, players, order="binary") * unit, tmp_path / f"g{suffix}")
