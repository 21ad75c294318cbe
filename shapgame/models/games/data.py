"""The game whose players are rows of training data, or those who supplied them."""

import re
from typing import Any

import numpy as np

from shapgame.errors import InputError
from shapgame.exact.vector import Array, Vector
from shapgame.games.coalitions import Player, as_players
from shapgame.games.functions import Coalitions
from shapgame.models.frames.rows import take
from shapgame.models.games.absent_classes import WithAllClasses
from shapgame.models.games.datasets import Dataset, read_datasets, read_labels
from shapgame.models.games.dear import DearGame
from shapgame.models.games.fitting import FitFunction, Fitter
from shapgame.wording import counted

# Estimators have no error class for too little data, so their words must suggest it first.
# What these do not match is reported, which is the safe way to be wrong.
_FEW_ROWS = re.compile(
    r"n_samples|n_splits|number of (samples|groups)|\d+ sample\(s\)|only (\d+|one) (sample|member)"
    r"|(too few|too little|not enough|insufficient|at least \w+|(less|fewer) than \d+|needs? more)"
    r" (\w+ )?(sample|row|example|member|data|observation|point)|least populated class"
    r"|(test|train)_size = \d+ should be|n_components\b.* must be",
    re.IGNORECASE,
)
_ONE_CLASS = re.compile(
    r"\bclass(es)?\b|\blabels?\b|unique value|targets are equal|shape", re.IGNORECASE
)
# These say that the rows are too much alike, which as many other rows need not be.
_NO_VARIETY = re.compile(
    r"not full rank|features are either constant|no feature in X meets the variance"
    r"|empty vocabulary|no terms remain|corresponds to < doc|samples of at least 2 classes"
    r"|number of classes has to be greater than one|belong to the same class",
    re.IGNORECASE,
)
_USERS_VALUES = re.compile(r"\[[^\]]*\]|(?<!\w)'[^'\n]*'")  # a category may be "too few rows"


def _complaint(error: Exception) -> str:
    """Return an estimator's own words about its data, or none for an error of another kind."""
    if not isinstance(error, ValueError) and type(error).__module__ == "builtins":
        return ""
    return _USERS_VALUES.sub("", str(error))


class _RowScores:
    """Scores a clone that is fitted on some players' rows. It gives None where they are too few."""

    def __init__(self, fitter: Fitter, players: tuple[Player, ...], owners: Array) -> None:
        self.fitter, self.owners = fitter, owners
        self._places = {player: place for place, player in enumerate(players)}
        y = fitter.train.y
        self._classes, self._kinds = y[:0], np.zeros(len(y), dtype=np.int64)
        if fitter.classifies and y.ndim == 1:
            self._classes, self._kinds = np.unique(y, return_inverse=True)

    def __call__(self, coalition: frozenset[Player]) -> float | None:
        if not coalition:
            return None
        present = np.zeros(len(self._places), dtype=bool)
        present[[self._places[player] for player in coalition]] = True
        rows = np.flatnonzero(present[self.owners])
        try:
            return self._score(rows)
        except Exception as error:
            if not present.all() and self._too_little(error, rows):
                return None
            raise

    def _score(self, rows: Array) -> float:
        try:
            return self._fit(self.fitter.clone(), rows)
        except Exception:
            if not 1 < len(np.unique(self._kinds[rows])) < len(self._classes):
                raise
        return self._fit(WithAllClasses(self.fitter.clone(), self._classes), rows)

    def _fit(self, estimator: Any, rows: Array) -> float:
        (X, y), valid = self.fitter.train, self.fitter.valid
        # The validation rows are copied, since a step with copy=False would write to them.
        scored = Dataset(take(valid.X, np.arange(len(valid.y))), valid.y)
        return self.fitter.score(estimator, Dataset(take(X, rows), y[rows]), scored)

    def _too_little(self, error: Exception, rows: Array) -> bool:
        """Whether an error speaks of too little data, and as many other rows fail as well."""
        if _NO_VARIETY.search(_complaint(error)):
            return True
        if not self._speaks_of_size(error, rows):
            return False
        try:
            self._score(self._others(rows))
        except Exception as again:
            return self._speaks_of_size(again, rows)
        return False

    def _speaks_of_size(self, error: Exception, rows: Array) -> bool:
        words, labels = _complaint(error), self.fitter.train.y[rows]
        if _FEW_ROWS.search(words):
            return True
        # Where a row has several labels, any one of them may lack a class.
        columns = labels.reshape(len(rows), -1).T
        one_class = self.fitter.classifies and any(len(set(column)) == 1 for column in columns)
        return one_class and bool(_ONE_CLASS.search(words))

    def _others(self, rows: Array) -> Array:
        """Swap each row for another of its class, from outside `rows` while there are any."""
        if self.fitter.classifies and self.fitter.train.y.ndim > 1:
            return rows  # they are tried again, since no others need have the same labels
        others = rows.copy()
        for kind in np.unique(self._kinds[rows]):
            places = np.flatnonzero(self._kinds[rows] == kind)
            spare = np.setdiff1d(np.flatnonzero(self._kinds == kind), rows)[: len(places)]
            others[places[: len(spare)]] = spare
        return others


class _WithDummy(FitFunction):
    """Reads a score of None as the dummy's. The memory keeps the None, so they can be counted."""

    def read(self, coalitions: Coalitions, parts: Any) -> Vector:
        dummy = self.function.fitter.dummy_score  # type: ignore[attr-defined]
        scores = [dummy if score is None else score for part in parts for score in part]
        return super().read(coalitions, [np.array(scores, dtype=np.float64)])


class DataGame(DearGame):
    """What `data_game` returns."""

    @property
    def fallbacks(self) -> int:
        """How many non-empty coalitions so far were too small to fit, and got the dummy's score."""
        return sum(score is None and any(key) for key, score in self.evaluator.memory.items())

    def evaluation_notes(self) -> tuple[str, ...]:
        if not (count := self.fallbacks):
            return ()
        return (
            f"{count:,} of the {counted(self.evaluations, 'coalition')} evaluated had too little "
            "data to fit, and got the dummy estimator's score, as the empty one does.",
        )


def _read_sources(sources: Any, count: int) -> tuple[tuple[Player, ...], Array]:
    """Return the players in order of first appearance, and the place of each row's owner."""
    if sources is None:
        return as_players(range(count)), np.arange(count, dtype=np.int64)
    if isinstance(sources, str | dict):
        raise InputError("sources lists each row's owner, as a column such as X['supplier'] does.")
    if read_labels(sources, count, "sources").ndim != 1:
        raise InputError("sources must be a single column, with each row's owner.")
    names = np.array(sources, dtype=object).ravel().tolist()
    places = {name: place for place, name in enumerate(dict.fromkeys(names))}
    return as_players(list(places)), np.array([places[name] for name in names], dtype=np.int64)


def data_game(
    estimator: Any, X: Any, y: Any, valid: Any = None, scoring: Any = None, sources: Any = None
) -> DataGame:
    """Return the game of what rows of training data, or their suppliers, are worth to a model.

    v(S) is the score on `valid` of a clone fitted on the rows in S. If they are none, or too few
    to fit, as with one class for a logistic regression, it is the score of scikit-learn's dummy
    estimator fitted on all of `y`. Any other failure is an error that names the coalition. Rows
    with two classes or more are fitted as they are, and an absent class gets probability 0.

    Parameters
    ----------
    estimator : object
        A classifier or a regressor in scikit-learn's style, or a Pipeline. It is not changed. In
        its clones, a `random_state` of None becomes 0.
    X, y : array, frame, sparse matrix or texts; labels
        The training data.
    valid : (X, y)
        The data to score on. It is required.
    scoring : str or function, optional
        A scikit-learn scorer, or its name. By default, the estimator's own `score`.
    sources : sequence, optional
        Each row's owner. The owners are then the players, in order of first appearance.

    Returns
    -------
    Game
        Its players are the rows 0 to n-1, or the sources. No coalition is fitted twice.
        `fallbacks` counts those that were too small, and printed results report it.

    References
    ----------
    Ghorbani, A. and Zou, J. (2019). Data Shapley: Equitable valuation of data for machine learning.
    *Proceedings of the 36th International Conference on Machine Learning*, 2242-2251.

    Examples
    --------
    >>> import shapgame as sg
    >>> from sklearn.linear_model import LogisticRegression
    >>> X, y = [[-2], [2], [-1], [1]], [0, 1, 1, 0]  # the second supplier's labels are wrong
    >>> valid, sources = ([[-3], [3]], [0, 1]), ["good", "good", "bad", "bad"]
    >>> sg.shapley(sg.data_game(LogisticRegression(), X, y, valid, sources=sources))
    {'good': 0.75, 'bad': -0.25}
    """
    fitter = Fitter(estimator, *read_datasets(X, y, valid), scoring)
    players, owners = _read_sources(sources, len(fitter.train.y))
    function = _WithDummy(players, _RowScores(fitter, players, owners), "binary")
    cheaper = "Fewer players, through sources=, need fewer fits, and knn_shapley needs none."
    game = DataGame(function, "Data game", cheaper)
    game.at((1 << game.n) - 1)  # what fails on all the rows does not fail for want of more
    return game
