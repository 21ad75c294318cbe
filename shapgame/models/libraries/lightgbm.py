"""LightGBM: a Booster, or one of the scikit-learn wrappers around it.

The trees are read from its model string, in which each field of a tree is one line.
"""

import re
from functools import partial
from typing import Any

import numpy as np

from shapgame.errors import UnsupportedModelError
from shapgame.exact.vector import Array
from shapgame.models.class_names import is_a
from shapgame.models.frames.encoding import categorical_columns, to_floats
from shapgame.models.libraries.base import LARGE_ROWS, Library, expect_library_code, own_method
from shapgame.models.libraries.links import Link, margin_unit
from shapgame.models.libraries.outputs import (
    ModelOutput,
    both_classes,
    scaled,
    usual_classes,
    usual_probability_output,
    usual_raw_output,
)
from shapgame.models.libraries.tree_format import TreeEnsemble, TreeNodes, counting

_ZERO = float(np.float32(1e-35))  # magnitudes up to this are zeros to LightGBM
_NOTHING_MISSING, _ZERO_MISSING = 0, 1
_PACKAGES = "lightgbm", "sklearn"
# By the objective's name in the model string, where each has one spelling.
_LINKS: dict[str, Link] = {
    "binary": "logit",
    "cross_entropy": "logit",
    "multiclassova": "logit",
    "multiclass": "softmax",
    "cross_entropy_lambda": "softplus",
    "poisson": "log",
    "gamma": "log",
    "tweedie": "log",
}


def _booster(model: Any) -> Any:
    return model if is_a(model, "lightgbm", "Booster") else model.booster_


def _fields(header: str) -> dict[str, str]:
    return dict(line.partition("=")[::2] for line in header.splitlines())


def _header(booster: Any) -> dict[str, str]:
    return _fields(booster.model_to_string(num_iteration=1).partition("\n\n")[0])


def _objective(header: dict[str, str]) -> tuple[Link, float]:
    """Return the link, and the factor that LightGBM applies to the sum of the trees before it."""
    name, *options = header.get("objective", "custom").split()
    if "sqrt" in options:
        return "square root", 1.0
    settings = dict(option.partition(":")[::2] for option in options)
    return _LINKS.get(name, "identity"), float(settings.get("sigmoid", 1))


def _is_subclassed(model: Any) -> bool:
    return not is_a(model, "lightgbm", "Booster") and bool(own_method(model, _PACKAGES))


def _link(model: Any) -> Link | None:
    return None if _is_subclassed(model) else _objective(_header(_booster(model)))[0]


def _columns(model: Any) -> Any:
    names = _booster(model).feature_name()
    made_up = all(name == f"Column_{i}" for i, name in enumerate(names))
    return None if made_up else names


def _classes(model: Any) -> tuple[Any, ...]:
    if is_a(model, "lightgbm", "Booster") and _link(model) in ("logit", "softmax"):
        return tuple(range(max(model.num_model_per_iteration(), 2)))
    return usual_classes(model)


def _raw_output(model: Any) -> ModelOutput:
    if _is_subclassed(model):
        return usual_raw_output(model)
    booster = _booster(model)
    header = _header(booster)
    link, factor = _objective(header)
    if "average_output" in header:  # in forest mode, the raw score is still a sum
        factor /= int(max(booster.best_iteration, 0) or booster.current_iteration())
    custom = header.get("objective", "custom") == "custom"
    unit = "margin" if link == "identity" and (custom or _classes(model)) else margin_unit(link)
    return ModelOutput(partial(scaled, partial(model.predict, raw_score=True), factor), unit)


def _probability_output(model: Any) -> ModelOutput | None:
    if _link(model) not in ("logit", "softmax", None):  # predict_proba then gives other numbers
        return None
    if is_a(model, "lightgbm", "Booster"):
        return ModelOutput(partial(both_classes, model.predict), "probability")
    return usual_probability_output(model)


def _field(text: str, name: str, dtype: Any = np.int64) -> Array:
    """Return the numbers on one line of every tree, end to end."""
    lines = " ".join(re.findall(f"\n{name}=(.*)", text)).strip()
    return np.fromstring(lines, dtype, sep=" ")


def _sets(text: str, splits: Array, trees: Array, threshold: Array) -> dict[int, Array]:
    """Return the sets of the categorical splits, each of whose thresholds numbers its set."""
    bounds, words = _field(text, "cat_boundaries"), _field(text, "cat_threshold").astype(np.uint32)
    lengths = np.diff(bounds)
    pieces = np.split(words, np.cumsum(lengths[bounds[1:] > 0]))  # each tree's bounds start at 0
    counts = _field(text, "num_cat")
    places = (np.cumsum(counts) - counts)[trees] + threshold.astype(np.int64)
    return {int(node): pieces[place] for node, place in zip(splits, places, strict=True)}


def _leaf_counts(text: str) -> Array:
    return _field(text.replace("\nleaf_count=\n", "\nleaf_count=0\n"), "leaf_count")  # a lone leaf


def _read_trees(model: Any) -> TreeEnsemble:
    expect_library_code(model, _PACKAGES)
    booster = _booster(model)
    header, _, text = booster.model_to_string().partition("\n\n")
    if "\nis_linear=1" in text:
        raise UnsupportedModelError("This LightGBM model has linear models in its leaves.")
    leaves = _field(text, "num_leaves")
    if not len(leaves):
        raise UnsupportedModelError("This LightGBM model has no trees.")
    sizes, tree = 2 * leaves - 1, np.repeat(np.arange(len(leaves), dtype=np.int64), leaves - 1)
    inner = counting(sizes) < np.repeat(leaves - 1, sizes)  # a tree's splits precede its leaves

    def spread(at_splits: Any, at_leaves: Any, dtype: Any) -> Array:
        array = np.empty(len(inner), dtype=dtype)
        array[inner], array[~inner] = at_splits, at_leaves
        return array

    def children(name: str) -> Array:
        child = _field(text, name)
        return spread(np.where(child < 0, ~child + leaves[tree] - 1, child), -1, np.int32)

    column, kind = _field(text, "split_feature"), _field(text, "decision_type")
    threshold = _field(text, "threshold", np.float64)
    listed, missing = kind & 1 > 0, kind >> 2 & 3
    # Where nothing was missing in training NaN counts as 0. It is in no set of categories.
    missing_left = np.where(missing == _NOTHING_MISSING, threshold >= 0, kind & 2 > 0) & ~listed
    zero_missing = ~listed & (missing == _ZERO_MISSING)
    blanked, truncated = np.unique(column[zero_missing]), np.unique(column[listed])
    mixed = (np.isin(column, blanked) != zero_missing) | (np.isin(column, truncated) != listed)
    if mixed.any():
        raise UnsupportedModelError(f"LightGBM reads column {column[mixed][0]} in two ways.")
    splits = np.flatnonzero(inner)[listed]
    value = _field(text, "leaf_value", np.float64) * _objective(_fields(header))[1]
    nodes = TreeNodes(
        sizes,
        children("left_child"),
        children("right_child"),
        spread(column, 0, np.int32),
        spread(threshold, 0, np.float64),
        spread(missing_left, 0, np.uint8),
        spread(_field(text, "internal_count"), _leaf_counts(text), np.float64),
        spread(0, value, np.float64)[:, None],
        _sets(text, splits, tree[listed], threshold[listed]) if len(splits) else {},
    )

    def encode(rows: Any) -> Array:
        known = dict(zip(categorical_columns(rows), booster.pandas_categorical or [], strict=False))
        whole = getattr(rows, "dtype", np.dtype(float)).kind in "biu"
        values = to_floats(rows, np.float32 if whole else np.float64, known)
        values[np.abs(values) <= _ZERO] = 0.0
        values[:, truncated] = np.trunc(values[:, truncated])
        values[:, blanked] = np.where(values[:, blanked] == 0, np.nan, values[:, blanked])
        return values

    count = booster.num_model_per_iteration()
    divisor = len(sizes) // count if "\naverage_output" in header else 1
    outputs = np.arange(len(sizes), dtype=np.int64) % count
    cellwise = not (len(truncated) or len(blanked) or booster.pandas_categorical)
    return TreeEnsemble(
        nodes, np.zeros(count), outputs=outputs, encode=encode, divisor=divisor, cellwise=cellwise
    )


LIGHTGBM = Library(
    "LightGBM",
    matches=lambda model: is_a(model, "lightgbm", "Booster", "LGBMModel"),
    is_fitted=lambda model: is_a(model, "lightgbm", "Booster") or model.__sklearn_is_fitted__(),
    columns=_columns,
    classes=_classes,
    raw_output=_raw_output,
    probability_output=_probability_output,
    link=_link,
    read_trees=_read_trees,
    own_contributions=True,
    recodes_categories=lambda model: bool(_booster(model).pandas_categorical),
    batch_rows=lambda model: LARGE_ROWS,
)
