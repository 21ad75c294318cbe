"""A library is added from outside the package, with public names only."""

import warnings
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import shapgame as sg
from shapgame.models.libraries import registry
from tests.models.brute import assert_right, shapley_of

X = np.random.default_rng(0).normal(size=(12, 4))


@dataclass
class Rules:
    """A sum of trees. A tree is a number, or (column, threshold, share going left, left, right)."""

    trees: list
    names: list | None = None

    def fit(self, rows, y=None):
        return self

    def score_rows(self, rows):
        return [1 + sum(mean(tree, row, range(4)) for tree in self.trees) for row in np.array(rows)]


def mean(tree, row, known):
    """A tree's path-dependent game, which for all the columns is its output."""
    if not isinstance(tree, tuple):
        return tree
    column, threshold, share, left, right = tree
    chance = float(row[column] <= threshold) if column in known else share
    return chance * mean(left, row, known) + (1 - chance) * mean(right, row, known)


def read_rules(model):
    sizes, rows = [], []
    for tree in model.trees:
        queue = [(tree, 1.0)]
        for node, cover in queue:
            if isinstance(node, tuple):
                column, threshold, share, left, right = node
                rows.append((len(queue), len(queue) + 1, column, threshold, False, cover, 0))
                queue += [(left, cover * share), (right, cover * (1 - share))]
            else:
                rows.append((-1, -1, 0, 0, False, cover, node))
        sizes.append(len(queue))
    return sg.TreeEnsemble(sg.TreeNodes(sizes, *zip(*rows, strict=True)), offset=1)


RULES = sg.Library(
    "rules",
    matches=lambda model: isinstance(model, Rules),
    is_fitted=lambda model: bool(model.trees),
    columns=lambda model: model.names,
    raw_output=lambda model: sg.ModelOutput(model.score_rows, "points"),
    read_trees=read_rules,
)
MODEL = Rules([(0, 0.0, 0.25, 1, (1, 0.3, 0.5, 4, (2, 0.0, 0.75, -2, 7))), (1, -0.5, 0.5, 0, 3), 2])

shares = st.sampled_from([0.25, 0.5, 0.9])
trees = st.recursive(
    st.integers(-9, 9),
    lambda below: st.tuples(
        st.integers(0, 3), st.sampled_from(list(X[:3].flat)), shares, below, below
    ),
    max_leaves=8,
)


@pytest.fixture(autouse=True)
def registered():
    sg.register_library(RULES)


@given(st.lists(trees, min_size=1, max_size=3))
def test_its_trees_are_solved_exactly_in_both_games(trees):
    model = Rules(trees)
    e = sg.explain(model, X[:2], X[2:6], method="tree")
    assert (e.method, e.unit) == ("tree", "points")
    assert_right(e, model.score_rows, X[:2], X[2:6])
    coalitions = [[i for i in range(4) if mask >> i & 1] for mask in range(16)]
    table = [1 + sum(mean(tree, X[0], S) for tree in trees) for S in coalitions]
    np.testing.assert_allclose(sg.explain(model, X[0]).values[0], shapley_of(table), atol=1e-10)


def test_it_works_with_the_rest_of_the_package():
    e = sg.explain(MODEL, X[:3], X)
    assert e.method == "tree" and sg.check_explanation(e, MODEL, X[:3], X).ok
    np.testing.assert_allclose(sg.tree_interactions(MODEL, X[:3], X).sum(2), e.values, atol=1e-12)
    np.testing.assert_allclose(sg.shapley(sg.model_game(MODEL, X[0], X)).to_numpy(), e.values[0])
    frame = pd.DataFrame(X, columns=list("abcd"))[list("dcba")]
    named = sg.explain(replace(MODEL, names=list("abcd")), frame[:3], frame)
    np.testing.assert_allclose(named[:, list("abcd")].values, e.values, atol=1e-12)
    with pytest.raises(sg.ModelError, match="not fitted"):
        sg.explain(Rules([]), X[0], X)


def test_it_can_end_a_pipeline():
    scaler = StandardScaler().fit(X)
    e = sg.explain(make_pipeline(scaler, MODEL), X[:2], X, method="tree")
    assert_right(e, lambda rows: MODEL.score_rows(scaler.transform(rows)), X[:2], X)


def test_a_worker_process_need_not_register_it():
    class Pair:  # local, so that it is sent to the workers whole
        def both(self, rows):
            return rows[:, :2] * rows[:, 2:4]

    def raw_output(model):
        return sg.ModelOutput(model.both, "pairs")

    sg.register_library(sg.Library("pairs", lambda m: isinstance(m, Pair), raw_output=raw_output))
    rows = np.random.default_rng(0).normal(size=(104, 12))  # enough for several tasks
    e = sg.explain(Pair(), rows[:4], rows[4:], n_jobs=2)
    np.testing.assert_allclose(e.predictions, Pair().both(rows[:4]), atol=1e-12)


@pytest.mark.parametrize(
    ("field", "change", "said"),
    [
        ("value", lambda value: 2 * value, "what was read from it gives"),
        ("value", lambda value: value[1:], "but there are 11 nodes"),
        ("right", lambda right: right + 10**6, "not trees"),
        ("right", lambda right: -abs(right), "not trees"),
        ("left", lambda left: np.where(left > 0, 2, left), "not trees"),  # a node is its own child
        ("column", lambda column: column - 1, "not trees"),
    ],
)
def test_a_faulty_reader_never_gives_wrong_values(field, change, said):
    def misread(model):
        ensemble = read_rules(model)
        changed = {field: change(getattr(ensemble.nodes, field))}
        return replace(ensemble, nodes=replace(ensemble.nodes, **changed))

    sg.register_library(replace(RULES, read_trees=misread))
    with pytest.warns(UserWarning, match=said):
        e = sg.explain(MODEL, X[:2], X)
    assert e.method == "exact"
    assert_right(e, MODEL.score_rows, X[:2], X)


def test_a_model_with_nothing_to_read_is_solved_in_silence():
    sg.register_library(replace(RULES, read_trees=lambda model: None))
    with warnings.catch_warnings(action="error"):
        assert sg.explain(MODEL, X[0], X).method == "exact"


def test_only_a_library_is_registered():
    with pytest.raises(sg.InputTypeError, match="Pass a Library"):
        sg.register_library(Rules)


def test_the_slips_of_a_first_reader():
    def with_nodes(**changes):
        def read(model):
            nodes = read_rules(model).nodes
            changed = {name: change(getattr(nodes, name)) for name, change in changes.items()}
            return sg.TreeEnsemble(replace(nodes, **changed), 1)

        return read

    slips = {
        "returned TreeNodes, where a TreeEnsemble": lambda model: read_rules(model).nodes,
        "the children are -1": with_nodes(left=lambda left: np.where(left < 0, None, left)),
        "counted from 0": with_nodes(column=lambda column: column + 1),
    }
    for said, read_trees in slips.items():
        sg.register_library(replace(RULES, read_trees=read_trees))
        with pytest.warns(UserWarning, match=said):
            e = sg.explain(MODEL, X[:2, :3], X[:, :3])
        assert_right(e, MODEL.score_rows, X[:2, :3], X[:, :3])


def test_a_matches_function_that_raises_spoils_no_other_model(monkeypatch):
    monkeypatch.setattr(registry, "_LIBRARIES", list(registry._LIBRARIES))
    sg.register_library(sg.Library("careless", lambda model: model.kind == "mine"))
    with pytest.warns(UserWarning, match="'careless' was passed over.*AttributeError"):
        assert sg.explain(MODEL, X[0], X).method == "tree"
