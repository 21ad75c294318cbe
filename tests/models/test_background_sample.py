"""With background_size, the error bars are about the values against the whole background."""

import lightgbm
import numpy as np
import pytest

import shapgame as sg
from tests.models.brute import Counted, bumpy

X = np.random.default_rng(0).normal(size=(3_000, 6))


def assert_honest(results, truth, coverage=0.9):
    errors = np.array([e.values - truth.values for e in results])
    stated = np.array([e.stderr for e in results])
    assert np.mean(np.abs(errors) <= 1.96 * stated) >= coverage
    assert 0.8 < np.sqrt(np.mean(stated**2) / np.mean(errors**2)) < 2


def test_a_boosted_classifier():
    model = lightgbm.LGBMClassifier(n_estimators=40, verbose=-1).fit(X, bumpy(X) > 1.2)
    results = [sg.explain(model, X[:4], X, background_size=100, seed=seed) for seed in range(40)]
    assert_honest(results, sg.explain(model, X[:4], X))
    e = results[3]
    assert (e.method, e.is_estimate, e.sampled_from) == ("tree", True, 3_000)
    assert "100 background rows sampled from 3,000" in e.describe() and "seed 3" in e.describe()
    np.testing.assert_allclose(e.predictions, model.predict(X[:4], raw_score=True))


@pytest.mark.parametrize("size", [1, 4, 25, 54])
@pytest.mark.parametrize("weighted", [False, True])
def test_small_samples_and_nearly_whole_ones(size, weighted):
    rows, background = (
        X[:3, :3],
        sg.Background(X[:60, :3], 1 + np.arange(60) % 3 if weighted else None),
    )
    results = [sg.explain(bumpy, rows, background, background_size=size, seed=s) for s in range(30)]
    assert_honest(results, sg.explain(bumpy, rows, background))


def test_an_estimate_has_both_errors():
    rows, options = np.hstack([X[:200], X[200:400, :3]]), {"method": "sampling", "budget": 40}
    results = [
        sg.explain(bumpy, rows[:2], rows, background_size=30, seed=s, **options) for s in range(15)
    ]
    assert_honest(results, sg.explain(bumpy, rows[:2], rows))


def test_limes_weights():
    results = [sg.lime(bumpy, X[:3, :3], X[:, :3], background_size=30, seed=s) for s in range(30)]
    assert_honest(results, sg.lime(bumpy, X[:3, :3], X[:, :3]))


def test_a_conditional_game():
    rows, game = X[:1, :2], sg.GaussianConditional(X[:500, :2] @ [[1, 1], [0, 1]], samples=8)
    results = [sg.explain(bumpy, rows, game, background_size=40, seed=s) for s in range(25)]
    assert_honest(results, sg.explain(bumpy, rows, game), coverage=0.88)


def test_the_errors_cost_no_more_inputs_and_spare_an_ignored_feature():
    model = Counted(lambda rows: bumpy(rows[:, :2]))
    e = sg.explain(model, X[-1, :3], X[:99, :3], background_size=20)
    assert sum(model.sizes) == 20 * 2**3 + 2  # and the row again, for one group of two
    # No sample can show that the feature is ignored beside the other rows too.
    assert e.values[0, 2] == 0 and 0 < e.stderr[0, 2] < e.stderr[0, :2].max() / 4


def test_a_size_that_takes_every_row_is_exact():
    e = sg.explain(bumpy, X[0], X[:9], background_size=9)
    assert not e.is_estimate and not e.stderr.any() and "sampled" not in e.describe()


@pytest.mark.parametrize("size", [4, 20])
@pytest.mark.parametrize("common", [0, 1])
def test_a_player_that_only_rare_rows_move_has_an_error(size, common):
    background = np.column_stack([common * X[:500, 0], np.arange(500) < 5])
    e = sg.explain(lambda rows: rows.sum(axis=1), [0, 0], background, background_size=size, seed=1)
    assert e.values[0, 1] == 0  # no rare row was drawn; against them all, the value is -5/500
    assert 5 / 500 < 1.96 * e.stderr[0, 1] < 0.5
