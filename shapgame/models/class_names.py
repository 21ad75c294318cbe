"""Recognising an object by the names of its classes, so that its library need not be imported."""

from typing import Any


def is_a(value: Any, library: str, *names: str) -> bool:
    """Whether an object derives from one of a library's named classes, or from any of them.

    Examples
    --------
    >>> import numpy as np
    >>> is_a(np.zeros(1), "numpy", "ndarray"), is_a(np.zeros(1), "pandas")
    (True, False)
    """
    return any(
        kind.__module__.partition(".")[0] == library and (not names or kind.__name__ in names)
        for kind in type(value).__mro__
    )
