"""What the exact routines need to know of the unknowns that `prove` and `by_cases` run them on."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from shapgame.exact.numbers import Exact, StandIn
from shapgame.exact.vector import Vector

_ANY_OPTIMUM: ContextVar[bool] = ContextVar("any optimum", default=False)


class Comparable(StandIn):
    """A stand-in for many numbers at once, which can be compared. Each comparison narrows them."""

    def example(self) -> Exact:
        """Return one of the numbers. It may guide a search, but no result may rest on it."""
        raise NotImplementedError


def has_unknowns(values: Vector) -> bool:
    """Whether some values are unknowns."""
    return values.symbolic and any(isinstance(value, Comparable) for value in values.data)


def examples(values: Vector) -> Vector:
    """Return the values with an example in place of each unknown."""
    numbers = [x.example() if isinstance(x, Comparable) else x for x in values.tolist()]
    return Vector.from_expressions(numbers)


@contextmanager
def any_optimum() -> Iterator[None]:
    """Declare that the block's result is the same whichever optimum a linear program returns.

    A program on unknowns may then skip the pivots that numbers would take, and their many cases.
    """
    token = _ANY_OPTIMUM.set(True)
    try:
        yield
    finally:
        _ANY_OPTIMUM.reset(token)


def takes_any_optimum() -> bool:
    """Whether this is inside `any_optimum`."""
    return _ANY_OPTIMUM.get()
