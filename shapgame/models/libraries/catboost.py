"""CatBoost. Its trees are read from its JSON, if each split rests on one column."""

import json
import sys
import tempfile
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from shapgame.errors import InputTypeError, UnsupportedModelError
from shapgame.exact.vector import Array
from shapgame.models.class_names import is_a
from shapgame.models.frames.encoding import to_floats
from shapgame.models.frames.rows import take_columns, with_names
from shapgame.models.libraries.base import LARGE_ROWS, Library, expect_library_code, own_method
from shapgame.models.libraries.links import Link, margin_unit
from shapgame.models.libraries.outputs import (
    ModelOutput,
    both_classes,
    usual_classes,
    usual_prediction_output,
    usual_probability_output,
    usual_raw_output,
)
from shapgame.models.libraries.tree_format import TreeEnsemble, TreeNodes

_PACKAGES = ("catboost",)

# Both kinds of tree are read as arrays of: left, right, feature, border, cover, value.
_Parts = tuple[Array, ...]


def _loss(model: Any) -> str:
    """Return the name of the loss, which a sum of models keeps apart and a stripped one lacks."""
    notes = dict(model.get_metadata())
    if notes.get("params"):
        return str(json.loads(notes["params"]).get("loss_function", {}).get("type", ""))
    return str(json.loads(notes.get("loss_function") or "{}").get("type", ""))


def _classes(model: Any) -> tuple[Any, ...]:
    if _loss(model) in ("MultiLogloss", "MultiCrossEntropy"):  # separate labels, not rival classes
        return ()
    return usual_classes(model)


def _link(model: Any) -> Link | None:
    loss = _loss(model)
    if own_method(model, _PACKAGES) or loss == "RMSEWithUncertainty":
        return None
    if _probability_output(model):
        several = np.size(model.get_scale_and_bias()[1]) > 1
        apart = loss in ("MultiLogloss", "MultiCrossEntropy", "MultiClassOneVsAll")
        return "softmax" if several and not apart else "logit"
    if is_a(model, "catboost", "CatBoostRegressor") and loss in ("Poisson", "Tweedie"):
        return "log"
    return "identity"


def _margin(model: Any) -> Callable[[Any], Any]:
    if is_a(model, "catboost", "CatBoostRanker"):
        return partial(model.predict)
    return partial(model.predict, prediction_type="RawFormulaVal")


def _raw_output(model: Any) -> ModelOutput:
    if own_method(model, _PACKAGES):
        return usual_raw_output(model)
    return ModelOutput(_margin(model), margin_unit(_link(model)))


def _probability_output(model: Any) -> ModelOutput | None:
    classifies = len(model.classes_) or _loss(model) in ("Logloss", "CrossEntropy")
    if hasattr(model, "predict_proba") or not classifies:
        return usual_probability_output(model)
    predict = partial(model.predict, prediction_type="Probability")
    return ModelOutput(partial(both_classes, predict), "probability")


def _prediction_output(model: Any) -> ModelOutput | None:
    if is_a(model, "catboost", "CatBoostClassifier", "CatBoostRegressor"):
        return usual_prediction_output(model)
    return None  # the others predict the raw output


# Pool


def _read_table(data: Any) -> Any:
    if not is_a(data, "catboost", "Pool"):
        return None
    others = data.get_cat_feature_indices() + data.get_text_feature_indices()
    if others or data.get_embedding_feature_indices() or data.is_quantized():
        raise InputTypeError(
            "CatBoost gives back the rows of a Pool only if they are plain numbers. Pass the frame "
            "that this one was made from, and add any baseline to the base values."
        )
    names = data.get_feature_names()
    return with_names(data.get_features(), names) if all(names) else data.get_features()


def _read_offsets(model: Any, data: Any) -> tuple[Array, Array] | None:
    if not is_a(data, "catboost", "Pool"):
        return None
    own = np.reshape(_margin(model)(data), (data.num_row(), -1))
    offsets = np.asarray(data.get_baseline(), dtype=np.float64)
    return offsets if offsets.size else np.zeros_like(own), own


# Trees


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


def _splits(saved: Any) -> Iterator[Any]:
    for tree in saved.get("oblivious_trees", ()):
        yield from tree["splits"] or ()
    nodes = list(saved.get("trees", ()))
    for node in nodes:
        if "split" in node:
            yield node["split"]
            nodes += [node["left"], node["right"]]


def _columns_tested(info: Any) -> list[set[int]]:
    """Return the columns behind each split that the model could make, in CatBoost's order."""
    floats, categories = info.get("float_features", []), info.get("categorical_features", [])

    def column(element: Any) -> int:
        if "cat_feature_index" in element:
            return int(categories[element["cat_feature_index"]]["flat_feature_index"])
        return int(floats[element["float_feature_index"]]["flat_feature_index"])

    tested = [{each["flat_feature_index"]} for each in floats for _ in each["borders"] or ()]
    tested += [{each["flat_feature_index"]} for each in categories for _ in each.get("values", ())]
    for statistic in info.get("ctrs", ()):
        tested += [set(map(column, statistic["elements"])) for _ in statistic["borders"]]
    return tested


def _decider(saved: Any, splits: list[Any], path: Path) -> Any:
    """Return a model with a tree for each split, so that a row's leaves are its decisions."""
    stumps = [{"splits": [s], "leaf_values": [0, 1], "leaf_weights": [1, 1]} for s in splits]
    kept = {name: saved[name] for name in ("features_info", "ctr_data") if name in saved}
    path.write_text(json.dumps({**kept, "oblivious_trees": stumps, "scale_and_bias": [1, [0]]}))
    return sys.modules["catboost"].CatBoost().load_model(str(path), format="json")


def _read_categories(saved: Any, path: Path) -> tuple[Callable[[Any], Array], list[int]]:
    """Turn each split on a category into one on a new column, which holds CatBoost's decision.

    Return the encoder and the source of each encoded column: the numbers, then the decisions.
    """
    info = saved["features_info"]
    numeric = [each["flat_feature_index"] for each in info.get("float_features", [])]
    others = [split for split in _splits(saved) if split["split_type"] != "FloatFeature"]
    distinct = {split["split_index"]: dict(split) for split in others}
    tested = _columns_tested(info)
    if any(len(tested[index]) > 1 for index in distinct):
        raise UnsupportedModelError(
            "Some splits of this CatBoost model combine a categorical column with others. With "
            "max_ctr_complexity=1, each rests on one column."
        )
    decider = _decider(saved, list(distinct.values()), path) if distinct else None
    places = {index: place for place, index in enumerate(distinct, len(numeric))}
    for split in others:
        split.update(float_feature_index=places[split["split_index"]], border=0.5)

    def encode(rows: Any) -> Array:
        numbers = to_floats(take_columns(rows, numeric), np.float32)
        if decider is None:
            return numbers
        return np.hstack([numbers.reshape(len(rows), -1), decider.calc_leaf_indexes(rows)])

    return encode, numeric + [min(tested[index]) for index in distinct]


def _read_trees(model: Any) -> TreeEnsemble:
    expect_library_code(model, _PACKAGES)
    if model.get_text_feature_indices() or model.get_embedding_feature_indices():
        raise UnsupportedModelError("This CatBoost model has text or embedding features.")
    if not model._object._has_leaf_weights_in_model():  # saving such a model can crash Python
        raise UnsupportedModelError(
            "This CatBoost model has lost its leaf weights, as in ONNX or CoreML, so its trees "
            "cannot be read. Load it from CatBoost's own format."
        )
    encode: Callable[[Any], Array] = partial(to_floats, dtype=np.float32)
    sources = None
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "model.json")
        model.save_model(str(path), format="json")
        saved = json.loads(path.read_bytes())
        if model.get_cat_feature_indices():
            encode, sources = _read_categories(saved, path)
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
    feature = feature.astype(np.int64)
    numbers = saved["features_info"].get("float_features", [])
    missing_right = [i for i, info in enumerate(numbers) if info["nan_value_treatment"] == "AsTrue"]
    missing_left = ~np.isin(feature, missing_right)
    nodes = TreeNodes(
        sizes, left, right, feature, border.astype(np.float32), missing_left, cover, scale * value
    )
    return TreeEnsemble(nodes, bias, encode=encode, sources=sources, cellwise=sources is None)


CATBOOST = Library(
    "CatBoost",
    matches=lambda model: is_a(model, "catboost", "CatBoost"),
    is_fitted=lambda model: model.is_fitted(),
    classes=_classes,
    raw_output=_raw_output,
    probability_output=_probability_output,
    prediction_output=_prediction_output,
    link=_link,
    read_trees=_read_trees,
    read_table=_read_table,
    read_offsets=_read_offsets,
    own_contributions=True,
    batch_rows=lambda model: LARGE_ROWS,
)
