"""scikit-learn: its outputs, then its Pipelines, its linear models and its trees.

Only the readers touch private attributes. The outputs come from public methods alone, so a model
can still be explained when one of those attributes has moved.
"""

import copy
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any

import numpy as np

from shapgame.errors import UnsupportedModelError
from shapgame.exact.vector import Array
from shapgame.models.class_names import is_a
from shapgame.models.frames.encoding import to_floats
from shapgame.models.libraries.base import (
    CACHED_ROWS,
    LARGE_ROWS,
    OUTPUT_METHODS,
    Library,
    Link,
    ModelOutput,
    expect_library_code,
    link_of,
    margin_unit,
    usual_classes,
    usual_raw_output,
)
from shapgame.models.libraries.tree_format import TreeEnsemble, TreeNodes, bitset

_FORESTS = "BaseDecisionTree", "ForestRegressor", "ForestClassifier", "IsolationForest"
_LINEAR = "LinearModel", "LinearClassifierMixin", "BaseSGDRegressor"
_ONE_TO_ONE = (
    *("Binarizer", "MaxAbsScaler", "MinMaxScaler", "OrdinalEncoder", "PowerTransformer"),
    *("QuantileTransformer", "RobustScaler", "StandardScaler"),
)
_LINKS: dict[Link, tuple[str, ...]] = {"logit": ("log_loss",), "log": ("poisson", "gamma")}
_BITSET, _HASH = 1, 2  # the kinds of categorical split


def _expect_library_code(model: Any) -> None:
    expect_library_code(
        model, ("sklearn",), (*OUTPUT_METHODS, "_decision_function", "_raw_predict")
    )


# Outputs


def _is_fitted(model: Any) -> bool:
    from sklearn.exceptions import NotFittedError
    from sklearn.utils.validation import check_is_fitted

    # A user's own estimator may have nothing to fit, so it is left to speak for itself.
    if type(model).__module__.startswith("sklearn.") and hasattr(model, "fit"):
        try:
            check_is_fitted(model)
        except NotFittedError:
            return False
    return True


def _classes(model: Any) -> tuple[Any, ...]:
    network_of_labels = getattr(model, "out_activation_", "") == "logistic" and model.n_outputs_ > 1
    if network_of_labels or getattr(model, "multilabel_", False):  # labels, not rival classes
        return ()
    return usual_classes(model)


def _average_path_length(size: Any) -> Any:
    """Return c(size), the mean depth at which an isolation tree of `size` rows isolates one."""
    size = np.asarray(size, dtype=np.float64)
    large = np.maximum(size, 2)
    general = 2 * (np.log(large - 1) + np.euler_gamma) - 2 * (large - 1) / large
    return np.where(size > 2, general, np.maximum(size - 1, 0))


def _mean_path_length(forest: Any, rows: Any) -> Any:
    return -np.log2(-forest.score_samples(rows)) * _average_path_length(forest.max_samples_)


def _log_prediction(model: Any, rows: Any) -> Any:
    return np.log(model.predict(rows))


def _raw_output(model: Any) -> ModelOutput:
    classes = len(_classes(model))
    if is_a(model, "sklearn", "GradientBoostingClassifier", "HistGradientBoostingClassifier"):
        unit = margin_unit(link_of(model.loss, _LINKS), classes)
        return ModelOutput(model.decision_function, unit)
    if is_a(model, "sklearn", "HistGradientBoostingRegressor") and model.loss in _LINKS["log"]:
        return ModelOutput(partial(_log_prediction, model), margin_unit("log", classes))
    if is_a(model, "sklearn", "LogisticRegression", "LinearDiscriminantAnalysis"):
        return ModelOutput(model.decision_function, margin_unit("logit", classes))
    if is_a(model, "sklearn", "IsolationForest"):
        return ModelOutput(partial(_mean_path_length, model), "mean path length")
    return usual_raw_output(model)


def _batch_rows(model: Any) -> int:
    return LARGE_ROWS if type(model).__module__.startswith("sklearn.ensemble") else CACHED_ROWS


# Pipelines


def _unwrap(model: Any) -> tuple[list[Any], Any]:
    """Return the transformers and the last step inside any Pipelines and searches."""
    if is_a(model, "sklearn", "FrozenEstimator"):
        return _unwrap(model.estimator)
    if is_a(model, "sklearn", "BaseSearchCV") and hasattr(model, "best_estimator_"):
        return _unwrap(model.best_estimator_)
    if is_a(model, "sklearn", "Pipeline"):
        *first, last = (step for _, step in model.steps)
        inner, last = _unwrap(last)
        return [step for step in first if hasattr(step, "transform")] + inner, last
    return [], model


def _trace(steps: Sequence[Any], owners: Array) -> Array:
    """Return the player of each column that the transformers put out, given that of each input.

    Examples
    --------
    >>> from sklearn.preprocessing import OneHotEncoder
    >>> encoder = OneHotEncoder().fit([["a", "x"], ["b", "x"], ["c", "y"]])
    >>> _trace([encoder], np.array([0, 1])).tolist()
    [0, 0, 0, 1, 1]
    """
    for step in steps:
        if step is not None and not isinstance(step, str):
            owners = _through(step, owners)
    return owners


def _through(step: Any, owners: Array) -> Any:
    def named(*names: str) -> bool:
        return is_a(step, "sklearn", *names)

    if is_a(step, "sklearn"):
        _expect_library_code(step)
    if named(*_ONE_TO_ONE):
        return owners
    if named("FunctionTransformer") and (step.func is None or _is_elementwise(step.func)):
        return owners
    if named("OneHotEncoder"):
        return owners.repeat(step._n_features_outs)
    if named("KBinsDiscretizer"):
        return owners if step.encode == "ordinal" else owners.repeat(step.n_bins_)
    if named("SplineTransformer"):
        return owners.repeat(step.n_features_out_ // len(owners))
    if named("TargetEncoder"):
        return owners.repeat(len(step.encodings_) // len(owners))
    if named("MissingIndicator"):
        return owners[step.features_]
    if named("SimpleImputer"):
        kept = [step.keep_empty_features or value == value for value in step.statistics_]
        marks = [_through(step.indicator_, owners)] if step.add_indicator else []
        return np.concatenate([owners[kept], *marks])
    if named("SelectorMixin"):
        return owners[step.get_support()]
    if named("FrozenEstimator"):
        return _through(step.estimator, owners)
    if named("Pipeline"):
        return _trace([part for _, part in step.steps], owners)
    if named("FeatureUnion"):
        parts = [part for _, part in step.transformer_list if part != "drop"]
        return np.concatenate([_trace([part], owners) for part in parts])
    if named("ColumnTransformer"):
        inputs = step._transformer_to_input_indices
        used = [(part, inputs[name]) for name, part, _ in step.transformers_ if part != "drop"]
        return np.concatenate([_trace([part], owners[at]) for part, at in used if len(at)])
    raise UnsupportedModelError(
        f"The Pipeline's {type(step).__name__} may mix columns, so the players of its last step "
        "are not yours."
    )


def _is_elementwise(function: Any) -> bool:
    return isinstance(function, np.ufunc) and function.nin == 1 and function.signature is None


# Linear models


def _read_linear(model: Any) -> tuple[Array, Array] | None:
    if is_a(model, "sklearn", "SVR", "NuSVR", "SVC", "NuSVC"):
        linear = model.kernel == "linear" and len(usual_classes(model)) <= 2
    else:
        linear = is_a(model, "sklearn", *_LINEAR)
    if not linear:
        return None
    _expect_library_code(model)
    slopes = model.coef_.toarray() if hasattr(model.coef_, "toarray") else model.coef_
    return np.atleast_2d(slopes).T, model.intercept_


# Trees


def _hashed(seed: Any, count: int) -> Array:
    """Return the codes that an extra tree's split sends left: the low bit of lowbias32."""
    mixed = np.arange(count, dtype=np.uint32) ^ seed
    for shift, factor in ((16, 0x7FEB352D), (15, 0x846CA68B)):
        mixed = (mixed ^ mixed >> shift) * np.uint32(factor)
    return bitset(np.flatnonzero((mixed ^ mixed >> 16) & 1))


def _nodes(
    trees: Sequence[Any],
    value: Callable[[Any], Array],
    columns: Sequence[Array] | None,
    chosen: Array,
) -> TreeNodes:
    trees = [trees[i] for i in chosen]
    sizes = np.array([tree.node_count for tree in trees], dtype=np.int64)

    def joined(name: str, dtype: Any) -> Array:
        return np.concatenate([getattr(t, name) for t in trees], dtype=dtype, casting="unsafe")

    column = joined("feature", np.int32)
    sets = {}
    for i, tree, stop in zip(chosen, trees, np.cumsum(sizes).tolist(), strict=True):
        start = stop - tree.node_count
        if columns is not None:
            column[start:stop] = columns[i][np.maximum(column[start:stop], 0)]
        if hasattr(tree, "split_kind") and (counts := tree._n_categories).max() > 0:
            kinds, words = tree.split_kind, tree._left_cat_bitset
            for node in np.flatnonzero(kinds == _BITSET).tolist():
                sets[start + node] = words[node]
            for node in np.flatnonzero(kinds == _HASH).tolist():
                sets[start + node] = _hashed(words[node, 0], counts[column[start + node]])
    return TreeNodes(
        sizes,
        joined("children_left", np.int32),
        joined("children_right", np.int32),
        column,
        joined("threshold", np.float64),
        joined("missing_go_to_left", np.uint8),
        joined("weighted_n_node_samples", np.float64),
        np.concatenate([value(tree) for tree in trees]),
        sets,
    )


@dataclass(frozen=True)
class _UnreadNodes:
    """Trees whose arrays are copied only when they are taken, perhaps by several threads."""

    trees: Sequence[Any]
    value: Callable[[Any], Array]
    columns: Sequence[Array] | None = None

    @cached_property
    def sizes(self) -> Array:
        return np.array([tree.node_count for tree in self.trees], dtype=np.int64)

    @cached_property
    def width(self) -> int:
        return int(self.value(self.trees[0]).shape[1])

    def take(self, trees: Array) -> TreeNodes:
        return _nodes(self.trees, self.value, self.columns, trees)


def _encoder(model: Any) -> Callable[[Any], Array]:
    if getattr(model, "is_categorical_", None) is None:
        return partial(to_floats, dtype=np.float32)
    preprocess = model._preprocess_X
    return lambda rows: to_floats(preprocess(rows, reset=False), np.float32)


def _prediction(tree: Any) -> Any:
    values, classes = tree.value, tree.n_classes
    if len(classes) == 1 or classes.max() == 1:
        return values.reshape(len(values), -1)
    # Of several targets, one with two classes counts as its second alone.
    return np.hstack([values[:, i, int(count == 2) : count] for i, count in enumerate(classes)])


def _path_length(tree: Any) -> Any:
    return (tree.compute_node_depths() - 1 + _average_path_length(tree.n_node_samples))[:, None]


def _read_forest(model: Any) -> TreeEnsemble:
    """Read a single tree, a random forest, extra trees or an isolation forest."""
    trees = [member.tree_ for member in getattr(model, "estimators_", [model])]
    isolates = is_a(model, "sklearn", "IsolationForest")
    value = _path_length if isolates else _prediction
    sampled = isolates and trees[0].n_features < model.n_features_in_
    nodes = _UnreadNodes(trees, value, model.estimators_features_ if sampled else None)
    return TreeEnsemble(nodes, encode=_encoder(model), divisor=len(trees))


def _read_boosting(model: Any) -> TreeEnsemble:
    """Read GradientBoostingRegressor or GradientBoostingClassifier."""
    start, width = model.init_, model.estimators_.shape[1]
    dummy = is_a(start, "sklearn", "DummyRegressor", "DummyClassifier")
    if start != "zero" and (not dummy or start.strategy == "stratified"):
        raise UnsupportedModelError(
            f"This model boosts from a {type(start).__name__}, whose output need not be constant."
        )
    trees = [member.tree_ for member in model.estimators_.flat]
    offset = np.zeros(width, dtype=np.float64)
    if dummy:
        from sklearn.ensemble._gb import _init_raw_predictions

        row, classifies = np.zeros((1, model.n_features_in_)), hasattr(model, "classes_")
        offset += _init_raw_predictions(row, start, model._loss, classifies)[0]
    nodes = _UnreadNodes(trees, lambda tree: model.learning_rate * tree.value[:, 0])
    outputs = np.arange(len(trees), dtype=np.int64) % width
    return TreeEnsemble(nodes, offset, outputs=outputs, encode=_encoder(model))


def _read_histogram_boosting(model: Any) -> TreeEnsemble:
    """Read HistGradientBoostingRegressor or HistGradientBoostingClassifier."""
    trees = [tree for iteration in model._predictors for tree in iteration]
    sizes = np.array([len(tree.nodes) for tree in trees], dtype=np.int64)
    nodes = np.frombuffer(b"".join(t.nodes.tobytes() for t in trees), trees[0].nodes.dtype)
    order = np.arange(model.n_features_in_, dtype=np.int64)
    preprocess = None
    if model.is_categorical_ is not None:  # its preprocessor moves these columns to the front
        preprocess = model._preprocess_X
        order = np.argsort(~model.is_categorical_, kind="stable")
    listed = np.flatnonzero(nodes["is_categorical"] & ~nodes["is_leaf"])
    owners = np.searchsorted(np.cumsum(sizes), listed, side="right")
    sets = {
        int(node): trees[tree].raw_left_cat_bitsets[place]
        for node, tree, place in zip(listed, owners, nodes["bitset_idx"][listed], strict=True)
    }

    def encode(rows: Any) -> Array:
        if preprocess is not None:
            rows = np.asarray(preprocess(rows, reset=False))[:, np.argsort(order)]
        return to_floats(rows, np.float64)

    everything = TreeNodes(
        sizes,
        np.where(nodes["is_leaf"], -1, nodes["left"].astype(np.int32)),
        nodes["right"],
        order[nodes["feature_idx"]],
        nodes["num_threshold"],
        nodes["missing_go_to_left"],
        nodes["count"],
        nodes["value"][:, None],
        sets,
    )
    offset = np.ravel(model._baseline_prediction)
    outputs = np.arange(len(trees), dtype=np.int64) % len(offset)
    return TreeEnsemble(everything, offset, outputs=outputs, encode=encode)


def _read_trees(model: Any) -> TreeEnsemble | None:
    if is_a(model, "sklearn", *_FORESTS):
        read = _read_forest
    elif is_a(model, "sklearn", "BaseGradientBoosting"):
        read = _read_boosting
    elif is_a(model, "sklearn", "BaseHistGradientBoosting"):
        read = _read_histogram_boosting
    else:
        return None
    _expect_library_code(model)
    return read(model)


def _round_thresholds(model: Any) -> Any:
    def trees(estimator: Any) -> list[Any]:
        members = getattr(estimator, "estimators_", [estimator])
        members = getattr(members, "flat", members)  # boosting keeps a matrix of them
        return [member.tree_ for member in members if hasattr(member, "tree_")]

    if not trees(model):
        return None
    rounded = copy.deepcopy(model)
    for tree in trees(rounded):
        tree.threshold[:] = tree.threshold.astype(np.float32)
    return rounded


SKLEARN = Library(
    "scikit-learn",
    matches=lambda model: is_a(model, "sklearn"),
    is_fitted=_is_fitted,
    classes=_classes,
    raw_output=_raw_output,
    read_trees=_read_trees,
    read_linear=_read_linear,
    unwrap=_unwrap,
    trace_columns=_trace,
    batch_rows=_batch_rows,
    round_thresholds=_round_thresholds,
)
