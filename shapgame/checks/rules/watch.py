"""Noticing when a rule does anything but linear arithmetic on a game's values.

A sympy symbol answers `==` with False and so lets a rule take one branch unseen. An unknown
answers nothing: every question put to it is recorded here, even if the rule catches the error.
"""

import gc
import os
import random
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from types import FrameType
from typing import Any, NoReturn

import numpy as np

from shapgame.exact.collector import collector_paused
from shapgame.exact.vector import Vector

# These ask what kind of value they hold, and give the same number whatever the answer.
_INDIFFERENT = frozenset(["to_exact", "to_ratio", "divide", "is_float", "Vector.from_expressions"])
_ARITHMETIC = frozenset(
    ["__add__", "__radd__", "__sub__", "__rsub__", "__mul__", "__rmul__", "__truediv__", "expand",
     "sympify", "AssocOp.__new__"]
)  # fmt: skip
_WRAPPERS = frozenset(["__sympifyit_wrapper", "_func", "binary_op_wrapper", "wrapper"])
_BITS = Vector.require_rational.__code__
_DENOMINATOR = Vector.__dict__["denominator"].fget.__code__

_records: list[list[str]] = []


class Looked(Exception):
    """Stops a rule that has done something which a proof cannot follow."""


def _package(frame: FrameType) -> str:
    return str(frame.f_globals.get("__name__", "")).partition(".")[0]


def _note(deed: str) -> None:
    for record in _records:
        record.append(deed)


def stop(deed: str) -> NoReturn:
    """Record what the rule does, and stop it."""
    _note(deed)
    raise Looked(deed)


def asked(deed: str, about_type: bool = False) -> None:
    """Let a question to an unknown pass only if the answer cannot change a result."""
    frame, inside = sys._getframe(2), []
    while frame.f_back and (package := _package(frame)) in ("sympy", "abc"):
        inside += [frame.f_code] * (package == "sympy")
        frame = frame.f_back
    package, code = _package(frame), frame.f_code
    # The function that sympy was entered by. Behind a decorator alone, it has yet to ask.
    entry = next((c for c in reversed(inside) if c.co_name not in _WRAPPERS), None)
    harmless = (
        (inside and (not entry or _ARITHMETIC & {entry.co_name, entry.co_qualname}))
        or (package == "shapgame" and code.co_qualname.partition(".<")[0] in _INDIFFERENT)
        or (about_type and package == "numpy")
        or (about_type and package == "fractions" and code.co_name in ("forward", "reverse"))
    )
    if _records and not harmless:
        stop(deed)


def library_asks() -> bool:
    """Whether the method that calls this was itself called by shapgame, and not by the rule."""
    return not _records or _package(sys._getframe(2)) == "shapgame"


def _profile(frame: Any, event: str, function: Any) -> None:
    if event == "call" and frame.f_code in (_BITS, _DENOMINATOR):
        outside = frame.f_code is _BITS or _package(frame.f_back) != "shapgame"
        if outside and frame.f_locals["self"].symbolic:
            _note("looks at the values")
    elif event == "c_call":
        owner = getattr(function, "__self__", None)
        if function is os.urandom or owner is time or issubclass(type(owner), random.Random):
            while _package(frame) == "random":
                frame = frame.f_back
            # sympy shuffles the order in which it tries facts, and importing may read the clock.
            if _package(frame) != "sympy" and not _importing(frame):
                _note("uses random numbers or the clock")


def _importing(frame: FrameType | None) -> bool:
    while frame and frame.f_code.co_name != "run_watched":
        if _package(frame) in ("importlib", "_frozen_importlib"):
            return True
        frame = frame.f_back
    return False


@contextmanager
def watching() -> Iterator[list[str]]:
    """Record in a list what is done with unknowns, beyond linear arithmetic."""
    record: list[str] = []
    _records.append(record)
    try:
        yield record
    finally:
        _records[:] = [other for other in _records if other is not record]


@collector_paused()  # its callbacks and finalisers may read the clock, through no fault of the rule
def run_watched(rule: Any, game: Any) -> Any:
    """Run a rule, and also record its use of chance or of the engine's integers."""
    previous: Any = sys.getprofile()
    sys.setprofile(_profile)
    try:
        return rule(game)
    finally:
        # A profiler written in C leaves an object here that can only be switched back on.
        sys.setprofile(previous if callable(previous) else None)
        if hasattr(previous, "enable"):
            previous.enable()


def numpy_generators() -> list[Any]:
    """Return numpy's sources of random bits, whose compiled methods a profiler cannot see."""
    kinds = set(np.random.BitGenerator.__subclasses__())
    return [item for item in gc.get_objects() if type(item) in kinds]
