from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
import xgboost
from hypothesis import given
from hypothesis import strategies as st

import shapgame as sg
from tests.models.brute import bumpy

X = pd.DataFrame(np.random.default_rng(0).normal(size=(60, 3)), columns=list("abc"))


def test_local_accuracy_follows_the_explanations_output_and_target():
    model = xgboost.XGBClassifier(n_estimators=30).fit(X, np.digitize(bumpy(X), [0.3, 1.3]))
    for output in ("raw", "probability"):
        e = sg.explain(model, X[:4], X[4:20], output=output)
        assert sg.check_local_accuracy(e, model, X[:4])
        assert sg.check_local_accuracy(e[..., 2], model, X[:4])
        assert sg.check_local_accuracy(e[1], model, X.iloc[1])
    assert not sg.check_local_accuracy(e, model, X[:4], output="raw")
    assert not sg.check_local_accuracy(e, model, X[4:8])


@pytest.mark.parametrize("slip", [1e-3, np.nan])
def test_local_accuracy_names_the_row(slip):
    e = sg.explain(bumpy, X[:4], X[4:])
    values = e.values.copy()
    values[2, 0] += slip
    (finding,) = sg.check_local_accuracy(replace(e, values=values), bumpy, X[:4]).findings
    assert finding.witness["row"] == 2 and finding.expected == pytest.approx(bumpy(X)[2])


def test_an_offset_does_not_hide_a_fault():
    def model(rows):
        return bumpy(rows) + 1e8

    e = sg.explain(model, X[:4], X[4:])
    assert sg.check_local_accuracy(e, model, X[:4])
    assert not sg.check_local_accuracy(replace(e, values=e.values * 0), model, X[:4])


def test_lime_is_not_locally_accurate():
    assert not sg.check_local_accuracy(sg.lime(bumpy, X[:4], X[4:]), bumpy, X[:4])


def test_missingness():
    rows, baseline = X[:2].assign(b=[0.0, 1.0]), X[2:].assign(b=0.0)
    e = sg.explain(bumpy, rows, baseline)
    assert sg.check_missingness(e, rows, baseline).outcomes == {"Missingness": "holds"}
    assert sg.check_missingness(e[:, ["c", "a", "b"]], rows, baseline)
    (finding,) = sg.check_missingness(e.values + 1e-9, rows, baseline).findings
    assert (finding.witness["row"], finding.witness["player"]) == (0, "b")
    assert sg.check_missingness(e, rows, X).outcomes == {"Missingness": "not exercised"}
    with pytest.raises(sg.InputError, match="2 rows and 2 players"):
        sg.check_missingness(e.values[:, :2], rows, baseline)


@given(st.integers(0, 2), st.floats(-5, 5))
def test_the_shapley_value_is_consistent(column, gain):
    def other(rows):
        return bumpy(rows) + gain * rows[:, column] * (1 + rows.sum(axis=1))

    report = sg.check_consistency(bumpy, other, [1, 2, 3], [0, 0, 0])
    assert report.outcomes == {"Consistency": "holds"}


def test_one_arrival_order_for_each_model_is_not_consistent():
    """The fever and cough trees of Lundberg, Erion and Lee (2018), with Saabas's attributions."""

    def model(rows):
        return 80 * rows.prod(axis=1)

    def other(rows):
        return model(rows) + 10 * rows[:, 1]

    everyone = [[0, 0], [0, 1], [1, 0], [1, 1]]
    assert sg.check_consistency(model, other, [1, 1], everyone)
    report = sg.check_consistency(model, other, [1, 1], everyone, values=([20, 40], [40, 25]))
    assert [finding.witness["player"] for finding in report.findings] == ["x0", "x1"]
    assert "x1 adds no less" in report.findings[1].message


def test_consistency_refuses_what_it_cannot_enumerate():
    with pytest.raises(sg.LimitError, match="groups"):
        sg.check_consistency(bumpy, bumpy, np.ones(17), np.zeros(17))
