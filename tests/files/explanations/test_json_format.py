"""An explanation comes back from its file whole, and a damaged file is refused by name."""

import datetime as dt
import json
import pickle
from dataclasses import fields, replace
from decimal import Decimal
from uuid import UUID

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import shapgame as sg
from shapgame.files.explanations import json_format
from shapgame.files.explanations.typed_json import cell_from_json, cell_to_json
from tests.models.brute import bumpy, people

X = np.random.default_rng(0).normal(size=(30, 12))
SMALL = sg.Explanation([[1.5, -2]], [10], [[3, 4]], ["age", "pay"])

# Version 1 of the format, which every later shapgame must open.
VERSION_1 = """{
 "format": "shapgame explanation", "version": 1, "method": "kernel", "game": "interventional",
 "output": "raw", "unit": "log-odds", "reason": null, "background_size": 5, "sampled_from": 50,
 "budget": 8, "seed": 0, "rest_size": 0, "axes": ["row", "player"],
 "feature_names": ["age", {"tuple": ["pay", 1]}], "output_names": [true],
 "index": [{"name": "id", "dtype": "int64", "labels": [7]}],
 "base_values": {"dtype": "float64", "shape": [1], "cells": [10.0]},
 "values": {"dtype": "float64", "shape": [1, 2], "cells": [1.5, -2.0]},
 "stderr": {"dtype": "float64", "shape": [1, 2], "cells": [0.25, 0.0]},
 "rest": null, "fidelity": null,
 "data": {"dtype": "object", "shape": [1, 2], "cells": [{"float": "nan"}, {"date": "2024-02-29"}]},
 "sources": []
}"""


@pytest.fixture
def path(tmp_path):
    return tmp_path / "why.json"


def assert_comes_back(e, path):
    sg.write_explanation(e, path)
    json.loads(path.read_text(), parse_constant=pytest.fail)  # NaN is not JSON
    back = sg.read_explanation(path)
    for name in (field.name for field in fields(e)):
        ours, theirs = getattr(e, name), getattr(back, name)
        if isinstance(ours, pd.Index):
            pd.testing.assert_index_equal(ours, theirs)
        elif isinstance(ours, np.ndarray):
            assert (ours.dtype, repr(ours.tolist())) == (theirs.dtype, repr(theirs.tolist())), name
        else:
            assert repr(ours) == repr(theirs), name
    assert str(back) == str(e)


def test_results_of_every_kind(path):
    frame, _ = people(9)
    image = np.arange(12, dtype=np.uint8).reshape(2, 2, 3)
    several = sg.explain(lambda rows: rows[:, :2] * rows[:, 1:3], X[:3, :3], X[3:, :3])
    results = [
        sg.explain(
            bumpy, X[:2].astype(np.float32), X, budget=64, method="kernel", background_size=3
        ),
        sg.explain(lambda f: f.pay * f.age, frame[:2], frame, groups={"who": ["age", "town"]}),
        sg.explain(lambda texts: [len(t) for t in texts], ['Très "bon" 映画', "<b>"], sg.Words()),
        sg.explain(lambda images: images[:, 0, 0], image, sg.Superpixels([[0, 1], [1, 1]])),
        sg.lime(bumpy, X[:2, :3], X[2:4, :3]),
        *(
            several,
            several[:0],
            several[0],
            several[:, "x1"],
            several[1, [0, 2], 1],
            several[0, 0, 0],
        ),
    ]
    for e in results:
        assert_comes_back(e, path)


@pytest.mark.parametrize(
    "index",
    [
        pd.Index(["a", None], name="who"),
        pd.date_range("2024-03-30", periods=2, freq="2D", tz="Europe/Paris"),
        pd.period_range("2024-01", periods=2, freq="M"),
        pd.to_timedelta([1, 2], unit="ns"),
        pd.MultiIndex.from_tuples([("a", 1), ("b", 2)], names=["x", None]),
        pd.CategoricalIndex(pd.cut([1, 5], [0, 2, 4, 6])),
        pd.Index([1, None], dtype="Int64"),
    ],
    ids=type,
)
def test_the_labels_of_rows(index, path):
    sg.write_explanation(sg.Explanation([[1], [2]], 0, index=index), path)
    back = sg.read_explanation(path).index
    assert back.equals(index) and back.names == index.names
    assert back.to_frame().dtypes.tolist() == index.to_frame().dtypes.tolist()


def test_cells_of_every_type(path):
    cells = [
        pd.NA,
        pd.NaT,
        None,
        pd.Timestamp("2024-01-01 01:02:03.000000004"),
        pd.Interval(0, 1.5),
    ]
    cells += [Decimal("0.10"), b"\xff", UUID(int=5), dt.time(1, 2), -0.0, np.inf, 2**70, "nan"]
    data = np.fromiter(cells, dtype=object)
    assert_comes_back(sg.Explanation(np.ones(len(data)), 0, data), path)
    for data in (np.array(["2024-01-01", "NaT"], "M8[D]"), np.array(["a", "bc"]), [True, False]):
        assert_comes_back(sg.Explanation([np.nan, 1], 0, data), path)


plain = st.none() | st.booleans() | st.integers() | st.floats() | st.text() | st.binary()
moments = st.dates() | st.datetimes() | st.timedeltas()


@given(st.recursive(plain | moments, lambda cells: st.lists(cells).map(tuple), max_leaves=4))
def test_any_cell_comes_back(cell):
    back = cell_from_json(json.loads(json.dumps(cell_to_json(cell), allow_nan=False)))
    assert type(back) is type(cell) and (back == cell or repr(back) == repr(cell))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_version_1_opens_however_an_editor_saves_it(encoding, path):
    path.write_text(VERSION_1, encoding=encoding, newline="\r\n")
    e = sg.read_explanation(path)
    assert e.predictions.tolist() == [9.5] and e.stderr.tolist() == [[0.25, 0]]
    assert (e.feature_names, e.data[0, 1]) == (["age", ("pay", 1)], dt.date(2024, 2, 29))
    assert "5 background rows sampled from 50" in e.describe() and e.index.name == "id"


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ('"version": 1', '"version": 2', "newer shapgame"),
        ("shapgame explanation", "shapgame", 'no "format"'),
        ('"sources": []\n}', "", "cut short"),
        ('"seed": 0', '"seed": 0, "seed": 1', "'seed' is given twice"),
        ('"seed"', '"sead"', "has no sead"),
        ('"unit": "log-odds",', "", "lacks unit"),
        ("[1.5, -2.0]", "[1.5]", '"values" is damaged: 1 cells do not fill'),
        ("[1.5, -2.0]", "[1.5, null]", "not of the dtype float64"),
        ("[1.5, -2.0]", '[1.5, "2"]', "not of the dtype float64"),
        ('"date"', '"eval"', "no type 'eval'"),
        ('{"date": "2024-02-29"}', '{"Timestamp": ["01/02/2024", null]}', "isoformat"),
        ("2024-02-29", "2023-02-29", '"data" is damaged'),
        ('"object"', '"V999999999"', "no dtype"),
        ('"age", ', "", "feature_names has 1 entries for 2 players"),
        ("[7]", "[7, 8]", "index has 2 entries"),
        ('["row", "player"]', '["player", "row"]', "do not fit"),
        ('"shape": [1], ', '"shape": [], ', "base_values must have shape"),
    ],
)
def test_a_damaged_file(old, new, said, path):
    assert old in VERSION_1
    path.write_text(VERSION_1.replace(old, new))
    with pytest.raises(sg.InputError, match=f"why.json: .*{said}"):
        sg.read_explanation(path)


def test_other_files(path):
    with pytest.raises(sg.MissingFileError):
        sg.read_explanation(path)
    for content in (pickle.dumps(SMALL), b"", b"[" * 100_000, json.dumps(SMALL.to_json()).encode()):
        path.write_bytes(content)
        with pytest.raises(sg.InputError, match="files that write_explanation makes"):
            sg.read_explanation(path)


def test_a_refusal_leaves_the_old_file(path, monkeypatch):
    sg.write_explanation(SMALL, path)
    before = path.read_bytes()
    with pytest.raises(sg.InputError, match="object, which a file cannot hold"):
        sg.write_explanation(replace(SMALL, data=[[object(), 1]]), path)
    with pytest.raises(sg.InputTypeError, match="and then a path"):
        sg.write_explanation(path, SMALL)
    monkeypatch.setattr(json_format, "MAX_BYTES", 100)
    for attempt in (lambda: sg.write_explanation(SMALL, path), lambda: sg.read_explanation(path)):
        with pytest.raises(sg.LimitError, match="runs of rows"):
            attempt()
    assert path.read_bytes() == before
