"""Noticing that code takes a step on numbers which it never took on unknowns.

An unknown cannot tell that its type was asked for, or that sympy refused it and the error was
caught. What such a test guards may matter only on a thin slice, which no sample of games would
meet. But any game of numbers leads past the test, to instructions that the unknowns never reached.
"""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from types import CodeType, FrameType
from typing import Any

OTHER_STEPS = "takes a branch on numbers that it does not take on unknowns"

Steps = set[tuple[CodeType, int]]


def package_of(module_name: object) -> str:
    """Return the first part of a module's name."""
    return str(module_name).partition(".")[0]


@contextmanager
def steps_of(function: Any) -> Iterator[Steps]:
    """Collect the instructions that a block runs in the module or package of a user's function."""
    steps: Steps = set()
    package = package_of(getattr(getattr(function, "func", function), "__module__", None))
    if package == "shapgame":  # its concepts have a fast route for numbers, and are tested for it
        yield steps
        return

    def note(frame: FrameType, event: str, _: Any) -> Any:
        if event == "opcode":
            steps.add((frame.f_code, frame.f_lasti))
        return note

    def enter(frame: FrameType, event: str, _: Any) -> Any:
        if package_of(frame.f_globals.get("__name__")) != package:
            return None
        frame.f_trace = note
        frame.f_trace_opcodes = True
        return note

    # Python 3.12 reports instructions only if some frame has asked before the tracing starts.
    sys._getframe().f_trace_opcodes = True
    sys._getframe().f_trace_opcodes = False
    debugger = sys.gettrace()
    sys.settrace(enter)
    try:
        yield steps
    finally:
        sys.settrace(debugger)
