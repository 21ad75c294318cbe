"""The libraries that shapgame knows, and the way to add one."""

import warnings
from typing import Any

from shapgame.errors import InputTypeError
from shapgame.models.libraries.base import Library
from shapgame.models.libraries.catboost import CATBOOST
from shapgame.models.libraries.huggingface import HUGGING_FACE
from shapgame.models.libraries.lightgbm import LIGHTGBM
from shapgame.models.libraries.sklearn.record import SKLEARN
from shapgame.models.libraries.torch import TORCH
from shapgame.models.libraries.xgboost import XGBOOST
from shapgame.wording import quoted

# The first that matches is used. scikit-learn is last, since others derive from its classes.
_LIBRARIES = [XGBOOST, LIGHTGBM, CATBOOST, HUGGING_FACE, TORCH, SKLEARN]
_ANY_OTHER = Library("the model's library", matches=lambda model: True)


def register_library(library: Library) -> None:
    """Teach `explain` and its relatives to call, and perhaps to read, another library's models.

    The library is asked about each model before those that were known already, and replaces one
    of the same name. That lasts until Python exits.

    Parameters
    ----------
    library : Library
        How to recognise, call and read the models.

    References
    ----------
    "Add a model library", in the manual's page on contributing.

    Examples
    --------
    >>> import shapgame as sg
    >>> class Tariff:
    ...     def predict(self, rows):
    ...         return 5 + rows @ [2, 3]
    >>> library = sg.Library(
    ...     "tariffs",
    ...     matches=lambda model: type(model).__name__ == "Tariff",
    ...     read_linear=lambda model: ([[2], [3]], [5]),
    ... )
    >>> sg.register_library(library)
    >>> e = sg.explain(Tariff(), [1, 2], background=[0, 0])
    >>> e.values, e.method
    (array([[2., 6.]]), 'linear')
    """
    if not isinstance(library, Library):
        raise InputTypeError(f"Pass a Library(name, matches, ...), not {quoted(library)}.")
    _LIBRARIES[:] = [library, *(known for known in _LIBRARIES if known.name != library.name)]


def library_of(model: Any) -> Library:
    """Return the record for a model; one of defaults if no library claims it."""
    for library in _LIBRARIES:
        try:
            if library.matches(model):
                return library
        except Exception as error:  # one library's slip must not stop the models of the others
            warnings.warn(
                f"The library {quoted(library.name)} was passed over, since its matches function "
                f"raised {type(error).__name__}: {error}. It must answer for any object.",
                stacklevel=1,
            )
    return _ANY_OTHER


def open_table(data: Any) -> Any:
    """Return the rows in a library's own container, such as a DMatrix, and other data as it is."""
    for library in _LIBRARIES:
        if (rows := library.read_table(data)) is not None:
            return rows
    return data
