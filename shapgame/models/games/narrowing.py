"""Making an estimator that names its columns fit on only some of them.

A `ColumnTransformer` that lists a column fails without it, and one that lists positions would take
the wrong columns. So in each clone, the lists are cut down to the columns that are there.
"""

from collections.abc import Iterator
from typing import Any

import numpy as np

from shapgame.errors import ModelError
from shapgame.exact.vector import Array
from shapgame.models.frames.rows import column_names, is_frame

_CATEGORY_OPTIONS = ("categorical_features", "cat_features")  # scikit-learn's and CatBoost's
_SIGN_OPTIONS = ("monotonic_cst", "monotone_constraints")  # an entry for each column, or by name
_SET_OPTIONS = ("interaction_cst", "interaction_constraints")  # sets of columns


def _parts(value: Any) -> Iterator[Any]:
    """Yield an estimator and every estimator inside it."""
    if hasattr(value, "get_params") and not isinstance(value, type):
        yield value
        value = list(value.get_params(deep=False).values())
    if isinstance(value, list | tuple):
        for item in value:
            yield from _parts(item)


class Narrowing:
    """The columns of X at the rising positions `kept`."""

    def __init__(self, X: Any, kept: Array) -> None:
        self._X, self._width = X, X.shape[1]
        self._names = (column_names(X) if is_frame(X) else None) or []
        self._moved = {old: new for new, old in enumerate(kept.tolist())}

    def _positions(self, choice: Any) -> list[int]:
        """Return where in X the columns are that scikit-learn's ways of choosing would take."""
        if callable(choice):
            choice = choice(self._X)
        everything = np.arange(self._width, dtype=np.int64)
        if isinstance(choice, slice):
            start, stop = choice.start, choice.stop
            start = self._names.index(start) if isinstance(start, str) else start
            stop = self._names.index(stop) + 1 if isinstance(stop, str) else stop  # it is included
            return list(everything[start : stop : choice.step])
        entries = np.atleast_1d(choice).tolist()
        if all(isinstance(entry, str) for entry in entries):
            return [self._names.index(entry) for entry in entries]
        return list(everything[entries])

    def _places(self, choice: Any) -> list[int]:
        return [self._moved[old] for old in self._positions(choice) if old in self._moved]

    def _transformer(self, transformer: Any) -> bool:
        steps, chosen = [], set()
        for name, step, choice in transformer.transformers:
            places = self._places(choice)
            chosen.update(places)
            if 0 < len(places) < len(self._positions(choice)):
                self._later_step(step)
            single = isinstance(choice, str | int)  # which gives a vector, as a text encoder wants
            steps.append((name, step, places[0] if single and places else places))
        transformer.transformers = steps
        passes_rest = transformer.remainder != "drop" and len(chosen) < len(self._moved)
        return passes_rest or any(step != "drop" and places != [] for _, step, places in steps)

    def _later_step(self, step: Any) -> None:
        """After another step the positions are unknown, but a column that is gone has its name."""
        for part in _parts(step):
            options = part.get_params(deep=False)
            if "transformers" in options:
                part.transformers = [
                    (name, inner, self._by_name(choice, part))
                    for name, inner, choice in part.transformers
                ]
            for name in _CATEGORY_OPTIONS + _SIGN_OPTIONS:
                if isinstance(options.get(name), dict) or np.ndim(options.get(name, 0)) == 1:
                    part.set_params(**{name: self._by_name(options[name], part) or None})
            for name in _SET_OPTIONS:
                if isinstance(options.get(name), list | tuple):
                    sets = [self._by_name(list(members), part) for members in options[name]]
                    part.set_params(**{name: [members for members in sets if members] or None})

    def _by_name(self, choice: Any, step: Any) -> Any:
        """Drop the names that are gone. Positions would silently come to mean other columns."""
        if callable(choice) or (isinstance(choice, slice) and choice == slice(None)):
            return choice
        gone = {name for old, name in enumerate(self._names) if old not in self._moved}
        if isinstance(choice, str):
            return [] if choice in gone else choice
        if not np.iterable(choice) or not all(isinstance(entry, str) for entry in choice):
            raise ModelError(
                f"its {type(step).__name__} follows another step and picks columns by position, "
                "which shifts when some are left out. Name the columns instead, with "
                "set_output(transform='pandas') on the Pipeline"
            )
        kept = [name for name in choice if name not in gone]
        return {name: choice[name] for name in kept} if isinstance(choice, dict) else kept

    def _options(self, estimator: Any, options: dict[str, Any]) -> None:
        """Cut down the options of a model that say something of each column."""
        for name in _CATEGORY_OPTIONS:
            if np.ndim(options.get(name, 0)) == 1:
                estimator.set_params(**{name: self._places(options[name]) or None})
        for name in _SIGN_OPTIONS:
            signs = options.get(name, 0)
            if isinstance(signs, dict):
                estimator.set_params(**{name: self._by_name(signs, estimator) or None})
            elif np.ndim(signs) == 1:
                padded = np.pad(signs, (0, self._width)).tolist()  # XGBoost takes a short list
                estimator.set_params(**{name: tuple(padded[old] for old in self._moved)})
        for name in _SET_OPTIONS:
            if isinstance(options.get(name), list | tuple):
                sets = [self._members(list(members), estimator) for members in options[name]]
                estimator.set_params(**{name: [members for members in sets if members] or None})

    def _members(self, members: list[Any], estimator: Any) -> Any:
        if all(isinstance(member, str) for member in members):
            return self._by_name(members, estimator)
        return self._places(members)

    def apply(self, estimator: Any) -> bool:
        """Change an unfitted clone in place. Returns whether any column gets through to a model."""
        from sklearn.compose import ColumnTransformer
        from sklearn.pipeline import FeatureUnion, Pipeline

        if isinstance(estimator, ColumnTransformer):
            return self._transformer(estimator)
        if isinstance(estimator, Pipeline):
            first, *later = (step for _, step in estimator.steps if hasattr(step, "fit"))
            for step in later:
                self._later_step(step)
            return self.apply(first)
        if isinstance(estimator, FeatureUnion):
            used = [self.apply(step) for _, step in estimator.transformer_list]
            return any(used)
        if not hasattr(estimator, "get_params"):
            return True
        options = estimator.get_params(deep=False)
        self._options(estimator, options)
        # A search, a calibrator or an ensemble hands its columns on to the estimators inside.
        inner = [options.get("estimator"), options.get("regressor")]
        inner += [member for _, member in options.get("estimators", ())]
        used = [self.apply(member) for member in inner if hasattr(member, "fit")]
        return any(used) or not used
