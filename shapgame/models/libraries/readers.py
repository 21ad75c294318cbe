"""Which models are made of trees, and the reader for each."""

from collections.abc import Callable
from typing import Any

from shapgame.models.libraries.base import is_a
from shapgame.models.libraries.catboost import read_catboost
from shapgame.models.libraries.lightgbm import read_lightgbm
from shapgame.models.libraries.model import Model
from shapgame.models.libraries.sklearn import read_boosting, read_forest, read_histogram_boosting
from shapgame.models.libraries.sklearn_pipeline import expect_library_code
from shapgame.models.libraries.tree_format import Ensemble
from shapgame.models.libraries.xgboost import read_xgboost
from shapgame.models.maskers.tabular import UnsupportedModelError

_FORESTS = "BaseDecisionTree", "ForestRegressor", "ForestClassifier", "IsolationForest"
_READERS: list[tuple[tuple[str, ...], Callable[[Any], Ensemble]]] = [
    (("sklearn", *_FORESTS), read_forest),
    (("sklearn", "BaseGradientBoosting"), read_boosting),
    (("sklearn", "BaseHistGradientBoosting"), read_histogram_boosting),
    (("xgboost", "Booster", "XGBModel"), read_xgboost),
    (("lightgbm", "Booster", "LGBMModel"), read_lightgbm),
    (("catboost", "CatBoost"), read_catboost),
]


def find_reader(model: Model) -> Callable[[Any], Ensemble]:
    """Return the reader for a model's last step, if the output in question is a sum of trees."""
    name = type(model.estimator).__name__
    for kind, reader in _READERS:
        if is_a(model.estimator, *kind):
            expect_library_code(model.estimator)
            if model.output == "probability" and reader is not read_forest:
                raise UnsupportedModelError(
                    f"The probability that {name} gives is not a sum of trees; its raw output is."
                )
            return reader
    raise UnsupportedModelError(f"This {name} is not a tree model that can be read.")
