"""CatBoost. Its trees are read from its JSON, if all the features are numeric."""

import json
import tempfile
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from shapgame.errors import UnsupportedModelError
from shapgame.exact.vector import Array
from shapgame.models.class_names import is_a
from shapgame.models.frames.encoding import to_floats
from shapgame.models.libraries.base import (
    LARGE_ROWS,
    Library,
    Link,
    ModelOutput,
    both_classes,
    expect_library_code,
    link_of,
    margin_unit,
    usual_classes,
    usual_probability_output,
)
from shapgame.models.libraries.tree_format import TreeEnsemble, TreeNodes

# Parts of the names of loss functions.
_LINKS: dict[Link, tuple[str, ...]] = {
    "softmax": ("multiclass",),
    "logit": ("logloss", "entropy"),
    "log": ("poisson", "tweedie", "cox", "aft"),
}

# Both kinds of tree are read as arrays of: left, right, feature, border, cover, value.
_Parts = tuple[Array, ...]


def _loss(model: Any) -> Any:
    return model.get_all_params().get("loss_function")


def _classes(model: Any) -> tuple[Any, ...]:
    if _loss(model) in ("MultiLogloss", "MultiCrossEntropy"):  # separate labels, not rival classes
        return ()
    return usual_classes(model)


def _raw_output(model: Any) -> ModelOutput:
    unit = margin_unit(link_of(_loss(model), _LINKS), len(_classes(model)))
    if is_a(model, "catboost", "CatBoostRanker"):
        return ModelOutput(model.predict, unit)
    return ModelOutput(partial(model.predict, prediction_type="RawFormulaVal"), unit)


def _probability_output(model: Any) -> ModelOutput | None:
    if hasattr(model, "predict_proba") or not len(model.classes_):
        return usual_probability_output(model)
    predict = partial(model.predict, prediction_type="Probability")
    return ModelOutput(partial(both_classes, predict), "probability")


def _oblivious(trees: list[Any], width: int) -> _Parts:
    """Unfold oblivious trees of one depth as heaps, each with its last split at the root."""
    count, depth = len(trees), len(trees[0]["splits"] or [])
    splits = [split for tree in trees for split in reversed(tree["splits"] or [])]

    def by_level(name: str) -> Array:
        levels = np.array([split[name] for split in splits]).reshape(count, depth)
        return np.pad(levels, ((0, 0), (0, 1))).repeat(2 ** np.arange(depth + 1), axis=1)

    node = np.arange(2 ** (depth + 1) - 1, dtype=np.int64)
    left = np.tile(np.where(node < 2**depth - 1, 2 * node + 1, -1), (count, 1))
    weights = np.array([tree["leaf_weights"] for tree in trees], dtype=np.float64)
    cover = np.hstack([weights.reshape(count, 2**i, -1).sum(axis=2) for i in range(depth + 1)])
    value = np.zeros((count, len(node), width), dtype=np.float64)
    value[:, 2**depth - 1 :] = np.reshape([t["leaf_values"] for t in trees], (count, -1, width))
    parts = left, left + 1, by_level("float_feature_index"), by_level("border"), cover
    return *(part.ravel() for part in parts), value.reshape(-1, width)


def _nested(tree: Any, width: int) -> _Parts:
    """List the nodes of a depthwise or loss-guided tree, breadth first."""
    nodes, rows = [tree], []
    for node in nodes:
        if split := node.get("split"):
            rows.append([len(nodes), len(nodes) + 1, split["float_feature_index"], split["border"]])
            nodes += [node["left"], node["right"]]
        else:
            rows.append([-1, -1, 0, 0])
    for node in reversed(nodes):
        if "split" in node:
            node["weight"] = node["left"]["weight"] + node["right"]["weight"]
            node["value"] = [0.0] * width if width > 1 else 0.0
    cover, value = (np.array([node[name] for node in nodes]) for name in ("weight", "value"))
    return *np.array(rows, dtype=np.float64).T, cover, value.reshape(-1, width)


def _read_trees(model: Any) -> TreeEnsemble:
    expect_library_code(model, ("catboost",))
    others = model.get_cat_feature_indices() + model.get_text_feature_indices()
    if others + model.get_embedding_feature_indices():
        raise UnsupportedModelError(
            "This CatBoost model has categorical, text or embedding features, and one of its "
            "splits can combine several."
        )
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "model.json")
        model.save_model(str(path), format="json")
        saved = json.loads(path.read_bytes())
    scale, bias = saved["scale_and_bias"]
    width = len(bias)
    if "oblivious_trees" in saved:
        alike: dict[int, list[Any]] = {}
        for tree in saved["oblivious_trees"]:
            alike.setdefault(2 * len(tree["leaf_values"]) // width - 1, []).append(tree)
        parts = [_oblivious(trees, width) for trees in alike.values()]
        sizes = np.repeat(list(alike), list(map(len, alike.values())))
    else:
        parts = [_nested(tree, width) for tree in saved["trees"]]
        sizes = np.array([len(part[0]) for part in parts], dtype=np.int64)
    left, right, feature, border, cover, value = map(np.concatenate, zip(*parts, strict=True))
    features = saved["features_info"]["float_features"]
    feature = feature.astype(np.int64)
    nodes = TreeNodes(
        sizes,
        left,
        right,
        np.array([info["flat_feature_index"] for info in features])[feature],
        border.astype(np.float32),
        np.array([info["nan_value_treatment"] != "AsTrue" for info in features])[feature],
        cover,
        scale * value,
    )
    return TreeEnsemble(nodes, bias, encode=partial(to_floats, dtype=np.float32))


CATBOOST = Library(
    "CatBoost",
    matches=lambda model: is_a(model, "catboost", "CatBoost"),
    is_fitted=lambda model: model.is_fitted(),
    classes=_classes,
    raw_output=_raw_output,
    probability_output=_probability_output,
    read_trees=_read_trees,
    batch_rows=lambda model: LARGE_ROWS,
)
