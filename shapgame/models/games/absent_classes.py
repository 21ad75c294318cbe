"""Scoring a classifier that was fitted on rows in which some class does not occur.

Such rows are not too few. But XGBoost wants the classes numbered without gaps, and a scorer wants
a probability for every class.
"""

from typing import Any

import numpy as np

from shapgame.exact.vector import Array


class WithAllClasses:
    """A classifier that answers for all of `classes`, with probability 0 for those it never saw."""

    def __init__(self, estimator: Any, classes: Array) -> None:
        self.estimator, self.classes_ = estimator, classes

    def __sklearn_tags__(self) -> Any:
        from sklearn.utils import get_tags

        return get_tags(self.estimator)

    def fit(self, X: Any, y: Array) -> None:
        self._seen, numbers = np.unique(y, return_inverse=True)
        self._renumbered = False
        try:
            self.estimator.fit(X, y)
        except ValueError as error:
            # Only on demand, since options such as class_weight name the classes as they are.
            if "Invalid classes inferred" not in str(error):
                raise
            self._renumbered = True
            self.estimator.fit(X, numbers)

    def predict(self, X: Any) -> Any:
        labels = self.estimator.predict(X)
        return self._seen[labels] if self._renumbered else labels

    def predict_proba(self, X: Any) -> Array:
        known = np.asarray(self.estimator.predict_proba(X))
        chances = np.zeros((len(known), len(self.classes_)), dtype=known.dtype)
        chances[:, np.searchsorted(self.classes_, self._seen)] = known
        return chances

    def score(self, X: Any, y: Array) -> float:
        return float(np.mean(np.ravel(self.predict(X)) == y))
