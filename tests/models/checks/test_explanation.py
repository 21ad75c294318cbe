import lightgbm
import numpy as np
import pandas as pd
import pytest
import xgboost
from sklearn.datasets import load_iris
from sklearn.ensemble import RandomForestClassifier, RandomForestRegressor, VotingRegressor
from sklearn.linear_model import LinearRegression
from sklearn.tree import DecisionTreeRegressor

import shapgame as sg
from tests.models.trees import oracles

RNG = np.random.default_rng(0)
X = RNG.integers(0, 9, (300, 4)).astype(float)
X[:, 1] += X[:, 0]
Y = X[:, 0] * X[:, 1] - 5 * X[:, 2] + X[:, 3] ** 2
ROWS, BACKGROUND = X[:5], X[100:]
FOREST = RandomForestRegressor(3, max_depth=6, random_state=0).fit(X, Y)


def brute_force(predict, rows=ROWS, background=BACKGROUND):
    tables = [oracles.interventional_table(predict, rows, i, background) for i in range(len(rows))]
    return np.array([oracles.shapley(table) for table in tables]).squeeze()


TRUTH = brute_force(FOREST.predict)


@pytest.fixture(scope="module")
def shap():
    import shap

    return shap


def check(values, **options):
    return sg.check_explanation(values, FOREST, ROWS, BACKGROUND, **options)


def test_true_values_are_right_in_float32_too():
    report = check(TRUTH.astype(np.float32))
    assert report.ok and not report.findings
    assert set(report.outcomes.values()) == {"right"}
    assert check(pd.DataFrame(TRUTH[:, ::-1], columns=["x3", "x2", "x1", "x0"])).ok
    assert sg.check_explanation(TRUTH[0], FOREST, ROWS[0], BACKGROUND).ok
    assert sg.check_explanation(TRUTH[:0], FOREST, ROWS[:0], BACKGROUND).ok


@pytest.mark.parametrize("offset", [0, 1e7])
@pytest.mark.parametrize("scale", [1e-9, 1, 1e6])
def test_a_thousandth_of_the_spread_is_wrong_even_if_the_sum_is_kept(scale, offset):
    def model(rows):
        return scale * (FOREST.predict(rows) + offset)

    error = 1e-3 * model(X).std()
    values = scale * TRUTH
    assert sg.check_explanation(values.astype(np.float32), model, ROWS, BACKGROUND).ok
    values[2, [1, 3]] += error, -error
    report = sg.check_explanation(values, model, ROWS, BACKGROUND)
    assert report.outcomes == {"x0": "right", "x1": "wrong", "x2": "right", "x3": "wrong"}
    assert "No usual suspect fits. The sums are right" in report.message
    finding = next(f for f in report.findings if f.subject == "x1")
    assert finding.witness["row"] == 2 and finding.found == values[2, 1]
    assert finding.expected == pytest.approx(scale * TRUTH[2, 1])
    assert sg.check_explanation(values, model, ROWS, BACKGROUND, tolerance=2 * error).ok


def path_dependent():
    tables = [oracles.path_dependent_table(FOREST, row) for row in ROWS]
    return np.array([oracles.shapley(table)[:, 0] for table in tables])


def against(background):
    return brute_force(FOREST.predict, background=background)


@pytest.mark.parametrize(
    ("make", "suspect"),
    [
        (path_dependent, "path-dependent game"),
        (lambda: TRUTH[:, [1, 2, 0, 3]], "reordered"),
        (lambda: TRUTH * 100, "times 100"),
        (lambda: -TRUTH, "opposite sign"),
        (lambda: TRUTH * (abs(TRUTH) > abs(TRUTH).min(axis=1, keepdims=True)), "at most 3 of 4"),
        (lambda: against(ROWS), "the explained rows themselves"),
        (lambda: against(BACKGROUND[:100]), "first 100 rows"),
        (lambda: against(BACKGROUND.mean(axis=0)[None]), "row of means"),
        (lambda: against(X[20:27]), "points to a different background"),
        (lambda: TRUTH + np.random.default_rng(0).normal(size=TRUTH.shape), "No usual suspect"),
        (lambda: np.where(TRUTH > 0, np.nan, TRUTH), "not finite"),
    ],
)
def test_the_usual_suspects(make, suspect):
    report = check(make())
    assert report.verdict == "wrong" and suspect in report.message


def test_the_interventional_game_given_for_the_path_dependent_one():
    assert sg.check_explanation(path_dependent(), FOREST, ROWS).ok
    assert "interventional game" in sg.check_explanation(against(ROWS), FOREST, ROWS).message


def test_another_unit_and_another_class():
    labels = np.array(["low", "mid", "top"])[np.digitize(Y, [20, 60])]
    model = lightgbm.LGBMClassifier(n_estimators=3, verbose=-1, n_jobs=1).fit(X, labels)
    chances = brute_force(model.predict_proba, background=X[:9])
    assert sg.check_explanation(chances, model, ROWS, X[:9], "probability").ok
    assert sg.check_explanation(
        list(chances.T.swapaxes(1, 2)), model, ROWS, X[:9], "probability"
    ).ok
    assert "unit, probability" in sg.check_explanation(chances, model, ROWS, X[:9]).message
    report = sg.check_explanation(chances[..., 2], model, ROWS, X[:9], "probability", target="low")
    assert "another class, top" in report.message
    with pytest.raises(sg.InputError, match="target="):
        sg.check_explanation(chances[..., 2], model, ROWS, X[:9])


def test_any_model_that_explain_takes():
    members = [("trees", RandomForestRegressor(2, random_state=0)), ("line", LinearRegression())]
    vote = VotingRegressor(members).fit(X, Y)
    values = brute_force(vote.predict, background=X[:9])
    assert sg.check_explanation(values, vote, ROWS, X[:9]).ok
    assert "times 2" in sg.check_explanation(2 * values, vote, ROWS, X[:9]).message

    def good(texts):
        return [text.count("good") for text in texts]

    assert sg.check_explanation([[0, 1]], good, ["so good"], sg.Words()).ok
    assert "reordered" in sg.check_explanation([[1, 0]], good, ["so good"], sg.Words()).message


def test_a_wrong_base_value_alone():
    base = FOREST.predict(BACKGROUND).mean()
    assert check(sg.Explanation(TRUTH, base)).ok
    report = check(sg.Explanation(TRUTH, base + 1))
    assert not report.ok and {f.subject for f in report.findings} == {"the base value"}


def test_where_only_sampling_is_affordable():
    """The model is a sum of products of three columns, each of which earns a third."""
    sizes = np.arange(1.0, 11)

    def model(rows):
        return rows.reshape(len(rows), 10, 3).prod(axis=2) @ sizes

    def verdict(values):
        return sg.check_explanation(values, model, np.ones(30), np.zeros(30), budget=600)

    truth = sizes.repeat(3) / 3
    assert verdict(truth).verdict == "undecided" and not verdict(truth).findings
    far = verdict(truth + 20 * (np.eye(30)[0] - np.eye(30)[1]))
    assert [far.outcomes[name] for name in ("x0", "x1", "x2")] == ["wrong", "wrong", "undecided"]
    assert verdict(truth + 1e-3).verdict == "wrong"  # the sum is known exactly


@pytest.mark.parametrize(
    ("values", "options"),
    [(TRUTH[:, :3], {}), (TRUTH[:2], {}), ("text", {}), (TRUTH, {"tolerance": -1})],
)
def test_bad_input(values, options):
    with pytest.raises(sg.ShapgameError):
        check(values, **options)


def test_shap_rounds_a_threshold(shap):
    model = DecisionTreeRegressor().fit([[0.2], [0.4]], [0, 1])
    x, background = np.array([[0.3]]), np.array([[0.2]])
    theirs = shap.TreeExplainer(model, background)(x, check_additivity=False)
    report = sg.check_explanation(theirs, model, x, background)
    assert report.ok == (theirs.values.item() == 1)  # up to now, shap gives 0
    report = sg.check_explanation([[0]], model, x, background)
    assert (report.findings[0].expected, report.findings[0].found) == (1, 0)
    assert "thresholds rounded to float32" in report.message


def test_shap_on_an_iris_forest(shap):
    rows, labels = load_iris(return_X_y=True)
    model = RandomForestClassifier(10, random_state=0).fit(rows, labels)
    assert sg.check_explanation(shap.TreeExplainer(model)(rows), model, rows).ok
    theirs = shap.TreeExplainer(model, rows[::2])(rows, check_additivity=False)
    adds_up = np.allclose(theirs.values.sum(1) + theirs.base_values, model.predict_proba(rows))
    report = sg.check_explanation(theirs, model, rows, rows[::2])
    assert report.ok if adds_up else "thresholds rounded to float32" in report.message


def test_shap_is_accepted_where_it_is_right(shap):
    booster = xgboost.XGBRegressor(n_estimators=100, max_depth=4, n_jobs=1).fit(X, Y + 1000)
    assert sg.check_explanation(shap.TreeExplainer(booster)(X), booster, X).ok
    binary = RandomForestClassifier(3, random_state=0).fit(X, Y > 40)
    assert sg.check_explanation(shap.TreeExplainer(binary, X[:50])(ROWS), binary, ROWS, X[:50]).ok


def test_shap_samples_the_background_and_selects_features(shap):
    assert "sample of 100 rows" in check(shap.TreeExplainer(FOREST, BACKGROUND)(ROWS)).message
    rows = np.random.default_rng(0).normal(size=(30, 12))
    model = LinearRegression().fit(rows, rows @ np.arange(1, 13))
    theirs = shap.KernelExplainer(model.predict, rows[:3]).shap_values(rows[5:7], silent=True)
    assert "zeroed" in sg.check_explanation(theirs, model, rows[5:7], rows[:3]).message
