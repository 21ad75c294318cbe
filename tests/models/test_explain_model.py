import logging

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.datasets import load_iris
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.svm import SVR

import shapgame as sg
from shapgame.display import progress
from shapgame.models.libraries import base
from shapgame.models.libraries.base import CACHED_ROWS
from tests.models.brute import Counted, assert_right, bumpy, one_hot, shapley_of, table_of

rng = np.random.default_rng


@given(st.integers(1, 7), st.integers(1, 6), st.integers(2, 5), st.booleans(), st.integers(0, 99))
def test_equals_brute_force_with_ties_and_weights(n, size, levels, weighted, seed):
    X = rng(seed).integers(0, levels, (size + 2, n)).astype(float)
    weights = rng(seed).random(size) if weighted else None

    def model(rows):
        return np.column_stack([bumpy(rows), rows.prod(axis=1)])

    for method in ("exact", "kernel"):
        e = sg.explain(model, X[:2], sg.Background(X[2:], weights), method=method)
        assert_right(e, model, X[:2], X[2:], weights)


@pytest.mark.parametrize("batch", [1, 16, 256, 2**13])
def test_any_batch_size_gives_the_same_game(batch, monkeypatch):
    monkeypatch.setattr(base, "CACHED_ROWS", batch)
    X = rng(0).normal(size=(5, 11))
    X[2, :3], X[3, 5:] = X[0, :3], X[1, 5:]
    groups = [[0, 4], [1], [2], [3], [5], [6], [7], [8], [9], [10]]
    e = sg.explain(bumpy, X[:2], X[2:], groups={"pair": [4, 0]})
    assert_right(e, bumpy, X[:2], X[2:], groups=groups)


def test_only_differing_players_are_enumerated():
    x, background = np.ones(40), np.ones((4, 40))
    background[0, :12] = background[1, 20:32] = background[2, 20:32] = background[3, 28:] = 0
    model = Counted(lambda rows: rows.sum(axis=1))
    e = sg.explain(model, x, background)
    assert e.method == "exact" and model.sizes == [3 * 2**12, 3]  # and the row once more
    np.testing.assert_allclose(e.values[0], x - background.mean(axis=0), atol=1e-12)


def test_many_small_games_share_a_call():
    model, X = Counted(bumpy), rng(0).integers(0, 9, (60, 3))
    assert_right(sg.explain(model, X[:50], X[50:]), bumpy, X[:50], X[50:])
    assert len(model.sizes) <= 2


def placed(rows):
    """Ignores column 1. As with BLAS, the last bit depends on a row's place in the batch."""
    wobble = 1 + 2.0**-52 * (np.arange(len(rows)) % 3)
    return bumpy(np.delete(rows, 1, axis=1)) * wobble


@pytest.mark.parametrize("n", [3, 9])
@pytest.mark.parametrize("method", ["exact", "kernel"])
def test_an_ignored_feature_gets_exactly_zero(n, method):
    X = rng(0).normal(size=(7, n))
    e = sg.explain(placed, X[:2], X[2:], method=method)
    assert not e.values[:, 1].any() and np.delete(e.values, 1, axis=1).all()


def test_a_tiny_effect_is_not_zeroed():
    def model(rows):
        return placed(rows[:, :3]) + 2.0**-46 * rows[:, 3]

    e = sg.explain(model, [1, 1, 1, 1], [0, 0, 0, 0])
    assert e.values[0, 1] == 0 and e.values[0, 3] == pytest.approx(2.0**-46, rel=0.1, abs=0)


@pytest.mark.parametrize("method", ["exact", "kernel"])
def test_a_model_may_change_or_keep_its_input(method):
    X, kept, buffer = rng(0).normal(size=(6, 9)), [], np.empty(2**16)
    before = X.copy()

    def model(rows):
        buffer[: len(rows)] = bumpy(rows)
        rows[:] = len(kept)
        kept.append(rows)
        return buffer[: len(rows)]

    assert_right(sg.explain(model, X[:4], X[1:], method=method), bumpy, before[:4], before[1:])
    assert np.array_equal(X, before) and all((rows == i).all() for i, rows in enumerate(kept))


@pytest.mark.parametrize("method", ["auto", "kernel", "sampling"])
def test_estimates_keep_to_the_budget_and_drop_null_players(method):
    X = rng(0).normal(size=(4, 12))
    X[:, 3] = 7
    model = Counted(bumpy)
    e = sg.explain(model, X[0], X[1:], method=method, budget=300, seed=4)
    assert sum(model.sizes) <= 300 * 3
    ran = "gaussian_process" if method == "auto" else method
    assert (e.method, e.budget, e.seed, e.is_estimate) == (ran, 300, 4, True)
    assert e.values[0, 3] == e.stderr[0, 3] == 0
    assert e.predictions[0] == pytest.approx(bumpy(X[:1])[0])
    error = np.abs(e.values[0] - shapley_of(table_of(bumpy, X[0], X[1:])))
    assert (error <= 5 * e.stderr[0]).all() and e.stderr.max() < 0.2


def test_auto_is_exact_while_that_is_affordable():
    X = rng(0).normal(size=(3, 30))
    assert sg.explain(bumpy, X[0, :15], X[1:, :15]).method == "exact"
    assert sg.explain(bumpy, X[0], X[1:], budget=200).is_estimate
    assert sg.explain(bumpy, X[0, :5], X[1:, :5], budget=32).method == "exact"


def test_a_job_too_large_is_refused_before_any_call():
    model = Counted(bumpy)
    with pytest.raises(sg.LimitError, match=r"40 players.*1\.1e\+12 model evaluations.*budget"):
        sg.explain(model, np.ones(40), np.zeros(40), method="exact")
    assert not model.sizes


def test_background_size_is_a_seeded_sample():
    background = np.arange(100.0)[:, None]
    a, b, c = (sg.explain(bumpy, [5], background, background_size=3, seed=s) for s in (1, 1, 2))
    assert a.base_values == b.base_values != c.base_values
    assert (a.background_size, a.seed) == (3, 1)
    assert sg.explain(bumpy, [5], background, background_size=500).background_size == 100


@pytest.mark.parametrize("method", ["exact", "kernel"])
def test_the_method_never_changes_the_path_dependent_game(method):
    X, y = load_iris(return_X_y=True)
    forest = RandomForestClassifier(3, max_depth=3, random_state=0).fit(X, y)
    tree, other = (sg.explain(forest, X[::60], method=m) for m in ("auto", method))
    assert (tree.method, tree.game, other.game) == ("tree", "path-dependent", "path-dependent")
    np.testing.assert_allclose(other.values, tree.values, atol=1e-12)
    np.testing.assert_allclose(other.base_values, tree.base_values, atol=1e-12)


@pytest.mark.parametrize("entry", [sg.explain, sg.model_game, sg.lime])
def test_other_models_ask_for_a_background(entry):
    for model in (bumpy, SVR().fit(np.eye(2), [0, 1])):
        with pytest.raises(sg.ModelError, match="Pass a background"):
            entry(model, [1, 2])


def test_auto_picks_a_structural_method_only_for_the_same_game():
    X, y = load_iris(return_X_y=True)
    model = LogisticRegression(max_iter=500).fit(X, y)
    assert sg.explain(model, X[0], X).method == "linear"
    assert sg.explain(model, X[0], X, output="probability").method == "exact"
    for options in ({"method": "tree"}, {"method": "linear", "output": "probability"}):
        with pytest.raises(sg.UnsupportedModelError):
            sg.explain(model, X[0], X, **options)
    with pytest.raises(sg.UnsupportedModelError, match="Gaussian conditional"):
        sg.explain(model, X[0], sg.GaussianConditional(X), method="linear")


def fails_at_one_mix(fault):
    def model(rows):
        bad = (rows[:, 0] == 11) & (rows[:, 1] == -2) & (rows[:, 2] == 13)
        if fault == "raise" and bad.any():
            raise KeyError("no such mix")
        return np.where(bad, np.nan if fault == "nan" else np.inf, 0)

    return model


@pytest.mark.parametrize("method", ["exact", "kernel"])
@pytest.mark.parametrize(
    ("fault", "said"), [("raise", "KeyError.*no such mix"), ("nan", "nan"), ("inf", "inf")]
)
def test_a_failure_names_the_row_and_coalition(fault, said, method):
    X, background = [[1, 2, 3], [11, 12, 13]], [[-1, -1, -1], [-1, -1, -1], [-2, -2, -2]]
    place = r"row 1 with coalition \{x0, x2\} and the rest from background row 2"
    with pytest.raises(sg.ModelError, match=place) as caught:
        sg.explain(fails_at_one_mix(fault), X, background, method=method)
    caught.match(said)


@pytest.mark.parametrize(
    ("model", "said"),
    [
        (lambda rows: rows.sum(), r"shape \(\) for 4 rows"),
        (lambda rows: rows.sum(axis=0), r"shape \(2,\) for 4 rows"),
        (lambda rows: ["yes"] * len(rows), "'yes', which is not a number"),
        (lambda rows: None, "None, which is not a number"),
    ],
)
def test_a_wrong_shape_or_kind_is_named(model, said):
    with pytest.raises(sg.ModelError, match=f"row 0 with coalition ∅.*{said}"):
        sg.explain(model, [1, 2], [0, 0])


@pytest.mark.parametrize(
    ("options", "said"),
    [
        ({"method": "deep"}, "method must be one of"),
        ({"output": "logit"}, "output must be"),
        ({"output": "probability"}, "needs a classifier"),
        ({"budget": 0}, "budget must be"),
        ({"budget": 3}, "too small"),
        ({"seed": -1}, "seed must be"),
        ({"n_jobs": 0}, "n_jobs"),
        ({"background_size": 0}, "background_size"),
        ({"target": 4}, "target must be one of 0"),
        ({"groups": {"g": [9]}}, "9, which is not a column"),
        ({"groups": {"g": [0], "h": [0]}}, "in both 'g' and 'h'"),
        ({"groups": {"g": []}}, "has no columns"),
        ({"groups": {"x0": [1]}}, "name of a column outside it"),
    ],
)
def test_bad_options(options, said):
    with pytest.raises(sg.InputError, match=said):
        sg.explain(bumpy, [1, 2, 3], [0, 0, 0], **options)


@pytest.mark.parametrize("terminal", [False, True])
def test_long_work_is_announced_once_and_has_a_bar_only_in_a_terminal(
    terminal, monkeypatch, caplog, capsys
):
    seconds = iter(range(0, 10**6, 5))
    monkeypatch.setattr(progress, "monotonic", lambda: next(seconds))
    monkeypatch.setenv("TTY_COMPATIBLE", str(int(terminal)))
    monkeypatch.setenv("TERM", "xterm")
    X = rng(0).normal(size=(1 + 20 * CACHED_ROWS // 2**13, 13))  # 20 calls of 5 seconds
    with caplog.at_level(logging.WARNING, "shapgame"):
        sg.explain(bumpy, X[0], X[1:])
    (message,) = caplog.messages
    assert "about 2 min" in message and "background_size" in message and "budget" in message
    out, err = capsys.readouterr()
    assert not out and ("Explaining" in err if terminal else not err)


def test_quick_work_is_silent(caplog, capsys):
    sg.explain(bumpy, [1, 2], [0, 0])
    assert not caplog.messages and capsys.readouterr() == ("", "")


def test_a_wide_mixed_table_from_pipeline_to_plots():
    import pandas as pd
    from matplotlib.figure import Figure

    draw = rng(0)
    X = pd.DataFrame(draw.poisson(np.geomspace(0.02, 500, 38), (600, 38))).add_prefix("count ")
    kinds = {"protocol": 3, "service": 40, "flag": 8}
    for name, count in kinds.items():
        X[name] = [f"{name} {code}" for code in draw.integers(count, size=600)]
    model = one_hot(LogisticRegression(), kinds)
    model.fit(X, (X["count 37"] > 500) ^ (X["flag"] == "flag 0"))
    exact = sg.explain(model, X[:100], X[100:200])
    assert exact.shape == (100, 41) and sg.check_local_accuracy(exact, model, X[:100])
    sampled = sg.explain(model.decision_function, X[:2], X[100:200], budget=200)
    np.testing.assert_allclose(sampled.values, exact.values[:2], atol=1e-5)
    left, right = Figure().subplots(1, 2)
    assert sg.plot.beeswarm(exact, ax=left).has_data()
    assert sg.plot.waterfall(exact[0], ax=right).has_data()


def test_small_real_effects_do_not_multiply_the_work():
    X = rng(0).normal(size=(41, 13))
    model = Counted(lambda rows: 1e15 + rows.sum(axis=1))
    assert sg.explain(model, X[0], X[1:]).values.all()
    # Each suspect costs one batch more, and so does trying them all together.
    assert sum(model.sizes) <= 40 * (2**13 + 1) + (13 + 1) * CACHED_ROWS


def test_tables_for_too_many_outputs_are_refused():
    model = Counted(lambda rows: np.zeros((len(rows), 100)))
    with pytest.raises(sg.LimitError, match=r"100 outputs.*target"):
        sg.explain(model, np.ones(22), np.zeros(22))
    assert len(model.sizes) == 1


def test_options_are_read_as_everywhere_else():
    X = rng(0).normal(size=(9, 20))
    whole = {"seed": 1, "budget": 200, "background_size": 4}
    floats = {name: float(value) for name, value in whole.items()}
    for solve in (sg.explain, sg.lime):
        first, second = (solve(bumpy, X[0], X, **options) for options in (whole, floats))
        assert first.to_json() == second.to_json() and first.describe() == second.describe()
    e = sg.explain(bumpy, [1, 2], [0, 0])
    for check, arguments in [
        (sg.check_explanation, (e, bumpy, [1, 2], [0, 0])),
        (sg.check_local_accuracy, (e, bumpy, [1, 2])),
        (sg.check_missingness, (e, [1, 2], [0, 0])),
        (sg.check_consistency, (bumpy, bumpy, [1, 2], [0, 0])),
    ]:
        assert check(*arguments, tolerance="1/1000").ok
        with pytest.raises(sg.InputError, match="tolerance must be a number of at least 0"):
            check(*arguments, tolerance=-1)
